"""The moves on offer at each step (Reich, Ko, Becket and Badler 1994, section 2.2.3)."""

from planners.agents.motor.cadence import BACK_STEP, SIDE_STEP, Cadence, Move

LENGTHS = (1.0, 0.8, 0.58, 0.36)  # of the natural step
TURNS = (0.16, 0.4, 0.7, 1.0)  # of the sharpest, each way
FINE, SHORTEST = 0.035, 0.12  # m between lengths where the ground is uneven; the least of them
FINE_TURNS = (0.3,)


def arcs(cadence: Cadence, side: int | None, aim: float, uneven: bool) -> list[Move]:
    """Steps ahead with the foot of `side`, or with either; `aim` is a turn to be among them."""
    longest, least = cadence.length(cadence.fastest), cadence.length(cadence.slowest)
    lengths = dict.fromkeys(max(share * longest, least) for share in LENGTHS)
    moves = [move for length in lengths for move in _fan(cadence, side, length, aim, TURNS)]
    if uneven:
        longest = max(longest, 0.4 * cadence.size)  # However slow, a step must span a tread.
        for k in range(int((longest - max(least, SHORTEST)) / FINE) + 1):
            if (length := longest - k * FINE) not in lengths:
                moves += _fan(cadence, side, length, aim, FINE_TURNS)
    return moves


def shuffles(cadence: Cadence, side: int | None, aim: float) -> list[Move]:
    """Turns on the spot, side steps and a back step."""
    moves = [move for move in _fan(cadence, side, 0.0, aim, (0.5, 1.0)) if abs(move[2]) > 1e-3]
    for foot, outward in enumerate((1.0, -1.0)):
        for share in (1.0, 0.45):
            moves.append(cadence.move(foot, 0.0, outward * share * SIDE_STEP * cadence.size))
        if side in (None, foot):
            moves += [cadence.move(foot, -share * BACK_STEP * cadence.size) for share in (1.0, 0.4)]
    return moves


def _fan(
    cadence: Cadence, side: int | None, length: float, aim: float, shares: tuple[float, ...]
) -> list[Move]:
    """From rest, the foot on the inside of a turn goes first."""
    left, right = (0, 1) if side is None else (side, side)
    low, high = cadence.turns(right, length)[0], cadence.turns(left, length)[1]
    turns = [0.0, *(share * most for share in shares for most in (low, high))]
    if low < aim < high and abs(aim) > 1e-9:
        turns.append(aim)
    rest = cadence.move(left, length)[4:]
    return [(length, 0.0, turn, left if turn >= 0.0 else right, *rest) for turn in turns]

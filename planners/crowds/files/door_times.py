"""When a [[door]] is shut."""

import math
from itertools import pairwise

from planners.crowds.files.crowd_tables import DoorTable
from planners.crowds.files.written_times import duration_in, time_in
from planners.crowds.times import LATEST, time_of_day
from worlds.errors import InputError

MAX_MOVES = 10_000  # of one door in a run


def shut_times(table: DoorTable, begins: float, ends: float) -> list[tuple[float, float]]:
    """It begins open if it first closes, and shut if it first opens. A period repeats its moves
    for as long as the crowd may run."""
    moves = sorted(
        (time_in(verb, time), verb)
        for verb, times in (("closes", table.closes), ("opens", table.opens))
        for time in (times if isinstance(times, list) else [times])
    )
    if not moves:
        raise InputError("neither closes nor opens; give the time of one, as closes = 0 to lock it")
    _check_turns(moves)
    if table.period is not None:
        moves = _repeated(moves, duration_in("period", table.period), begins, ends)
    times = [0.0] * (moves[0][1] == "opens") + [time for time, _ in moves] + [math.inf]
    spans = zip(times[::2], times[1::2], strict=False)
    return [(closes, opens) for closes, opens in spans if closes < opens and closes <= LATEST]


def _repeated(
    moves: list[tuple[float, str]], period: float, begins: float, ends: float
) -> list[tuple[float, str]]:
    first, last = moves[0][0], moves[-1][0]
    if period <= last - first or period == 0.0:
        raise InputError(
            f"period is {period:g} s; give more than the {last - first:g} s of its moves"
        )
    _check_turns([moves[-1], (first + period, moves[0][1])])
    if (ends - max(first, begins)) / period * len(moves) > MAX_MOVES:
        raise InputError(f"moves over {MAX_MOVES:,} times; give a longer period or less time_limit")
    skipped, reached = (max(math.floor((time - first) / period), 0) for time in (begins, ends))
    return [(time + n * period, verb) for n in range(skipped, reached + 1) for time, verb in moves]


def _check_turns(moves: list[tuple[float, str]]) -> None:
    for (before, last), (time, verb) in pairwise(moves):
        if verb == last:
            other = "opens" if verb == "closes" else "closes"
            raise InputError(
                f"{verb} at {time_of_day(before)} and again at {time_of_day(time)}; "
                f"give {other} a time between them"
            )
        if time == before:
            raise InputError(f"closes and opens at {time_of_day(time)}; change one")

"""Flights between walls, up and down, with landings where they turn."""

from functools import partial

from planners.bench.carrying.carriers import carry, corner_for
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import STOREY, WALL, Kind, Layout, counted, too_thick
from planners.bench.carrying.passages import Passage

# The ranges of the riser and the going, in metres.
GENTLE, USUAL, STEEP = (
    ((0.14, 0.16), (0.29, 0.33)),
    ((0.16, 0.18), (0.27, 0.30)),
    ((0.18, 0.20), (0.25, 0.27)),
)
STEPS = (5, 10)  # of a flight
HALL = 5.0  # m: nobody at its far end can hold the load on the stairs

Pitch = tuple[tuple[float, float], tuple[float, float]]


def lay(way: Passage, plan: str, pitch: Pitch, draws: Draws) -> None:
    """Each letter of a plan is a flight Up or Down, a turn Left or Right, or a level bit (-)."""
    riser, going, mirror = draws.between(*pitch[0]), draws.between(*pitch[1]), draws.sign()
    for letter in plan:
        if letter in "UD":
            way.flight(draws.whole(*STEPS), riser if letter == "U" else -riser, going)
        elif letter in "LR":
            way.turn(mirror if letter == "L" else -mirror)
        else:
            way.run(3 * WALL)


def flights(plan: str) -> str:
    up, down = plan.count("U"), plan.count("D")
    way = " and ".join(word for word, count in (("up", up), ("down", down)) if count)
    return f"{way} {counted(up + down, 'flight')}"


def _stairs(nouns: tuple[str, ...], plan: str, pitch: Pitch, draws: Draws, spare: float) -> Layout:
    held = carry(draws, *nouns)
    turns = "L" in plan or "R" in plan
    way = Passage((corner_for(held.length, held.breadth) if turns else held.breadth) + spare)
    way.run(held.length + 1.5)
    start = way.spot(held.front + 1.0)
    lay(way, plan, pitch, draws)
    way.run(held.length + 1.5)
    goal = way.spot(held.front + 0.5)
    about = f"a {held.load.noun} {flights(plan)} {way.width:.2f} m wide"
    return Layout(way.closed(), start, goal, held, about)


def _too_narrow(plan: str, draws: Draws, spare: float) -> Layout:
    """Two halls, and between them only a stairwell that is narrower than the load is thick."""
    held = carry(draws, "drum")
    way = Passage(held.load.least + spare, STOREY + plan.count("U") * STEPS[1] * USUAL[0][1])
    way.run(HALL, 3.0)
    start = way.spot(HALL - 1.0)
    lay(way, f"-{plan}-", USUAL, draws)
    way.run(HALL + 0.5, 3.0)
    goal = way.spot(1.5)
    return Layout(way.closed(), start, goal, held, too_thick(held, "a stairwell", way.width))


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_stairs, ("carton",), "U", GENTLE),
        partial(_stairs, ("tray",), "D", GENTLE),
        partial(_stairs, ("carton",), "U---D", GENTLE),
        partial(_stairs, ("carton", "tray"), "ULU", GENTLE),
    ),
    "medium": (
        partial(_stairs, ("carton",), "UL-LU", USUAL),
        partial(_stairs, ("tray",), "DLDRD", USUAL),
        partial(_stairs, ("roll",), "U", USUAL),
        partial(_stairs, ("drum",), "DLD", USUAL),
    ),
    "hard": (
        partial(_stairs, ("carton",), "ULURULU", STEEP),
        partial(_stairs, ("roll",), "ULU", STEEP),
        partial(_stairs, ("drum",), "UL-LU", STEEP),
        partial(_stairs, ("tray", "carton"), "DL-LD---R-RD", STEEP),
    ),
    "impossible": (partial(_too_narrow, "U"), partial(_too_narrow, "D")),
}

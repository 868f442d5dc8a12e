"""Beams and ducts to duck under, and tall loads that must be tilted for them."""

from functools import partial

from planners.bench.carrying.carriers import GRIP_HEIGHT, Carry, carry
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import STOREY, Kind, Layout, too_thick
from planners.bench.carrying.passages import Passage

BEAM, DUCT = (0.1, 0.35), (1.5, 3.0)  # m along the way
COS_TILT, SIN_TILT = 0.819, 0.574  # of 35°, by which a tall load is rolled
DECOY = 0.7  # m under a beam that nobody walks under
HALL_END = 4.0  # m: nobody in its far half can hold the load beyond a beam


def _tilted_top(held: Carry) -> float:
    above = held.load.height - GRIP_HEIGHT
    return held.top - above * (1 - COS_TILT) + held.load.width / 2 * SIN_TILT


def _hall(
    nouns: tuple[str, ...], spans: tuple[tuple[float, float], ...], draws: Draws, spare: float
) -> Layout:
    """In a wide hall, one side of each beam comes down too low, and the sides alternate."""
    held = carry(draws, *nouns)
    tall = held.load.noun == "mirror"
    clear = max(held.crouched, _tilted_top(held) if tall else held.top) + spare
    lane = held.breadth + draws.between(0.6, 1.0) + tall * held.load.height * SIN_TILT
    side = draws.sign() * (len(spans) > 2)
    way = Passage(lane * (1 + abs(side)))
    way.run(1.0)
    start = way.spot(0.0)
    for span in spans:
        thick = draws.between(*span)
        way.run(held.length + draws.between(1.2, 2.2) + thick)
        way.beam(clear, thick)
        if side := -side:
            way.beam(DECOY, thick, (0.0, side * lane), up_to=clear)
    way.run(held.length + 2.5)
    beams = "a beam" if len(spans) == 1 else f"{len(spans)} beams"
    about = f"a {held.load.noun} under {beams} at {clear:.2f} m"
    about += f", carried by someone of {held.people[0].stature:.2f} m"
    about += ", tilted" * (held.top > clear)
    goal = way.spot(held.front + 0.5)
    return Layout(way.closed(), start, goal, held, about)


def _slot(span: tuple[float, float], draws: Draws, spare: float) -> Layout:
    """One could crawl under the beam, but not push the load under it."""
    held, thick = carry(draws, "drum"), draws.between(*span)
    way, clear = Passage(draws.between(2.5, 4.0), STOREY), held.load.least + spare
    way.run(HALL_END + 1.0 + thick)
    start = way.spot(HALL_END + thick)
    way.beam(clear, thick)
    way.run(HALL_END + 1.5)
    goal = way.spot(1.5)
    return Layout(way.closed(), start, goal, held, too_thick(held, "under a beam", clear))


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_hall, ("carton",), (BEAM,)),
        partial(_hall, ("tray",), (BEAM, BEAM)),
        partial(_hall, ("roll",), (BEAM,)),
        partial(_hall, ("carton",), (DUCT,)),
    ),
    "medium": (
        partial(_hall, ("carton",), (BEAM,) * 3),
        partial(_hall, ("tray",), (DUCT,)),
        partial(_hall, ("mirror",), (BEAM,)),
        partial(_hall, ("roll",), (BEAM, DUCT)),
    ),
    "hard": (
        partial(_hall, ("carton",), (BEAM, DUCT, BEAM, BEAM, DUCT)),
        partial(_hall, ("mirror",), (BEAM,) * 3),
        partial(_hall, ("tray", "roll"), (BEAM,) * 4),
        partial(_hall, ("mirror",), (DUCT,)),
    ),
    "impossible": (partial(_slot, BEAM), partial(_slot, DUCT)),
}

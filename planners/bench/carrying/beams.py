"""Beams and ducts to duck under, and tall loads that must be tilted for them."""

from functools import partial

from planners.bench.carrying.carriers import GRIP_HEIGHT, Carry, carry
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import STOREY, Kind, Layout, counted, too_thick
from planners.bench.carrying.passages import Passage

BEAM, DUCT = (0.1, 0.35), (1.5, 3.0)  # m along the way
COS_TILT, SIN_TILT = 0.819, 0.574  # of 35°, by which a tall load is rolled
IN_THE_WAY = 0.02  # m, at least, by which a beam is too low to walk under as one is
DECOY = 0.7  # m under a beam that nobody walks under
HALL_END = 4.0  # m: nobody in its far half can hold the load beyond a beam


def _lowest(held: Carry) -> float:
    """The height of a crouched carrier and the load, which is rolled if it is a mirror."""
    above = held.load.height - GRIP_HEIGHT
    lowered = above * (1 - COS_TILT) - held.load.width / 2 * SIN_TILT
    return max(held.crouched, held.top - lowered * (held.load.noun == "mirror"))


def _hall(
    nouns: tuple[str, ...], spans: tuple[tuple[float, float], ...], draws: Draws, spare: float
) -> Layout:
    """In a wide hall, one side of each beam comes down too low, and the sides alternate."""
    held = carry(draws, *nouns)
    while (clear := _lowest(held) + spare) > max(held.people[0].stature, held.top) - IN_THE_WAY:
        held = carry(draws, *nouns)
    tall = held.load.noun == "mirror"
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
    about = f"a {held.load.noun} under {counted(len(spans), 'beam')} at {clear:.2f} m"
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
        partial(_hall, ("panel",), (BEAM, BEAM)),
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

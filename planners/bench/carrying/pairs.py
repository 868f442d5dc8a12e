"""Two carriers with one long or heavy load: doors, corners, beams and stairs."""

from functools import partial

from planners.bench.carrying.carriers import Carry, carry, corner_for
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import STOREY, Kind, Layout, Spot, counted, too_thick
from planners.bench.carrying.passages import Passage
from planners.bench.carrying.stairs import GENTLE, USUAL, Pitch, flights, lay

ROOM = 4.0  # m wide
APART = 3.0  # m from the pair to a door that it cannot pass
HEAD_BOWED = 0.15  # m over the crouch of one carrier: two cannot both bend over their load


def _begun(way: Passage, held: Carry, ahead: float, width: float | None = None) -> Spot:
    way.run(held.length + ahead + 0.5, width)
    return way.spot(held.length + ahead - 0.3)


def _ended(way: Passage, held: Carry, behind: float, width: float | None = None) -> Spot:
    """There is room for the partner both ahead of the goal and behind it."""
    way.run(2 * held.length + behind, width)
    return way.spot(held.length, None)


def _indoors(noun: str, turns: tuple[int, ...], beam: bool, draws: Draws, spare: float) -> Layout:
    """Out of a room by a door, and on round the corners. A sofa may be rolled on its side."""
    held, mirror = carry(draws, noun, people=2), draws.sign()
    breadth = max(held.load.least, 2 * held.radius) if noun == "sofa" else held.breadth
    door = breadth + spare
    way = Passage(max(corner_for(held.length, breadth) + spare, door + 0.2))
    start = _begun(way, held, 1.5, ROOM)
    way.run(0.2)
    way.door(door)
    for side in turns:
        way.run(held.length + draws.between(0.3, 1.2))
        way.turn(mirror * side)
    if beam:
        way.run(held.length + 0.5)
        way.beam(held.crouched + HEAD_BOWED + spare, draws.between(0.1, 0.35))
    goal = _ended(way, held, 0.5)
    about = f"a {noun} through a door of {door:.2f} m" + ", on its side" * (held.breadth > door)
    corners = counted(len(turns), "corner")
    about += f", round {corners} of {way.width:.2f} m" * bool(turns) + ", under a beam" * beam
    return Layout(way.closed(), start, goal, held, about)


def _stairs(noun: str, plan: str, pitch: Pitch, draws: Draws, spare: float) -> Layout:
    held = carry(draws, noun, people=2)
    way = Passage((corner_for(held.length, held.breadth) if "L" in plan else held.breadth) + spare)
    start = _begun(way, held, 1.0)
    lay(way, plan, pitch, draws)
    goal = _ended(way, held, 0.5)
    about = f"a {noun} {flights(plan)} {way.width:.2f} m wide"
    return Layout(way.closed(), start, goal, held, about)


def _too_narrow(doors: int, draws: Draws, spare: float) -> Layout:
    """The last door is narrower than the sofa's least side."""
    held = carry(draws, "sofa", people=2)
    way, last = Passage(ROOM, STOREY), held.load.least + spare
    start = _begun(way, held, APART)
    for _ in range(doors - 1):
        way.door(held.breadth + 0.3, draws.between(-1.0, 1.0))
        way.run(held.length + APART)
    way.door(last, draws.between(-1.0, 1.0))
    goal = _ended(way, held, APART)
    return Layout(way.closed(), start, goal, held, too_thick(held, "a door", last))


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_indoors, "crate", (), False),
        partial(_indoors, "chest", (1,), False),
        partial(_stairs, "crate", "U", GENTLE),
        partial(_indoors, "crate", (1,), False),
    ),
    "medium": (
        partial(_indoors, "sofa", (1,), False),
        partial(_stairs, "sofa", "D", USUAL),
        partial(_indoors, "crate", (1, -1), True),
        partial(_stairs, "chest", "ULU", USUAL),
    ),
    "hard": (
        partial(_indoors, "sofa", (1, -1), False),
        partial(_stairs, "crate", "ULURU", USUAL),
        partial(_indoors, "crate", (1, -1, -1, 1), True),
        partial(_stairs, "sofa", "DLD", USUAL),
    ),
    "impossible": (partial(_too_narrow, 1), partial(_too_narrow, 2)),
}

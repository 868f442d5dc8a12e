"""Corridors that turn at right angles, with loads that are long for them."""

import math
from functools import partial

from planners.bench.carrying.carriers import carry, corner_for
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import Kind, Layout, counted, mm, too_thick
from planners.bench.carrying.passages import Passage

LOW_CEILING = 2.2  # m
REACH = 1.5  # m from the upright over the feet, beyond anyone's fingertips
FAR = 4.0  # m from a corner: nobody there can hold a drum beyond it


def _corridors(noun: str, turns: tuple[int, ...], draws: Draws, spare: float) -> Layout:
    """From one room to another. A load that is wider than it is deep goes sideways."""
    held, mirror = carry(draws, noun), draws.sign()
    short, long = sorted((held.length, held.breadth))
    width = corner_for(long, short)
    if noun == "plank" and len(set(turns)) == 1:
        # Facing the inner wall throughout, the carrier fits behind the plank, in the corner.
        width = max(corner_for(long, held.load.depth), short + held.radius)
    way, room = Passage(width + spare), mm(2 * held.swing + 0.8)
    way.run(room, room + way.width)
    start = way.spot(room / 2, 15 * draws.whole(0, 23))
    for side in turns:
        way.run(room + draws.between(0.3, 1.5))
        way.turn(mirror * side)
    way.run(long + draws.between(0.3, 1.5))
    way.run(room, room + way.width)
    goal = way.spot(room / 2, 15 * draws.whole(0, 23))
    corners = counted(len(turns), "corner")
    about = f"a {noun} {max(held.load[1:3]):.2f} m long round {corners} of {way.width:.2f} m"
    return Layout(way.closed(), start, goal, held, about)


def _too_long(draws: Draws, spare: float) -> Layout:
    """Even tilted from the floor to the ceiling, a ladder is too long for the corner."""
    held, side = carry(draws, "ladder"), draws.sign()
    length = held.load.width
    shadow = math.sqrt(length * length - LOW_CEILING * LOW_CEILING)
    way = Passage(corner_for(shadow, 0.0) + spare, LOW_CEILING)
    behind = mm(side * (held.length / 2 - held.front))  # which centres carrier and load
    arm = mm(1.5 * length + REACH + draws.between(0.5, 1.0))
    way.run(arm)
    start = way.spot(arm - length / 2 - 0.3, 90 * side, behind)
    way.turn(side)
    way.run(arm)
    goal = way.spot(length / 2 + 0.3, 90 * side, behind)
    about = (
        f"under a ceiling of {LOW_CEILING} m, a ladder of {length:.3f} m spans at least "
        f"{shadow:.3f} m of floor, and at most {math.sqrt(8) * way.width:.3f} m can turn the corner"
    )
    return Layout(way.closed(), start, goal, held, about)


def _pinched(draws: Draws, spare: float) -> Layout:
    """The corridors are wide enough, but a column fills the outside of the corner."""
    held = carry(draws, "drum")
    way = Passage(held.breadth + draws.between(0.3, 0.6), LOW_CEILING)
    column = mm(way.width - (held.load.least + spare) / math.sqrt(2))
    way.run(FAR + 1.0)
    start = way.spot(FAR)
    way.turn(draws.sign(), column)
    way.run(FAR + 1.5)
    about = too_thick(held, "a gap across the corner", math.sqrt(2) * (way.width - column))
    goal = way.spot(1.5)
    return Layout(way.closed(), start, goal, held, about)


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_corridors, "carton", (1,)),
        partial(_corridors, "tray", (1, -1)),
        partial(_corridors, "roll", (1,)),
        partial(_corridors, "carton", (1, 1)),
    ),
    "medium": (
        partial(_corridors, "roll", (1, -1)),
        partial(_corridors, "panel", (1,)),
        partial(_corridors, "plank", (1,)),
        partial(_corridors, "drum", (1, -1, -1, 1)),
    ),
    "hard": (
        partial(_corridors, "plank", (1,)),
        partial(_corridors, "plank", (1, 1)),
        partial(_corridors, "panel", (1, -1, 1)),
        partial(_corridors, "roll", (1, -1, -1, 1, 1, -1)),
    ),
    "impossible": (_pinched, _too_long),
}

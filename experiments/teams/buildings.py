"""Stairs, doors and corners, each with a start and a goal that leave a partner room."""

from typing import NamedTuple

from experiments.blocks import Span, block
from planners import Place
from worlds import Part, World

ROOM, STOREY, SLAB, WALL = 6.0, 2.5, 0.15, 0.1  # m
DOOR_HEIGHT, RAIL = 2.03, 0.9  # m


class Building(NamedTuple):
    world: World
    start: Place
    goal: Place


def _flight(riser: float, going: float, count: int, y: Span) -> list[Part]:
    return [
        block(f"step {n + 1}", (n * going, count * going), y, (n * riser, (n + 1) * riser))
        for n in range(count)
    ]


def staircase(
    riser: float = 0.17, going: float = 0.28, count: int = 14, width: float = 1.1
) -> Building:
    """One flight up along +x from x = 0, between two walls."""
    run, rise, half, hall = count * going, count * riser, width / 2, (-2.0, 2.0)
    parts = [
        block("ground floor", (-ROOM, run), hall, (-SLAB, 0.0)),
        *_flight(riser, going, count, (-half, half)),
        block("upper floor", (run, run + ROOM), hall, (rise - SLAB, rise)),
        block("stair wall", (0.0, run), (half, half + WALL), (0.0, rise + STOREY)),
        block("stair parapet", (0.0, run), (-half - WALL, -half), (0.0, rise + RAIL)),
    ]
    return Building(World.from_parts(parts), Place((-4, 0, 0), 0), Place((run + 1.5, 0, rise), 0))


def quarter_turn(
    riser: float = 0.17, going: float = 0.28, count: int = 7, width: float = 1.4
) -> Building:
    """Two flights with a square landing between them, where the way turns left round a newel."""
    run, rise, tall = count * going, count * riser, (0.0, 2 * count * riser + STOREY)
    far, top = run + width, width + run
    parts = [
        block("ground floor", (-ROOM, far), (-2.0, top), (-SLAB, 0.0)),
        *_flight(riser, going, count, (0.0, width)),
        block("landing", (run, far), (0.0, width), (0.0, rise)),
        *(
            block(f"step {count + n}", (run, far), (top - run + (n - 1) * going, top), (0, z))
            for n, z in ((n, rise + n * riser) for n in range(1, count + 1))
        ),
        block("upper floor", (run - 2, far + 2), (top, top + ROOM), (2 * rise - SLAB, 2 * rise)),
        block("side wall", (0.0, far), (-WALL, 0.0), tall),
        block("end wall", (far, far + WALL), (0.0, top), tall),
        block("newel", (run - WALL, run), (width, width + WALL), (0.0, rise + RAIL)),
    ]
    start, goal = (-4, width / 2, 0), (run + width / 2, top + 1.5, 2 * rise)
    return Building(World.from_parts(parts), Place(start, 0), Place(goal, 90))


def door_and_corner(door: float = 0.9, corridor: float = 1.6, length: float = 3.5) -> Building:
    """A room, a door at x = 0, and a corridor that turns left after `length`."""
    half, far, up, jamb = corridor / 2, length + corridor, (0.0, STOREY), (-WALL / 2, WALL / 2)
    parts = [
        block("floor", (-ROOM, far + WALL), (-3.0, ROOM + 2), (-SLAB, 0.0)),
        block("door right", jamb, (-3.0, -door / 2), up),
        block("door left", jamb, (door / 2, ROOM + 2), up),
        block("door lintel", jamb, (-door / 2, door / 2), (DOOR_HEIGHT, STOREY)),
        block("south wall", (0.0, far), (-half - WALL, -half), up),
        block("east wall", (far, far + WALL), (-half, ROOM + 2), up),
        block("inner corner", (0.0, length), (half, ROOM + 2), up),
    ]
    return Building(World.from_parts(parts), Place((-4, 1, 0), 0), Place((length + half, 4, 0), 90))

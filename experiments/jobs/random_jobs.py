"""Seeded random jobs: in a made workshop, and in any building.

Each load can rest at its two places, and someone can stand near both. Nothing else is checked, so
some of the jobs cannot be done at all.
"""

import contextlib
import math

import numpy as np

from experiments.blocks import world_of
from mannequin import Load, Mannequin
from planners import Place, Task
from planners.clock import Clock
from planners.handling.rests import rest_of
from planners.results import Blocked
from planners.search.guide import spread
from planners.search.system import system_of
from worlds import InputError, World, shapes
from worlds.index import cylinder_hits, lines_clear
from worlds.surface import heights_at

HIGHEST = 0.75  # of the stature, for a support
ROOM = 0.4  # m round a start, a goal or a waypoint, and round someone at a load
TRIES = 20_000


def workshop(rng: np.random.Generator) -> tuple[World, Place]:
    """Two rooms with a door between, and tables, shelves and pallets; and a place on its floor."""
    door, at = rng.uniform(0.8, 1.3), rng.uniform(-1.0, 1.0)
    boxes = {
        "floor": ((-6, 6), (-4, 4), (-0.1, 0)),
        "south wall": ((-6, 6), (-4.1, -4), (0, 2.5)),
        "north wall": ((-6, 6), (4, 4.1), (0, 2.5)),
        "west wall": ((-6.1, -6), (-4, 4), (0, 2.5)),
        "east wall": ((6, 6.1), (-4, 4), (0, 2.5)),
        "south partition": ((-0.06, 0.06), (-4, at - door / 2), (0, 2.5)),
        "north partition": ((-0.06, 0.06), (at + door / 2, 4), (0, 2.5)),
    }
    meshes = {name: shapes.box(*spans) for name, spans in boxes.items()}
    for n, (x, y) in enumerate((x, y) for x in (-4.5, -2, 2, 4.5) for y in (-2.7, 2.7)):
        kind = ("table", "shelf", "pallet")[rng.integers(3)]
        heading, shift = rng.uniform(0, 360), rng.uniform(-0.3, 0.3, 2)
        meshes[f"{kind} {n + 1}"] = _furniture(kind, rng).turned(heading).moved(*shift + (x, y), 0)
    return world_of(meshes), Place((-3.0, 0.0, 0.0))


def _furniture(kind: str, rng: np.random.Generator) -> shapes.Mesh:
    if kind == "pallet":
        return shapes.box((-0.6, 0.6), (-0.4, 0.4), (0, 0.144))
    if kind == "table":
        half, tops = 0.4, [rng.uniform(0.6, 1.0)]
    else:
        half, tops = 0.25, rng.uniform(0.2, 0.6) + rng.uniform(0.5, 0.65) * np.arange(3)
    boards = [shapes.box((-0.7, 0.7), (-half, half), (top - 0.03, top)) for top in tops]
    legs = [
        shapes.box((x - 0.02, x + 0.02), (y - 0.02, y + 0.02), (0, tops[-1] - 0.03))
        for x in (-0.68, 0.68)
        for y in (0.02 - half, half - 0.02)
    ]
    return shapes.join(boards + legs)


def job(world: World, floor: Place, rng: np.random.Generator) -> Task:
    """A job in the part of a world that can be walked to from `floor`."""
    stature = rng.uniform(1.52, 1.92)
    person = Mannequin(stature, rng.uniform(19, 30) * stature**2)
    size = rng.uniform((0.2, 0.25, 0.12), (0.4, 0.55, 0.35))
    load = Load.box(size, rng.uniform(2, 14), level=bool(rng.random() < 0.2))
    task = Task(world, floor, floor, load, person)
    system = system_of(task)
    ground = spread(system, np.array(floor.position), rng, Clock())[:, :3]
    levels = ground[:, 2:] + (0.05, stature)
    roomy = np.column_stack([ground[:, :2], levels, np.full(len(ground), ROOM)])
    ground = ground[cylinder_hits(world, roomy) < 0]
    ground = ground[np.linalg.norm(ground - rng.choice(ground), axis=1) < 15.0]

    def place(chance_of_heading: float) -> Place:
        heading = rng.uniform(0, 360) if rng.random() < chance_of_heading else None
        return Place(rng.choice(ground), heading)

    def rest() -> Place:
        raised = rng.random() < 0.7
        for _ in range(TRIES):
            with contextlib.suppress(Blocked, InputError):
                if found := _rest(task, system.ground.surface, rng.choice(ground), raised, rng):
                    return found
        return place(0.0)

    start, via = place(0.5), [place(0.2) for _ in range(rng.integers(3))]
    pick, put = (rest() if rng.random() < 0.9 else None for _ in range(2))
    goal = put if put and rng.random() < 0.4 else place(0.5)
    return Task(world, start, goal, load, person, pick=pick, via=via, put=put)


def _rest(task, surface, stand, raised: bool, rng: np.random.Generator) -> Place | None:
    """In front of someone who stands at a point, square to them, with room for the hands."""
    depth, width, height = task.load.size
    bearing, away = rng.uniform(0, math.tau), ROOM + depth / 2 + rng.uniform(0.0, 0.1)
    x, y = stand[:2] + away * np.array([math.cos(bearing), math.sin(bearing)])
    heights = heights_at(surface, x, y) - stand[2]
    low, high = (0.1, HIGHEST * task.mannequin.stature) if raised else (-0.03, 0.03)
    if not len(heights := heights[(heights > low) & (heights < high)]):
        return None
    z = stand[2] + rng.choice(heights)
    hands = np.array([[x, y, z + 0.04, z + height + 0.1, max(depth, width) / 2 + 0.1]])
    sight = np.array([[[*stand[:2], z + height / 2], [x, y, z + height / 2]]])
    if cylinder_hits(task.world, hands)[0] >= 0 or not lines_clear(task.world, sight)[0]:
        return None
    place = Place((x, y, z), math.degrees(bearing) + 90 * rng.integers(4))
    rest_of(task, "pick", place)
    return place if rng.random() < 0.6 else Place(place.position)

"""A box on the floor, a pallet, a table or a shelf, and someone to pick it up."""

from collections.abc import Sequence

import numpy as np

from experiments.blocks import block
from mannequin import Load, Mannequin
from planners import Place, Task
from worlds import Part, World

KINDS = ("floor", "pallet", "table", "shelf")
BOARD = 0.03  # m thick
START = Place((-3.0, 0.0, 0.0))


def room(*parts: Part) -> World:
    return World.from_parts([block("floor", (-5.0, 5.0), (-5.0, 5.0), (-0.1, 0.0)), *parts])


def support(
    kind: str, height: float, size: Sequence[float], inset: float = 0.03, headroom: float = 0.15
) -> World:
    """For a box at the origin, `inset` metres behind an edge that faces -x. A shelf is one of a
    closed rack, with `headroom` above the box."""
    edge = -size[0] / 2 - inset
    if kind == "floor":
        return room()
    if kind == "pallet":
        return room(block("pallet", (edge, edge + 1.2), (-0.6, 0.6), (0.0, height)))
    if kind == "table":
        legs = [block("leg", (edge, edge + 0.05), (y, y + 0.05), (0, height)) for y in (-1, 0.95)]
        return room(block("table", (edge, 1.0), (-1.0, 1.0), (height - BOARD, height)), *legs)
    deep, tops = (
        (edge, size[0] / 2 + 0.15),
        height + (size[2] + headroom + BOARD) * np.arange(-9, 9),
    )
    return room(
        *(block("shelf", deep, (-0.9, 0.9), (z - BOARD, z)) for z in tops if BOARD < z < 2.7),
        *(block("side", deep, (y, y + BOARD), (0.0, 2.7)) for y in (-0.9 - BOARD, 0.9)),
        block("back", (deep[1], deep[1] + BOARD), (-0.9, 0.9), (0.0, 2.7)),
    )


def random_pick(kind: str, rng: np.random.Generator) -> Task:
    """People of 1.5 to 1.95 m, boxes of up to 30 kg, and shelves up to the height of the chin."""
    stature = rng.uniform(1.5, 1.95)
    person = Mannequin(stature, rng.uniform(19.0, 33.0) * stature**2)
    size = rng.uniform((0.12, 0.15, 0.04), (0.55, 0.7, 0.5)).tolist()
    heights = {"pallet": (0.1, 0.4), "table": (0.4, 1.15), "shelf": (0.1, 0.9 * stature)}
    height = rng.uniform(*heights.get(kind, (0.0, 0.0)))
    world = support(kind, height, size, rng.uniform(0.0, 0.15), rng.uniform(0.05, 0.3))
    load = Load.box(size, rng.uniform(0.0, 30.0))
    return Task(world, START, START, load, person, pick=Place((0.0, 0.0, height), 0.0))

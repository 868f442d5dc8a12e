"""A coarse graph over the walkable surface, worked out as far as searches have needed it.

Each block of 2 × 2 cells has one node for each storey, on its roomiest span, so that a passage
keeps its nodes however it lies on the grid. Two linked nodes are too close, for the room that each
has, to have a wall between them.
"""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.survey import Ground, crowding, follow
from worlds._kernels.compile import inline, inner
from worlds._kernels.ground import CELL, cell_at
from worlds._kernels.room import CROUCHED, HALF_DIAGONAL
from worlds.arrays import Floats, Ints

# For each metre over a cell whose centre is too tight by half its diagonal. The cylinder may still
# fit elsewhere in such a cell, so it is dear but not closed.
SQUEEZE = 40.0
SPAN, COLUMN, ROW, LINKED = range(4)  # a node's row in `nodes`

Origin = tuple[int, int, float]  # the cell and the height from which a walker comes


class Lattice(NamedTuple):
    """All zeros at first. Node numbers start at 1, so that 0 can mean none."""

    node_of: np.ndarray  # int32, a span each
    nodes: np.ndarray  # int32, N×4: the span, its cell, and 1 once the links are known
    links: np.ndarray  # int32, N×8
    lengths: np.ndarray  # float32, N×8×2: the run of each link, and its discomfort
    used: Ints  # 1: the number of nodes


@inline
def tightness(ground: Ground, span: int) -> float:
    price = crowding(ground, span)
    tight = max(ground.room.radius - ground.room.spans[span, CROUCHED], 0.0)
    return price + SQUEEZE * tight / HALF_DIAGONAL


@inline
def _origin(ground: Ground, row: np.ndarray) -> Origin:
    return int(row[COLUMN]), int(row[ROW]), ground.surface.height[row[SPAN]]


@inner
def roomiest(
    ground: Ground, origin: Origin, i0: int, i1: int, j0: int, j1: int
) -> tuple[int, float]:
    """The span of least discomfort in a range of cells, and that discomfort; or -1."""
    best, least = -1, np.inf
    for i in range(i0, i1 + 1):
        for j in range(j0, j1 + 1):
            span = follow(ground, origin[0], origin[1], origin[2], i, j)
            price = tightness(ground, span) if span >= 0 and least > 0.0 else np.inf
            if price < least:
                best, least = span, price
    return best, least


@inner
def node_in(ground: Ground, lattice: Lattice, origin: Origin, i: int, j: int) -> tuple[int, float]:
    """The node of the block that holds a cell, or 0; and the discomfort of a metre there."""
    span, price = roomiest(ground, origin, i & ~1, i | 1, j & ~1, j | 1)
    if span < 0:
        return 0, price
    if lattice.node_of[span] == 0:
        lattice.used[0] += 1
        lattice.node_of[span] = lattice.used[0]
        row = lattice.nodes[lattice.used[0]]
        row[SPAN] = span
        row[COLUMN], row[ROW] = divmod(ground.surface.column[span], ground.surface.ny)
    return int(lattice.node_of[span]), price


@inner
def node_at(ground: Ground, lattice: Lattice, at: Floats) -> int:
    """The node of the block that holds a point, or 0."""
    i, j = cell_at(ground.surface, at[0], at[1])
    return node_in(ground, lattice, (i, j, at[2]), i, j)[0]


@inner
def midway(ground: Ground, a: np.ndarray, b: np.ndarray) -> tuple[int, float]:
    """The roomiest span at the middle of the link between two nodes' rows, as `roomiest`."""
    i, j = a[COLUMN] + b[COLUMN], a[ROW] + b[ROW]
    return roomiest(ground, _origin(ground, a), i // 2, (i + 1) // 2, j // 2, (j + 1) // 2)


@inner
def link(ground: Ground, lattice: Lattice, node: int) -> None:
    """Find a node's links."""
    row, count = lattice.nodes[node], 0
    origin, own = _origin(ground, row), tightness(ground, row[SPAN])
    for di in range(-2, 3, 2):
        for dj in range(-2, 3, 2):
            near, price = node_in(ground, lattice, origin, row[COLUMN] + di, row[ROW] + dj)
            if near == 0 or near == node:
                continue
            other = lattice.nodes[near]
            # Near walls, a gap too narrow to pass may lie between two nodes that have room.
            middle = midway(ground, row, other)[1] if own + price > 0.0 else 0.0
            if middle < np.inf and count < 8:
                run = CELL * math.hypot(other[COLUMN] - row[COLUMN], other[ROW] - row[ROW])
                lattice.links[node, count], lattice.lengths[node, count, 0] = near, run
                lattice.lengths[node, count, 1] = run * (0.25 * (own + price) + 0.5 * middle)
                count += 1
    row[LINKED] = 1

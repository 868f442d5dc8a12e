"""The ground of a route as a grid, of one storey or many, and the cost of a straight line over it.

Positions are in cell coordinates, with the centres at whole numbers. A line may run only between
centres that are all open, so it never touches a closed cell, not even at a corner. Between two
neighbours it costs exactly what that move of the grid does.
"""

import math
from typing import NamedTuple

import numpy as np

from worlds._kernels.compile import inline, inner, leaf
from worlds.arrays import Floats, Ints

CLOSED = 0  # the kind of a node where nobody may be
FLOOR, STAIRS = 1, 2  # the other kinds, indoors
STEEPEST = 2.0  # the grade at either end of a table of prices
GRADES = 2001
TINY = 1e-9  # of a cell
X, Y, Z, RUN, KIND = range(5)  # a traced piece: where it ends, its metres on the map, and its kind

Spot = tuple[float, float, int]  # a position, and the node whose cell holds it


class Field(NamedTuple):
    """With one storey, the node of a cell is row × `width` + column, the border is closed, and
    `links` and `cell` are empty. With several, `cell` gives that number for each node, `links` its
    3 × 3 neighbours, and node 0 stands for none."""

    width: int
    level: bool  # whether all the heights are one
    sheer: float  # the grade between two centres, over which no line may run between them
    height: np.ndarray  # float32, a node each
    kind: np.ndarray  # uint8, a node each
    sizes: Floats  # rows×2: the metres to the next column and to the next row
    links: np.ndarray  # int32, N×9
    cell: np.ndarray  # int32, N
    ends: Ints  # 2: the nodes of the start and the goal, which may lie anywhere in their cells


class Tariff(NamedTuple):
    """For each kind of ground: the cost of a metre on the map at each grade, and the steepest."""

    per_metre: Floats  # kinds × GRADES
    least: Floats  # of each row; on a level field, every grade has that price
    steepest: Floats
    cheapest: float  # of all


@inline
def widened(node: np.int32) -> int:
    """numba's `int` keeps a narrow type, and each callee would be compiled for that too."""
    return int(np.int64(node))


@inline
def beside(field: Field, node: int, di: int, dj: int) -> int:
    if len(field.links):
        return widened(field.links[node, 4 + 3 * dj + di])
    return node + dj * field.width + di


@inline
def cell_of(field: Field, node: int) -> tuple[int, int]:
    """The column and the row."""
    cell = np.uint32(field.cell[node] if len(field.links) else node)
    row = np.int64(cell // np.uint32(field.width))
    return int(np.int64(cell) - row * field.width), int(row)


@inline
def is_open(field: Field, node: int) -> bool:
    return field.kind[np.uintp(node)] != CLOSED


@inline
def price(tariff: Tariff, kind: int, grade: float) -> float:
    at = (grade + STEEPEST) * ((GRADES - 1) / (2.0 * STEEPEST))
    k = min(int(at), GRADES - 2)
    low = tariff.per_metre[kind, np.uintp(k)]
    return low + (tariff.per_metre[kind, np.uintp(k + 1)] - low) * (at - k)


@inline
def is_sheer(field: Field, row: int, di: int, dj: int, change: float) -> bool:
    """Whether a change of height from a centre to a neighbour's is too much to have a line on."""
    apart = (di * field.sizes[row, 0]) ** 2 + (dj * field.sizes[row, 1]) ** 2
    return change * change > apart * field.sheer**2


@inline
def _side(offset: float) -> int:
    return (offset > TINY) - (offset < -TINY)


@inner
def _height_at(field: Field, node: int, row: int, u: float, v: float) -> float:
    """The ground at an offset from a node's centre; NaN toward a closed one, or on a sheer face."""
    di, dj, own = _side(u), _side(v), np.float64(field.height[node])
    if di == dj == 0:
        return own
    u, v, rise, weights = abs(u * di), abs(v * dj), 0.0, 1.0
    for a, b, weight in ((di, 0, u * (1.0 - v)), (0, dj, (1.0 - u) * v), (di, dj, u * v)):
        if weight <= TINY * TINY:
            continue
        near = beside(field, node, a, b)
        change = field.height[near] - own
        if not is_open(field, near) or is_sheer(field, row, a, b, change):
            if node != field.ends[0] and node != field.ends[1]:
                return np.nan
            if field.sheer == np.inf or math.isnan(change):  # A wall, or a hole: no ground at all.
                change, weights = 0.0, weights - weight
        rise += weight * change
    return own + rise / weights


@inline
def _crossing(begin: float, change: float, centre: int, side: int) -> float:
    """The share of a move at which it leaves a cell by one side."""
    return min(max((centre + 0.5 * side - begin) / change, 0.0), 1.0) if side else 1.0


@inner
def trace(
    field: Field, tariff: Tariff, start: Spot, x1: float, y1: float, budget: float, out: Floats
) -> tuple[float, int, int]:
    """The cost of the line from a spot to a position, the node at its end, and its number of
    pieces. The cost is infinite if the line is blocked, too steep, or dearer than `budget`.

    The ground is sampled at each column or row and, unless it is level, midway between them, where
    a diagonal has its saddle. Unless `out` is empty, its first row gets the start and the next ones
    the pieces, of which there are up to three for each sample.
    """
    x0, y0, node = start
    i, j = cell_of(field, node)
    x, y, z = x0, y0, _height_at(field, node, j, x0 - i, y0 - j)
    first, last = (x0, x1) if abs(x1 - x0) >= abs(y1 - y0) else (y0, y1)
    if last < first:
        first, last = -first, -last
    stride = 1.0 if field.level else 0.5
    at, total, pieces = stride * math.floor(first / stride + TINY), 0.0, 0
    if len(out):
        out[0, X], out[0, Y], out[0, Z] = x, y, z
    while at < last - TINY and last - first > TINY:
        at += stride
        share = min((at - first) / (last - first), 1.0)
        dx, dy = x0 + share * (x1 - x0) - x, y0 + share * (y1 - y0) - y
        di, dj = (x + dx > i + 0.5) - (x + dx < i - 0.5), (y + dy > j + 0.5) - (y + dy < j - 0.5)
        across, along = beside(field, node, di, 0), beside(field, node, 0, dj)
        near = beside(field, node, di, dj)
        if not (is_open(field, across) and is_open(field, along) and is_open(field, near)):
            return np.inf, 0, 0
        rise = _height_at(field, near, j + dj, x + dx - i - di, y + dy - j - dj) - z
        run = math.sqrt((dx * field.sizes[j, 0]) ** 2 + (dy * field.sizes[j, 1]) ** 2)
        grade, here, there = rise / run, field.kind[node], field.kind[near]
        if not abs(grade) <= max(tariff.steepest[here], tariff.steepest[there]):
            return np.inf, 0, 0
        if here == there == field.kind[across] == field.kind[along] and not len(out):
            total += run * price(tariff, here, grade)
        else:
            a, b = _crossing(x, dx, i, di), _crossing(y, dy, j, dj)
            between, done = field.kind[across if a < b else along], 0.0
            for until, kind in ((min(a, b), here), (max(a, b), between), (1.0, there)):
                if until > done + TINY:
                    total += (until - done) * run * price(tariff, kind, grade)
                    if len(out):
                        pieces += 1
                        row = out[pieces]
                        row[X], row[Y], row[Z] = x + until * dx, y + until * dy, z + until * rise
                        row[RUN], row[KIND] = (until - done) * run, kind
                    done = until
        if total > budget:
            return np.inf, 0, 0
        x, y, z, i, j, node = x + dx, y + dy, z + rise, i + di, j + dj, near
    return total, node, pieces


@leaf
def trace_line(
    field: Field, tariff: Tariff, start: Spot, x: float, y: float, out: Floats
) -> tuple[float, int, int]:
    """`trace`, with no budget."""
    return trace(field, tariff, start, x, y, np.inf, out)

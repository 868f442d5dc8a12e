"""The walkable surface as a grid of columns, each with any number of spans at their own heights."""

import math
from typing import NamedTuple

import numpy as np

from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.queries import cylinder_hit, nearest_in_band
from worlds._kernels.vectors import Vec, clamp, cross, norm, sub, vec
from worlds.arrays import Floats

CELL = 0.1  # m
SILL = 0.05  # m: the highest thing that feet simply step onto
UNDERFOOT = SILL + 0.002  # m above the ground, from where geometry is an obstacle
MAX_SLOPE = math.radians(8.0)
SAME_SPAN = 0.03  # m: faces this close above one another, as a rug and its floor, are one span
FOOTING = 2  # cells of ground needed on every side of a walker's centre
HEIGHT_TOLERANCE = 1e-4  # m


class Surface(NamedTuple):
    """The column of cell (i, j) is i * ny + j; its spans are `first[column]` up to the next."""

    x0: float
    y0: float
    nx: int
    ny: int
    first: np.ndarray  # int32, a column each and one more
    column: np.ndarray  # int32, a span each
    height: Floats  # a span each, rising within a column


class Room(NamedTuple):
    """How much room each span has round it, worked out when it is first asked for.

    `free` is spans × 2, and NaN until then: the horizontal distance, up to `limit`, to the nearest
    obstacle below the heights `low` and `high`. Both are -1 at the edge of a drop.
    """

    low: float
    high: float
    limit: float
    free: np.ndarray  # float32


@inline
def _row_extent(a: Vec, b: Vec, x0: float, x1: float) -> tuple[float, float]:
    """The range of y over the part of the edge ab between x0 and x1."""
    if max(a[0], b[0]) < x0 or min(a[0], b[0]) > x1:
        return np.inf, -np.inf
    p, q = a[1], b[1]
    if abs(b[0] - a[0]) > 1e-12:
        slope = (b[1] - a[1]) / (b[0] - a[0])
        p += slope * (clamp(a[0], x0, x1) - a[0])
        q += slope * (clamp(b[0], x0, x1) - b[0])
    return min(p, q), max(p, q)


@leaf
def rasterise(triangles: Floats, grid: Surface, write: bool) -> None:
    """Count in `grid.first` the level faces that overlap each cell; to `write` their heights,
    start it at the columns' offsets instead. Overlap, not cover, so that cracks are no holes."""
    origin = (grid.x0, grid.y0, 0.0)
    for row in triangles:
        a, b, c = sub(vec(row, 0), origin), sub(vec(row, 3), origin), sub(vec(row, 6), origin)
        normal = cross(sub(b, a), sub(c, a))
        if abs(normal[2]) <= max(math.cos(MAX_SLOPE) * norm(normal), 1e-12):
            continue
        first = int(clamp(min(a[0], b[0], c[0]) / CELL, 0.0, grid.nx))
        last = int(clamp(max(a[0], b[0], c[0]) / CELL + 1.0, 0.0, grid.nx))
        for i in range(first, last):
            x0, x1 = i * CELL, (i + 1) * CELL
            p, q, r = (
                _row_extent(a, b, x0, x1),
                _row_extent(b, c, x0, x1),
                _row_extent(c, a, x0, x1),
            )
            low = int(clamp(min(p[0], q[0], r[0]) / CELL, 0.0, grid.ny))
            high = int(clamp(max(p[1], q[1], r[1]) / CELL + 1.0, 0.0, grid.ny))
            for j in range(low, high):
                column = i * grid.ny + j
                if write:
                    run = normal[0] * (x0 + CELL / 2 - a[0]) + normal[1] * ((j + 0.5) * CELL - a[1])
                    z = clamp(a[2] - run / normal[2], min(a[2], b[2], c[2]), max(a[2], b[2], c[2]))
                    grid.height[grid.first[column]] = z
                grid.first[column] += 1


@kernel
def merge_spans(grid: Surface) -> int:
    """Sort each column's heights and join the close ones, in place; returns the number left."""
    count = start = 0
    for column in range(grid.nx * grid.ny):
        end = grid.first[column + 1]
        grid.first[column] = count
        done = -np.inf
        while True:  # Columns hold few distinct heights, so selection beats sorting.
            base = top = np.inf
            for k in range(start, end):
                if done < grid.height[k] < base:
                    base = top = grid.height[k]
            if base == np.inf:
                break
            at = start
            for k in range(start, end):
                if top <= grid.height[k] <= base + SAME_SPAN:
                    top, at = grid.height[k], k
            grid.height[at] = grid.height[start]
            grid.height[count], grid.column[count] = top, column
            done, start, count = top, start + 1, count + 1
        start = end
    grid.first[grid.nx * grid.ny] = count
    return count


@inline
def span_in(surface: Surface, i: int, j: int, z: float) -> int:
    """The highest span of a cell within a sill's height of z, or -1."""
    found = -1
    if 0 <= i < surface.nx and 0 <= j < surface.ny:
        column = i * surface.ny + j
        for span in range(surface.first[column], surface.first[column + 1]):
            if surface.height[span] > z + UNDERFOOT:
                break
            if surface.height[span] >= z - UNDERFOOT:
                found = span
    return found


@inline
def span_at(surface: Surface, x: float, y: float, z: float) -> int:
    """The span under a point on the ground, or -1."""
    i, j = math.floor((x - surface.x0) / CELL), math.floor((y - surface.y0) / CELL)
    return span_in(surface, i, j, z)


@inline
def span_centre(surface: Surface, span: int) -> Vec:
    i, j = divmod(surface.column[span], surface.ny)
    return (surface.x0 + (i + 0.5) * CELL, surface.y0 + (j + 0.5) * CELL, surface.height[span])


@inner
def measure_room(index: Index, surface: Surface, room: Room, span: int) -> None:
    """Fill in `room.free` for one span."""
    x, y, z = span_centre(surface, span)
    i, j = divmod(surface.column[span], surface.ny)
    room.free[span, 0] = room.free[span, 1] = -1.0
    for di in range(-FOOTING, FOOTING + 1):
        for dj in range(-FOOTING, FOOTING + 1):
            if abs(di) + abs(dj) < 2 * FOOTING and span_in(surface, i + di, j + dj, z) < 0:
                return
    low = nearest_in_band(index, x, y, z + UNDERFOOT, z + room.low, room.limit, CELL)[0]
    room.free[span, 0] = low
    room.free[span, 1] = nearest_in_band(index, x, y, z + room.low, z + room.high, low, 0.0)[0]


@inner
def ground_top(index: Index, x: float, y: float, radius: float, low: float, high: float) -> float:
    """The top of the geometry under a disc between two heights, or `low` if there is none."""
    if cylinder_hit(index, x, y, low + HEIGHT_TOLERANCE, high, radius) < 0:
        return low
    top = high
    while top - low > HEIGHT_TOLERANCE:
        middle = 0.5 * (low + top)
        if cylinder_hit(index, x, y, middle, high, radius) < 0:
            top = middle
        else:
            low = middle
    return top

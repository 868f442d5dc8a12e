"""The walkable surface as a grid of columns, each with any number of spans at their own heights."""

import math
from typing import NamedTuple

import numpy as np

from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.vectors import Vec, clamp, cross, norm, sub, vec
from worlds.arrays import Floats
from worlds.footing import MAX_SLOPE, SILL

CELL = 0.1  # m
UNDERFOOT = SILL + 0.002  # m above the ground, from where geometry is an obstacle
SAME_SPAN = 0.03  # m: faces this close above one another, as a rug and its floor, are one span
COVERED = 0.6  # m: a ledge with another span this close above it is a shelf, and not a step


class Surface(NamedTuple):
    """The column of cell (i, j) is i * ny + j; its spans are `first[column]` up to the next."""

    x0: float
    y0: float
    nx: int
    ny: int
    first: np.ndarray  # int32, a column each and one more
    column: np.ndarray  # int32, a span each
    height: Floats  # a span each, rising within a column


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
    """Count in `grid.first` the gentle faces that overlap each cell; to `write` their heights,
    start it at the columns' offsets instead. Overlap, not cover, so that cracks are no holes."""
    origin = (grid.x0, grid.y0, 0.0)
    for row in triangles:
        a, b, c = sub(vec(row, 0), origin), sub(vec(row, 3), origin), sub(vec(row, 6), origin)
        normal = cross(sub(b, a), sub(c, a))
        if abs(normal[2]) <= max(math.cos(MAX_SLOPE + 1e-4) * norm(normal), 1e-12):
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
def span_in(surface: Surface, i: int, j: int, z: float, step: float) -> int:
    """The span of a cell that a foot reaches from height z: the highest within `step`, or -1."""
    found = -1
    if 0 <= i < surface.nx and 0 <= j < surface.ny:
        column = i * surface.ny + j
        end = surface.first[column + 1]
        for span in range(surface.first[column], end):
            rise = surface.height[span] - z
            if rise > step + 1e-3:
                break
            shelf = span + 1 < end and surface.height[span + 1] < surface.height[span] + COVERED
            if rise >= -step - 1e-3 and not (shelf and rise > UNDERFOOT):
                found = span
    return found


@inline
def cell_at(surface: Surface, x: float, y: float) -> tuple[int, int]:
    return math.floor((x - surface.x0) / CELL), math.floor((y - surface.y0) / CELL)


@inline
def span_at(surface: Surface, at: Vec, step: float) -> int:
    """The span under a point on or near the ground, or -1."""
    i, j = cell_at(surface, at[0], at[1])
    return span_in(surface, i, j, at[2], step)


@inner
def span_beyond(surface: Surface, i: int, j: int, z: float, di: int, dj: int, step: float) -> int:
    """The span reached by going, cell by cell, from the height z in cell (i, j) to the cell that
    is (di, dj) from it; or -1."""
    count, span = max(abs(di), abs(dj), 1), -1
    for k in range(1, count + 1):
        share = k / count
        a, b = math.floor(di * share + 0.5), math.floor(dj * share + 0.5)
        span = span_in(surface, i + a, j + b, z, step)
        if span < 0:
            break
        z = surface.height[span]
    return span


@inline
def span_centre(surface: Surface, span: int) -> Vec:
    i, j = divmod(surface.column[span], surface.ny)
    return (surface.x0 + (i + 0.5) * CELL, surface.y0 + (j + 0.5) * CELL, surface.height[span])

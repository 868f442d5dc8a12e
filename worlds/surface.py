"""Where one can stand, found from the geometry alone: faces of gentle slope, at any height.

Which way a face points is ignored, since real files get it wrong. The underside of a slab is a
span too, and is ruled out by having no room above it.
"""

import math
import mmap

import numpy as np

from worlds._kernels.ground import CELL, Surface, merge_spans, rasterise
from worlds._kernels.room import COLUMNS, Room
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.index import index_of
from worlds.world import World

WHOLE_AREA = 40_000.0  # m²: a larger world gets a surface only round the task
WINDOW_BORDER = 50.0  # m round the start and the goal
MAX_AREA = 250_000.0  # m²
MAX_SPANS = 250_000_000  # before those that coincide are merged; each takes 12 bytes
_CELLS_AT_ONCE = 4_000_000_000  # that may be counted before the limit is first checked: seconds


def surface_of(world: World, points: Floats) -> Surface:
    """The surface of the whole world or, if that is large, of the area round `points` (N×2)."""
    low, high = world.bounds[:, :2]
    if np.prod(high - low + CELL) > WHOLE_AREA:
        # Rounded outward, so that nearby tasks share one surface.
        near = (np.floor(points.min(axis=0) / WINDOW_BORDER) - 1) * WINDOW_BORDER
        far = (np.ceil(points.max(axis=0) / WINDOW_BORDER) + 1) * WINDOW_BORDER
        low, high = np.clip(near, low, high), np.clip(far, low, high)
    if np.prod(high - low) > MAX_AREA:
        width, depth = high - low
        raise InputError(
            f"the task spans {width:.0f} × {depth:.0f} m, past the limit of {MAX_AREA:.0f} m²; "
            "check the world's units, or bring the start and the goal closer"
        )
    return world._derive(("surface", *low, *high), lambda: surface_between(world, low, high))


def room_of(world: World, surface: Surface, *size: float) -> Room:
    """The cache of what is known about each span, for a walker whose `size` is as in a `Room`."""
    shape = len(surface.height), COLUMNS
    return world._derive(
        ("room", *surface[:4], *size), lambda: Room._make((*size, blank(shape, np.float32)))
    )


def blank(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Zeros that cost nothing until they are touched. Each size of person has a table, and uses
    few of its rows; np.zeros would clear the whole of one that it makes from used memory."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return np.ndarray(shape, dtype, mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY))


def heights_at(surface: Surface, x: float, y: float) -> Floats:
    """The heights of the spans at a point, lowest first."""
    i, j = (x - surface.x0) / CELL, (y - surface.y0) / CELL
    if not (0 <= i < surface.nx and 0 <= j < surface.ny):
        return np.empty(0)
    column = int(i) * surface.ny + int(j)
    return surface.height[surface.first[column] : surface.first[column + 1]]


def centres_of(surface: Surface, spans: Ints) -> Floats:
    """The middle (N×3) of each of some spans."""
    i, j = np.divmod(surface.column[spans], surface.ny)
    x, y = surface.x0 + (i + 0.5) * CELL, surface.y0 + (j + 0.5) * CELL
    return np.column_stack([x, y, surface.height[spans]])


def surface_between(world: World, low: Floats, high: Floats) -> Surface:
    """A new surface of the area between two corners, which is not kept with the world."""
    triangles = index_of(world).triangles
    nx, ny = (int(cells) + 1 for cells in (high - low) / CELL)
    counts = np.zeros(nx * ny + 1, np.int32)
    grid = Surface(float(low[0]), float(low[1]), nx, ny, counts, counts[:0], np.empty(0))
    _count_spans(triangles, grid)
    offsets = (np.cumsum(counts) - counts).astype(np.int32)
    grid = grid._replace(
        first=offsets.copy(), column=np.empty(offsets[-1], np.int32), height=np.empty(offsets[-1])
    )
    rasterise(triangles, grid, True)
    grid = grid._replace(first=offsets)
    count = merge_spans(grid)
    return grid._replace(column=grid.column[:count].copy(), height=grid.height[:count].copy())


def _count_spans(triangles: Floats, grid: Surface) -> None:
    """In runs of triangles that double in length, so that too many are refused early."""
    start, end = 0, _CELLS_AT_ONCE // len(grid.first) + 1
    while start < len(triangles):
        rasterise(triangles[start:end], grid, False)
        if grid.first.sum(dtype=np.int64) > MAX_SPANS:
            raise InputError(
                f"the world has more than the limit of {MAX_SPANS * CELL**2:,.0f} m² of level "
                f"faces over the {grid.nx * CELL:.0f} × {grid.ny * CELL:.0f} m of the task; check "
                "its units, or leave out the storeys that are not needed"
            )
        start, end = end, 2 * end


def spans_in(surface: Surface, tags: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """All the spans of some columns, second; and first, the tag of each one's column."""
    first = surface.first[columns]
    counts = surface.first[columns + 1] - first
    starts = (first - np.cumsum(counts) + counts).repeat(counts)
    return tags.repeat(counts), starts + np.arange(len(starts))

"""A height map of the walkable surface, for planners that bring their own collision checks.

It says where both feet have ground, how high that is, and which places steps and ramps join. It is
made from the gentle faces alone, so it knows nothing of walls.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planners.search.cylinder import cylinder_of
from planners.search.system import System
from worlds._kernels.ground import CELL, COVERED, UNDERFOOT, Surface
from worlds.arrays import Floats, Ints
from worlds.footing import SILL
from worlds.graphs import components

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))  # cells
STEP_SLACK = 1e-3  # m


class Heights(NamedTuple):
    """For each span: the `level` of a walker's frame, the `bottom` of the cylinder, which clears
    the ground beneath it, and the number of its `region`, or -1 where nobody can stand.

    For each region: `bounds` (2×3), and whether it is `layered`, with one place above another.
    """

    surface: Surface
    step: float
    level: Floats
    bottom: Floats
    region: Ints
    bounds: Floats
    layered: np.ndarray

    def region_at(self, state: Floats) -> int:
        """That of the ground nearest to a state's height, or -1."""
        span = self.finder(None)(*state[:3].tolist())
        return -1 if span < 0 else int(self.region[span])

    def finder(self, region: int | None) -> Callable[[float, float, float], int]:
        """A quick look-up of the span of a region, or of any, that is nearest in height to a
        point; or -1."""
        x0, y0, nx, ny = self.surface[:4]
        first, level, regions = self.surface.first.data, self.level.data, self.region.data

        def find(x: float, y: float, z: float) -> int:
            i, j, found, gap = (x - x0) / CELL, (y - y0) / CELL, -1, math.inf
            if 0.0 <= i < nx and 0.0 <= j < ny:
                column = int(i) * ny + int(j)
                for span in range(first[column], first[column + 1]):
                    fits = regions[span] >= 0 if region is None else regions[span] == region
                    if fits and abs(level[span] - z) < gap:
                        found, gap = span, abs(level[span] - z)
            return found

        return find


def heights_of(system: System) -> Heights:
    """Kept with the world."""
    surface, size = system.ground.surface, cylinder_of(system.task)
    key = ("heights", *surface[:4], size)
    return system.task.world._derive(
        key, lambda: _heights(surface, size.radius, size.crouched, size.step)
    )


def _heights(surface: Surface, radius: float, crouched: float, step: float) -> Heights:
    height, column = surface.height, surface.column.astype(np.int64)
    over = np.where(np.diff(column, append=-1) == 0, np.diff(height, append=0.0), np.inf)
    links = np.array([_beside(surface, over, step, *side) for side in SIDES])
    own = np.arange(len(height))
    beside = np.where(links < 0, own, links)
    along_x, along_y = np.vstack([own, beside[:2]]), np.vstack([own, beside[2:]])
    cross = np.vstack([own, beside])
    # The footing is 5 × 5 cells without their corners: a square of 3, grown by a cross.
    firm = links.min(axis=0)[along_x].min(axis=0)[along_y].min(axis=0) >= 0
    level, top = height[along_x].mean(axis=0)[along_y].mean(axis=0)[cross].mean(axis=0), height
    for ring in range(math.ceil(radius / CELL) + 1):  # An octagon, for the cylinder's disc.
        top = top[cross].max(axis=0) if ring % 2 else top[along_x].max(axis=0)[along_y].max(axis=0)
    usable = firm & (over > crouched)
    joined = usable & usable[beside]
    pairs = np.broadcast_to(own, beside.shape)[joined], beside[joined]
    labels = components(len(own), np.column_stack(pairs))
    region = np.full(len(own), -1)
    region[usable] = np.unique(labels[usable], return_inverse=True)[1]
    return Heights(surface, step, level, top + UNDERFOOT, region, *_extents(surface, level, region))


def _beside(surface: Surface, over: Floats, step: float, di: int, dj: int) -> Ints:
    """For each span, the one that a foot reaches in the next cell: the highest within a step that
    is not a shelf; or -1. `over` has the metres from each span to the next above."""
    height, (i, j) = surface.height, np.divmod(surface.column.astype(np.int64), surface.ny)
    inside = (i + di >= 0) & (i + di < surface.nx) & (j + dj >= 0) & (j + dj < surface.ny)
    column = np.where(inside, (i + di) * surface.ny + j + dj, 0)
    tried, end = surface.first[column], np.where(inside, surface.first[column + 1], 0)
    found, left = np.full(len(height), -1), np.arange(len(height))
    while (left := left[tried[left] < end[left]]).size:
        span = tried[left]
        rise = height[span] - height[left]
        shelf = (over[span] < COVERED) & (rise > UNDERFOOT)
        reached = (np.abs(rise) <= step + STEP_SLACK) & ~shelf
        found[left[reached]] = span[reached]
        tried[left] += 1
        left = left[rise < step]
    return found


def _extents(surface: Surface, level: Floats, region: Ints) -> tuple[Floats, np.ndarray]:
    spans, count = np.flatnonzero(region >= 0), region.max(initial=-1) + 1
    spans = spans[np.argsort(region[spans], kind="stable")]
    owners, columns = region[spans], surface.column[spans]
    i, j = np.divmod(columns, surface.ny)
    corners = np.column_stack([surface.x0 + i * CELL, surface.y0 + j * CELL, level[spans]])
    starts = np.searchsorted(owners, np.arange(count))
    low, high = np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
    layered = np.zeros(count, np.bool_)
    layered[owners[1:][(np.diff(columns) == 0) & (np.diff(owners) == 0)]] = True
    return np.stack([low, high + (CELL, CELL, SILL)], axis=1), layered

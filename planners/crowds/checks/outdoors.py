"""A crowd's cylinders against a terrain: its heights, and the cells where nobody may go."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import map_coordinates

from planners.crowds.checks.sweeps import Finding, Points, Sweeps, firsts
from worlds.arrays import Bools, Floats
from worlds.terrain import Terrain

HOVER = 0.03  # m that z may be off a plane slope
RESAMPLED = 1.0  # m between the heights that people may be walking on, at most
VERGE = 0.05  # m that a cylinder may reach over a closed cell


class Outdoors:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain

    def __call__(self, sweeps: Sweeps, new: Bools) -> Iterator[Finding]:
        cells = self._cells(sweeps.axis)
        yield from self._trespasses(sweeps, cells)
        off = np.abs(self._heights(cells) - sweeps.z) - HOVER
        if (unsure := off > 0.0).any():
            off[unsure] -= self._bend(sweeps.axis[unsure])
            for step, n in firsts(off > 0.0):
                yield Finding(step, sweeps.people[n], "is not on the ground")

    def _cells(self, points: Points) -> Floats:
        flat = np.column_stack([points.real.ravel(), points.imag.ravel()])
        return self._terrain.to_cells(flat).reshape(*points.shape, 2)

    def _heights(self, cells: Floats) -> Floats:
        at = np.moveaxis(cells, -1, 0)[::-1]
        heights: Floats = map_coordinates(self._terrain.heights, at, float, 1, "nearest")
        if (by_holes := np.isnan(heights)).any():
            heights[by_holes] = self._terrain.heights_at(cells[by_holes])
        return heights

    def _bend(self, points: Points) -> Floats:
        """What resampling can change a height by: half of its second differences."""
        around = points + RESAMPLED * np.array([0, 1, -1, 1j, -1j])[:, None]
        heights = self._heights(self._cells(around))
        east, west, north, south = np.nan_to_num(heights[1:] - heights[0])
        return np.asarray(np.abs(east + west) + np.abs(north + south)) / 2

    def _trespasses(self, sweeps: Sweeps, cells: Floats) -> Iterator[Finding]:
        terrain, home = self._terrain, np.rint(cells[len(cells) // 2])
        sizes = terrain.cell_sizes[terrain.nearest(home)[0][:, 1]]
        extent = np.abs(cells - home).max(axis=0) + sweeps.radius[:, None] / sizes
        columns, rows = np.floor(extent.max(axis=0) + 0.5).astype(int)
        window = np.mgrid[-columns : columns + 1, -rows : rows + 1].reshape(2, -1).T
        who, offset = np.nonzero((np.abs(window) <= extent[:, None] + 0.5).all(axis=2))
        near = home[who] + window[offset]
        closed = np.isinf(terrain.factors_at(near))
        if not closed.any():
            return
        who, near = who[closed], near[closed]
        path = np.empty((2 * len(cells) - 1, len(who), 2))
        path[::2], path[1::2] = cells[:, who], (cells[:-1, who] + cells[1:, who]) / 2
        gaps = np.linalg.norm((np.abs(path - near) - 0.5).clip(min=0.0) * sizes[who], axis=2)
        for half, pair in firsts(gaps < sweeps.radius[who] - VERGE):
            yield Finding(half // 2, sweeps.people[who[pair]], self._trespass(near[pair]))

    def _trespass(self, cell: Floats) -> str:
        terrain = self._terrain
        ((column, row),), (inside,) = terrain.nearest(cell[None])
        if not inside:
            return "goes off the map"
        if np.isnan(terrain.heights[row, column]):
            return "goes onto a cell with no data"
        ground = terrain.ground_types[0 if terrain.cover is None else terrain.cover[row, column]]
        return f"goes onto ground of the type {ground!r}"

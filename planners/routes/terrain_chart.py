"""An elevation grid as a chart (Wood, Hoffman and Wazny, section 1.1)."""

import contextlib
import math

import numpy as np

from planners._kernels.field import CLOSED, RUN, Spot
from planners._kernels.slopes import close_steep, slopes_at
from planners.results import Blocked
from planners.routes.chart import RasterChart
from planners.settings import Routing
from planners.tasks import Place, Task
from worlds.arrays import Floats, Ints
from worlds.footing import MAX_SLOPE
from worlds.terrain import Terrain

FOOTING = math.tan(
    MAX_SLOPE - math.radians(1.0)
)  # with room for the triangles that it is walked on
SCRAMBLE = 45.0  # degrees: the steepest ground to cross, where no easier way exists


class TerrainChart(RasterChart):
    """A cell is closed if it has no data, a closed type of ground, or a slope over `max_slope` in
    degrees. On a `walkable` chart, so is one that is anywhere too steep for a flat foot."""

    def __init__(self, terrain: Terrain, max_slope: float, walkable: bool) -> None:
        self.terrain, self.max_slope, self.walkable = terrain, max_slope, walkable
        factors = sorted(set(filter(math.isfinite, terrain.factors))) or [1.0]
        self.kinds = [(factor, False) for factor in factors]
        self._kind_of = np.array(
            [factors.index(f) + 1 if f in factors else CLOSED for f in terrain.factors], np.uint8
        )
        sheer = math.tan(math.radians(max_slope))
        super().__init__(terrain, terrain.heights, self._covered(), sheer)
        close_steep(self.field, sheer, FOOTING if walkable else np.inf)

    def why_closed(self, column: int, row: int) -> str:
        terrain = self.terrain
        if np.isnan(terrain.heights[row, column]):
            return "the terrain has no data there"
        ground = 0 if terrain.cover is None else terrain.cover[row, column]
        if self._kind_of[ground] == CLOSED:
            return f"the ground there is of the type {terrain.ground_types[ground]!r}"
        slopes = self._slopes(np.array([(row + 1) * self.field.width + column + 1]))
        mean, worst = np.degrees(np.arctan(slopes[0]))
        if mean > self.max_slope:
            return f"the ground there slopes by {mean:.0f}°, over max_ground_slope in [route]"
        return f"the ground there slopes by up to {worst:.0f}°, too much for the mannequin's feet"

    def why_outside(self, place: Place) -> str:
        why = super().why_outside(place)
        if self.terrain.crs is None:
            return why
        corners = self.terrain.lat_lon(self.terrain.to_world(self.terrain.corners))
        (south, west), (north, east) = corners.min(axis=0), corners.max(axis=0)
        return (
            f"{why} in {self.terrain.crs_name}; for degrees, give lat from {south:.5f} to "
            f"{north:.5f} and lon from {west:.5f} to {east:.5f}"
        )

    def barrier(self, start: Spot, goal: Spot) -> tuple[bool, str]:
        known = np.isfinite(self.terrain.heights)
        if not self.joined(known, start, goal):
            return True, "cells with no data"
        if not self.joined(known & (self._covered() != CLOSED), start, goal):
            return True, "water, closed ground or cells with no data"
        if self.walkable:
            return False, "ground that is in places too steep for the mannequin's feet"
        return True, f"ground steeper than max_ground_slope, {self.max_slope:g}°"

    def remarks(self, pieces: Floats) -> list[str]:
        column, row = np.round((pieces[1:, :2] + pieces[:-1, :2]) / 2).astype(int).T
        steep = self._slopes(row * self.field.width + column)[:, 1] > FOOTING
        if not steep.any():
            return []
        return [
            f"{pieces[1:, RUN][steep].sum():,.0f} m cross cells that are in places too steep for "
            "the mannequin's feet, so `plan` cannot be relied on to walk this route"
        ]

    def _covered(self) -> np.ndarray:
        if self.terrain.cover is None:
            return np.broadcast_to(self._kind_of[0], self.terrain.heights.shape)
        return self._kind_of[self.terrain.cover]

    def _slopes(self, nodes: Ints) -> Floats:
        slopes = np.empty((len(nodes), 2))
        slopes_at(self.field, nodes, slopes)
        return slopes


def terrain_chart(task: Task[Terrain], walkable: bool) -> TerrainChart:
    """The walkable chart, unless the task sets its own limits or that does not join its ends."""
    routing = task.routing
    limit = routing.max_ground_slope or max(SCRAMBLE, routing.max_slope)
    if walkable:
        return TerrainChart(task.world, limit, True)
    if routing.max_ground_slope is None and routing.max_slope <= Routing.max_slope:
        chart = TerrainChart(task.world, limit, True)
        with contextlib.suppress(Blocked):
            ends = chart.spots(task.start, task.goal)
            if chart.joined(chart.passable, *ends):
                return chart
        del chart  # before the next is made, as each is as large as the terrain
    return TerrainChart(task.world, limit, False)

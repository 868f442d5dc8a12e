"""An elevation grid as a chart (Wood, Hoffman and Wazny, section 1.1)."""

import contextlib
import math

import numpy as np

from planners.results import Blocked
from planners.routes._kernels.field import CLOSED, RUN, Spot
from planners.routes._kernels.slopes import close_steep, gently_joined, slopes_at
from planners.routes.chart import RasterChart
from planners.settings import Routing
from planners.tasks import Place, Task
from worlds.arrays import Bools, Floats, Ints
from worlds.footing import MAX_SLOPE
from worlds.terrain import Terrain

FLAT_FOOT = round(math.degrees(MAX_SLOPE), 6)
FOOTING = math.tan(MAX_SLOPE - math.radians(1.0))  # with room for the triangles to walk on
DETOUR = 1.2  # times the straight distance, from which a way round steep cells is remarked on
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
        sheer = math.tan(math.radians(max_slope)) + 2e-6  # beyond any route's own limit, rounded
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
        least = math.degrees(math.atan(slopes[0, 0]))
        return f"the ground there slopes by {least:.0f}°, over {self._limit}"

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
        ground = known & (self._covered() != CLOSED)
        if not self.joined(ground, start, goal):
            return True, "water, closed ground or cells with no data"
        squares = (math.floor(y) * self.field.width + math.floor(x) for x, y, _ in (start, goal))
        proven = not gently_joined(self.field, np.pad(ground, 1).ravel(), *squares)
        return proven, f"ground steeper than {self._limit}"

    def steepest(self, max_slope: float) -> float:
        return min(max_slope, self.max_slope)

    def remarks(self, pieces: Floats) -> list[str]:
        if self.walkable:
            return self._detour(pieces)
        steep = self._too_steep((pieces[1:, :2] + pieces[:-1, :2]) / 2)
        if not steep.any():
            return []
        return [
            f"{pieces[1:, RUN][steep].sum():,.0f} m cross cells that are in places too steep for "
            "the mannequin's feet, so `plan` cannot be relied on to walk this route"
        ]

    @property
    def _limit(self) -> str:
        own = self.max_slope == FLAT_FOOT
        return f"{self.max_slope:g}°, " + ("a flat foot's limit" if own else "the max_ground_slope")

    def _detour(self, pieces: Floats) -> list[str]:
        ends = pieces[[0, -1], :2]
        straight = np.hypot(*np.diff(ends, axis=0)[0] * self.field.sizes.mean(axis=0))
        line = np.linspace(ends[0], ends[1], int(2 * np.ptp(ends, axis=0).max()) + 2)
        if pieces[:, RUN].sum() <= DETOUR * straight or not self._too_steep(line).any():
            return []
        return [
            "the way goes round ground that is too steep for the mannequin's feet; with "
            f"max_ground_slope = {SCRAMBLE:g} in [route] it may be shorter"
        ]

    def _too_steep(self, cells: Floats) -> Bools:
        column, row = np.round(cells).astype(int).T
        return self._slopes(row * self.field.width + column)[:, 1] > FOOTING

    def _covered(self) -> np.ndarray:
        if self.terrain.cover is None:
            return np.broadcast_to(self._kind_of[0], self.terrain.heights.shape)
        return self._kind_of[self.terrain.cover]

    def _slopes(self, nodes: Ints) -> Floats:
        slopes = np.empty((len(nodes), 2))
        slopes_at(self.field, nodes, slopes)
        return slopes


def terrain_chart(task: Task[Terrain], to_walk: bool) -> TerrainChart:
    """The walkable chart, unless that does not join the task's ends, or the task sets its own
    limits for a route that is not `to_walk`."""
    routing = task.routing
    limit = routing.max_ground_slope or max(SCRAMBLE, routing.max_slope)
    limit = min(limit, FLAT_FOOT) if to_walk else limit
    if to_walk or (routing.max_ground_slope is None and routing.max_slope <= Routing.max_slope):
        chart = TerrainChart(task.world, limit, True)
        with contextlib.suppress(Blocked):
            ends = chart.spots(task.start, task.goal)
            if chart.joined(chart.passable, *ends):
                return chart
        del chart  # before the next is made, as each is as large as the terrain
    return TerrainChart(task.world, limit, False)

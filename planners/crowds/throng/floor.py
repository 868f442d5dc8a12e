"""A crowd's world as a floor: the chart that routes use, and the walls for each build of person."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from planners.clock import Clock
from planners.crowds._kernels.floors import HORIZON, Floor, find_regions, find_walls, widen_ridges
from planners.crowds.crowd import Crowd
from planners.crowds.stretches import Shapes
from planners.hiking import check_scale
from planners.routes._kernels.field import CLOSED
from planners.routes.building_chart import BuildingChart
from planners.routes.chart import Chart
from planners.routes.terrain_chart import FLAT_FOOT, TerrainChart
from planners.search.system import system_of
from planners.tasks import Place, Task
from worlds._kernels.ground import CELL
from worlds.arrays import Bools, Floats, Ints
from worlds.floor_plan import FloorPlan
from worlds.surface import room_of
from worlds.terrain import Terrain

BUILDS = (0.26, 0.5, 0.9)  # m: the radii that part one build from the next
LEDGE = 0.01  # m that a centre keeps from a cell without footing
COARSEST = 1.0  # m, of a terrain's lattice, unless that would pass the most cells
MAX_CELLS = 4_000_000
BORDER = 100.0  # m of terrain round the places, and as much again as they are apart


class Ground:
    """`floor` is for the kernels. `regions` numbers its joined parts, which have `areas` in m², and
    `builds` has each person's."""

    def __init__(self, crowd: Crowd, shapes: Shapes, clock: Clock) -> None:
        points = _points_of(crowd)
        world = crowd.world.world if isinstance(crowd.world, FloorPlan) else crowd.world
        low, high = Place(points.min(axis=0)), Place(points.max(axis=0))
        self.task: Task[Any] = Task(world, low, high, cost=crowd.cost, routing=crowd.routing)
        self.chart: Chart
        self.builds: Ints
        if isinstance(world, Terrain):
            self.builds = np.zeros(len(crowd.people), np.int64)
            slope, widest = crowd.routing.max_ground_slope, float(shapes.radius.max())
            self.chart, self.floor = _outdoors(world, points, slope, widest)
        else:
            self.builds = np.unique(np.searchsorted(BUILDS, shapes.radius), return_inverse=True)[1]
            self.chart, self.floor = _indoors(self.task, shapes, self.builds, clock)
        self.regions, self.areas = regions_of(self.floor)

    def nodes_between(self, low: Floats, high: Floats) -> Ints:
        """The open nodes, on every storey, whose cells meet a rectangle."""
        floor, field = self.floor, self.floor.field
        rows, corner = len(field.sizes), np.array([floor.x0, floor.y0])
        (i0, j0), (i1, j1) = (
            np.clip(np.floor((at - corner) / floor.cell + 0.5) + past, 0, (field.width, rows))
            .astype(int)
            .tolist()
            for at, past in ((low, 0), (high, 1))
        )
        if len(floor.first):
            spans = [
                (floor.first[i * rows + j0], floor.first[i * rows + j1]) for i in range(i0, i1)
            ]
            nodes = np.concatenate([np.arange(*span) + 1 for span in [(0, 0), *spans]])
        else:
            nodes = (np.arange(j0, j1)[:, None] * field.width + np.arange(i0, i1)).ravel()
        return nodes[field.kind[nodes] != CLOSED].astype(np.int64)


def regions_of(floor: Floor) -> tuple[np.ndarray, Floats]:
    """The number of each node's joined part, and the area of each part. Marks the floor's rim."""
    regions = np.zeros(len(floor.rim), np.int32)
    find_regions(floor, regions, np.empty_like(regions))
    return regions, np.bincount(regions).astype(float) * floor.cell**2


def _points_of(crowd: Crowd) -> Floats:
    """Corners round all that the crowd names."""
    starts = [one.start.position[:2] for one in crowd.people if isinstance(one.start, Place)]
    round_venues = [
        np.add(venue.position[:2], side * math.hypot(*venue.size))
        for venue in crowd.venues
        for side in (-0.5, 0.5)
    ]
    return np.array([*starts, *round_venues])


def _floor_of(chart: Chart, cell: float, verge: float, first: np.ndarray, builds: int) -> Floor:
    (x0, y0, _), nodes = chart.to_world(np.zeros((1, 3)))[0].tolist(), len(chart.field.kind)
    walls = np.full((builds, nodes, 2), np.nan, np.float32)
    room = np.zeros((builds, nodes), np.float32)
    return Floor(chart.field, x0, y0, cell, verge, first, np.zeros(nodes, bool), walls, room)


def _indoors(task: Task, shapes: Shapes, builds: Ints, clock: Clock) -> tuple[Chart, Floor]:
    """A cell is open unless a wall is within a cell of it, so that no link passes through one."""
    system, height = system_of(task), float(shapes.height.max())
    index, surface, usual = system.ground[:3]
    room = room_of(task.world, surface, 1.01 * CELL, height, height, height, usual.step, 1.5 * CELL)
    chart = BuildingChart(replace(system, ground=system.ground._replace(room=room)), clock)
    chart.field.kind[~chart.field.links[:, 1::2].any(axis=1)] = CLOSED  # A thin slab's underside.
    floor = _floor_of(chart, CELL, LEDGE, surface.first, builds.max() + 1)
    for build in range(len(floor.room)):
        limit = float(shapes.radius[builds == build].max()) + HORIZON
        sized = room._replace(radius=limit - CELL, limit=limit)
        find_walls(index, np.argsort(index.faces), surface, sized, floor, build)
        widen_ridges(floor, build)
    return chart, floor


def _outdoors(
    terrain: Terrain, points: Floats, max_slope: float | None, widest: float
) -> tuple[Chart, Floor]:
    """Closed cells are walls too, if someone is wide enough to reach past the next cell."""
    from scipy.ndimage import distance_transform_edt

    check_scale(terrain)
    lattice, whole = _lattice(terrain, points)
    chart, cell = TerrainChart(lattice, max_slope or FLAT_FOOT, not max_slope), lattice.transform[0]
    chart.field.kind[np.pad(~whole, 1).ravel()] = CLOSED
    floor = _floor_of(chart, cell, cell, np.empty(0, np.int32), 1)
    open_cells = chart.field.kind.reshape(-1, chart.field.width) != CLOSED
    apart, nearest = distance_transform_edt(open_cells, return_indices=True)
    floor.room[0] = np.maximum(apart.ravel() - 0.5, 0.0) * cell
    if widest > cell:
        near = open_cells & (apart * cell < widest + HORIZON + cell)
        ways = (nearest[:, near] - np.nonzero(near))[::-1].T
        floor.walls[0, near.ravel()] = (ways - 0.5 * np.sign(ways)) * cell
    return chart, floor


def _lattice(terrain: Terrain, points: Floats) -> tuple[Terrain, Bools]:
    """The ground round some points in square cells along x and y, which subdivide the terrain's
    own if those are so too; and which of them cover nothing but open ground."""
    corners = terrain.to_world(terrain.corners)
    origin, own = corners.min(axis=0), float(terrain.cell_sizes.min())
    border = BORDER + np.ptp(points, axis=0).max()
    low, high = (
        np.clip(at, origin, corners.max(axis=0))
        for at in (points.min(axis=0) - border, points.max(axis=0) + border)
    )
    least = math.sqrt(np.prod(high - low) / MAX_CELLS)
    parts = min(math.ceil(own / COARSEST - 1e-6), int(own / max(least, 1e-9)))
    cell = own / parts if parts else own * math.ceil(least / own)
    low = origin + np.floor((low - origin) / cell) * cell
    columns, rows = np.maximum(np.ceil((high - low) / cell - 1e-6), 1).astype(int)
    centres = low + (np.indices((rows, columns))[::-1].reshape(2, -1).T + 0.5) * cell
    cells = terrain.to_cells(centres)
    (column, row), inside = (found.T for found in terrain.nearest(cells))
    known = inside & np.isfinite(terrain.heights[row, column])
    heights = np.where(known, terrain.heights_at(cells), np.nan).reshape(rows, columns)
    cover = None if terrain.cover is None else terrain.cover[row, column].reshape(rows, columns)
    transform = (cell, 0.0, low[0], 0.0, cell, low[1])
    halves = np.abs(terrain.to_cells(centres[0] + cell * np.eye(2)) - cells[0]).sum(axis=0) / 2
    whole = _is_all_open(terrain, cells, halves - 1e-6).reshape(rows, columns)
    return Terrain(heights, transform, None, cover, terrain.ground_types), whole


def _is_all_open(terrain: Terrain, cells: Floats, halves: Floats) -> Bools:
    """Whether the rectangles round N×2 cell coordinates meet only open cells of the terrain."""
    (first, begins), (last, ends) = (terrain.nearest(cells + side * halves) for side in (-1, 1))
    low, high = first.min(axis=0), last.max(axis=0) + 1
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    cover = 0 if terrain.cover is None else terrain.cover[window]
    closed = np.isnan(terrain.heights[window]) | np.isinf(terrain.factors)[cover]
    sums = np.pad(closed, (1, 0)).cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    (i0, j0), (i1, j1) = (first - low).T, (last + 1 - low).T
    return np.asarray(begins & ends & (sums[j1, i1] + sums[j0, i0] == sums[j0, i1] + sums[j1, i0]))

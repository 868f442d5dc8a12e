"""Where in a scene the walks may start and end, and a pair of such places at random."""

import math
from typing import Any

import numpy as np

from planners.bench.carrying.draws import Draws
from planners.clock import Clock
from planners.inspection.ends import CANDIDATES, footholds, walled_in
from planners.inspection.proportions import faces_of, proportions_of
from planners.inspection.regions import HEADROOM, meets
from planners.inspection.storeys import Layout, layout_of
from planners.routes.terrain_chart import FLAT_FOOT, TerrainChart
from planners.tasks import Place, Task
from worlds._kernels.ground import CELL, UNDERFOOT
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.terrain import Terrain

ELBOW_ROOMS = (0.7, 0.5, 0.35)  # m round a place: the first that leaves enough of them
ENOUGH = 0.25  # of the places
DECIMALS = 3


def survey(task: Task, clock: Clock) -> Layout:
    return layout_of(task, proportions_of(faces_of(task.world)), clock)


def places_of(task: Task, layout: Layout) -> Floats:
    """Level places with room to stand (N×3), on the ground that is joined to the task's start.
    They are indoors if both of the task's ends are."""
    regions = layout.ground + layout.tops
    if not regions:
        return np.empty((0, 3))
    regions = regions if len(task.start.position) == 3 else layout.ground or regions
    region = min(regions, key=lambda region: round(_gaps(region.points, task.start).min(), 1))
    ends = [region.points[_gaps(region.points, end).argmin()] for end in (task.start, task.goal)]
    points = footholds(region)
    if (
        walled_in(task.world, np.array(ends)).all()
        and (inside := walled_in(task.world, points)).any()
    ):
        points = points[inside]
    for radius in ELBOW_ROOMS:
        roomy = ~meets(task.world, points, UNDERFOOT, HEADROOM, radius)
        if roomy.mean() >= ENOUGH:
            return np.asarray(points[roomy])
    return points


def places_on(land: Terrain) -> Floats:
    """The columns and rows (N×2) of some cells that can be walked."""
    cells = np.flatnonzero(TerrainChart(land, FLAT_FOOT, walkable=True).passable)
    draws = Draws("cells")
    cells = cells[[draws.whole(0, len(cells) - 1) for _ in range(CANDIDATES * bool(len(cells)))]]
    return np.column_stack(np.divmod(cells, land.heights.shape[1])[::-1]).astype(float)


def paired(task: Task[Any], places: Floats, distance: tuple[float, float]) -> Floats:
    """The places that have another at that distance. Raises InputError if none has."""
    if not len(places):
        raise InputError(
            "has no ground with room to walk; `mannequin inspect` shows how it is read"
        )
    if isinstance(task.world, Terrain):
        return places
    gaps = [np.linalg.norm(places - place, axis=1) for place in places]
    usable = [bool(((distance[0] <= row) & (row <= distance[1])).any()) for row in gaps]
    if not any(usable):
        raise InputError(
            f"has no two places to stand that are {distance[0]:g} to {distance[1]:g} m apart; the "
            f"farthest are {max(row.max() for row in gaps):.1f} m. Change --distance, or check "
            "the units"
        )
    return places[usable]


def ends_among(
    world: object, places: Floats, distance: tuple[float, float], draws: Draws
) -> tuple[Place, Place]:
    """On terrain, whose cells may be longer than a walk, the goal is anywhere at that distance."""
    start = places[draws.whole(0, len(places) - 1)]
    if isinstance(world, Terrain):
        far, bearing = draws.between(*distance), draws.between(0, math.tau)
        way = (
            far * np.array([math.cos(bearing), math.sin(bearing)]) / world.cell_sizes[int(start[1])]
        )
        start = start + (draws.between(-0.5, 0.5), draws.between(-0.5, 0.5))
        ends = world.to_world(np.array([start, start + way]))
    else:
        gaps = np.linalg.norm(places - start, axis=1)
        goals = places[(distance[0] <= gaps) & (gaps <= distance[1])]
        ends = np.array([start, goals[draws.whole(0, len(goals) - 1)]])
        # Both together, off the survey's grid, which a model could otherwise learn.
        ends[:, :2] += [draws.between(-CELL / 2, CELL / 2) for _ in "xy"]
    first, last = (Place(end.round(DECIMALS), float(draws.whole(0, 359))) for end in ends)
    return first, last


def _gaps(points: Floats, place: Place) -> Floats:
    return np.asarray(np.linalg.norm(points[:, : len(place.position)] - place.position, axis=1))

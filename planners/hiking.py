"""A plan on terrain: the route, a mesh of the ground along it, and the walk over that mesh."""

from dataclasses import replace

import numpy as np

from mannequin.motion import check_frames
from planners.clock import Clock
from planners.results import Result
from planners.routes._kernels.field import CLOSED
from planners.routes.finder import Finder, NoRoute, finder_of
from planners.stages.following import follow, time_on
from planners.stages.walking import walk
from planners.tasks import Task
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.lines import evenly, line_length
from worlds.strips import strip_of
from worlds.terrain import Terrain

MAX_ATTEMPTS = 8
TOO_LONG = "plan it in parts, or use `route`, which has no such limit"
TRUE_TO_SCALE = 0.02  # by which the world's coordinates may differ from metres on the ground


def hike(task: Task[Terrain], along: Floats | None, seed: int, clock: Clock) -> Result:
    """Walk `along` a route, or the task's own over the ground where a foot can lie flat.

    After a failure the walker goes slower and, unless the route was given, round that cell.
    """
    terrain, rng, earlier = task.world, np.random.default_rng(seed), ""
    check_scale(terrain)
    routing = replace(task.routing, pace=task.pace)
    with clock.stage("prepare", "charting the ground"):
        finder = finder_of(task, clock, to_walk=along is None)
        if along is not None:
            _check_length(task, along)
            _check_ground(terrain, along)
    meshed: Task = replace(task, routing=routing)  # type: ignore[assignment]
    trace = Trace()
    for attempt in range(1, MAX_ATTEMPTS + 1):
        try:
            with clock.stage("path", "Stage I: routing"):
                points = along if along is not None else finder.way(finder.walker.cost).path
                _check_length(task, points)
                meshed = replace(meshed, world=strip_of(terrain, points[:, :2]))
                system, path = follow(meshed, terrain, points)
            with clock.stage("trajectory", "Stage I: timing the path"):
                for _ in range(attempt - 1):
                    system = system.slower()
                trajectory = time_on(terrain, system, path)
                check_frames(len(trajectory.states), TOO_LONG)
            outcome = walk(system, trajectory, rng, clock)
        except NoRoute as failure:
            status = "not_found" if earlier else failure.status
            return Result(
                meshed, status, f"{failure}{earlier}", seed, attempts=attempt, trace=trace
            )
        except TimeoutError:
            reason = f"the time ran out; a long walk needs a longer timeout{earlier}"
            return Result(meshed, "not_found", reason, seed, attempts=attempt, trace=trace)
        if isinstance(outcome, Result):
            trace = replace(outcome.trace or trace, setbacks=trace.setbacks)
            return replace(outcome, seed=seed, attempts=attempt, trace=trace)
        earlier = f"; on the last path, {outcome}"
        trace = Trace(setbacks=np.vstack([trace.setbacks, outcome.at]))
        _close(finder, terrain, outcome.at)
    reason = f"the route could not be walked in {MAX_ATTEMPTS} attempts{earlier}"
    return Result(meshed, "not_found", reason, seed, attempts=MAX_ATTEMPTS, trace=trace)


def _close(finder: Finder, terrain: Terrain, at: Floats) -> None:
    """Close the cell at a point, unless it is next to an end."""
    field, cell = finder.chart.field, np.floor(terrain.to_cells(at[None, :2])[0] + 1.5)
    if all(np.abs(cell - end[:2]).max() > 1.5 for end in (finder.start, finder.goal)):
        field.kind[int(cell[1]) * field.width + int(cell[0])] = CLOSED


def check_scale(terrain: Terrain) -> None:
    middle = terrain.corners.mean(axis=0)
    origin, *beside = terrain.to_world(middle + np.array([[0, 0], [1, 0], [0, 1]]))
    scales = np.hypot(*(beside - origin).T) / terrain.cell_sizes[round(middle[1])]
    if np.abs(scales - 1.0).max() > TRUE_TO_SCALE:
        raise InputError(
            f"the terrain's coordinates, in {terrain.crs_name}, are not metres on the ground, as a "
            "motion's must be; reproject it to UTM, or use `route`, which takes it as it is"
        )


def _check_ground(terrain: Terrain, points: Floats) -> None:
    """A route that was made for other ground may cross water, which a mesh would not show."""
    cells = evenly(terrain.to_cells(points[:, :2]), 0.25)
    if (closed := ~np.isfinite(terrain.factors_at(cells))).any():
        x, y = terrain.to_world(cells[closed])[0]
        raise InputError(
            f"the route crosses water, closed ground or no data at ({x:.1f}, {y:.1f}); route again"
        )


def _check_length(task: Task[Terrain], points: Floats) -> None:
    length = line_length(points)
    check_frames(length / task.speed * task.settings.frame_rate, TOO_LONG)

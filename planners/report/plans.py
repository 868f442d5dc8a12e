"""What the report of a plan or of a route says and shows."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from planners.report.contents import Contents, Table, facts_of, figures_of
from planners.report.failures import blocked_headline, bottleneck_of, posed_at
from planners.report.jobs import places_of
from planners.report.packing import Document
from planners.report.people import body_of, stood
from planners.report.scenery import exact_mesh, ground_point, scenery_of
from planners.report.strain import moments_of, strain_shown
from planners.report.walks import planned_frames, planned_walk, routed_walk, ways_of
from planners.results import Bottleneck, Result
from planners.strain.analysis import strain_of
from planners.tasks import Task
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.terrain import Terrain

if TYPE_CHECKING:
    from planners.routes.routing import CostMap, Route

MAX_REACHED = 60_000  # points; more are thinned evenly
UNDER_CUT = 1.9  # m at most from the level that is shown up to the bottleneck


def of_plan(result: Result) -> Contents:
    task, motion, trace = result.task, result.motion, result.trace or Trace()
    if result.solved and motion is not None:
        origin = np.round(motion.q[0, 0, :3])
        strain = strain_of(result)
        frames = planned_frames(motion, moments_of(strain))
        walk = planned_walk(result, motion, origin, frames)
        document = document_of(task, walk["ground"] + origin, origin, trace)
        document |= {"walk": walk, "places": places_of(task, motion, origin)}
        document["strain"] = strain_shown(task, strain, frames, origin)
        figures = figures_of(result.length_m, result.duration_s, result.energy_kcal)
        notes = [walk["note"]]
    else:
        routeless = "path" in result.timings and "trajectory" not in result.timings
        if isinstance(task.world, Terrain) and routeless:
            trace = _flooded(task, None)  # A walk on terrain has no search but its route's.
        document, figures, notes = _failure(task, result.status, trace, result.bottleneck), [], []
    facts = [*facts_of(task), ("Seed", str(result.seed)), ("Paths tried", str(result.attempts))]
    notes = list(filter(None, [*notes, document["scenery"]["note"]]))
    tables = {"Task": facts}
    outcome, headline = (
        (result.status, result.reason, result.timings),
        blocked_headline(result.reason),
    )
    return Contents("Plan", *outcome, document, figures, tables, notes, headline)


def of_route(route: Route, costs: CostMap | None) -> Contents:
    from planners.routes.tables import as_cells

    task, notes = route.task, []
    tables: dict[str, Table] = {"Task": facts_of(task)}
    if route.solved:
        way, origin = route.way, np.round(route.way.path[0])
        document = document_of(
            task, way.path, origin, Trace(), *(w.path for w in route.ways.values())
        )
        document["ways"] = ways_of(route.ways, origin)
        document["walk"] = routed_walk(task, way, exact_mesh(task.world), origin)
        figures = figures_of(way.length_m, way.duration_s, way.energy_kcal)
        tables = {"Ways": list(zip(*as_cells(route.ways), strict=True))} | tables
        notes = [*way.warnings, "A route has no steps; `mannequin plan --along` walks it."]
    else:
        trace = Trace() if route.status.startswith("invalid") else _flooded(task, costs)
        document, figures = _failure(task, route.status, trace), []
    notes = list(filter(None, [*notes, document["scenery"]["note"]]))
    return Contents(
        "Route", route.status, route.reason, route.timings, document, figures, tables, notes
    )


def search_of(trace: Trace, origin: Floats) -> Document:
    """The overlays of a search."""
    reached = trace.reached[:: len(trace.reached) // MAX_REACHED + 1]
    names = ("roadmap", "nodes", "nearest", "setbacks")
    return {name: getattr(trace, name) - origin for name in names} | {"reached": reached - origin}


def document_of(
    task: Task[Any], line: Floats, origin: Floats, trace: Trace, *others: Floats
) -> Document:
    """For a `line` from the start to the goal."""
    return {
        "origin": origin.tolist(),
        "scenery": scenery_of(task.world, np.vstack([line, *others]), origin),
        "body": body_of(task.mannequin, task.load, task.partner),
        "ends": line[[0] if task.ends_at_put else [0, -1]] - origin,
        "places": places_of(task, None, origin),
        "search": search_of(trace, origin),
    }


def _failure(
    task: Task[Any], status: str, trace: Trace, bottleneck: Bottleneck | None = None
) -> Document:
    """The person is posed at the bottleneck, or stands where the search came nearest, or at the
    start. The cut is above them, or above a goal that is blocked."""
    start, goal = (ground_point(task.world, place) for place in (task.start, task.goal))
    origin, line = np.round(start), np.vstack([start, trace.nearest, goal])
    walk = stood(task.mannequin, line[-2], goal, origin)
    level = line[-1 if status == "invalid_goal" else -2, 2] - origin[2]
    document = document_of(task, line, origin, trace) | {"walk": walk, "level": level}
    if bottleneck is not None:
        walk = posed_at(task, bottleneck, walk, origin)
        document |= {"walk": walk, "bottleneck": bottleneck_of(bottleneck, walk, origin)}
        under = bottleneck.at[2] - origin[2] - UNDER_CUT
        document["level"] = max(walk["ground"][2] if bottleneck.q is not None else level, under)
    return document


def _flooded(task: Task[Any], costs: CostMap | None) -> Trace:
    """Everywhere that a route can get to from the start."""
    from planners.routes.routing import cost_map

    if costs is None:
        with contextlib.suppress(InputError):
            costs = cost_map(replace(task, cost="distance"))
    if costs is None:
        return Trace()
    points, world = costs.points, task.world
    if points is None:
        stride = int(np.sqrt(np.isfinite(costs.values).sum() / MAX_REACHED)) + 1
        rows, columns = stride * np.argwhere(np.isfinite(costs.values[::stride, ::stride])).T
        places = world.to_world(np.column_stack([columns, rows]).astype(float))
        points = np.column_stack([places, world.heights[rows, columns]])
    if not len(points):
        return Trace()
    gaps = np.linalg.norm(points - ground_point(world, task.goal), axis=1)
    return Trace(reached=points, nearest=points[[gaps.argmin()]])

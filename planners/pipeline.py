"""The three stages and the verifier, from a task to a result."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planners.clock import DEFAULT_TIMEOUT, Clock, NotFound, Progress
from planners.results import Blocked, Result
from planners.search import prm
from planners.search.ends import end_states
from planners.search.explored import DeadEnd, Explored
from planners.search.roadmap import Roadmap
from planners.search.system import System, system_of
from planners.settings import OMPL_PLANNERS
from planners.stages.trajectory import find_path, time_path
from planners.stages.walking import walk
from planners.tasks import Task
from planners.trace import Trace
from planners.warmup import prepare
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain

MAX_ATTEMPTS = 60  # paths that may fail in Stage III or the verifier
MAX_SLOWINGS = 8  # of the first attempts, after each of which the walk may be slowed
ON_THE_ROUTE = 0.25  # m between the ends of a task and of a route to walk along
MARK_RADIUS, MARK_GROWTH, MARK_PRICE = 0.25, 0.04, 4.0  # m; m for each attempt; for each metre


def plan(
    task: Task[Any],
    *,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    roadmap: Roadmap | None = None,
    along: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Result:
    """Plan a whole-body motion, or say why there is none. Bad input raises InputError.

    `timeout` is in seconds, and leaves out the compilation of the kernels on the very first run.
    `roadmap` is one from `learn`, `along` is the path of a route to keep to, and `progress` is
    called with short messages. The result's task has the mesh that was walked in.
    """
    _check(seed, timeout)
    if roadmap is not None and task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which cannot use a roadmap")
    points = None if along is None else _checked_route(task, along)
    if roadmap is not None and (points is not None or isinstance(task.world, Terrain)):
        raise InputError("a walk along a route, as on any terrain, uses no roadmap; leave it out")
    clock = _start(task, timeout, progress)
    try:
        if isinstance(task.world, Terrain):
            from planners.hiking import hike

            result = hike(task, points, seed, clock)
        else:
            with clock.stage("prepare", "finding the walkable surface"):
                task = in_a_mesh(task)
                system = replace(system_of(task), along=points)
                ends = end_states(system)
            result = _attempts(system, ends, roadmap, seed, clock)
    except Blocked as blocked:
        result = Result(task, blocked.status, str(blocked), seed)
    except TimeoutError:
        result = Result(task, "not_found", "the time ran out before the search began", seed)
    return replace(result, timings=dict(clock.timings))


def learn(
    task: Task[Any],
    *,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Roadmap:
    """The learning phase: a roadmap of all that can be reached from the task's start.

    It serves any task with the same world, person and load. If the time runs out, it is what has
    been learned so far.
    """
    _check(seed, timeout)
    if task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which has no learning phase")
    if isinstance(task.world, Terrain):
        raise InputError(
            "the world is a terrain, where a plan follows its route; it needs no roadmap"
        )
    clock, system = (
        _start(task, timeout, progress),
        system_of(replace(in_a_mesh(task), goal=task.start)),
    )
    try:
        return prm.learn(system, end_states(system)[0], np.random.default_rng(seed), clock)
    except Blocked as blocked:
        raise InputError(f"{blocked}; learning spreads from the start, so move it") from None
    except TimeoutError:
        raise InputError(f"timeout is {timeout:g} s, too short to survey this world") from None


def check_seed(seed: int) -> None:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}; give a whole number from 0 up")


def _check(seed: int, timeout: float) -> None:
    check_seed(seed)
    if not timeout > 0:
        raise InputError(f"timeout is {timeout!r}; give a positive number of seconds")


def in_a_mesh(task: Task[Any]) -> Task:
    if not isinstance(task.world, FloorPlan):
        return task
    start, goal = (
        replace(end, position=task.world.on_floor(end.position)) for end in (task.start, task.goal)
    )
    return replace(task, world=task.world.world, start=start, goal=goal)


def _checked_route(task: Task[Any], along: ArrayLike) -> Floats:
    try:
        points = np.array(along, dtype=np.float64)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] != 3 or len(points) < 2 or not np.isfinite(points).all():
        raise InputError("along must be a route's path: two or more rows of x, y and z")
    for name, place, end in (("start", task.start, points[0]), ("goal", task.goal, points[-1])):
        if (gap := math.dist(place.position[:2], end[:2])) > ON_THE_ROUTE:
            raise InputError(f"the route ends {gap:.2f} m from the task's {name}; route this task")
    return points


def _start(task: Task[Any], timeout: float, progress: Progress | None) -> Clock:
    return Clock(time.monotonic() + timeout + prepare(progress, task.world), progress)


def _attempts(
    system: System, ends: tuple[Floats, Floats], roadmap: Roadmap | None, seed: int, clock: Clock
) -> Result:
    """Run the stages; where a later one fails, mark the place and go back to Stage I."""
    task, rng, earlier = system.task, np.random.default_rng(seed), ""
    explored, setbacks = Explored(), np.empty((0, 3))

    def traced(result: Result) -> Result:
        trace = replace(result.trace or Trace(), setbacks=setbacks)
        return replace(result, trace=explored.added_to(trace, system))

    for attempt in range(1, MAX_ATTEMPTS + 1):
        try:
            with clock.stage("path", "Stage I: searching"):
                path = find_path(system, *ends, roadmap, rng, clock)
            explored = path.explored
            with clock.stage("trajectory", "Stage I: timing the path"):
                trajectory = time_path(system, path)
            outcome = walk(system, trajectory, rng, clock)
        except (NotFound, TimeoutError) as stop:
            reason = (str(stop) or "the time ran out") + earlier
            explored = stop.explored if isinstance(stop, DeadEnd) else explored
            return traced(Result(task, "not_found", reason, seed, attempts=attempt))
        if isinstance(outcome, Result):
            return traced(replace(outcome, seed=seed, attempts=attempt))
        earlier, setbacks = f"; on the last path, {outcome}", np.vstack([setbacks, outcome.at])
        system = system.with_mark(outcome.at, MARK_RADIUS + MARK_GROWTH * attempt, MARK_PRICE)
        if outcome.stumbled and attempt <= MAX_SLOWINGS:
            system = system.slower()
        roadmap = None  # Its ways round the mark, if it has any, are few; the guide knows them all.
    reason = f"{MAX_ATTEMPTS} paths were found, and none could be walked{earlier}"
    return traced(Result(task, "not_found", reason, seed, attempts=MAX_ATTEMPTS))

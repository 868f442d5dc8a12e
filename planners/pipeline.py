"""The three stages and the verifier, from a task to a result."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planners.attempts import walk_alone
from planners.clock import DEFAULT_TIMEOUT, Clock, Progress
from planners.compiling import compiling_untimed
from planners.jobs.rescue import carry_or_regrip
from planners.plugins.usage import SEARCHING, noted, ready, refuse, watched
from planners.results import Blocked, Impossible, Result
from planners.search import prm
from planners.search.checkers import on_checker
from planners.search.ends import end_states
from planners.search.roadmap import Roadmap
from planners.search.system import System, system_of
from planners.search.taut import stock_up
from planners.settings import OMPL_PLANNERS, check_run
from planners.stages.arcs import fine_enough
from planners.strain.gentlest import gentlest
from planners.strain.limiting import held_to_limits, refuse_overload
from planners.tasks import Task, in_a_mesh
from planners.warmup import prepare
from worlds.arrays import Floats
from worlds.bounded import bounded_array
from worlds.errors import InputError, check_kind
from worlds.terrain import Terrain

ON_THE_ROUTE = 0.25  # m between the ends of a task and of a route to walk along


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
    check_kind("task", task, Task)
    check_run(seed, timeout)
    if roadmap is not None and task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which cannot use a roadmap")
    if roadmap is not None:
        refuse(task, ["planner"], "a roadmap is searched by the planner that learned it")
    if along is not None:
        refuse(task, SEARCHING, "a walk along a route samples that route")
    ready(task)  # Importing is not counted in the time.
    points = None if along is None else _checked_route(task, along)
    if roadmap is not None and (points is not None or isinstance(task.world, Terrain)):
        raise InputError("a walk along a route, as on any terrain, uses no roadmap; leave it out")
    if points is not None and (task.is_job or task.partner):
        raise InputError("along is for one person's walk, with no pick, via, put or partner")
    if roadmap is not None and task.partner:
        raise InputError("a roadmap is for one carrier, and the task has a partner; leave it out")
    return answer(task, seed, _start(task, timeout, progress), roadmap, points)


def answer(
    task: Task[Any],
    seed: int,
    clock: Clock,
    roadmap: Roadmap | None = None,
    along: Floats | None = None,
    like: Result | None = None,
) -> Result:
    """`plan` on the caller's clock. The paths of `like`, someone else's, are tried first."""
    with watched(task := ready(task), clock):
        result, blocked = _outcome(task, seed, clock, roadmap, along, like)
        if not result.solved and result.bottleneck is None:
            from planners.diagnosis.bottlenecks import located

            with suppress(TimeoutError):  # of a plug-in that is stopped again
                result = located(result, blocked)
    return replace(result, timings=dict(clock.timings), searches=tuple(clock.searches))


def _outcome(
    task: Task[Any],
    seed: int,
    clock: Clock,
    roadmap: Roadmap | None,
    along: Floats | None,
    like: Result | None,
) -> tuple[Result, Blocked | None]:
    try:
        if not isinstance(task.world, Terrain):
            with clock.stage("prepare", "finding the walkable surface"):
                task = in_a_mesh(task)
            clock.when_stuck = partial(_refute, task, clock)
        refuse_overload(task)
        solve = partial(_solve, seed=seed, clock=clock, roadmap=roadmap, along=along, like=like)
        solve = partial(gentlest, solve, clock)
        with compiling_untimed(clock):
            result = held_to_limits(solve(task), solve)
        if result.status == "not_found":
            clock.stuck()
            result = replace(result, reason=noted(result.reason, task))
    except Blocked as blocked:
        return Result(task, blocked.status, str(blocked), seed), blocked
    except Impossible as proof:
        result = Result(task, "impossible", str(proof), seed, bottleneck=proof.bottleneck)
    except TimeoutError as stop:
        reason = str(stop) or "the time ran out before the search began"
        result = Result(task, "not_found", noted(reason, task), seed)
    return result, None


def _solve(
    task: Task[Any],
    seed: int,
    clock: Clock,
    roadmap: Roadmap | None,
    along: Floats | None,
    like: Result | None,
) -> Result:
    if isinstance(task.world, Terrain):
        from planners.hiking import hike

        return hike(task, along, seed, clock)
    if task.partner is not None:
        from planners.teams.carrying import carry_together

        result = carry_together(task, seed, clock, like)
        return fine_enough(result, lambda finer: carry_together(finer, seed, clock, result), clock)
    if task.is_job:
        from planners.jobs.job import do_job

        result = do_job(task, seed, clock, roadmap, like)
        return fine_enough(result, lambda finer: do_job(finer, seed, clock, roadmap, result), clock)
    if along is not None:
        return walk_alone(task, seed, clock, roadmap, along, like)
    return carry_or_regrip(task, seed, clock, roadmap, like)


def _refute(task: Task, clock: Clock) -> None:
    from planners.diagnosis.proofs import refute

    refute(task, clock)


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
    check_run(seed, timeout)
    if task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which has no learning phase")
    refuse(task, ["planner"], "only the built-in roadmaps have a learning phase")
    if isinstance(task.world, Terrain):
        raise InputError(
            "the world is a terrain, where a plan follows its route; it needs no roadmap"
        )
    clock = _start(task, timeout, progress)
    try:
        system, start = _from_start(task, clock, "learning")
        with on_checker(system) as checked:
            return prm.learn(checked, start, np.random.default_rng(seed), clock)
    except TimeoutError:
        raise InputError(f"timeout is {timeout:g} s, too short to survey this world") from None


def survey(
    task: Task[Any], *, timeout: float = DEFAULT_TIMEOUT, progress: Progress | None = None
) -> bool:
    """Measure the room on all the floor that can be reached from the task's start, and keep that
    with its world. Gives whether it finished in time.

    Later plans there, for a person of this size, give the same results sooner. Without it, each
    plan measures only what it needs and has not been measured yet.
    """
    check_run(0, timeout)
    if isinstance(task.world, Terrain):
        raise InputError(
            "the world is a terrain, where a plan follows its route; it needs no survey"
        )
    clock = _start(task, timeout, progress)
    system, start = _from_start(task, clock, "a survey")
    with on_checker(system) as checked, compiling_untimed(clock):
        return stock_up(checked, start, clock)


def _from_start(task: Task[Any], clock: Clock, what: str) -> tuple[System, Floats]:
    system = system_of(replace(in_a_mesh(task), goal=task.start))
    try:
        with watched(task, clock):
            return system, end_states(system)[0]
    except Blocked as blocked:
        raise InputError(f"{blocked}; {what} spreads from the start, so move it") from None


def _checked_route(task: Task[Any], along: ArrayLike) -> Floats:
    points = bounded_array(along)
    if points.shape[1:] != (3,) or len(points) < 2:
        raise InputError("along must be a route's path: two or more rows of x, y and z")
    for name, place, end in (("start", task.start, points[0]), ("goal", task.goal, points[-1])):
        if (gap := math.dist(place.position[:2], end[:2])) > ON_THE_ROUTE:
            raise InputError(f"the route ends {gap:.2f} m from the task's {name}; route this task")
    return points


def _start(task: Task[Any], timeout: float, progress: Progress | None) -> Clock:
    return Clock(time.monotonic() + timeout + prepare(progress, task.world), progress)

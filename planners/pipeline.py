"""The three stages and the verifier, from a task to a result."""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import LEGS
from mannequin.energy import JOULES_PER_KCAL, metabolic_power
from planners.clock import DEFAULT_TIMEOUT, Clock, NotFound, Progress
from planners.results import Result, Status
from planners.search import prm
from planners.search.ends import Blocked, end_states
from planners.search.path import Path
from planners.search.roadmap import Roadmap
from planners.search.system import System, system_of
from planners.settings import OMPL_PLANNERS
from planners.stages.animation import animate, motion_of
from planners.stages.repair import Unrepaired, repair
from planners.stages.trajectory import Trajectory, find_path, time_path
from planners.tasks import Task
from planners.verifier import verify
from planners.warmup import prepare
from worlds.arrays import Floats
from worlds.errors import InputError

MAX_ATTEMPTS = 60  # paths that may fail in Stage III or the verifier
MAX_SLOWINGS = 8  # of the first attempts, after each of which the walk may be slowed
MARK_RADIUS, MARK_GROWTH, MARK_PRICE = 0.25, 0.04, 4.0  # m; m for each attempt; for each metre


def plan(
    task: Task,
    *,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    roadmap: Roadmap | None = None,
    progress: Progress | None = None,
) -> Result:
    """Plan a whole-body motion, or say why there is none. Bad input raises InputError.

    `timeout` is in seconds, and leaves out the compilation of the kernels on the very first run.
    `roadmap` is one from `learn`, and `progress` is called with short messages.
    """
    _check(seed, timeout)
    if roadmap is not None and task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which cannot use a roadmap")
    clock = _start(timeout, progress)
    try:
        with clock.stage("prepare", "finding the walkable surface"):
            system = system_of(task)
            ends = end_states(system)
        result = _attempts(system, ends, roadmap, seed, clock)
    except Blocked as blocked:
        status: Status = "invalid_start" if blocked.end == "start" else "invalid_goal"
        result = Result(task, status, str(blocked), seed)
    except TimeoutError:
        result = Result(task, "not_found", "the time ran out before the search began", seed)
    return replace(result, timings=dict(clock.timings))


def learn(
    task: Task, *, seed: int = 0, timeout: float = DEFAULT_TIMEOUT, progress: Progress | None = None
) -> Roadmap:
    """The learning phase: a roadmap of all that can be reached from the task's start.

    It serves any task with the same world, person and load. If the time runs out, it is what has
    been learned so far.
    """
    _check(seed, timeout)
    if task.settings.planner in OMPL_PLANNERS:
        raise InputError(f"planner is {task.settings.planner!r}, which has no learning phase")
    clock, system = _start(timeout, progress), system_of(replace(task, goal=task.start))
    try:
        return prm.learn(system, end_states(system)[0], np.random.default_rng(seed), clock)
    except Blocked as blocked:
        raise InputError(f"{blocked}; learning spreads from the start, so move it") from None
    except TimeoutError:
        raise InputError(f"timeout is {timeout:g} s, too short to survey this world") from None


def _check(seed: int, timeout: float) -> None:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}; give a whole number from 0 up")
    if not timeout > 0:
        raise InputError(f"timeout is {timeout!r}; give a positive number of seconds")


def _start(timeout: float, progress: Progress | None) -> Clock:
    return Clock(time.monotonic() + timeout + prepare(progress), progress)


class _Setback(NamedTuple):
    """Why a path could not be walked, and where. A walker who `stumbled` may do better slower."""

    why: str
    at: Floats
    stumbled: bool

    def __str__(self) -> str:
        x, y, z = self.at
        return f"{self.why}, at ({x:.2f}, {y:.2f}, {z:.2f})"


def _attempts(
    system: System, ends: tuple[Floats, Floats], roadmap: Roadmap | None, seed: int, clock: Clock
) -> Result:
    """Run the stages; where a later one fails, mark the place and go back to Stage I."""
    task, rng, earlier = system.task, np.random.default_rng(seed), ""
    for attempt in range(1, MAX_ATTEMPTS + 1):
        try:
            with clock.stage("path", "Stage I: searching"):
                path = find_path(system, *ends, roadmap, rng, clock)
            outcome = _walk(system, path, rng, clock)
        except (NotFound, TimeoutError) as stop:
            reason = (str(stop) or "the time ran out") + earlier
            return Result(task, "not_found", reason, seed, attempts=attempt)
        if isinstance(outcome, Result):
            return replace(outcome, seed=seed, attempts=attempt)
        earlier = f"; on the last path, {outcome}"
        system = system.with_mark(outcome.at, MARK_RADIUS + MARK_GROWTH * attempt, MARK_PRICE)
        if outcome.stumbled and attempt <= MAX_SLOWINGS:
            system = system.slower()
        roadmap = None  # Its ways round the mark, if it has any, are few; the guide knows them all.
    reason = f"{MAX_ATTEMPTS} paths were found, and none could be walked{earlier}"
    return Result(task, "not_found", reason, seed, attempts=MAX_ATTEMPTS)


def _walk(system: System, path: Path, rng: np.random.Generator, clock: Clock) -> Result | _Setback:
    """From a path to a verified motion."""
    task = system.task
    with clock.stage("trajectory", "Stage I: timing the path"):
        trajectory = time_path(system, path)
    with clock.stage("animation", "Stage II: walking"):
        animation = animate(system, trajectory)
    places = trajectory.states[:, :3]
    with clock.stage("repair", "Stage III: residual collisions"):
        try:
            animation, repairs = repair(system, animation, rng, clock)
        except Unrepaired as failure:
            return _Setback(str(failure), places[failure.frame], bool(failure.faults & LEGS))
        motion = motion_of(system, animation)
    with clock.stage("verify", "verifying"):
        verdict = verify(task, motion, deadline=clock.deadline)
    if not verdict.passed:
        fault = verdict.faults[0]
        return _Setback(
            f"the verifier found {fault}", places[fault.frame], fault.kind == "smoothness"
        )
    return Result(
        task,
        "solved",
        "the motion passed the verifier",
        seed=0,
        motion=motion,
        length_m=trajectory.length,
        duration_s=float(motion.time[-1]),
        energy_kcal=_energy(task, trajectory),
        repairs=tuple(repairs),
    )


def _energy(task: Task, trajectory: Trajectory) -> float:
    """Kilocalories over the whole motion, standing included."""
    step = np.diff(trajectory.states[:, :3], axis=0)
    run = np.hypot(step[:, 0], step[:, 1])
    grade = step[:, 2] / np.maximum(run, 1e-9)
    load = task.load.mass if task.load else 0.0
    power = metabolic_power(run * trajectory.rate, grade, task.mannequin.mass, load)
    return float(power.sum() / trajectory.rate / JOULES_PER_KCAL)

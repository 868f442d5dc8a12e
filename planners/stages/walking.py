"""Stages II and III and the verifier, from a trajectory to a result or to a setback."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import LEGS
from planners.clock import Clock
from planners.costs import rate_of
from planners.results import Result
from planners.search.cylinder import cylinder_of
from planners.search.system import System
from planners.stages.animation import Animation, animate, motion_of
from planners.stages.drafts import Draft, verified
from planners.stages.repair import Unrepaired, repair
from planners.stages.trajectory import Trajectory
from planners.trace import Trace
from planners.verifier import Fault
from planners.walker import Lie
from worlds.arrays import Floats
from worlds.moving import Mover
from worlds.wording import coordinates

UNCHANGED = 1e-9  # rad


class Setback(NamedTuple):
    """Why a path could not be walked, and where. A walker who `stumbled` may do better slower."""

    why: str
    at: Floats
    stumbled: bool
    frame: int

    def __str__(self) -> str:
        return f"{self.why}, at {coordinates(self.at)}"


def walk(
    system: System,
    trajectory: Trajectory,
    rng: np.random.Generator,
    clock: Clock,
    movers: Sequence[Mover] = (),
) -> Result | Setback:
    """From a trajectory to a verified motion. Only the verifier knows of the `movers`."""
    draft = drafted(system, trajectory, rng, clock)
    if isinstance(draft, Setback):
        return draft
    outcome = verified(system.task, draft, clock, movers)
    return outcome if isinstance(outcome, Result) else setback_of(outcome, draft)


def drafted(
    system: System, trajectory: Trajectory, rng: np.random.Generator, clock: Clock
) -> Draft | Setback:
    """Stages II and III."""
    with clock.stage("animation", "Stage II: walking"):
        unrepaired = animate(system, trajectory)
    with clock.stage("repair", "Stage III: residual collisions"):
        try:
            animation, repairs = repair(system, unrepaired, rng, clock)
        except Unrepaired as failure:
            at, stumbled = trajectory.states[failure.frame, :3], bool(failure.faults & LEGS)
            return Setback(str(failure), at, stumbled, failure.frame)
        motion = motion_of(system, animation)
    trace = _trace(system, trajectory, unrepaired, animation, power_along(system, trajectory))
    return Draft(motion, trajectory.length, trace, tuple(repairs))


def setback_of(fault: Fault, draft: Draft) -> Setback:
    at = draft.trace.cylinders[fault.frame, :3]
    return Setback(f"the verifier found {fault}", at, fault.kind == "smoothness", fault.frame)


def power_along(system: System, trajectory: Trajectory) -> Floats:
    """The watts in each frame, standing included."""
    states, walker = trajectory.states, system.walker
    step = np.diff(states[:, :3], axis=0, append=states[-1:, :3])
    run = np.hypot(step[:, 0], step[:, 1])
    lie = Lie(step[:, 2] / np.maximum(run, 1e-9), trajectory.terrain, trajectory.stairs)
    return rate_of(walker.model, walker.going(lie, run * trajectory.rate, system.reach(states)))


def _trace(
    system: System, trajectory: Trajectory, before: Animation, after: Animation, power: Floats
) -> Trace:
    cylinder, places = cylinder_of(system.task), trajectory.states[:, :3]
    tops, radii = places[:, 2] + cylinder.crouched, np.full(len(places), cylinder.radius)
    trace = Trace(cylinders=np.column_stack([places, tops, radii]), power=power)
    if before is after:
        return trace
    motion = motion_of(system, before)
    changed = np.flatnonzero((np.abs(before.frames.q - after.frames.q) > UNCHANGED).any(axis=1))
    trace = replace(trace, repaired=changed, q_before=motion.q[changed, 0])
    if motion.T_world_load is None:
        return trace
    return replace(trace, T_world_load_before=motion.T_world_load[changed])

"""Stages II and III and the verifier, from a trajectory to a result or to a setback."""

from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import LEGS
from mannequin.energy.model import JOULES_PER_KCAL
from planners.clock import Clock
from planners.costs import rate_of
from planners.results import Result
from planners.search.system import System
from planners.stages.animation import animate, motion_of
from planners.stages.repair import Unrepaired, repair
from planners.stages.trajectory import Trajectory
from planners.verifier import verify
from planners.walker import Lie
from worlds.arrays import Floats


class Setback(NamedTuple):
    """Why a path could not be walked, and where. A walker who `stumbled` may do better slower."""

    why: str
    at: Floats
    stumbled: bool

    def __str__(self) -> str:
        x, y, z = self.at
        return f"{self.why}, at ({x:.2f}, {y:.2f}, {z:.2f})"


def walk(
    system: System, trajectory: Trajectory, rng: np.random.Generator, clock: Clock
) -> Result | Setback:
    """From a trajectory to a verified motion."""
    task = system.task
    with clock.stage("animation", "Stage II: walking"):
        animation = animate(system, trajectory)
    places = trajectory.states[:, :3]
    with clock.stage("repair", "Stage III: residual collisions"):
        try:
            animation, repairs = repair(system, animation, rng, clock)
        except Unrepaired as failure:
            return Setback(str(failure), places[failure.frame], bool(failure.faults & LEGS))
        motion = motion_of(system, animation)
    with clock.stage("verify", "verifying"):
        verdict = verify(task, motion, deadline=clock.deadline)
    if not verdict.passed:
        fault = verdict.faults[0]
        return Setback(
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
        energy_kcal=_energy(system, trajectory),
        repairs=tuple(repairs),
    )


def _energy(system: System, trajectory: Trajectory) -> float:
    """Kilocalories over the whole motion, standing included."""
    states, walker = trajectory.states, system.walker
    step = np.diff(states[:, :3], axis=0, append=states[-1:, :3])
    run = np.hypot(step[:, 0], step[:, 1])
    lie = Lie(step[:, 2] / np.maximum(run, 1e-9), trajectory.terrain, trajectory.stairs)
    power = rate_of(walker.model, walker.going(lie, run * trajectory.rate, system.reach(states)))
    return float(power[:-1].sum() / trajectory.rate / JOULES_PER_KCAL)

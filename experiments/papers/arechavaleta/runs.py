"""The paper's examples, each planned once, and what is measured of their motions."""

import functools
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from experiments.examples import example
from experiments.papers.items import solved
from mannequin import Motion
from mannequin.skeleton import DOF_NAMES
from planners import Result, Task, plan, verify
from worlds.arrays import Floats

SPINE = [
    DOF_NAMES.index(f"{name}_flexion") for name in ("lumbar", "thorax", "chest", "neck", "head")
]


@functools.cache
def planned(name: str) -> Result:
    return solved(plan(example(name)))


def unrepaired(result: Result) -> Motion:
    """The motion as Stage II left it."""
    motion, trace = result.motion, result.trace
    q, T_world_load = motion.q.copy(), motion.T_world_load.copy()
    q[trace.repaired, 0] = trace.q_before
    T_world_load[trace.repaired] = trace.T_world_load_before
    capsules = result.task.mannequin.capsules(q)
    return replace(motion, q=q, capsules=capsules, T_world_load=T_world_load)


def collisions(task: Task, motion: Motion) -> set[tuple[str, str]]:
    """The pairs of parts that the verifier finds to meet."""
    return {fault.parts for fault in verify(task, motion).faults if "collision" in fault.kind}


def named(pairs: set[tuple[str, str]]) -> str:
    words = [f"{a} against {b}".replace("_", " ") for a, b in sorted(pairs)]
    return "; ".join(words) or "no collision"


def stoop(motion: Motion) -> Floats:
    """The degrees by which the spine and the neck are bent forward, beyond those at the start."""
    bend = np.degrees(motion.q[:, 0, SPINE].sum(axis=1))
    return bend - bend[0]


def load_turn(motion: Motion) -> Floats:
    """The degrees by which the load is turned from its first pose, about any axis."""
    held = Rotation.from_matrix(motion.T_world_load[:, :3, :3])
    return np.degrees((held * held[0].inv()).magnitude())

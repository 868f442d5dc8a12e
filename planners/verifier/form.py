"""Whether a motion is well formed, so that the other checks can trust its arrays."""

from collections.abc import Iterator

import numpy as np

from mannequin.motion import MIN_FRAME_RATE, Motion
from mannequin.skeleton import BODY_COUNT, BODY_NAMES, DOF_COUNT, DOF_NAMES
from planners.tasks import Task
from planners.verifier.faults import Fault, faults_where
from worlds.arrays import Bools

MAX_VALUE = 1e8  # m, s or rad; more than any map coordinate, and far from overflow
TIME_ROUNDING = 1e-5  # s
RIGID = 1e-6  # the error allowed in each entry of a rigid transform
FLAGS = ("foot_contact", "hand_contact", "load_resting")


def form_faults(task: Task, motion: Motion) -> list[Fault]:
    """The faults of the first check that finds any: each relies on those before it."""
    return list(_layout(task, motion)) or list(number_faults(motion)) or list(_meaning(motion))


def _layout(task: Task, motion: Motion) -> Iterator[Fault]:
    def fault(name: str, detail: str) -> Fault:
        return Fault("malformed", 0, ("motion", name), detail)

    for name, names in (("dof_names", DOF_NAMES), ("capsule_names", BODY_NAMES)):
        if not np.array_equal(getattr(motion, name), names):
            yield fault(name, f"these are not the mannequin's {len(names)} names, in their order")
    if task.load is None and motion.T_world_load is not None:
        yield fault("T_world_load", "the task has no load")
    if np.ndim(motion.q) != 3 or len(motion.q) < 2 or np.shape(motion.q)[1] < 1:
        yield fault("q", f"shape {np.shape(motion.q)} lacks two frames of at least one person")
        return
    frames, people = np.shape(motion.q)[:2]
    shapes: dict[str, tuple[int, ...]] = {
        "time": (frames,),
        "q": (frames, people, DOF_COUNT),
        "capsules": (frames, people, BODY_COUNT, 7),
        "foot_contact": (frames, people, 2),
    }
    if task.load is not None:
        shapes["T_world_load"] = (frames, 4, 4)
    if people < len(task.people):
        yield fault("q", "the task has a partner, and the motion has one person")
    handled = motion.hand_contact is not None or motion.load_resting is not None
    if handled or task.pick or task.put or task.partner:
        shapes |= {"hand_contact": (frames, people, 2), "load_resting": (frames,)}
    for name, shape in shapes.items():
        array = getattr(motion, name)
        kind, words = ("b", "booleans") if name in FLAGS else ("f", "real numbers")
        if not isinstance(array, np.ndarray):
            yield fault(name, f"an array of shape {shape} is missing")
        elif array.shape != shape:
            yield fault(name, f"the shape is {array.shape}, not {shape}")
        elif array.dtype.kind != kind:
            yield fault(name, f"the values are {array.dtype}, not {words}")


def number_faults(motion: Motion) -> Iterator[Fault]:
    for name in ("time", "q", "capsules", "T_world_load"):
        array = getattr(motion, name)
        if array is not None:
            usable = np.abs(array) <= np.float64(MAX_VALUE)
            yield from _where(~usable, name, f"a value is not finite, or is over {MAX_VALUE:g}")


def _meaning(motion: Motion) -> Iterator[Fault]:
    steps = np.diff(motion.time)
    yield from _where(steps <= 0, "time", "the next frame is not later")
    slow = steps > 1 / MIN_FRAME_RATE + TIME_ROUNDING
    yield from _where(slow, "time", f"there are under {MIN_FRAME_RATE:g} frames a second")
    yield from _where(motion.capsules[..., 6] <= 0, "capsules", "a radius is not positive")
    if motion.T_world_load is None:
        yield from _where(motion.holding, "hand_contact", "there is no load to hold")
    else:
        poses = motion.T_world_load.astype(float)
        R = poses[:, :3, :3]
        bent = (np.abs(R.swapaxes(1, 2) @ R - np.eye(3)) > RIGID).any(axis=(1, 2))
        bent |= (np.abs(poses[:, 3] - (0, 0, 0, 1)) > RIGID).any(axis=1) | (np.linalg.det(R) < 0)
        yield from _where(bent, "T_world_load", "the pose is not a rotation and a translation")


def _where(wrong: Bools, name: str, detail: str) -> Iterator[Fault]:
    frames = np.asarray(wrong.reshape(len(wrong), -1).any(axis=1, keepdims=True))
    return faults_where("malformed", frames, lambda _frame, _column: ("motion", name, detail))

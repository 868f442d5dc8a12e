"""Limits on speed, and on the change of velocity from one frame to the next."""

from collections.abc import Iterator, Sequence

import numpy as np

from mannequin.motion import MIN_FRAME_RATE, Motion
from mannequin.skeleton import DOF_GROUPS, DOF_NAMES, ROOT_DOFS
from planners.verifier.faults import LOAD, Fault, faults_where, owned
from planners.verifier.poses import body_of
from planners.verifier.rigid import turns_between
from worlds.arrays import Floats

MAX_SPEED = 3.0  # m/s, of the root and the load
MAX_TURN_RATE = 15.0  # rad/s, of those and of every joint
MAX_ACCELERATION = 40.0  # m/s²
MAX_TURN_ACCELERATION = 150.0  # rad/s², of the root, the load and the joints above the hips
MAX_LEG_ACCELERATION = 300.0  # rad/s²; a knee reaches 150 in a brisk walk
MAX_ANKLE_ACCELERATION = 400.0  # rad/s²; an ankle reaches 250

# The limits above hold for a task up to this speed, in m/s, and grow in proportion beyond it. At
# 3.55 m/s a captured runner's knee reaches 420 rad/s², and the ankle 460 (CMU 09_01).
WALKING_SPEED = 2.0

_JOINTS = range(ROOT_DOFS, len(DOF_NAMES))


def haste_at(speed: float) -> float:
    return max(speed / WALKING_SPEED, 1.0)


def acceleration_limit(dof: int) -> float:
    if "ankle" in DOF_NAMES[dof]:
        return MAX_ANKLE_ACCELERATION
    return MAX_LEG_ACCELERATION if DOF_GROUPS[dof] == "locomotion" else MAX_TURN_ACCELERATION


def body_jumps(motion: Motion, person: int, T_world_root: Floats, speed: float) -> Iterator[Fault]:
    """Where a person's root or one of their joints moves too fast or too abruptly, for a task
    whose top speed is `speed`."""
    pelvis, haste = owned(motion, person, "pelvis"), haste_at(speed)
    yield from _rigid_jumps(motion, pelvis, T_world_root, haste)
    yield from _jumps(
        motion,
        np.diff(motion.q[:, person, ROOT_DOFS:], axis=0)[..., None],
        [(owned(motion, person, body_of(dof)), DOF_NAMES[dof]) for dof in _JOINTS],
        haste * MAX_TURN_RATE,
        haste * np.array([acceleration_limit(dof) for dof in _JOINTS]),
        "rad/s",
    )


def load_jumps(motion: Motion, T_world_load: Floats, speed: float) -> Iterator[Fault]:
    """The same for a load whose origin is its middle."""
    return _rigid_jumps(motion, LOAD, T_world_load, haste_at(speed))


def _rigid_jumps(motion: Motion, name: str, poses: Floats, haste: float) -> Iterator[Fault]:
    moves = np.diff(poses[:, :3, 3], axis=0)[:, None]
    turns = turns_between(poses[:, :3, :3])[:, None]
    yield from _jumps(
        motion, moves, [(name, "its position")], haste * MAX_SPEED, MAX_ACCELERATION, "m/s"
    )
    yield from _jumps(
        motion, turns, [(name, "its rotation")], MAX_TURN_RATE, MAX_TURN_ACCELERATION, "rad/s"
    )


def _jumps(
    motion: Motion,
    steps: Floats,
    parts: Sequence[tuple[str, str]],
    max_speed: float,
    max_acceleration: float | Floats,
    unit: str,
) -> Iterator[Fault]:
    """Faults in the steps from each frame to the next: (F-1)×N vectors."""
    with np.errstate(over="ignore", invalid="ignore"):  # frames may be all but simultaneous
        velocity = steps / np.diff(motion.time)[:, None, None]
        speed = np.linalg.norm(velocity, axis=2)
        change = np.linalg.norm(np.diff(velocity, axis=0, prepend=velocity[:1]), axis=2)
    # What the acceleration gives in the longest frame: sampling a walk faster must not fail it.
    max_change = np.broadcast_to(max_acceleration / MIN_FRAME_RATE, len(parts))

    def describe(frame: int, n: int) -> tuple[str, str, str]:
        if speed[frame, n] >= max_speed:
            return *parts[n], f"it moves at {speed[frame, n]:.1f} {unit}, over {max_speed:.3g}"
        detail = f"its velocity jumps by {change[frame, n]:.1f} {unit}, over {max_change[n]:.1f}"
        return *parts[n], detail

    return faults_where("smoothness", (speed >= max_speed) | (change > max_change), describe)

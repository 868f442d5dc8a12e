"""Stage II: the walk along the trajectory, with both hands on the load (section IV-B)."""

from dataclasses import dataclass

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin._kernels.warp import DEFORMATION
from mannequin.body import frames_to_transforms
from mannequin.grip import grasp_centre
from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.skeleton import BODY_COUNT
from planners._kernels.residual import Frames, pose_frames
from planners.search.system import System
from planners.stages.trajectory import Trajectory
from worlds.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Animation:
    """The whole body in each frame, in the form that Stage III can deform.

    `short` (F) has the fault bits of the arms that cannot reach their grasp.
    """

    time: Floats
    frames: Frames
    contact: Bools
    short: Ints


def animate(system: System, trajectory: Trajectory) -> Animation:
    """Walk the trajectory. The upper body may still collide."""
    task, carrier = system.task, trajectory.states.copy()
    crouch = trajectory.crouch * task.settings.bend_knees
    course = system.course(carrier, trajectory.rate, crouch)
    walking, contact, carrier[:, 2], _ = task.gait.walk(course)
    frames, short = posed(system.grip, walking, carrier)
    return Animation(trajectory.time, frames, contact, short)


def posed(grip: Grip, walking: Floats, carrier: Floats) -> tuple[Frames, Ints]:
    """The gait's poses with the hands on the load, undeformed; and `Animation.short`."""
    count = len(walking)
    frames = Frames(
        walking,
        carrier,
        np.zeros((count, DEFORMATION)),
        np.empty_like(walking),
        np.empty((count, BODY_COUNT, 7)),
        np.zeros((count, 12)),
    )
    short = np.empty(count, dtype=np.int64)
    pose_frames(grip, frames, 0, count - 1, short)
    return frames, short


def motion_of(system: System, animation: Animation) -> Motion:
    """The animation as a motion of one person."""
    frames = animation.frames
    return Motion(
        animation.time,
        frames.q[:, None],
        frames.capsules[:, None],
        animation.contact[:, None],
        load_poses(system.task.load, frames.load),
    )


def load_poses(load: Load | None, held: Floats) -> Floats | None:
    """`T_world_load`, from the frames between the grasps (F×12)."""
    if load is None:
        return None
    T_world_load = frames_to_transforms(held) @ load._T_carried_load
    T_world_load[:, :3, 3] -= T_world_load[:, :3, :3] @ grasp_centre(load)
    return np.asarray(T_world_load)

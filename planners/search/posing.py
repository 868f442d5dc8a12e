"""The whole body and the load, from a gait's poses and the states of the reduced system."""

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin._kernels.warp import DEFORMATION
from mannequin.body import frames_to_transforms
from mannequin.grip import grasp_centre
from mannequin.load import Load
from mannequin.skeleton import BODY_COUNT
from planners._kernels.residual import Frames, pose_frames
from planners._kernels.steering import HOLD
from worlds.arrays import Floats, Ints


def posed(grip: Grip, walking: Floats, carrier: Floats) -> tuple[Frames, Ints]:
    """The gait's poses with the hands on the load, undeformed; and the arms that fall short."""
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


def in_holds(grip: Grip, holds: Floats) -> Frames:
    """Someone who stands at the origin and faces +x, with the load in each of N holds (N×6)."""
    standing = np.tile(grip.stances[0], (len(holds), 1))
    return posed(grip, standing, np.pad(holds, ((0, 0), (HOLD, 0))))[0]


def load_poses(load: Load | None, held: Floats) -> Floats | None:
    """`T_world_load`, from the frames between the grasps (F×12)."""
    if load is None:
        return None
    T_world_load = frames_to_transforms(held) @ load._T_carried_load
    T_world_load[:, :3, 3] -= T_world_load[:, :3, :3] @ grasp_centre(load)
    return np.asarray(T_world_load)

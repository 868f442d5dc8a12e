"""A pose as the rotation of each joint, which is how animation formats and players take it."""

import numpy as np

from mannequin.skeleton import PARENT
from worlds.arrays import Floats


def local_rotations(T_world_body: Floats) -> Floats:
    """From …×20×4×4, R_parent_body (…×20×3×3). The root's parent is the world."""
    R_world_body = T_world_body[..., :3, :3]
    R_parent_body = R_world_body[..., PARENT, :, :].swapaxes(-1, -2) @ R_world_body
    R_parent_body[..., 0, :, :] = R_world_body[..., 0, :, :]
    return R_parent_body


def quaternions(rotations: Floats) -> Floats:
    """From F×…×3×3, unit quaternions (F×…×4: x, y, z, w) that keep their sign from frame to frame,
    so that a player turns the short way between two."""
    from scipy.spatial.transform import Rotation

    shape = (*rotations.shape[:-2], 4)
    if not rotations.size:
        return np.empty(shape)
    turns = Rotation.from_matrix(rotations.reshape(-1, 3, 3)).as_quat(canonical=True).reshape(shape)
    if turns.ndim > 1:
        flips = (turns[1:] * turns[:-1]).sum(axis=-1, keepdims=True) < 0.0
        turns[1:] *= np.where(np.cumsum(flips, axis=0) % 2, -1.0, 1.0)
    return turns

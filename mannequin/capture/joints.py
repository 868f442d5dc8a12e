"""The mannequin's joint angles for given orientations of its bodies, and its soles."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.capture.recording import about
from mannequin.skeleton import DOF_AXIS, DOF_SIGN, FIRST_DOF, FOOT, X, Y, Z
from worlds.arrays import Floats


def dofs(body: int) -> slice:
    """The entries of a pose that turn a body's joint."""
    return slice(FIRST_DOF[body], FIRST_DOF[body + 1])


def euler(rotations: Floats, axes: tuple[int, ...]) -> Floats:
    """The angles (…×3) of turns about three different moving axes; the second within ±90°."""
    i, j, k = axes
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    first = np.arctan2(-sign * rotations[..., j, k], rotations[..., k, k])
    second = np.arcsin(np.clip(sign * rotations[..., i, k], -1.0, 1.0))
    third = np.arctan2(-sign * rotations[..., i, j], rotations[..., i, i])
    return np.stack([first, second, third], axis=-1)


def ball_angles(body: int, R_world_parent: Floats, R_world_body: Floats) -> Floats:
    """The three angles (F×3) of a body's joint."""
    axes = tuple(DOF_AXIS[dofs(body)])
    return DOF_SIGN[dofs(body)] * euler(R_world_parent.mT @ R_world_body, axes)


def ball_rotation(body: int, q: Floats) -> Floats:
    """R_parent_body (F×3×3) of a joint with three angles."""
    first, second, third = (
        about(DOF_AXIS[dof], DOF_SIGN[dof] * q[:, dof])
        for dof in range(*FIRST_DOF[body : body + 2])
    )
    return first @ second @ third


def root_rotation(q: Floats) -> Floats:
    """R_world_pelvis (F×3×3) of poses."""
    return about(Z, q[:, 5]) @ about(Y, q[:, 4]) @ about(X, q[:, 3])


def sole_heights(q: Floats, mannequin: Mannequin) -> Floats:
    """The height of the lowest point of each foot: F×2."""
    feet = mannequin.capsules(q)[:, FOOT]
    return np.minimum(feet[..., 2], feet[..., 5]) - feet[..., 6]

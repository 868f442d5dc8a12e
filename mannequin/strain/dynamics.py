"""Inverse dynamics by the Newton-Euler equations, for many poses at once.

A frame is a row of 12, as in the kernels: the origin, then the x, y and z axes. A wrench is a row
of 6 in the world's axes: a force in N, then its moment in N·m about the world's origin.
"""

import numpy as np

from mannequin.gravity import GRAVITY
from mannequin.landmarks import axes_of, points_in
from mannequin.skeleton import (
    BODY_COUNT,
    DOF_AXIS,
    DOF_COUNT,
    DOF_SIGN,
    FIRST_DOF,
    PARENT,
    ROOT_DOFS,
)
from mannequin.strain.segments import Segments
from worlds.arrays import Floats
from worlds.frames import cross

# s each way over which accelerations are taken. It halves a 6.6 Hz ripple, much as the low-pass
# filter of a gait laboratory does, and makes the figures independent of the frame rate.
SMOOTHING = 1 / 15

_JOINT_DOFS = np.arange(ROOT_DOFS, DOF_COUNT)
BODY_OF_DOF = np.searchsorted(FIRST_DOF, _JOINT_DOFS, side="right") - 1
_FIRST, _ORDER = FIRST_DOF[BODY_OF_DOF], _JOINT_DOFS - FIRST_DOF[BODY_OF_DOF]
# An angle turns about an axis of its parent, or the last of three about one of its own body.
_BASE = np.where(_ORDER == 2, BODY_OF_DOF, PARENT[BODY_OF_DOF])
_SECOND = np.flatnonzero(_ORDER == 1)
_UNITS = np.eye(3)[DOF_AXIS] * DOF_SIGN[:, None]
_SWUNG = np.cross(_UNITS[_FIRST[_SECOND]], _UNITS[ROOT_DOFS + _SECOND])

_BEYOND = np.eye(BODY_COUNT)  # row b marks b and all that hangs from it
for _body in range(BODY_COUNT - 1, 0, -1):
    _BEYOND[PARENT[_body]] += _BEYOND[_body]


def stride_of(time: Floats) -> int:
    """The frames in SMOOTHING."""
    return max(round(SMOOTHING * (len(time) - 1) / max(time[-1] - time[0], 1e-9)), 1)


def accelerations(time: Floats, values: Floats, stride: int) -> Floats:
    """The second derivative of F×… values, by the parabola through the frames `stride` before and
    after. The ends take the nearest that there is."""
    stride = min(stride, (len(time) - 1) // 2)
    if stride < 1:
        return np.zeros_like(values)
    spans = (time[stride:] - time[:-stride]).reshape(-1, *[1] * (values.ndim - 1))
    slopes = (values[stride:] - values[:-stride]) / spans
    bends = 2.0 * (slopes[stride:] - slopes[:-stride]) / (spans[stride:] + spans[:-stride])
    return bends[np.clip(np.arange(len(time)) - stride, 0, len(bends) - 1)]


def wrench_at(point: Floats, force: Floats, couple: Floats | float = 0.0) -> Floats:
    return np.concatenate([force, cross(point, force) + couple], axis=-1)


def moment_about(point: Floats, wrench: Floats) -> Floats:
    return wrench[..., 3:] - cross(point, wrench[..., :3])


def needed(segments: Segments, frames: Floats, bends: Floats | None = None) -> Floats:
    """The wrench (…×B×6) that holds each body up, and gives its frame the second derivative
    `bends`, if any.

    With S = Σ m s sᵀ over the body's points s, the rate of its spin is Σ Sᵢⱼ eᵢ × ëⱼ for axes e.
    """
    centres, masses = points_in(frames, segments.centres), segments.masses[:, None]
    weights = np.broadcast_to(masses * (0.0, 0.0, GRAVITY), centres.shape)
    if bends is None:
        return wrench_at(centres, weights)
    traces = np.trace(segments.inertias, axis1=1, axis2=2)[:, None, None]
    spreads = traces / 2 * np.eye(3) - segments.inertias
    spin = cross(axes_of(frames), spreads @ axes_of(bends)).sum(axis=-2)
    return wrench_at(centres, weights + masses * points_in(bends, segments.centres), spin)


def through_joints(wrenches: Floats) -> Floats:
    """What each parent must pass to its child (…×20×6), given what each body must be given."""
    return _BEYOND @ wrenches


def joint_torques(q: Floats, frames: Floats, passed: Floats) -> Floats:
    """The N·m (…×47) that drive each joint angle, positive toward a greater angle."""
    moments = moment_about(frames[..., :3], passed)[..., BODY_OF_DOF, :]
    local = np.einsum("...ij,...j->...i", axes_of(frames)[..., _BASE, :, :], moments)
    torques = local[..., np.arange(len(_BASE)), DOF_AXIS[ROOT_DOFS:]] * DOF_SIGN[ROOT_DOFS:]
    first = q[..., _FIRST[_SECOND]]
    swung = (local[..., _SECOND, :] * _SWUNG).sum(axis=-1)
    torques[..., _SECOND] = np.cos(first) * torques[..., _SECOND] + np.sin(first) * swung
    return torques

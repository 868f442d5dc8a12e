"""Directions, angles, rotations and poses, for code that must not wait for scipy to load."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats

UP = np.array([0.0, 0.0, 1.0])


def unit(vectors: Floats) -> Floats:
    """Vectors (…×3) at length one. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def cross(a: Floats, b: Floats) -> Floats:
    """As numpy's, without the overhead that is most of its time on small arrays."""
    out = np.empty(np.broadcast_shapes(a.shape, b.shape))
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.subtract(a[..., j] * b[..., k], a[..., k] * b[..., j], out=out[..., i])
    return out


def wrapped(angles: Floats) -> Floats:
    """The same radians, from -π up to π."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def rotation_about(axis: Floats, radians: float) -> Floats:
    """Counter-clockwise about an axis of any length (Rodrigues' formula)."""
    x, y, z = axis / (np.linalg.norm(axis) or 1.0)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross


def rotation_of(roll_pitch_yaw: Iterable[float]) -> Floats:
    """Radians about the fixed x, then y, then z."""
    roll, pitch, yaw = map(rotation_about, np.eye(3), roll_pitch_yaw)
    return yaw @ pitch @ roll


def rotations_of(angles: Floats) -> Floats:
    """The same for N×3 angles: Rz(yaw) Ry(pitch) Rx(roll)."""
    (sr, sp, sy), (cr, cp, cy) = np.sin(angles).T, np.cos(angles).T
    rows = [
        [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
        [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
        [-sp, cp * sr, cp * cr],
    ]
    return np.moveaxis(np.array(rows), -1, 0)


def transform_of(R: Floats, origin: ArrayLike = 0.0) -> Floats:
    """The pose (4×4) with a rotation and an origin."""
    T = np.eye(4)
    T[:3, :3], T[:3, 3] = R, origin
    return T


def transformed(T_a_b: Floats, points: Floats) -> Floats:
    """Points (…×3) of the frame b, in the frame a."""
    return points @ T_a_b[:3, :3].T + T_a_b[:3, 3]

"""Directions and rotation matrices, for code that must not wait for scipy to load."""

from collections.abc import Iterable

import numpy as np

from worlds.arrays import Floats


def unit(vectors: Floats) -> Floats:
    """Vectors (…×3) at length one. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def rotation_about(axis: Floats, radians: float) -> Floats:
    """Counter-clockwise about an axis of any length (Rodrigues' formula)."""
    x, y, z = axis / (np.linalg.norm(axis) or 1.0)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross


def rotation_of(roll_pitch_yaw: Iterable[float]) -> Floats:
    """Radians about the fixed x, then y, then z."""
    roll, pitch, yaw = map(rotation_about, np.eye(3), roll_pitch_yaw)
    return yaw @ pitch @ roll

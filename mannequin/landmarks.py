"""Points on a posed body: the palms and the soles.

A frame is a row of 12, as in the kernels: the origin, then the x, y and z axes.
"""

import numpy as np

from mannequin.body import Mannequin
from mannequin.skeleton import FOOT, HAND
from worlds.arrays import Floats


def axes_of(frames: Floats) -> Floats:
    """…×3×3, with an axis in each row."""
    return frames[..., 3:].reshape(*frames.shape[:-1], 3, 3)


def points_in(frames: Floats, points: Floats) -> Floats:
    """Points (…×3) that are fixed in frames (…×12), in the world."""
    return frames[..., :3] + (points[..., None, :] @ axes_of(frames))[..., 0, :]


def palms_of(person: Mannequin, frames: Floats) -> Floats:
    """The middles of the palms (…×2×3), from the bodies' frames."""
    return points_in(frames[..., HAND, :], np.array([0.0, 0.0, -person.sizes.palm]))


def soles_of(capsules: Floats) -> Floats:
    """The points (…×2×2×3) under each foot's heel and toe."""
    feet = capsules[..., FOOT, :]
    ends = feet[..., :6].reshape(*feet.shape[:-1], 2, 3)
    return ends - feet[..., 6, None, None] * np.array([0.0, 0.0, 1.0])


def floor_under(capsules: Floats) -> Floats:
    """The height (…) of the lowest of those points."""
    return np.asarray(soles_of(capsules)[..., 2].min(axis=(-2, -1)))

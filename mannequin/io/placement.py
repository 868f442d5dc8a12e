"""Where a motion lies in an animation file: y is up, and a distant walk is brought near."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.motion import Motion
from worlds.arrays import Floats

# x, y, z becomes x, z, -y: the inverse of what reading a y-up world does.
R_FILE_WORLD = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])
FAR = 2000.0  # m; players compute in float32, whose steps here are 0.12 mm


def origin_of(person: Mannequin, motion: Motion) -> Floats:
    """The point of the world that becomes the file's origin: the world's own or, for a motion
    that goes far from that, the middle of the ground it covers, in whole metres."""
    ground = motion.q[..., :3].reshape(-1, 3) - (0.0, 0.0, person.hip_height)
    if np.abs(ground).max() <= FAR:
        return np.zeros(3)
    return np.round((ground.min(axis=0) + ground.max(axis=0)) / 2) + 0.0  # no −0


def placed(points: Floats, origin: Floats) -> Floats:
    """Points of the world (…×3) in the file's coordinates."""
    return (points - origin) @ R_FILE_WORLD.T

"""The marks that a motion's feet leave on the ground."""

from typing import NamedTuple

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import FOOT
from worlds.arrays import Floats, Ints
from worlds.frames import unit

ARC = np.linspace(-np.pi / 2, np.pi / 2, 6)  # round the toes, and round the heel


class Footprints(NamedTuple):
    """One row for each time that a foot is planted, in order. `side` is 0 for the left, `frame` is
    the first of the contact, and `outline` (N×12×3) runs counter-clockwise round the sole."""

    side: Ints
    frame: Ints
    outline: Floats


def footprints(motion: Motion, person: int = 0) -> Footprints:
    planted = motion.foot_contact[:, person]
    frame, side = np.nonzero(np.diff(planted.astype(np.int8), axis=0, prepend=0) > 0)
    capsules = motion.capsules[frame, person, np.array(FOOT)[side]][:, None]
    heel, toe, radius = capsules[..., :3], capsules[..., 3:6], capsules[..., 6:]
    ahead = unit(toe - heel)
    left = unit(np.cross((0.0, 0.0, 1.0), ahead))
    arc = radius * (np.cos(ARC)[:, None] * ahead + np.sin(ARC)[:, None] * left)
    outline = np.concatenate([toe + arc, heel - arc], axis=1) - radius * np.cross(ahead, left)
    return Footprints(side, frame, outline)

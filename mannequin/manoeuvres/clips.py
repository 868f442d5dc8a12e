"""A manoeuvre as a value."""

from typing import NamedTuple

import numpy as np

from mannequin.skeleton import DOF_NAMES, SIDES
from worlds.arrays import Bools, Floats

ARMS_OUT = [DOF_NAMES.index(f"{side}_shoulder_abduction") for side in SIDES]
ELBOW_ROOM = 0.07  # rad


class Stance(NamedTuple):
    """The ground between the ankles of someone who stands, or under the hips of someone on all
    fours; and the heading in radians."""

    x: float
    y: float
    z: float
    heading: float


class Clip(NamedTuple):
    """Poses (F×53), the feet that are planted flat (F×2), and where the body is at the end. The
    first pose is the one that the clip was asked to begin with."""

    q: Floats
    contact: Bools
    end: Stance

    def with_arms_in(self) -> "Clip":
        """The same, with the arms little farther from the sides than at first."""
        q = self.q.copy()
        q[:, ARMS_OUT] = np.minimum(q[:, ARMS_OUT], q[0, ARMS_OUT] + ELBOW_ROOM)
        return self._replace(q=q)

"""A manoeuvre as a value."""

from typing import NamedTuple

from worlds.arrays import Bools, Floats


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

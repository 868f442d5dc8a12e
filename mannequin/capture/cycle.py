"""One gait cycle as a Fourier series (Pettré, Laumond and Siméon 2003)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mannequin.skeleton import DOF_NAMES
from worlds.arrays import Floats

HARMONICS = 8  # up to about 7 Hz in a walk; above that, a capture is mostly noise

Complexes = NDArray[np.complex128]

_OTHER_SIDE = {"left": "right", "right": "left"}
_TWIN = np.array(
    [
        DOF_NAMES.index(f"{_OTHER_SIDE.get(first, first)}_{rest}")
        for first, rest in (name.split("_", 1) for name in DOF_NAMES)
    ]
)
# The limbs' angles already mirror each other; the trunk's sideways ones change sign.
_SIDEWAYS = ("root_y", "root_roll", "root_yaw", "_bend", "_twist")
_SIGN = np.array([-1.0 if name.endswith(_SIDEWAYS) else 1.0 for name in DOF_NAMES])


@dataclass(frozen=True, eq=False)
class Cycle:
    """A steady stride, from a left heel strike at phase 0 to the next at phase 1.

    pose(phase) = Re Σ coefficients[k] exp(2πi k phase), for k from 0 to HARMONICS. The root's six
    values are relative to a carrier that moves on the ground at `speed` and `turn_rate`, heading
    along its travel: x, y and yaw have zero mean, and z is the height above the ground.
    """

    speed: float  # m/s
    turn_rate: float  # rad/s, positive to the left
    period: float  # s
    stance: float  # the share of the period that a foot is on the ground, the mean of the two
    coefficients: Complexes  # (HARMONICS + 1)×53

    def poses(self, phases: Floats) -> Floats:
        """N×53 poses. The series can overshoot a joint limit slightly."""
        return (waves(phases) @ self.coefficients).real

    def mirrored(self) -> "Cycle":
        """Left for right, and half a cycle later, so that phase 0 is still the left strike."""
        later = (-1.0) ** np.arange(HARMONICS + 1)[:, None]
        coefficients = later * _SIGN * self.coefficients[:, _TWIN]
        return replace(self, turn_rate=-self.turn_rate, coefficients=coefficients)


def waves(phases: Floats) -> Complexes:
    """exp(2πi k phase): N×(HARMONICS + 1)."""
    return np.exp(2j * np.pi * np.multiply.outer(phases, np.arange(HARMONICS + 1)))

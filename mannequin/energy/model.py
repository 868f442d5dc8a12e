"""The one interface of the energy models: how someone is going, and the watts that it takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mannequin.gravity import GRAVITY
from worlds.arrays import Bools, Floats

JOULES_PER_KCAL = 4184.0
# J/kg for each metre of height: lifting at an efficiency of 25%, and lowering at 120%, the usual
# figures for muscle.
CLIMBING, DESCENDING = GRAVITY / 0.25, GRAVITY / 1.2
HOLDING = GRAVITY  # W for each kg of load and metre of reach: an assumed 1 W for each N·m

_ARRAYS = ("speed", "grade", "terrain", "riser", "reach")
_ANY = (-np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Going:
    """How someone walks. All but the two masses, in kg, become arrays of one shape.

    `speed` is in m/s along the ground, and 0 is standing. `grade` is rise over run, negative
    downhill. `terrain` is the terrain factor η. `riser` is the height of a step in metres, and 0
    off stairs. `reach` is the metres by which the load is held farther out or higher than at ease.
    """

    speed: Any
    grade: Any = 0.0
    body_mass: float = 75.0
    load_mass: float = 0.0
    terrain: Any = 1.0
    riser: Any = 0.0
    reach: Any = 0.0

    def __post_init__(self) -> None:
        arrays = np.broadcast_arrays(*(np.asarray(getattr(self, n), float) for n in _ARRAYS))
        for name, array in zip(_ARRAYS, arrays, strict=True):
            object.__setattr__(self, name, array)

    @property
    def rising(self) -> Floats:
        """The vertical speed, in m/s."""
        return self.speed * self.grade / np.hypot(1.0, self.grade)


def _whole_mass(going: Going) -> float:
    return going.body_mass + going.load_mass


@dataclass(frozen=True)
class EnergyModel:
    """An `equation` for the watts of a `Going`, standing included, and the `speeds` and `grades`
    for which it holds. Call the model, not the equation.

    Height beyond those grades costs the mechanical work on the `lifted` mass. So does all the
    height of stairs, on top of level walking, unless the equation `knows_stairs`. Reach costs the
    moment that the arms hold.
    """

    name: str
    equation: Callable[[Going], Floats]
    source: str = ""
    speeds: tuple[float, float] = _ANY
    grades: tuple[float, float] = _ANY
    knows_stairs: bool = False
    lifted: Callable[[Going], float] = _whole_mass

    def __call__(self, going: Going) -> Floats:
        on_stairs = going.grade if self.knows_stairs else 0.0
        grade = np.where(going.riser > 0.0, on_stairs, np.clip(going.grade, *self.grades))
        fitted = replace(going, grade=grade)
        beyond = going.rising - fitted.rising
        work = beyond * np.where(beyond > 0.0, CLIMBING, -DESCENDING)
        holding = HOLDING * going.load_mass * going.reach
        return self.equation(fitted) + self.lifted(going) * work + holding

    @property
    def described(self) -> str:
        """The range, in words."""
        (slowest, fastest), (lowest, highest) = self.speeds, self.grades
        return (
            f"the range of {self.name} (grades {lowest:.0%} to {highest:.0%}, "
            f"{slowest:g} to {fastest:g} m/s)"
        )

    def holds(self, going: Going) -> Bools:
        """Where the speed and the grade are within the equation's range. Stairs always are."""
        (slowest, fastest), (lowest, highest) = self.speeds, self.grades
        within = (slowest <= going.speed) & (going.speed <= fastest)
        within &= (lowest - 1e-6 <= going.grade) & (going.grade <= highest + 1e-6)
        return within | (going.riser > 0.0)

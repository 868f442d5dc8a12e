"""The cost interface: what a second of walking costs."""

from typing import Protocol

import numpy as np

from mannequin.energy import metabolic_power
from worlds.arrays import Floats
from worlds.errors import InputError


class Cost(Protocol):
    """Any function with this signature can weight a roadmap."""

    def __call__(self, speed: Floats, grade: Floats, body_mass: float, load_mass: float) -> Floats:
        """The cost per second, in any unit, at each speed (m/s; 0 is standing) and signed grade
        (rise over run). It must be positive while moving, and never negative."""


def _distance(speed: Floats, grade: Floats, body_mass: float, load_mass: float) -> Floats:
    return speed * np.hypot(1.0, grade)


def _time(speed: Floats, grade: Floats, body_mass: float, load_mass: float) -> Floats:
    return np.ones_like(speed)


COSTS: dict[str, Cost] = {"distance": _distance, "energy": metabolic_power, "time": _time}


def named_cost(name: str) -> Cost:
    """The built-in cost of that name."""
    if name not in COSTS:
        raise InputError(f"cost is {name!r}; use {', '.join(COSTS)}")
    return COSTS[name]

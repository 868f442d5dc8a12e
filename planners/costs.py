"""The cost interface: what a second of walking costs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from mannequin.energy.model import EnergyModel, Going
from planners.extensions.calling import Loaded, load
from planners.extensions.registry import check_choice
from worlds.arrays import Floats
from worlds.errors import InputError


class Cost(Protocol):
    """Any function with this signature can weight a route or a roadmap. An energy model is one."""

    def __call__(self, going: Going, /) -> Floats:
        """The cost per second, in any unit: positive while moving, and never negative."""


COSTS = ("distance", "energy", "time", "strain")


def distance(going: Going) -> Floats:
    return going.speed


def time(going: Going) -> Floats:
    return np.ones_like(going.speed)


@dataclass(frozen=True, eq=False)
class _Plugged:
    """An installed cost. It is imported when it is first called."""

    name: str

    @cached_property
    def _cost(self) -> Loaded:
        return load("cost", self.name)

    def __call__(self, going: Going) -> Floats:
        with self._cost.blamed():
            given = self._cost.target(going)
            shape = going.speed.shape if np.ndim(given) else ()
        rate = self._cost.numbers(given, "the cost of each speed", *shape)
        if not _is_sound(rate, going):
            raise self._cost.error(
                f"gave {rate.min():g}; a cost must be positive while moving, and never negative"
            )
        return np.broadcast_to(rate, going.speed.shape)


def cost_of(cost: str | Cost, model: EnergyModel, back_limit: float | None = None) -> Cost:
    """A cost, or the built-in or installed one of that name, where energy is by `model`. "strain"
    shuns whatever would pass `back_limit`, in N."""
    if callable(cost):
        return cost
    if cost not in COSTS:
        check_choice("cost", cost, COSTS)
        return _Plugged(cost)
    if cost == "strain":
        from mannequin.strain.walking import StrainCost

        return StrainCost(model, back_limit)
    named: dict[str, Cost] = {"distance": distance, "energy": model, "time": time}
    return named[cost]


def rate_of(cost: Cost, going: Going) -> Floats:
    """The value of a cost that may be a user's own, checked."""
    rate = np.asarray(cost(going), dtype=np.float64)
    if rate.shape not in ((), going.speed.shape) or not _is_sound(rate, going):
        raise InputError(
            "cost must give a finite value for each speed, positive while moving; so must a model"
        )
    return np.broadcast_to(rate, going.speed.shape)


def _is_sound(rate: Floats, going: Going) -> bool:
    return bool(np.all(np.isfinite(rate) & (rate >= 0.0) & ((rate > 0.0) | (going.speed == 0.0))))

"""Behavioural nets: sensors wired to attract and avoid behaviours, whose sum is the stress of a
place (Reich, Ko, Becket and Badler 1994, section 2.2)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from worlds.arrays import Floats
from worlds.bounded import make_plain
from worlds.errors import InputError, check_range

if TYPE_CHECKING:
    from planners.agents.knowledge.memory import Memory


class Signal(NamedTuple):
    """What a sensor would read at each of N places: the metres to its object, infinite if there is
    none; the radians from the heading to it; and a level, for what is everywhere, as terrain is."""

    distance: Floats | float = math.inf
    angle: Floats | float = 0.0
    level: Floats | float = 0.0


class Sensor(Protocol):
    """It reads the agent's memory, and never the world."""

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        """`places` is N×4: x, y, the heading in radians, and the time."""


@dataclass(frozen=True)
class Behaviour:
    """The stress is `weight` × (d ^ `exponent` + `angle_weight` × a ^ `angle_exponent` + level),
    where d and a are how far the distance and the angle are on the wrong side of their thresholds.
    Thresholds are in metres and degrees; a is in radians."""

    name: str
    sensor: str
    weight: float = 1.0
    exponent: float = 1.0
    threshold: float = 0.0
    angle_weight: float = 0.0
    angle_exponent: float = 1.0
    angle_threshold: float = 0.0

    def __post_init__(self) -> None:
        make_plain(self)
        for name in (each.name for each in fields(self)[2:]):
            low, high = (0.1, 8.0) if "exponent" in name else (0.0, 1e4)
            check_range(f"{name} of the behaviour {self.name!r}", getattr(self, name), low, high)

    def stress(self, signal: Signal) -> Floats | float:
        distance, angle = self._excesses(signal)
        stress = distance**self.exponent + signal.level
        if self.angle_weight:
            stress = stress + self.angle_weight * angle**self.angle_exponent
        return self.weight * stress

    def _excesses(self, signal: Signal) -> tuple[Floats, Floats]:
        raise InputError(f"the behaviour {self.name!r} must be an Attract or an Avoid")


class Attract(Behaviour):
    """Stress where the object is farther, or more to the side, than the thresholds."""

    def _excesses(self, signal: Signal) -> tuple[Floats, Floats]:
        distance = np.where(np.isfinite(signal.distance), signal.distance - self.threshold, 0.0)
        angle = np.abs(signal.angle) - math.radians(self.angle_threshold)
        return np.maximum(distance, 0.0), np.maximum(angle, 0.0)


class Avoid(Behaviour):
    """Stress where the object is nearer than the threshold, and more if straight ahead."""

    def _excesses(self, signal: Signal) -> tuple[Floats, Floats]:
        distance = np.maximum(self.threshold - signal.distance, 0.0)
        angle = np.maximum(math.radians(self.angle_threshold) - np.abs(signal.angle), 0.0)
        return distance, angle * (distance > 0.0)


class BehaviouralNet:
    """The wiring of one agent, which its PaT-Nets may change at any step."""

    def __init__(self, sensors: Mapping[str, Sensor], behaviours: Iterable[Behaviour]) -> None:
        self.sensors = dict(sensors)
        self.behaviours: dict[str, Behaviour] = {}
        self._shares: Mapping[str, float] = {}  # of their weights, while the agent follows a way
        for behaviour in behaviours:
            self.connect(behaviour)

    def connect(self, behaviour: Behaviour) -> None:
        """Add a behaviour, or replace the one of its name."""
        if behaviour.sensor not in self.sensors:
            raise InputError(
                f"the behaviour {behaviour.name!r} reads the unknown sensor {behaviour.sensor!r}; "
                f"use {', '.join(self.sensors)}"
            )
        self.behaviours[behaviour.name] = behaviour

    def weigh(self, name: str, weight: float) -> None:
        """Change a behaviour's weight; 0 switches it off."""
        self.connect(replace(self[name], weight=weight))

    def rewire(self, name: str, sensor: str) -> None:
        """Feed a behaviour from another sensor."""
        self.connect(replace(self[name], sensor=sensor))

    def __getitem__(self, name: str) -> Behaviour:
        if name not in self.behaviours:
            raise InputError(f"there is no behaviour {name!r}; use {', '.join(self.behaviours)}")
        return self.behaviours[name]

    def read(self, sensor: str, memory: Memory, places: Floats) -> Signal:
        """The signal of a sensor that may be a user's own, checked."""
        signal = self.sensors[sensor](memory, places)
        if not isinstance(signal, Signal) or any(
            np.shape(part) not in ((), (len(places),)) or np.isnan(part).any() for part in signal
        ):
            raise InputError(
                f"the sensor {sensor!r} must give a Signal, whose parts are numbers or have one "
                "for each place, and are not NaN"
            )
        return Signal(*map(np.asarray, signal))

    def stresses(
        self, memory: Memory, places: Floats, shares: Mapping[str, float] | None = None
    ) -> dict[str, Floats]:
        """The stress from each behaviour that is on, at N×4 places. `shares` scale some."""
        given = self._shares if shares is None else shares
        shares = {name: given.get(name, 1.0) for name in self.behaviours}
        active = [each for each in self.behaviours.values() if each.weight * shares[each.name]]
        read = dict.fromkeys(behaviour.sensor for behaviour in active)
        signals, none = (
            {name: self.read(name, memory, places) for name in read},
            np.zeros(len(places)),
        )
        return {b.name: none + shares[b.name] * b.stress(signals[b.sensor]) for b in active}

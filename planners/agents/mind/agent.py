"""An agent as its PaT-Nets know it: what they can read, and what they can change."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from planners.agents.knowledge.memory import Memory
from planners.agents.mind.behaviours import BehaviouralNet, Signal
from planners.agents.mind.sensors import BEHAVIOURS, SENSORS, ObjectSensor, reading_names
from planners.agents.scenario import Scenario
from planners.settings import SPEED_RANGE
from worlds.bounded import bounded_array
from worlds.errors import InputError, shown

Posture = Literal["auto", "upright", "crouch", "crawl"]
POSTURES: tuple[Posture, ...] = get_args(Posture)


class Agent:
    """`net` is its behavioural net. While it is `halted` it stands still, except to get out of a
    mover's way."""

    def __init__(self, scenario: Scenario, memory: Memory, top_speed: float) -> None:
        behaviours = (*BEHAVIOURS, *scenario.behaviours)
        self.net = BehaviouralNet({**SENSORS, **scenario.sensors}, behaviours)
        self.halted = False
        self._memory, self._posture = memory, POSTURES[0]
        self._names = ("goal", *scenario._names)
        self._top_speed = top_speed
        for name, sensor in scenario.sensors.items():
            target = sensor.target if isinstance(sensor, ObjectSensor) else None
            if isinstance(target, str) and target not in self._names:
                known = ", ".join(self._names)
                raise InputError(
                    f"the sensor {name!r} has the unknown target {target!r}; use {known}"
                )
        self._watched: str | None = None
        self._reason = ""
        self._own = {"time": 0.0, "stalled": 0.0, "seen": 0.0}
        self._signals: dict[str, Signal] = {}

    @property
    def time(self) -> float:
        return self._memory.time

    @property
    def speed(self) -> float:
        """The m/s that it wants to keep. It is held to the task's speed, or to a brisk walk if that
        is faster."""
        return self._memory.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        low, high = SPEED_RANGE
        if not low <= speed <= high:
            raise InputError(f"speed is {speed:g}; give {low:g} to {high:g} m/s, or set halted")
        self._memory.speed = min(float(speed), self._top_speed)

    @property
    def posture(self) -> Posture:
        """With "auto" it gets as low as it must to hide. It always ducks what is overhead."""
        return self._posture

    @posture.setter
    def posture(self, posture: Posture) -> None:
        if posture not in POSTURES:
            raise InputError(f"posture is {posture!r}; use {', '.join(POSTURES)}")
        self._posture = posture

    def reading(self, name: str) -> float:
        """A sensor's signal where it stands, as "goal.distance", or one of its own: "time", "seen"
        (1 if it believes so), and "stalled" (the seconds since it last got anywhere)."""
        if name in self._own:
            return self._own[name]
        sensor, _, part = name.rpartition(".")
        if sensor not in self.net.sensors or part not in Signal._fields:
            known = ", ".join(reading_names(self.net.sensors))
            raise InputError(f"there is no sensor or reading {name!r}; use {known}")
        if sensor not in self._signals:
            memory = self._memory
            here = np.array([[*memory.stance[:2], memory.stance.heading, memory.time]])
            self._signals[sensor] = self.net.read(sensor, memory, here)
        return float(np.ravel(getattr(self._signals[sensor], part))[0])

    def head_for(self, point: Sequence[float] | None) -> None:
        """Make for a point (x, y) and wait there, or with None for the goal again."""
        if point is not None and bounded_array(point).shape != (2,):
            raise InputError(f"head_for is {shown(point)}; give [x, y], in metres")
        memory = self._memory
        errand = None if point is None else np.array(point, dtype=np.float64)
        if errand is not None:
            if not memory.atlas.holds(errand):
                raise InputError(
                    f"head_for is {errand.tolist()}, off the agent's map; bring it nearer"
                )
            memory.goal, memory.goal_moves = errand, False
            self._signals.clear()
        memory.errand = errand

    def look_at(self, name: str | None) -> None:
        """Attend to "goal", a mover or an observer, or with None to whatever matters most."""
        if name is not None and name not in self._names:
            raise InputError(f"there is no {name!r} to look at; use {', '.join(self._names)}")
        self._watched = name

    def give_up(self, reason: str) -> None:
        """End the simulation, with this as the reason."""
        self._reason = self._reason or str(reason) or "a net gave up"

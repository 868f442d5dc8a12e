"""The sensors of a behavioural net, and the wiring that an agent starts with (the paper's sections
2.2.1 and 3.1)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from planners.agents.knowledge.atlas import REFUSED
from planners.agents.knowledge.threats import VISIBILITY
from planners.agents.mind.behaviours import Attract, Avoid, Behaviour, Sensor, Signal
from worlds.arrays import Floats
from worlds.bounded import bounded_array, make_plain
from worlds.errors import InputError, check_range, shown
from worlds.frames import wrapped
from worlds.lines import distances_along

if TYPE_CHECKING:
    from planners.agents.knowledge.memory import Memory

STEP = 0.6  # m between the places ahead that the terrain sensor feels
WORST_GROUND = 3.0  # the price at which it feels water, walls and whatever is dearer
WAY_AHEAD, WAY_LEAD, WAY_PULL = 1.6, 0.7, 1.5  # m of the way in mind; m led by; a metre off it
HORIZON = np.linspace(0.0, 3.5, 11)  # s after a step, at which an encounter is foreseen
STOPS = np.minimum(np.arange(len(HORIZON)), [[0], [3], [6], [10]])  # where it is then, in each plan
FAR = 8.0  # m beyond which a mover does not matter


def _polar(places: Floats, targets: Floats) -> Signal:
    x, y = targets[..., 0] - places[:, 0], targets[..., 1] - places[:, 1]
    return Signal(np.hypot(x, y), wrapped(np.arctan2(y, x) - places[:, 2]))


def _ahead(places: Floats, metres: Floats) -> Floats:
    """N×K×2: points at K distances ahead of each place."""
    forward = np.column_stack([np.cos(places[:, 2]), np.sin(places[:, 2])])
    return places[:, None, :2] + metres[:, None] * forward[:, None]


def position_of(memory: Memory, name: str) -> Floats | None:
    """Where a mover or an observer was last noticed (3)."""
    if name in memory.movers:
        return memory.movers[name].box[:3]
    return memory.threats.eyes[name][:3] if name in memory.threats.eyes else None


@dataclass(frozen=True)
class ObjectSensor:
    """The distance and the angle to "goal", to a point, or to a mover or an observer by name."""

    target: str | tuple[float, float] = "goal"

    def __post_init__(self) -> None:
        make_plain(self)
        if not isinstance(self.target, str) and bounded_array(self.target).shape != (2,):
            raise InputError(f"target is {shown(self.target)}; give a name or [x, y], in metres")

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        if not isinstance(self.target, str):
            return _polar(places, np.array(self.target, dtype=np.float64))
        at = memory.goal if self.target == "goal" else position_of(memory, self.target)
        return Signal() if at is None else _polar(places, at)


@dataclass(frozen=True)
class RangeSensor:
    """All the movers or observers within a range and a field of view, as one object: the mean of
    their distances and angles, in which the near and those straight ahead count for more."""

    of: Literal["movers", "observers"]
    range: float = 4.0
    field_of_view: float = 360.0
    distance_weight: float = 1.0
    angle_weight: float = 0.0

    def __post_init__(self) -> None:
        make_plain(self)
        if self.of not in ("movers", "observers"):
            raise InputError(f"of is {self.of!r}; use movers, observers")
        check_range("range", self.range, 0.1, 200.0)
        check_range("field_of_view", self.field_of_view, 1.0, 360.0)
        check_range("distance_weight", self.distance_weight, 0.0, 100.0)
        check_range("angle_weight", self.angle_weight, 0.0, 100.0)

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        names = memory.movers if self.of == "movers" else memory.threats.eyes
        if not names:
            return Signal()
        each = np.array([position_of(memory, name) for name in names])
        distance, angle, _ = map(np.asarray, _polar(places, each[:, None]))
        off = np.abs(angle) / math.radians(self.field_of_view / 2)
        weights = self.distance_weight * (1.0 - distance / self.range)
        weights += self.angle_weight * (1.0 - off) + 1e-9
        weights *= (distance <= self.range) & (off <= 1.0)
        total = weights.sum(axis=0)
        weights /= np.where(total > 0.0, total, 1.0)
        mean = np.where(total > 0.0, (weights * distance).sum(axis=0), np.inf)
        return Signal(mean, np.angle((weights * np.exp(1j * angle)).sum(axis=0)))


@dataclass(frozen=True)
class ProximitySensor:
    """The room between the body and the nearest wall or edge that it cannot cross, up to 1 m."""

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        return Signal(memory.atlas.berths(places[:, :2]))


@dataclass(frozen=True)
class TerrainSensor:
    """The difficulty of the ground over several steps ahead, each counting `falloff` times the
    last. It is 0 on a road. A narrow strip of bad ground reads low, so the agent crosses it."""

    steps: int = 4
    falloff: float = 0.7

    def __post_init__(self) -> None:
        make_plain(self)
        check_range("steps", self.steps, 1, 20)
        check_range("falloff", self.falloff, 0.0, 1.0)

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        metres = STEP * np.arange(self.steps, dtype=np.float64)
        prices = memory.atlas.chart.price[memory.atlas.index(_ahead(places, metres))]
        prices[np.logical_or.accumulate(np.isinf(prices), axis=1)] = np.inf
        before_goal = metres < np.asarray(_polar(places, memory.goal).distance)[:, None]
        weights = self.falloff ** np.arange(self.steps)
        felt = (np.minimum(prices, WORST_GROUND) - 1.0) * before_goal
        return Signal(level=felt @ weights / weights.sum())


@dataclass(frozen=True)
class HostileSensor:
    """How much the observers could see of someone at a place or a step beyond it. `visibility` is
    the metres in which the air takes that down to 1/e."""

    visibility: float = VISIBILITY

    def __post_init__(self) -> None:
        make_plain(self)
        check_range("visibility", self.visibility, 0.1, 1e5)

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        if not memory.threats.eyes:
            return Signal()
        points = memory.grounded(_ahead(places, np.array([0.0, STEP])).reshape(-1, 2))
        return Signal(level=memory.threats.levels(points, self.visibility).reshape(-1, 2).mean(1))


@dataclass(frozen=True)
class WaySensor:
    """The distance to go along the way that the agent has in mind, and the angle to a point a
    little farther along it. With no way, it reads the goal."""

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        way = memory.way
        if len(way) < 2:
            return _polar(places, memory.goal)
        along = distances_along(way)
        near = way[: np.searchsorted(along, WAY_AHEAD)]
        gaps = np.hypot(near[:, 0] - places[:, :1], near[:, 1] - places[:, 1:2])
        to_go = WAY_PULL * gaps + (along[-1] - along[: len(near)])
        lead = np.searchsorted(along[:-1], along[gaps.argmin(axis=1)] + WAY_LEAD)
        return Signal(to_go.min(axis=1), _polar(places, way[lead]).angle)


@dataclass(frozen=True)
class EncounterSensor:
    """How close a mover is foreseen to come to the body, if the agent goes to a place and then
    stops, at once or farther on, wherever is safest. It is negative for a collision."""

    def __call__(self, memory: Memory, places: Floats) -> Signal:
        here = memory.here
        movers = [m for m in memory.in_the_way() if m.restless and m.gaps(here, 0.0) < FAR]
        if not movers:
            return Signal()
        # No faster than it comes to the place, or than most of its pace; and not through a wall.
        coming = np.hypot(*(places[:, :2] - here).T) / (places[:, 3] - memory.time + 1e-9)
        shares = np.clip(coming / memory.speed, 0.8, 1.0)[:, None, None]
        paths = _ahead(places, memory.speed * HORIZON)
        paths = paths[:, :1] + shares * (paths - paths[:, :1])
        chart, at = memory.atlas.chart, memory.atlas.index(paths)
        slowed = ~(chart.price[at] < WORST_GROUND) & (chart.barred[at] != REFUSED)
        reached = (~np.logical_or.accumulate(slowed[:, 1:], axis=1)).cumsum(axis=1)
        paths[:, 1:] = np.take_along_axis(paths, reached[..., None], axis=1)
        plans, later = paths[:, STOPS].swapaxes(0, 1), places[:, 3:] + HORIZON - memory.time
        least = np.full(plans.shape[:2], np.inf)
        for mover in movers:
            least = np.minimum(least, mover.closest(plans, memory.time, later).min(axis=-1))
            least = np.minimum(least, mover.beyond_its_sweep(plans[:, :, -1]))
        return Signal(least.max(axis=0) - memory.reach)


SENSORS: dict[str, Sensor] = {
    "goal": ObjectSensor("goal"),
    "route": WaySensor(),
    "obstacles": ProximitySensor(),
    "terrain": TerrainSensor(),
    "hostiles": HostileSensor(),
    "encounter": EncounterSensor(),
    "movers": RangeSensor("movers"),
    "observers": RangeSensor("observers"),
}
BEHAVIOURS: tuple[Behaviour, ...] = (
    Attract("attract", "goal", angle_weight=0.9, angle_exponent=1.3),
    Avoid("obstacles", "obstacles", weight=2.0, exponent=2.0, threshold=0.35),
    Avoid("terrain", "terrain", weight=1.0),
    Avoid("hostiles", "hostiles", weight=4.0),
    Avoid("movers", "encounter", weight=12.0, exponent=1.5, threshold=0.55),
    Avoid("observers", "observers", weight=4.0, threshold=1.2),
    # Toward walls to hide behind. It must stay weaker than the goal, or it traps the agent.
    Attract("cover", "obstacles", weight=0.0, threshold=0.4),
)
OWN_READINGS = ("time", "stalled", "seen")


def reading_names(sensor_names: Iterable[str]) -> tuple[str, ...]:
    """All that `Agent.reading` answers to."""
    return (*(f"{name}.{part}" for name in sensor_names for part in Signal._fields), *OWN_READINGS)

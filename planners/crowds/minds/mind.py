"""One person's state of mind, and what all minds share."""

from __future__ import annotations

import math
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from planners.crowds.minds.alarms import Alarm, Alarms
from planners.crowds.minds.diary import Diary
from planners.crowds.minds.ties import Ties
from planners.crowds.people import SPEED_RANGE
from planners.crowds.throng import Throng
from worlds.arrays import Bools, Floats

if TYPE_CHECKING:
    from planners.crowds.minds.doorways import Doorways
    from planners.crowds.minds.hosts import Host
    from planners.crowds.minds.lines import Line

HASTE = (1.15, 1.65)  # the most that the weakest and the strongest hurry, times their own speed
SETTLING = 20.0  # s more than the walk to a spot

Living = Generator[Alarm, None, None]  # a part of a day, which yields while it waits


@dataclass(eq=False)
class Trip:
    """The way to `host`, which is one of `choices`. They hurry to be there by `due`, and it is no
    use after `latest`."""

    host: Host
    choices: tuple[Host, ...]
    due: float = math.inf
    latest: float = math.inf
    passing: bool = False  # a waypoint
    spare: bool = False  # of their own choosing, so not worth a wait for room
    resting: bool = False
    invited: Host | None = None  # where a friend takes them first
    benches: list[Host] = field(default_factory=list)  # those tried for a rest


@dataclass(eq=False)
class Setting:
    throng: Throng
    rng: np.random.Generator
    alarms: Alarms
    ties: Ties
    doorways: Doorways
    door_times: list[float]  # rising: when any door is due to open or shut
    travelling: Bools  # who has a trip
    unfinished: int
    hosts: dict[str, Host] = field(default_factory=dict)
    lines: dict[Line, None] = field(default_factory=dict)  # those that have anyone in them


class Mind:
    """`trip` is set while they walk by their own will, and so may meet a friend. A meeting that
    takes over their legs sets `engaged`."""

    def __init__(self, setting: Setting, number: int) -> None:
        self.setting, self.number, self.throng = setting, number, setting.throng
        self.person, self.habits = self.throng.crowd.people[number], self.throng.crowd.habits
        self.diary = Diary(self.throng, number)
        self._trip: Trip | None = None
        self.at: Host | None = None  # where they are, or were last
        self.holds: Host | None = None  # where they have a seat, a spot or a share of the capacity
        self.engaged = self.steered = False
        self.settles = math.inf  # when they stop trying for their spot

    @property
    def trip(self) -> Trip | None:
        return self._trip

    @trip.setter
    def trip(self, trip: Trip | None) -> None:
        self._trip, self.setting.travelling[self.number] = trip, trip is not None

    @property
    def now(self) -> float:
        return self.throng.time

    @property
    def position(self) -> Floats:
        return self.throng.position[self.number]

    @property
    def speed(self) -> float:
        return float(self.throng.speed[self.number])

    @property
    def present(self) -> bool:
        return bool(self.throng.present[self.number])

    @property
    def arrived(self) -> bool:
        return bool(self.throng.arrived[self.number])

    @property
    def top_pace(self) -> float:
        if not self.habits.hurry:
            return 1.0
        haste = HASTE[0] + (HASTE[1] - HASTE[0]) * self.person.strength
        return max(1.0, min(haste, SPEED_RANGE[1] / self.speed))

    def set_pace(self, pace: float) -> None:
        self.throng.pace[self.number] = pace

    def metres_to(self, spot: Floats) -> float:
        return math.dist(self.position.tolist(), spot.tolist())

    def metres_left_of(self, other: Mind) -> float:
        """Across the way that the other faces."""
        offset, heading = self.position - other.position, self.throng.heading[other.number]
        return float(offset[1] * math.cos(heading) - offset[0] * math.sin(heading))

    def seconds_to(self, host: Host, start: Host | None = None) -> float:
        """At their own speed, from where they are or from `start`."""
        start = start or (None if self.present else self.at)
        if start is host:
            return 0.0
        return self.throng.seconds_to(self.number, host.venue, start.venue if start else None)

    def is_within(self, seconds: float, host: Host) -> bool:
        """The straight line is tried first, since it costs far less than the way."""
        near = host.spots.metres_outside(self.position) < seconds * self.speed
        return near and self.seconds_to(host) < seconds

    def wake(self) -> None:
        self.setting.alarms.woken.append(self.number)

    def sleep(self, until: float) -> Living:
        while self.now < until:
            yield Alarm(min(until, self.settles))
            if self.now >= self.settles:
                self.settles = math.inf
                if self.present and not self.arrived:
                    self.throng.stand(self.number)

    def take_spot(self, spot: Floats, heading: float | None = None) -> bool:
        """Walk to it while they sleep. If it cannot be reached in good time, they make do."""
        if not self.throng.walk_to(self.number, spot, heading):
            return False
        self.settles = self.now + SETTLING + self.metres_to(spot) / self.speed
        return True

    def vacate(self) -> None:
        if self.holds is not None:
            self.holds.release(self)
            self.holds = None

    def resume(self) -> None:
        """Take up their own way again after a meeting."""
        self.engaged = self.steered = False
        self.wake()

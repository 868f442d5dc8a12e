"""What became of a crowd."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from mannequin.motion import Motion
from planners.crowds.crowd import Crowd
from planners.crowds.stretches import Shapes
from planners.crowds.venues import Door
from planners.results import Status
from planners.tasks import Task
from worlds.arrays import Floats, Ints

Doing = Literal[
    "walking",
    "hurrying",
    "approaching",
    "waiting",
    "accompanying",
    "queueing",
    "served",
    "attending",
    "leisure",
    "resting",
]
DOINGS: tuple[Doing, ...] = get_args(Doing)


class Entry(NamedTuple):
    """A part of a day. `place` is the venue where, or toward which, it was spent; `other` is whom
    it was spent with or for; and `note` tells of a decision, such as a visit given up."""

    begins: float
    ends: float
    doing: Doing
    place: str = ""
    other: str = ""
    note: str = ""


@dataclass(frozen=True)
class Day:
    """One person's. They are `finished` once each visit is made or given up. `travel_s` is the time
    on the way and in queues, and `travel_kcal` its energy. `energy_kcal` is that of all their time
    on the floor. `late_s` sums their lateness, and `missed` counts the visits given up."""

    name: str
    entries: tuple[Entry, ...]
    finished: bool
    length_m: float
    travel_s: float
    travel_kcal: float
    energy_kcal: float
    late_s: float = 0.0
    missed: int = 0
    replans: int = 0


class Playback(NamedTuple):
    """The crowd in a bounded number of poses: the longer the run, the fewer frames a second."""

    times: Floats  # F, evenly spaced
    people: Ints  # K
    origin: Floats  # 3
    poses: np.ndarray  # float32, F×K×4: as a stretch's, less `origin`; NaN off the floor
    shut: np.ndarray  # bool, F×doors


class Usage(NamedTuple):
    """The squares of side `cell` where anyone was, on each storey."""

    cell: float
    centres: Floats  # N×3
    seconds: Floats  # N, summed over people
    joules: Floats  # N
    peak: Floats  # N: the most people a square metre, as a mean over a few seconds


class Walk(NamedTuple):
    """The whole-body motion of one person from the time `begins`, which passed the verifier; or
    None, and the `reason`. `shut` has the doors near it, with the times at which they really were.
    `strays_m` is the farthest that the body is from its track in the crowd."""

    person: int
    begins: float
    task: Task
    motion: Motion | None
    reason: str = ""
    shut: tuple[Door, ...] = ()
    strays_m: float = 0.0


@dataclass(frozen=True, eq=False)
class CrowdResult:
    """It is "solved" only if everyone finished their day, the verifier passed every step of
    everyone, and each of the `walks` has its motion."""

    crowd: Crowd
    status: Status
    reason: str
    seed: int
    duration_s: float
    days: tuple[Day, ...]
    shapes: Shapes
    playback: Playback
    usage: Usage
    faults: tuple[str, ...] = ()
    walks: tuple[Walk, ...] = ()
    timings: Mapping[str, float] = field(default_factory=dict)  # seconds by stage
    trajectories: Path | None = None  # the file that has them, if any

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def length_m(self) -> float:
        return sum(day.length_m for day in self.days)

    @property
    def energy_kcal(self) -> float:
        return sum(day.energy_kcal for day in self.days)

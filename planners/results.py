"""The planner's answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from mannequin.grasps import Point
from mannequin.motion import Motion
from planners.search_record import Search
from planners.tasks import Place, Task
from planners.trace import Trace
from worlds.arrays import Floats

Status = Literal["solved", "not_found", "impossible", "invalid_start", "invalid_goal"]


class Contact(NamedTuple):
    """The `mover`, "load" or "body", meets a `part` of the world."""

    mover: str
    part: str

    def __str__(self) -> str:
        return f"the {self.mover} meets {self.part!r}"


class Blocked(Exception):
    """Nobody can stand at the `end` "start", "goal" or "waypoint 1"; or the load cannot rest at
    the `end` "pick" or "put". `contact` is what touches there, if that is known, and `beside` is
    what takes up the room that someone alone might have."""

    def __init__(
        self,
        end: str,
        place: Place,
        why: str,
        contact: Contact | None = None,
        beside: Literal["partner", "resting load"] | None = None,
    ) -> None:
        at = ", ".join(f"{value:.10g}" for value in np.round(place.position, 4))
        super().__init__(f"the {end} at ({at}) is blocked: {why}")
        self.status: Status = "invalid_start" if end in ("start", "pick") else "invalid_goal"
        self.end, self.place, self.why = end, place, why
        self.contact, self.beside = contact, beside

    def renamed(self, end: str, place: Place) -> "Blocked":
        """The same refusal, of the place as the task gives it."""
        return Blocked(end, place, self.why, self.contact, self.beside)


@dataclass(frozen=True, eq=False)
class Bottleneck:
    """Where a task fails: at the point `at`, the `mover` ("load" or a body's name) meets these
    `parts` of the world. `q` (P×53) and `T_world_load` are a pose that shows it, if there is one.
    `proof` says why no motion can pass, and is empty where that is not known. `gap` has the
    two ends of the dimension that is at fault, such as a door's jambs. `kind` is a word for it."""

    at: Point
    mover: str
    parts: tuple[str, ...]
    proof: str = ""
    q: Floats | None = None
    T_world_load: Floats | None = None
    gap: tuple[Point, Point] | None = None
    kind: str = ""

    @property
    def width(self) -> float | None:
        """The length of `gap`, in metres."""
        return None if self.gap is None else math.dist(*self.gap)


class Impossible(Exception):
    """It is proven that there is no motion. The message gives the proof."""

    def __init__(self, reason: str, bottleneck: Bottleneck | None = None) -> None:
        super().__init__(reason)
        self.bottleneck = bottleneck


class Repair(NamedTuple):
    """One deformation by Stage III, of the colliding frames `first` to `last`.

    `kind` is "spine", "swivel", "loop" (the load was moved) or "arms" (free arms were moved); or a
    plug-in's name.
    """

    kind: str
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class Result:
    """What `plan` found. There is a motion, with its figures, only when it passed the verifier."""

    task: Task
    status: Status
    reason: str
    seed: int
    timings: Mapping[str, float] = field(default_factory=dict)  # seconds by stage
    motion: Motion | None = None
    length_m: float | None = None
    duration_s: float | None = None
    energy_kcal: float | None = None
    repairs: tuple[Repair, ...] = ()
    attempts: int = 0  # paths that Stage I was asked for
    trace: Trace | None = None  # for the viewers
    bottleneck: Bottleneck | None = None  # of a task that failed
    searches: tuple[Search, ...] = ()  # one for each path that Stage I found; not stored

    @property
    def solved(self) -> bool:
        return self.status == "solved"

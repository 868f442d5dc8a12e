"""The question that is put to an agent: a task, in a world that changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from mannequin.motion import check_frames
from planners.tasks import Task
from worlds.bounded import make_plain
from worlds.errors import InputError, check_kind, check_range
from worlds.moving import Mover, Timetable
from worlds.patches import Patch

if TYPE_CHECKING:
    from planners.agents.mind.behaviours import Behaviour, Sensor
    from planners.agents.patnets import PatNet

Mode = Literal["nets", "patnets", "planner"]
MODES: tuple[Mode, ...] = get_args(Mode)
SIGHT_RANGE = (3.0, 30.0)  # m
MAX_TIME_LIMIT = 3600.0  # s
MAX_THINGS = 1000  # of movers, of observers and of patches


@dataclass(frozen=True)
class Senses:
    """An agent sees `sight` metres, within `field_of_view` degrees round its gaze, where nothing is
    in the way. It hears what moves within `hearing` metres, on any side and round corners."""

    sight: float = 8.0
    field_of_view: float = 180.0
    hearing: float = 4.0

    def __post_init__(self) -> None:
        make_plain(self)
        check_range("sight", self.sight, *SIGHT_RANGE, "metres")
        check_range("field_of_view", self.field_of_view, 60.0, 360.0, "degrees")
        check_range("hearing", self.hearing, 0.0, SIGHT_RANGE[1], "metres")


@dataclass(frozen=True, eq=False)
class Observer:
    """A hostile eye, whose place and heading keep to a timetable. It sees `range` metres within
    `field_of_view` degrees, at any height. The agent learns of it by seeing it, unless it is
    `known`: then the agent is told at every moment where it is and looks."""

    name: str
    timetable: Timetable
    field_of_view: float = 90.0
    range: float = 12.0
    known: bool = False

    def __post_init__(self) -> None:
        make_plain(self)
        check_kind("timetable", self.timetable, Timetable)
        check_range("field_of_view", self.field_of_view, 1.0, 360.0, "degrees")
        check_range("range", self.range, 0.5, 200.0, "metres")


@dataclass(frozen=True, eq=False)
class Scenario:
    """One agent, who is to do `task`.

    In the `mode` "nets" only the behavioural net acts; "patnets" adds the PaT-Nets that get out of
    dead ends; and "planner" adds a route over what has been seen. `goal_path` moves the goal.
    `sensors` and `behaviours` add to the built-in ones, or replace those of the same name. Each of
    `nets` makes a PaT-Net that runs from the start, in any mode. `time_limit` is simulated seconds.
    """

    task: Task[Any]
    mode: Mode = "planner"
    movers: Sequence[Mover] = ()
    observers: Sequence[Observer] = ()
    patches: Sequence[Patch] = ()
    goal_path: Timetable | None = None
    senses: Senses = field(default_factory=Senses)
    sensors: Mapping[str, Sensor] = field(default_factory=dict)
    behaviours: Sequence[Behaviour] = ()
    nets: Sequence[Callable[[], PatNet]] = ()
    time_limit: float = 600.0

    def __post_init__(self) -> None:
        make_plain(self)
        check_kind("task", self.task, Task)
        check_kind("senses", self.senses, Senses)
        if self.goal_path is not None:
            check_kind("goal_path", self.goal_path, Timetable)
        self.task._refuse_job("a simulation")
        if self.mode not in MODES:
            raise InputError(f"mode is {self.mode!r}; use {', '.join(MODES)}")
        check_range("time_limit", self.time_limit, 1.0, MAX_TIME_LIMIT, "seconds")
        check_frames(self.time_limit * self.task.settings.frame_rate, "shorten time_limit")
        for name in ("movers", "observers", "patches", "behaviours", "nets"):
            if not isinstance(getattr(self, name), Sequence):
                raise InputError(f"{name} must be a list, even of one")
        for name, held in (("movers", Mover), ("observers", Observer), ("patches", Patch)):
            check_range(f"the number of {name}", len(getattr(self, name)), 0, MAX_THINGS)
            for item in getattr(self, name):
                check_kind(f"one of {name}", item, held)
        for net in self.nets:
            if not callable(net):
                kind = type(net).__name__
                raise InputError(
                    f"nets holds a {kind}; give what makes one, as {kind}, not {kind}()"
                )
        names = self._names
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two movers or observers are named {twice[0]!r}; rename one")

    @property
    def _names(self) -> list[str]:
        return [mover.name for mover in self.movers] + [each.name for each in self.observers]

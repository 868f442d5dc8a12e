"""The question that is put to the planner."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic

from typing_extensions import TypeVar

from mannequin.body import Mannequin
from mannequin.energy.equations import tobler_speed
from mannequin.gait.course import Gait
from mannequin.gait.parametric import ParametricGait
from mannequin.load import Load
from planners.costs import Cost, cost_of
from planners.extensions.gaits import gait_of
from planners.limits import StrainLimits
from planners.settings import Routing, Settings
from worlds.bounded import MAX_COORDINATE, bounded_array, make_plain
from worlds.errors import InputError, check_kind, check_range, shown
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain
from worlds.world import World

STEADY_SPEED = 1.2  # m/s
MAX_WAYPOINTS = 100
JOB_FIELDS = ("pick", "via", "put", "partner")

Where = TypeVar("Where", bound=World | Terrain | FloorPlan, default=World)

if TYPE_CHECKING:

    class _GaitField:
        """Takes a gait or its name, and gives a gait."""

        def __get__(self, task: object, owner: object) -> Gait: ...
        def __set__(self, task: object, gait: Gait | str) -> None: ...

else:
    _GaitField = Gait


@dataclass(frozen=True)
class Place:
    """Where a person stands: the ground between the feet, as (x, y, z), or as (x, y) where there
    is one surface. `heading` is in degrees counter-clockwise from +x; None leaves it free."""

    position: Sequence[float]
    heading: float | None = None

    def __post_init__(self) -> None:
        make_plain(self)
        position = bounded_array(self.position)
        if position.shape not in ((2,), (3,)):
            raise InputError(
                f"position is {shown(self.position)}; give [x, y] or [x, y, z], in metres, within "
                f"{MAX_COORDINATE:g} of 0"
            )
        if self.heading is not None:
            check_range("heading", self.heading, -MAX_COORDINATE, MAX_COORDINATE, "degrees")
        object.__setattr__(self, "position", tuple(position.tolist()))


def check_world(world: object) -> None:
    check_kind("world", world, World, Terrain, FloorPlan)
    if isinstance(world, World):
        world._check_bounds()


@dataclass(frozen=True, eq=False)
class Task(Generic[Where]):
    """Walk from `start` to `goal` through `world`, with `load` in both hands if there is one.

    `cost` is "distance", "energy", "time", "strain", a plug-in's name or any `Cost`, and `gait` a
    style's name, a plug-in's or any `Gait`. The way leads through each of `via` in turn.

    With `pick` the load rests there at first, and with `put` it is left there: these
    places give the middle of its underside and the heading of its x axis. A goal at the position
    of `put` ends the job beside the load. A `partner` takes the load's far end.
    """

    world: Where
    start: Place
    goal: Place
    load: Load | None = None
    mannequin: Mannequin = field(default_factory=Mannequin)
    cost: str | Cost = "energy"
    settings: Settings = field(default_factory=Settings)
    gait: _GaitField = field(default_factory=ParametricGait)  # type: ignore[assignment]
    routing: Routing = field(default_factory=Routing)
    _: KW_ONLY
    pick: Place | None = None
    via: Sequence[Place] = ()
    put: Place | None = None
    partner: Mannequin | None = None
    limits: StrainLimits = field(default_factory=StrainLimits)

    def __post_init__(self) -> None:
        make_plain(self)
        self._check_kinds()
        cost_of(self.cost, self.routing.energy_model)
        object.__setattr__(self, "gait", gait_of(self.gait))
        object.__setattr__(self, "via", tuple(self.via))
        for place in self.via:
            check_kind("a place of via", place, Place)
        if len(self.via) > MAX_WAYPOINTS:
            raise InputError(f"via has {len(self.via):,} places; give up to {MAX_WAYPOINTS}")
        for name in ("pick", "put", "partner"):
            if getattr(self, name) is not None and self.load is None:
                raise InputError(f"{name} is given, but there is no load; give one")
        for name in JOB_FIELDS:
            if getattr(self, name) and isinstance(self.world, Terrain):
                raise InputError(
                    f"{name} is given, but the world is a terrain, where one person walks from "
                    "the start to the goal; remove it, or use a mesh of the site"
                )

    def _check_kinds(self) -> None:
        check_world(self.world)
        needed = {"start": Place, "goal": Place, "mannequin": Mannequin}
        needed |= {"settings": Settings, "routing": Routing, "limits": StrainLimits}
        optional = {"load": Load, "pick": Place, "put": Place, "partner": Mannequin}
        for name, kind in (needed | optional).items():
            if name in needed or getattr(self, name) is not None:
                check_kind(name, getattr(self, name), kind)
        check_kind("via", self.via, Iterable)

    @property
    def people(self) -> tuple[Mannequin, ...]:
        """In the order of a motion's people."""
        return (self.mannequin,) if self.partner is None else (self.mannequin, self.partner)

    @property
    def is_job(self) -> bool:
        """Whether there is more to it than one walk from the start to the goal."""
        return bool(self.pick or self.via or self.put)

    def _refuse_job(self, what: str) -> None:
        for name in JOB_FIELDS:
            if getattr(self, name):
                raise InputError(
                    f"{name} is given, but {what} is for one person, from the start to the goal; "
                    "remove it, or use `plan`"
                )

    @property
    def ends_at_put(self) -> bool:
        return self.put is not None and self.goal.position == self.put.position

    @property
    def pace(self) -> str:
        """The one that `routing` names, or that suits the world."""
        return self.routing.pace or ("tobler" if isinstance(self.world, Terrain) else "steady")

    @property
    def speed(self) -> float:
        """The m/s on level road that `settings` gives, or the pace's own."""
        own = tobler_speed(0.0) if self.pace == "tobler" else STEADY_SPEED
        return float(self.settings.speed or own)


def in_a_mesh(task: Task[Any]) -> Task:
    """A task on a floor plan, in the mesh of that plan. Any other is returned as it is."""
    if not isinstance(task.world, FloorPlan):
        return task
    start, goal, *via = (
        replace(place, position=task.world.on_floor(place.position))
        for place in (task.start, task.goal, *task.via)
    )
    goal = task.goal if task.ends_at_put else goal
    return replace(task, world=task.world.world, start=start, goal=goal, via=via)

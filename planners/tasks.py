"""The question that is put to the planner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from mannequin.body import Mannequin
from mannequin.gait.course import Gait, check_gait
from mannequin.gait.parametric import ParametricGait
from mannequin.load import Load
from planners.costs import Cost, named_cost
from planners.settings import Settings
from worlds.errors import InputError
from worlds.world import World


@dataclass(frozen=True)
class Place:
    """Where a person stands: the ground between the feet, as (x, y, z), or as (x, y) where there
    is one surface. `heading` is in degrees counter-clockwise from +x; None leaves it free."""

    position: Sequence[float]
    heading: float | None = None

    def __post_init__(self) -> None:
        position = tuple(float(value) for value in self.position)
        if len(position) not in (2, 3) or not all(map(math.isfinite, position)):
            raise InputError(f"position is {list(position)}; give [x, y] or [x, y, z], in metres")
        if self.heading is not None and not math.isfinite(self.heading):
            raise InputError(f"heading is {self.heading}; give degrees, counter-clockwise from +x")
        object.__setattr__(self, "position", position)


@dataclass(frozen=True, eq=False)
class Task:
    """Walk from `start` to `goal` through `world`, with `load` in both hands if there is one.

    `cost` is "distance", "energy", "time" or any `Cost`.
    """

    world: World
    start: Place
    goal: Place
    load: Load | None = None
    mannequin: Mannequin = field(default_factory=Mannequin)
    cost: str | Cost = "distance"
    settings: Settings = field(default_factory=Settings)
    gait: Gait = field(default_factory=ParametricGait)

    def __post_init__(self) -> None:
        if isinstance(self.cost, str):
            named_cost(self.cost)
        check_gait(self.gait)

"""From a task to its route, its map of costs, or its trade-off between time and energy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mannequin.energy.model import JOULES_PER_KCAL, Going
from planners import costs
from planners.clock import Clock, Progress
from planners.costs import Cost
from planners.extensions.registry import name_of
from planners.plugins.usage import pinned, titles
from planners.results import Blocked, Status
from planners.routes.chart import RasterChart
from planners.routes.finder import Finder, NoRoute, finder_of
from planners.routes.ways import Way
from planners.strain.limiting import overload
from planners.tasks import Task
from worlds.arrays import Bools, Floats
from worlds.errors import InputError

SHORTEST, LEAST_ENERGY, QUICKEST, OWN = "shortest", "least energy", "quickest", "least cost"
HURRIES = (0.0, 0.5, 1.2, 2.5, 5.0, 10.0, 25.0)  # W for each kg of the body that a second is worth

_NAMES = {"distance": SHORTEST, "energy": LEAST_ENERGY, "time": QUICKEST, "strain": OWN}
_FIGURES = {SHORTEST: "length_m", LEAST_ENERGY: "energy_kcal", QUICKEST: "duration_s", OWN: "cost"}
_UNITS = {
    "distance": ("m", 1.0),
    "energy": ("kcal", JOULES_PER_KCAL),
    "time": ("s", 1.0),
    "strain": ("weighted kcal", JOULES_PER_KCAL),
}


@dataclass(frozen=True, eq=False)
class Route:
    """What `route` found. `ways` has the way for the task's cost first, then those that it is
    compared with, by the names "shortest", "least energy", "quickest" and "least cost". On a
    terrain or a floor plan, `passable` marks the cells that a way could use."""

    task: Task[Any]
    status: Status
    reason: str
    timings: Mapping[str, float] = field(default_factory=dict)  # seconds by stage
    ways: Mapping[str, Way] = field(default_factory=dict)
    passable: Bools | None = None

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def way(self) -> Way:
        """The way for the task's cost."""
        if not self.solved:
            raise InputError(f"there is no way: the route ended as {self.status}: {self.reason}")
        return next(iter(self.ways.values()))


@dataclass(frozen=True, eq=False)
class CostMap:
    """The least cost from a start, in `unit`, without stamina; NaN where there is no way.

    On a terrain or a floor plan, `values` has its rows and columns. In a mesh it has one value for
    each of `points` (N×3).
    """

    values: np.ndarray
    unit: str
    points: Floats | None = None


def route(task: Task[Any], *, compare: bool = True, progress: Progress | None = None) -> Route:
    """Find where to walk at the least cost, or say why one cannot. Bad input raises InputError.

    With `compare`, the shortest way and the one of least energy are found too.
    """
    task, clock, passable = pinned(task), Clock(progress=progress), None
    try:
        with clock.stage("prepare", "charting the ground"):
            finder = finder_of(task, clock)
        passable = finder.chart.passable
        own = _NAMES.get(name_of(task.cost), OWN)
        wanted: dict[str, Cost] = {own: finder.walker.cost}
        if compare:
            wanted |= {SHORTEST: costs.distance, LEAST_ENERGY: finder.walker.model}
        found: list[Way] = []
        for name, cost in wanted.items():
            with clock.stage("compare" if found else "search", f"searching: {name}"):
                found.append(finder.way(cost))
    except (Blocked, NoRoute) as failure:
        return Route(task, failure.status, str(failure), dict(clock.timings), passable=passable)
    # A search knows nothing of stamina, so another's way may turn out better by its measure.
    ways = {
        name: min([way, *found], key=lambda way: round(getattr(way, _FIGURES[name]), 6))
        for name, way in zip(wanted, found, strict=True)
    }
    unused = titles(task, ("planner", "sampler", "repair"))
    notes = tuple(f"{title} is for `plan`, and has no part in a route" for title in unused)
    if (too_much := overload(task)) is not None:
        notes += (
            f"the load of {too_much.mass:g} kg is over the {too_much.most:.1f} kg that someone of "
            "this size could hold in the hands, so `plan` refuses it; here it counts as a pack",
        )
    ways[own] = replace(ways[own], warnings=ways[own].warnings + notes)
    return Route(task, "solved", "a route was found", dict(clock.timings), ways, passable)


def cost_map(task: Task[Any], *, progress: Progress | None = None) -> CostMap:
    """The task's cost from its start to everywhere, over the ground that its route may use."""
    try:
        finder = finder_of(task, Clock(progress=progress))
    except Blocked:
        finder = _sound_finder(replace(task, goal=task.start), progress)
    unit, scale = _UNITS.get(name_of(task.cost), ("", 1.0))
    reached = finder.search(finder.walker.cost).costs_from(finder.start)
    values = np.divide(reached, scale, out=np.empty(len(reached), np.float32), casting="unsafe")
    values[(values < 0.0) | (values == np.inf)] = np.nan
    if isinstance(finder.chart, RasterChart):
        return CostMap(finder.chart.unpadded(values), unit)
    nodes = np.flatnonzero(np.isfinite(values))
    return CostMap(values[nodes], unit, finder.chart.points(nodes))


def trade_off(task: Task[Any], *, progress: Progress | None = None) -> list[Way]:
    """Walks that no other of them beats in both time and energy, the slowest first.

    Each puts its own price on a second, and chooses both the route and the speed on every grade to
    suit it. One more keeps the task's pace, which may spare its stamina better.
    """
    finder, ways = _sound_finder(task, progress), []
    for n, hurry in enumerate([None, *np.multiply(HURRIES, task.mannequin.mass).tolist()]):
        Clock(progress=progress).say(f"trading time for energy: {n} of {len(HURRIES)}")

        def priced(going: Going, hurry: float = hurry or 0.0) -> Floats:
            return finder.walker.model(going) + hurry

        try:
            ways.append(replace(finder, walker=replace(finder.walker, hurry=hurry)).way(priced))
        except NoRoute as failure:
            raise InputError(f"there is no trade-off, since {failure}") from None
    front: list[Way] = []
    for way in sorted(ways, key=lambda way: (way.energy_kcal, way.duration_s)):
        if not front or way.duration_s < front[-1].duration_s:
            front.append(way)
    return front


def _sound_finder(task: Task[Any], progress: Progress | None) -> Finder:
    try:
        return finder_of(task, Clock(progress=progress))
    except Blocked as blocked:
        raise InputError(f"{blocked}; move it") from None

"""A task made ready for searches: its chart, its ends on that chart, and its walker."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from planners import costs
from planners.clock import Clock
from planners.costs import Cost
from planners.results import Status
from planners.routes._kernels.field import Field, Spot
from planners.routes.chart import Chart
from planners.routes.corridors import CorridorMap
from planners.routes.search import Search, moves_for
from planners.routes.tariffs import tariff_of
from planners.routes.terrain_chart import terrain_chart
from planners.routes.ways import Way, way_along
from planners.search.cylinder import cylinder_of
from planners.settings import Routing
from planners.tasks import Task
from planners.walker import Walker, walker_of
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain


class NoRoute(Exception):
    """Why the goal was not reached."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True, eq=False)
class Finder:
    chart: Chart
    start: Spot
    goal: Spot
    walker: Walker
    routing: Routing
    corridor_map: Callable[[], CorridorMap]  # made on its first use, and kept

    def search(self, cost: Cost, zigzag: bool = False) -> Search:
        routing, chart = self.routing, self.chart
        zigzag = routing.any_angle and (zigzag or routing.max_slope < Routing.max_slope)
        return Search(
            self._field,
            tariff_of(chart, self.walker, cost, chart.steepest(routing.max_slope)),
            moves_for(chart.open_cells, routing.any_angle, zigzag),
            routing.any_angle,
            aimed=routing.method != "dijkstra",
        )

    def way(self, cost: Cost) -> Way:
        """The way of least cost. Raises NoRoute if there is none."""
        found = self._attempt(self.search(cost))
        if found is None:
            self._check_joined()
            found = self._attempt(self.search(cost, zigzag=True))
        if found is None:
            limit = self.routing.max_slope
            advice = ', or use method = "astar"' * (self.routing.method == "corridor")
            raise NoRoute(
                "not_found",
                f"every way that was tried is in places steeper than {limit:g}°; raise max_slope "
                f"in [route]{advice}",
            )
        return found

    @property
    def _field(self) -> Field:
        return self.chart.field._replace(ends=np.array([self.start[2], self.goal[2]]))

    def _attempt(self, search: Search) -> Way | None:
        chart, corridor = self.chart, np.empty((0, 4))
        if self.routing.method == "corridor":
            answer = self.corridor_map().query(search, self.start, self.goal)
            if answer is None:
                return None
            line, nodes, expanded = answer
            corridor = np.column_stack([chart.points(nodes), self.corridor_map().clearance[nodes]])
        else:
            chain, expanded = search.between(self.start, self.goal)
            if chain is None:
                return None
            line = search.tightened(chain) if search.any_angle else chain
        way = way_along(chart, search.pieces(line), self.walker, self.routing)
        return replace(way, corridor=corridor, expanded=expanded)

    def _check_joined(self) -> None:
        """Raise NoRoute if the ends are apart even with no limit on the route's own slope."""
        tariff = tariff_of(self.chart, self.walker, costs.distance, self.chart.steepest(90.0))
        moves = moves_for(self.chart.open_cells, any_angle=False, zigzag=False)
        search = Search(self._field, tariff, moves, any_angle=False, aimed=False)
        if search.between(self.start, self.goal)[0] is None:
            proven, cause = self.chart.barrier(self.start, self.goal)
            if proven:
                raise NoRoute("impossible", f"the goal is cut off from the start by {cause}")
            raise NoRoute("not_found", f"no way was found past {cause}")


def finder_of(task: Task[Any], clock: Clock, to_walk: bool = False) -> Finder:
    """Raises Blocked if nobody can stand at the start or the goal. On terrain, a route `to_walk`
    keeps off ground that is too steep for the mannequin's feet."""
    task._refuse_job("a route")
    chart: Chart
    if isinstance(task.world, Terrain):
        chart = terrain_chart(task, to_walk)
    elif isinstance(task.world, FloorPlan):
        from planners.routes.plan_chart import PlanChart

        cylinder = cylinder_of(task)
        chart = PlanChart(task.world, cylinder.radius, cylinder.step)
    else:
        from planners.routes.building_chart import BuildingChart
        from planners.search.system import system_of

        chart = BuildingChart(system_of(replace(task, load=None)), clock)
    start, goal = chart.spots(task.start, task.goal)
    corridors = cache(partial(CorridorMap, chart))
    return Finder(chart, start, goal, walker_of(task), task.routing, corridors)

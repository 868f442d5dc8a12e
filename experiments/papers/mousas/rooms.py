"""The paper's own arithmetic as a cost, and the ways through our rooms by it and by ours.

It makes one step up as dear as 65 on the floor, since it adds rates of oxygen uptake in mixed
units. So it goes round where a person, by any of our models, saves energy by not.
"""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes

from experiments.papers import charts
from experiments.papers.items import Table, solved
from experiments.routes.scenes import CELL, ENDS, HIGH, LOW, room
from mannequin import Going
from planners import Place, Routing, Task, Way, route
from worlds import FloorPlan
from worlds.arrays import Floats

# Equation 2 with 1/0.95 steps a second for the speed, at 13%; equation 5 at 50 steps a minute.
FLOOR_STEP = (0.1 + 1.8 * 0.13) / 0.95
STEP_UP, STEP_DOWN = (0.2 + share * 1.8 * LOW * 50 for share in (1.0, 0.33))
EIGHT_MOVES = Routing(method="dijkstra", any_angle=False)
AREAS = {"floor": "#faf8f2", f"{LOW} m up": "#d9d4c7", f"{HIGH} m up": "#a9a395", "wall": "#2b3038"}
LEVEL = 0.01  # m of climb, under which a way has kept off the steps


def papers_cost(going: Going) -> Floats:
    """The paper's sum over steps, as a cost for each second."""
    steps = np.where(going.rising > 0, STEP_UP, -STEP_DOWN) * going.rising / LOW
    return FLOOR_STEP * going.speed / np.hypot(1, going.grade) / CELL + steps


SHORTEST, THEIRS, OURS = "shortest, 8 moves", "their energy, 8 moves", "our energy (LCDA)"
ACSM, CORRIDOR_SHORTEST, CORRIDOR_OURS = "our energy (ACSM)", "shortest", "least energy"
VARIANTS = {
    SHORTEST: ("distance", EIGHT_MOVES, charts.BLUE),
    THEIRS: (papers_cost, EIGHT_MOVES, charts.ORANGE),
    OURS: ("energy", Routing(), charts.RED),
    ACSM: ("energy", Routing(model="acsm"), charts.PURPLE),
    CORRIDOR_SHORTEST: ("distance", Routing(method="corridor"), charts.BLUE),
    CORRIDOR_OURS: ("energy", Routing(method="corridor"), charts.RED),
}


def task_in(name: str, variant: str) -> Task:
    cost, routing, _ = VARIANTS[variant]
    return Task(room(name), *map(Place, ENDS), cost=cost, routing=routing)


@functools.cache
def way_in(name: str, variant: str) -> Way:
    return solved(route(task_in(name, variant), compare=False)).way


def extent_of(plan: FloorPlan) -> tuple[float, float, float, float]:
    (left, bottom), (right, top) = np.sort(plan.to_world(plan.corners), axis=0)[[0, -1]]
    return left, right, bottom, top


def draw_room(plot: Axes, plan: FloorPlan, title: str) -> None:
    areas = np.rint(np.nan_to_num(plan.heights / LOW, nan=len(AREAS) - 1)).astype(int)
    extent = extent_of(plan)
    charts.draw_kinds(plot, areas, AREAS, extent)
    charts.as_map(plot, title, extent[:2], extent[2:])


def draw_ways(plot: Axes, name: str, title: str, variants: Iterable[str]) -> None:
    draw_room(plot, room(name), title)
    for variant in variants:
        path, style = way_in(name, variant).path, "--" if variant == THEIRS else "-"
        plot.plot(*path[:, :2].T, style, color=VARIANTS[variant][2], label=variant)
    charts.mark_ends(plot, np.array(ENDS))


def totals(names: Sequence[str], variants: Sequence[str]) -> Table:
    rows = [
        (name, variant, *np.round([way.length_m, way.climb_m, way.energy_kcal], 2).tolist())
        for name in names
        for variant in variants
        for way in [way_in(name, variant)]
    ]
    return Table(("Room", "Route", "Length, m", "Climb, m", "Energy, kcal"), rows)

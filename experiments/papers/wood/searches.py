"""The three tests of section 1.1.1, by the paper's own method and by ours.

They have the paper's ends, but seeded hills in place of Google Earth's. Its method multiplies watts
by metres, and estimates by pricing the straight line to the goal, which is no lower bound.
"""

import functools
import heapq
import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from experiments.papers.items import solved
from experiments.routes.scenes import hills_round
from mannequin import Going, energy_model
from planners import Place, Route, Routing, Settings, Task, route
from worlds import Terrain
from worlds.arrays import Floats, Ints

Cell = tuple[int, int]  # a column and a row


class Trial(NamedTuple):
    """The ends' latitudes and longitudes, then what they report for Dijkstra's search and A*."""

    start: tuple[float, float]
    goal: tuple[float, float]
    nodes: tuple[int, int]
    seconds: tuple[float, float]


TRIALS = (
    Trial((35.298133, -120.655797), (35.300775, -120.661711), (4371, 184), (4.482, 0.174)),
    Trial((35.138867, -120.563111), (35.131772, -120.511756), (5129, 132), (2604.612, 0.155)),
    Trial((35.160444, -120.530703), (35.131772, -120.511756), (1756, 127), (1.622, 0.113)),
)
SPEED = 1.34  # m/s
MOVES = np.array([move for move in itertools.product((-1, 0, 1), repeat=2) if any(move)])
PANDOLF = energy_model("pandolf")
LIKE_THEIRS = Routing(model="pandolf", pace="steady", when_tired="ignore", any_angle=False)
GREEDS = {"Dijkstra": 0, "A*": 1, "A*, estimate doubled": 2}


class Searched(NamedTuple):
    """The cells of the route and those that were tested, and the route's weight in W·m."""

    cells: Ints
    tested: Ints
    weight: float


@functools.cache
def task_of(number: int) -> Task:
    """Between the middles of the cells that hold a trial's ends."""
    ends = TRIALS[number][:2]
    terrain = hills_round(*ends, seed=number)
    cells = np.round(terrain.to_cells(np.array([terrain.locate(*end) for end in ends])))
    places = map(Place, terrain.to_world(cells))
    return Task(terrain, *places, settings=Settings(speed=SPEED), routing=LIKE_THEIRS)


def ends_of(task: Task) -> tuple[Cell, Cell]:
    cells = task.world.to_cells(np.array([task.start.position[:2], task.goal.position[:2]]))
    return tuple(map(tuple, np.round(cells).astype(int).tolist()))


def ours(number: int, method: str) -> Route:
    routing = replace(LIKE_THEIRS, method=method)
    return solved(route(replace(task_of(number), routing=routing), compare=False))


def watt_metres(terrain: Terrain, sources: ArrayLike, targets: ArrayLike) -> Floats:
    """The paper's weights of straight lines between cells: equations 1 to 4."""
    run = np.hypot(*(np.subtract(targets, sources) * terrain.cell_sizes.mean(axis=0)).T) + 1e-9
    before, after = (terrain.heights[*np.transpose(cells)[::-1]] for cells in (sources, targets))
    return run * PANDOLF.equation(Going(SPEED, (after - before) / run))


@functools.cache
def theirs(number: int, name: str) -> Searched:
    """The paper's search, by one of GREEDS."""
    terrain, (start, goal) = task_of(number).world, ends_of(task_of(number))
    best, before, tested, queue = {start: 0.0}, {start: None}, set(), [(0.0, start)]
    while (cell := heapq.heappop(queue)[1]) != goal:
        if cell in tested:
            continue
        tested.add(cell)
        near = MOVES + cell
        near = near[((near >= 0) & (near < terrain.heights.shape[::-1])).all(axis=1)]
        weights, estimates = watt_metres(terrain, cell, near), watt_metres(terrain, near, goal)
        for other, weight, estimate in zip(
            map(tuple, near.tolist()), weights, estimates, strict=True
        ):
            if other not in tested and best[cell] + weight < best.get(other, np.inf):
                best[other], before[other] = best[cell] + weight, cell
                heapq.heappush(queue, (best[other] + estimate * GREEDS[name], other))
    cells = [goal]
    while before[cells[-1]] is not None:
        cells.append(before[cells[-1]])
    return Searched(np.array(cells[::-1]), np.array(sorted(tested)), float(best[goal]))

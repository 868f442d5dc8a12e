"""The least-cost route over an agent's own map, by the search that `route` uses. What it has not
seen it takes to be open, so the route gets better as it learns."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from planners.agents._kernels.sensing import CELL, UNSEEN
from planners.agents.knowledge.atlas import OCCUPIED, PACE
from planners.agents.knowledge.memory import Memory
from planners.routes._kernels.field import GRADES, Field, Tariff
from planners.routes.search import Search, moves_for
from worlds.arrays import Floats
from worlds.lines import evenly

PRICE_STEP, PRICE_KINDS = 1.04, 128  # each kind costs so many times the last
SNAP = 0.6  # m from a closed cell, within which an end may be moved to an open one
BORDER = 1.5  # m of unseen ground round what it has seen, which is all that a way round needs
COARSE = 4  # cells that share one estimate of the danger
EXPOSED = 3.0  # m of detour that a metre in plain view is worth, for each unit of a weight
SURPRISE, SURPRISE_SHARE = 0.4, 0.03  # m, and of the route, by which it must get dearer
HOPED_FOR = 0.15  # the share of the danger that counts on unseen ground, where there may be cover
TOO_NEAR = 2.5  # m from an observer, who may turn round
TRAFFIC = 15.0  # the price of a metre where a mover comes and goes
STRAYED, MOVED = 0.8, 0.4  # m off the route; m that the goal has moved
IN_VIEW = 0.1  # the danger from which a place on the route counts as watched
RETHINK = 2.0  # s after which what it has learned of observers calls for a new route

_PRICES = np.append(1.0, PRICE_STEP ** np.arange(PRICE_KINDS))
_TARIFF = Tariff(np.repeat(_PRICES[:, None], GRADES, axis=1), _PRICES, np.ones(len(_PRICES)), 1.0)
_NO_LINKS, _NO_CELLS = np.empty((0, 9), np.int32), np.empty(0, np.int32)


class Router:
    """It keeps the memory's way. `fear` is the weight of being seen, and `care` of bad ground."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self.fear, self.care, self.plans = memory, 0.0, 1.0, 0
        self._prices, self._goal = np.empty(0), memory.goal
        self._traffic: Floats | None = None
        self._planned, self._standing, self._observers = 0.0, 0, 0

    def plan(self, through_movers: bool = False) -> bool:
        """Find a way. `through_movers` finds one as if what stands in it would move on."""
        memory = self._memory
        atlas = memory.atlas
        price = atlas.prices_without(OCCUPIED) if through_movers else atlas.chart.price
        if self._traffic is not None:
            price = price + self._traffic
        way = way_to(memory, memory.goal, price, fear=self.fear, care=self.care)
        self.plans += 1
        memory.way = np.empty((0, 2)) if way is None else way
        self._prices = memory.atlas.chart.price[memory.atlas.index(memory.way)]
        self._goal, self._planned, self._standing = memory.goal, memory.time, memory.atlas.opened
        self._observers = len(memory.threats.eyes)
        return way is not None

    def shun_traffic(self) -> None:
        """Make dear the ground that the movers near it have been seen to cover."""
        if self._traffic is None:
            self._traffic = np.zeros_like(self._memory.atlas.chart.price)
        self._traffic[self._memory.traffic()] = TRAFFIC

    def is_surprised(self) -> bool:
        """Whether what it has learned since the last plan calls for another."""
        memory, way = self._memory, self._memory.way
        if not len(way) or math.dist(memory.goal, self._goal) > MOVED:
            return True
        if math.dist(way[0], memory.here) > STRAYED or memory.atlas.opened != self._standing:
            return True
        now, then = memory.atlas.chart.price[memory.atlas.index(way)], self._prices[-len(way) :]
        known = np.isfinite(then)
        dearer = PACE * float((now[known] - then[known]).sum())
        if dearer > SURPRISE + SURPRISE_SHARE * PACE * len(way):
            return True
        stale = memory.time - self._planned > RETHINK
        if stale and memory.dislike is not None:
            return True
        if not memory.threats.eyes or not self.fear:
            return False
        if len(memory.threats.eyes) != self._observers:
            return True
        return stale and bool((memory.threats.levels(memory.grounded(way[::10])) > IN_VIEW).any())


def way_to(
    memory: Memory,
    target: Floats,
    price: Floats,
    around: float | None = None,
    fear: float = 0.0,
    care: float = 1.0,
) -> Floats | None:
    """The least-cost line from the agent to a point, by a price for each cell: within `around`
    metres of the two, or else anywhere."""
    atlas = memory.atlas
    start, goal = (atlas.nearest_open(end, SNAP, price) for end in (memory.here, target))
    if start is None or goal is None:
        return None
    watched = memory.threats.reaches() if fear else []
    held = np.vstack([start, goal, *([] if around else [atlas.extent, *watched])])
    border = around or BORDER
    (j0, j1), (i0, i1) = atlas.index(np.array([held.min(0) - border, held.max(0) + border]))
    corner, price = atlas.centres(j0, i0), price[j0 : j1 + 1, i0 : i1 + 1]
    if care != 1.0:
        ground = atlas.chart.terrain[j0 : j1 + 1, i0 : i1 + 1]
        price = np.maximum(price + (care - 1.0) * np.where(ground < np.inf, ground - 1.0, 0.0), 1.0)
    if watched:
        price = price + fear * EXPOSED * _coarsely(partial(_exposure, memory), corner, price.shape)
    if memory.dislike is not None:
        price = price + EXPOSED * _coarsely(partial(_disliked, memory), corner, price.shape)
    cells = _cheapest(price, (start - corner) / CELL, (goal - corner) / CELL)
    return None if cells is None else evenly(np.vstack([corner + CELL * cells, target]), PACE)


def _cheapest(price: Floats, start: Floats, goal: Floats) -> Floats | None:
    """In cell coordinates."""
    kinds = np.minimum(np.log(price) / math.log(PRICE_STEP) + 1.5, PRICE_KINDS)
    kinds = np.where(np.isfinite(price), kinds, 0).astype(np.uint8)
    kinds[[0, -1]], kinds[:, [0, -1]] = 0, 0
    rows, width = kinds.shape
    ends = [(x, y, int(y + 0.5) * width + int(x + 0.5)) for x, y in (start.tolist(), goal.tolist())]
    nodes, sizes = np.array([end[2] for end in ends]), np.full((rows, 2), CELL)
    flat = np.zeros(kinds.size, np.float32)
    field = Field(width, True, np.inf, flat, kinds.ravel(), sizes, _NO_LINKS, _NO_CELLS, nodes)
    search = Search(field, _TARIFF, moves_for(kinds.size, False, False), True, True)
    line = search.between(ends[0], ends[1])[0]
    return None if line is None else search.pruned(line).points


def _coarsely(at: Callable[[Floats], Floats], corner: Floats, shape: tuple[int, ...]) -> Floats:
    """A function of N×2 points, over a window of the map."""
    rows, columns = np.mgrid[0 : shape[0] : COARSE, 0 : shape[1] : COARSE]
    middles = np.column_stack([columns.ravel(), rows.ravel()]) + (COARSE - 1) / 2
    values = at(corner + CELL * middles).reshape(rows.shape)
    return values.repeat(COARSE, axis=0).repeat(COARSE, axis=1)[: shape[0], : shape[1]]


def _exposure(memory: Memory, points: Floats) -> Floats:
    levels = memory.threats.levels(memory.grounded(points))
    levels[memory.atlas.kinds(points) == UNSEEN] *= HOPED_FOR
    for eye in memory.threats.eyes.values():
        levels += np.maximum(1.0 - np.hypot(*(points - eye[:2]).T) / TOO_NEAR, 0.0)
    return levels


def _disliked(memory: Memory, points: Floats) -> Floats:
    assert memory.dislike is not None
    x, y = (memory.goal - points).T
    stress = memory.dislike(
        np.column_stack([points, np.arctan2(y, x), np.full(len(x), memory.time)])
    )
    stress = np.minimum(stress, _PRICES[-1])
    return np.asarray(stress - stress.min())

"""A* over the spans of the walkable surface, for the cylinder alone. It guides the sampler."""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.edges import FORWARD, HALF_DIAGONAL, Ground, discomfort, price_per_metre
from planners._kernels.heap import pop, push
from worlds._kernels.compile import leaf
from worlds._kernels.ground import CELL, span_centre, span_in
from worlds.arrays import Floats, Ints

# For each metre over a cell whose centre is too tight by half its diagonal. The cylinder may still
# fit elsewhere in such a cell, so it is dear but not closed.
SQUEEZE = 40.0
GREED = 1.08  # on the heuristic: it breaks the grid's ties, and the guide need not be the best
UNSEEN, OPEN, CLOSED = 0, 1, 2
SEARCHING, FOUND, EXHAUSTED = 0, 1, 2
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))


class Flood(NamedTuple):
    """A search in progress. Only `stage` starts at zero; the others are read where it is not."""

    stage: np.ndarray  # uint8, a span each
    cost: np.ndarray  # float32, a span each: from the start
    price: np.ndarray  # float32, a span each: the discomfort of a metre
    parent: np.ndarray  # int32, a span each
    heap: Floats
    size: Ints  # 1: rows in the heap


@leaf
def advance(ground: Ground, flood: Flood, goal: int, most: int) -> int:
    """Close up to `most` more spans. With a `goal` of -1, it spreads to all that can be reached."""
    surface, size = ground.surface, flood.size[0]
    goal_i, goal_j = divmod(surface.column[max(goal, 0)], surface.ny)
    greed = GREED * CELL if goal >= 0 else 0.0
    for _ in range(most):
        if size == 0:
            return EXHAUSTED
        span = int(flood.heap[0, 1])
        size = pop(flood.heap, size)
        if flood.stage[span] == CLOSED:
            continue
        flood.stage[span] = CLOSED
        if span == goal:
            return FOUND
        (i, j), z = divmod(surface.column[span], surface.ny), surface.height[span]
        for di, dj in _STEPS:
            near = span_in(surface, i + di, j + dj, z)
            if near < 0 or flood.stage[near] == CLOSED:
                continue
            if flood.stage[near] == UNSEEN:
                price = discomfort(ground, near, span_centre(surface, near))
                tight = max(ground.cylinder.radius - ground.room.free[near, 0], 0.0)
                flood.price[near] = price + SQUEEZE * tight / HALF_DIAGONAL
                flood.cost[near], flood.stage[near] = np.inf, OPEN
            run, rise = CELL * (math.sqrt(2.0) if di and dj else 1.0), surface.height[near] - z
            rate = price_per_metre(ground, FORWARD, rise / run) if rise else 1.0
            cost = flood.cost[span] + run * (rate + flood.price[near])
            if cost < flood.cost[near] - 1e-4 and size + 1 < len(flood.heap):
                flood.cost[near], flood.parent[near] = cost, span
                a, b = abs(i + di - goal_i), abs(j + dj - goal_j)
                size = push(flood.heap, size, cost + greed * (max(a, b) + 0.414 * min(a, b)), near)
    flood.size[0] = size
    return SEARCHING


@leaf
def trace(parent: np.ndarray, span: int, out: np.ndarray) -> int:
    """Write the spans from `span` back to the start; gives their number."""
    count = 0
    while span >= 0:
        out[count], span, count = span, parent[span], count + 1
    return count

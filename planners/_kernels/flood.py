"""A* over the lattice, for the cylinder alone. Its way guides the sampler."""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.heap import pop, push
from planners._kernels.lattice import COLUMN, LINKED, ROW, SPAN, Lattice, link, midway, node_at
from planners._kernels.survey import FORWARD, Ground, climbing, is_sloped, marked
from worlds._kernels.compile import kernel, leaf
from worlds._kernels.ground import CELL, span_centre
from worlds._kernels.vectors import add, put, scale, sub, vec
from worlds.arrays import Floats, Ints

GREED = 1.08  # on the heuristic: it breaks the grid's ties, and the guide need not be the best
SMOOTHING, AIMING = 2, 5  # anchors each side that round off a position, and that give a heading
UNSEEN, OPEN, CLOSED = 0, 1, 2
SEARCHING, FOUND, EXHAUSTED = 0, 1, 2
SIZE, TARGET = range(2)


class Flood(NamedTuple):
    """A search in progress, with a row for each node. `stage` starts at zero, and the others are
    read only where it is not."""

    stage: np.ndarray  # uint8
    cost: np.ndarray  # float32: from the start
    parent: np.ndarray  # int32
    heap: Floats
    counts: Ints  # 2: the rows in the heap, and the goal's node or 0


@leaf
def begin(ground: Ground, lattice: Lattice, flood: Flood, start: Floats, goal: Floats) -> None:
    """Start a search. With an empty `goal` it spreads to all that can be reached."""
    source = node_at(ground, lattice, start)
    flood.cost[source], flood.parent[source] = 0.0, 0
    flood.counts[SIZE] = push(flood.heap, 0, 0.0, source)
    flood.counts[TARGET] = node_at(ground, lattice, goal) if len(goal) else 0


@leaf
def advance(ground: Ground, lattice: Lattice, flood: Flood, most: int) -> int:
    """Close up to `most` more nodes."""
    nodes, size, goal = lattice.nodes, flood.counts[SIZE], flood.counts[TARGET]
    greed = GREED * CELL if goal else 0.0
    for _ in range(most):
        if size == 0:
            return EXHAUSTED
        node = int(flood.heap[0, 1])
        size = pop(flood.heap, size)
        if flood.stage[node] == CLOSED:
            continue
        flood.stage[node] = CLOSED
        if node == goal:
            return FOUND
        if not nodes[node, LINKED]:
            link(ground, lattice, node)
        span = nodes[node, SPAN]
        toll = marked(ground.marks, span_centre(ground.surface, span)) if len(ground.marks) else 0.0
        sloped = is_sloped(ground, span)
        for k in range(8):
            near = lattice.links[node, k]
            if near == 0 or flood.stage[near] == CLOSED:
                continue
            run, rate = lattice.lengths[node, k, 0], 1.0
            if sloped:
                dx = (nodes[near, COLUMN] - nodes[node, COLUMN]) * CELL / run
                dy = (nodes[near, ROW] - nodes[node, ROW]) * CELL / run
                rate = climbing(ground, span, FORWARD, dx, dy)
            cost = flood.cost[node] + run * (rate + toll) + lattice.lengths[node, k, 1]
            if flood.stage[near] == UNSEEN or cost < flood.cost[near] - 1e-4:
                flood.cost[near], flood.parent[near], flood.stage[near] = cost, node, OPEN
                a = abs(nodes[near, COLUMN] - nodes[goal, COLUMN])
                b = abs(nodes[near, ROW] - nodes[goal, ROW])
                size = push(flood.heap, size, cost + greed * (max(a, b) + 0.414 * min(a, b)), near)
    flood.counts[SIZE] = size
    return SEARCHING


@kernel
def trace(ground: Ground, lattice: Lattice, flood: Flood) -> Floats:
    """The way that was found, as anchors (A×4: x, y, z, heading) about a cell apart."""
    node = flood.counts[TARGET]
    points = [span_centre(ground.surface, lattice.nodes[node, SPAN])]
    while flood.parent[node]:
        before, after = lattice.nodes[flood.parent[node]], lattice.nodes[node]
        middle = midway(ground, before, after)[0]
        points.append(span_centre(ground.surface, middle if middle >= 0 else before[SPAN]))
        points.append(span_centre(ground.surface, before[SPAN]))
        node = flood.parent[node]
    last, anchors = len(points) - 1, np.empty((len(points), 4))
    for n in range(last + 1):
        anchor, half = anchors[last - n], min(SMOOTHING, n, last - n)
        put(anchor, 0, points[n])
        for k in range(-half, half + 1):
            x, y, _ = scale(sub(points[n + k], points[n]), 1.0 / (2 * half + 1))
            put(anchor, 0, add(vec(anchor, 0), (x, y, 0.0)))
        x, y, _ = sub(points[max(n - AIMING, 0)], points[min(n + AIMING, last)])
        anchor[3] = math.atan2(y, x)
    return anchors

"""Any-angle refinement: a chain of cells becomes a line whose corners may lie anywhere.

Each round drops the corners that do not pay, cuts the long sides in two, and moves every corner
downhill in cost. No change is kept unless the traced line allows it and costs less.
"""

import math
from typing import NamedTuple

import numpy as np

from planners.routes._kernels.field import Field, Spot, Tariff, trace
from worlds._kernels.compile import inline, inner, leaf
from worlds.arrays import Floats, Ints

HOPS = (1, 2, 3, 4, 6, 8, 12, 16)  # corners that one side may replace
SHORTEST_HALF = 1.0  # cells
FINEST, MOST_TRIES = 0.02, 12  # cells by which a corner moves; its rounds of moves
# Between long sides a corner may lie on the edge of a wall or of dearer ground, which is an axis.
LONG, AXES = 8.0, ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))  # cells


class Line(NamedTuple):
    """Corners, the nodes that they lie in, and the cost of the side that ends at each."""

    points: Floats  # N×2
    nodes: Ints
    costs: Floats


@inline
def _spot(line: Line, n: int) -> Spot:
    return line.points[n, 0], line.points[n, 1], line.nodes[n]


@inline
def _put(line: Line, n: int, spot: Spot, cost: float) -> None:
    line.points[n, 0], line.points[n, 1], line.nodes[n] = spot
    line.costs[n] = cost


@inner
def _side(field: Field, tariff: Tariff, a: Spot, b: Spot, budget: float) -> float:
    """The cost from a to b; infinite if the line ends on another storey."""
    cost, node, _ = trace(field, tariff, a, b[0], b[1], budget, tariff.per_metre[:0])
    return cost if node == b[2] else np.inf


@inner
def _by_way_of(
    field: Field, tariff: Tariff, a: Spot, x: float, y: float, b: Spot, budget: float
) -> tuple[float, float, Spot]:
    before, node, _ = trace(field, tariff, a, x, y, budget, tariff.per_metre[:0])
    via = (x, y, node)
    return before, _side(field, tariff, via, b, budget - before) if before < np.inf else 0.0, via


@leaf
def prune(field: Field, tariff: Tariff, line: Line, toll: float, best: Floats, came: Ints) -> None:
    """Find the cheapest choice of corners, if each costs `toll`. `came` gets the corner before each
    one, and the line the cost from there. `best` is scratch."""
    best[0], last = 0.0, len(line.nodes) - 1
    for n in range(1, last + 1):
        best[n], came[n] = best[n - 1] + line.costs[n] + toll, n - 1
        for k in range(1, len(HOPS) + (n == last)):
            m = max(n - HOPS[k], 0) if k < len(HOPS) else 0
            budget = best[n] - best[m] - toll
            cost = _side(field, tariff, _spot(line, m), _spot(line, n), budget)
            if cost <= budget:
                best[n], came[n], line.costs[n] = best[m] + cost + toll, m, cost
            if m == 0:
                break


@leaf
def split(field: Field, tariff: Tariff, line: Line, out: Line) -> int:
    """Copy a line with a corner in the middle of each long side; gives the number of corners."""
    _put(out, 0, _spot(line, 0), 0.0)
    count = 1
    for n in range(1, len(line.nodes)):
        a, b, cost = _spot(line, n - 1), _spot(line, n), line.costs[n]
        if math.hypot(b[0] - a[0], b[1] - a[1]) >= 2.0 * SHORTEST_HALF:
            x, y = 0.5 * (a[0] + b[0]), 0.5 * (a[1] + b[1])
            before, after, via = _by_way_of(field, tariff, a, x, y, b, np.inf)
            if before + after < np.inf:
                _put(out, count, via, before)
                count, cost = count + 1, after
        _put(out, count, b, cost)
        count += 1
    return count


@leaf
def relax(field: Field, tariff: Tariff, line: Line) -> None:
    """Move each corner across and along the line, in ever smaller steps."""
    for n in range(1, len(line.nodes) - 1):
        a, here, b = _spot(line, n - 1), _spot(line, n), _spot(line, n + 1)
        chord = math.hypot(b[0] - a[0], b[1] - a[1]) + 1e-12
        tx, ty = (b[0] - a[0]) / chord, (b[1] - a[1]) / chord
        step = 0.125 * chord
        for _ in range(MOST_TRIES):
            moved = False
            ways = ((-ty, tx), (ty, -tx), (tx, ty), (-tx, -ty)) + AXES
            for k in range(8 if chord > LONG else 4):
                dx, dy = ways[k]
                budget = (line.costs[n] + line.costs[n + 1]) * (1.0 - 1e-7)
                x, y = here[0] + step * dx, here[1] + step * dy
                before, after, via = _by_way_of(field, tariff, a, x, y, b, budget)
                if before + after < budget:
                    here, moved, line.costs[n + 1] = via, True, after
                    _put(line, n, via, before)
                    break
            step *= 1.0 if moved else 0.35
            if step < FINEST:
                break

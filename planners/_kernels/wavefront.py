"""Dijkstra's search and A* over a field, with directed costs and a bucket queue.

Buckets are emptied in the order of their keys, but not sorted within. A node that is reached again
more cheaply is simply queued again, so the costs are exact whatever the buckets' width. With a
width under the cheapest move, Dijkstra's search never has to (Dial 1969).
"""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.field import Field, Tariff, beside, cell_of, price, trace
from worlds._kernels.compile import inline, leaf
from worlds.arrays import Floats, Ints

BUCKETS = 4096  # in a ring; a key beyond it is queued early, which does no harm
SHUT = -1.0  # the cost of a closed node, so that nothing improves on it
NONE = -1
NEAR_MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
BUCKET, WAITING, FREE, USED, EXPANDED = range(5)  # in `counts`
NODE, NEXT = range(2)  # an entry's row
HEAD, TAIL = range(2)  # a bucket's


class Wave(NamedTuple):
    """A search in progress."""

    cost: Floats  # a node each
    parent: np.ndarray  # int32, a node each, where it has a cost
    buckets: np.ndarray  # int32, BUCKETS×2
    entries: np.ndarray  # int32, E×2
    queued_at: Floats  # E: the cost with which each entry was queued
    counts: Ints
    per_cost: float  # buckets for each unit of cost


class Aim(NamedTuple):
    """The search ends at whichever of `targets` is cheapest, with its `tails` added.

    Each row (a, b) of `bounds` says that a metre at grade g costs at least a + b g. Then no way to
    `goal` costs less than a × the straight distance + b × the rise, and A*'s estimate is the best
    of these. Dijkstra's search has no rows.
    """

    targets: Ints
    tails: Floats
    goal: tuple[float, float, float]
    sizes: tuple[float, float]  # the least metres between columns, and between rows
    bounds: Floats


class Moves(NamedTuple):
    """Straight moves past the eight neighbours: the first `usual` from every node, and all of them
    from one where the limit on slope refuses a neighbour."""

    offsets: Ints  # M×2
    usual: int


@inline
def _estimate(aim: Aim, i: int, j: int, z: float) -> float:
    dx, dy = (aim.goal[0] - i) * aim.sizes[0], (aim.goal[1] - j) * aim.sizes[1]
    distance, best = math.sqrt(dx * dx + dy * dy), 0.0
    for k in range(len(aim.bounds)):
        best = max(best, aim.bounds[k, 0] * distance + aim.bounds[k, 1] * (aim.goal[2] - z))
    return best


@inline
def _reach(
    field: Field, wave: Wave, aim: Aim, node: int, i: int, j: int, cost: float, parent: int
) -> None:
    """Give a node a lower cost, and queue it."""
    counts = wave.counts
    wave.cost[node], wave.parent[node] = cost, parent
    key = cost + _estimate(aim, i, j, field.height[node]) if len(aim.bounds) else cost
    ahead = min(max(key * wave.per_cost - counts[BUCKET], 0.0), BUCKETS - 1.0)
    bucket = (counts[BUCKET] + int(ahead)) & (BUCKETS - 1)
    entry = counts[FREE]
    if entry == NONE:
        entry = counts[USED]
        counts[USED] += 1
    else:
        counts[FREE] = wave.entries[entry, NEXT]
    wave.entries[entry, NODE], wave.entries[entry, NEXT], wave.queued_at[entry] = node, NONE, cost
    if wave.buckets[bucket, HEAD] == NONE:
        wave.buckets[bucket, HEAD] = entry
    else:
        wave.entries[wave.buckets[bucket, TAIL], NEXT] = entry
    wave.buckets[bucket, TAIL] = entry
    counts[WAITING] += 1


@inline
def _near_moves(field: Field, tariff: Tariff, wave: Wave, aim: Aim, node: int) -> bool:
    """Try the eight neighbours; says whether one was too steep."""
    (i, j), so_far, own, refused = cell_of(field, node), wave.cost[node], field.kind[node], False
    across, along = field.sizes[j, 0], field.sizes[j, 1]
    diagonal = math.sqrt(across * across + along * along)
    for di, dj in NEAR_MOVES:
        near = beside(field, node, di, dj)
        if wave.cost[near] <= so_far:
            continue
        run, kind = across if dj == 0 else along if di == 0 else diagonal, field.kind[near]
        if field.level:
            rate = tariff.level[own] + tariff.level[kind]
        else:
            grade = (np.float64(field.height[near]) - field.height[node]) / run
            if abs(grade) > max(tariff.steepest[own], tariff.steepest[kind]):
                refused = True
                continue
            rate = price(tariff, own, grade) + price(tariff, kind, grade)
        cost = so_far + 0.5 * run * rate
        if cost < wave.cost[near] and (
            di * dj == 0
            or min(wave.cost[beside(field, node, di, 0)], wave.cost[beside(field, node, 0, dj)])
            > SHUT
        ):
            _reach(field, wave, aim, near, i + di, j + dj, cost, node)
    return refused


@inline
def _far_moves(
    field: Field, tariff: Tariff, wave: Wave, aim: Aim, node: int, offsets: Ints
) -> None:
    (i, j), so_far = cell_of(field, node), wave.cost[node]
    for k in range(len(offsets)):
        di, dj, near = offsets[k, 0], offsets[k, 1], node
        for step in range(max(abs(di), abs(dj))):  # Only to learn what there is to beat.
            if wave.cost[near] > SHUT:
                near = beside(
                    field, near, np.sign(di) * (step < abs(di)), np.sign(dj) * (step < abs(dj))
                )
        budget = wave.cost[near] - so_far
        run = math.sqrt((di * field.sizes[j, 0]) ** 2 + (dj * field.sizes[j, 1]) ** 2)
        if budget > run * tariff.cheapest:
            start, x, y = (float(i), float(j), node), float(i + di), float(j + dj)
            cost, near, _ = trace(field, tariff, start, x, y, budget, aim.bounds[:0])
            if so_far + cost < wave.cost[near]:
                _reach(field, wave, aim, near, i + di, j + dj, so_far + cost, node)


@leaf
def seed(field: Field, wave: Wave, aim: Aim, nodes: Ints, costs: Floats) -> None:
    """Begin at some nodes, each at its own cost."""
    least = np.inf
    for n in range(len(nodes)):
        i, j = cell_of(field, nodes[n])
        least = min(least, costs[n] + _estimate(aim, i, j, field.height[nodes[n]]))
    wave.counts[BUCKET] = int(least * wave.per_cost) if len(nodes) else 0
    for n in range(len(nodes)):
        i, j = cell_of(field, nodes[n])
        _reach(field, wave, aim, nodes[n], i, j, costs[n], NONE)


@leaf
def spread(field: Field, tariff: Tariff, wave: Wave, aim: Aim, moves: Moves, most: int) -> bool:
    """Expand up to `most` nodes, or until the entries run low. Says whether the search is over."""
    counts, last = wave.counts, wave.counts[EXPANDED] + most
    while counts[WAITING]:
        bucket = counts[BUCKET] & (BUCKETS - 1)
        entry = wave.buckets[bucket, HEAD]
        if entry == NONE:
            counts[BUCKET] += 1
            for k in range(len(aim.targets)):
                if (wave.cost[aim.targets[k]] + aim.tails[k]) * wave.per_cost < counts[BUCKET]:
                    return True
            continue
        if counts[EXPANDED] == last or counts[USED] + 8 + len(moves.offsets) > len(wave.entries):
            return False
        node = int(wave.entries[entry, NODE])
        wave.buckets[bucket, HEAD] = wave.entries[entry, NEXT]
        wave.entries[entry, NEXT], counts[FREE] = counts[FREE], entry
        counts[WAITING] -= 1
        if wave.queued_at[entry] == wave.cost[node]:
            counts[EXPANDED] += 1
            refused = _near_moves(field, tariff, wave, aim, node)
            count = len(moves.offsets) if refused else moves.usual
            if count:
                _far_moves(field, tariff, wave, aim, node, moves.offsets[:count])
    return True

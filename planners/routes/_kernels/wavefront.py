"""Dijkstra's search and A* over a field, with directed costs and a bucket queue.

Buckets are emptied in the order of their keys, but not sorted within. A node that is reached again
more cheaply is simply queued again, so the costs are exact whatever the buckets' width. With a
width under the cheapest move, Dijkstra's search never has to (Dial 1969).
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uintp  # An unsigned index spares numba its check for negative ones.

from planners._kernels.prefetch import prefetch
from planners.routes._kernels.field import (
    Field,
    Tariff,
    beside,
    cell_of,
    is_sheer,
    price,
    trace,
    widened,
)
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.vectors import Vec
from worlds.arrays import Floats, Ints

BUCKETS = 4096  # in a ring; a key beyond it is queued early, which does no harm
SHUT = -1.0  # the cost of a closed node, so that nothing improves on it
NONE = -1
BUCKET, WAITING, FREE, EXPANDED = range(4)  # in `counts`


class Wave(NamedTuple):
    """A search in progress. Each bucket is a chain of entries that hangs from the entry of its own
    number, and the free entries are another chain."""

    cost: Floats  # a node each
    parent: np.ndarray  # int32, a node each, where it has a cost
    last: np.ndarray  # int32, a bucket each: the end of its chain
    after: np.ndarray  # int32, an entry each: the next in its chain
    nodes: np.ndarray  # int32, an entry each
    queued_at: Floats  # an entry each: the cost that its node had then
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
    counts, at = wave.counts, uintp(node)
    wave.cost[at], wave.parent[at] = cost, parent
    key = cost + _estimate(aim, i, j, field.height[at]) if len(aim.bounds) else cost
    ahead = min(max(int(key * wave.per_cost) - counts[BUCKET], 0), BUCKETS - 1)
    bucket = uintp((counts[BUCKET] + ahead) & (BUCKETS - 1))
    entry = uintp(counts[FREE])
    counts[FREE], counts[WAITING] = wave.after[entry], counts[WAITING] + 1
    wave.nodes[entry], wave.after[entry], wave.queued_at[entry] = node, NONE, cost
    wave.after[uintp(wave.last[bucket])], wave.last[bucket] = entry, entry


@inline
def _promising(field: Field, tariff: Tariff, wave: Wave, node: int, runs: Vec) -> int:
    """A bit for each of the 3 × 3 nodes round one that a move from it may improve. There is no
    branch on the costs, which a processor could not predict, and so the loads overlap."""
    so_far, own = wave.cost[uintp(node)], tariff.least[field.kind[uintp(node)]]
    better = shut = 0
    for k in range(9):
        di, dj = k % 3 - 1, k // 3 - 1
        near = uintp(beside(field, node, di, dj))
        run = runs[0] if dj == 0 else runs[1] if di == 0 else runs[2]
        better |= (
            int(so_far + 0.5 * run * (own + tariff.least[field.kind[near]]) < wave.cost[near]) << k
        )
        shut |= int(wave.cost[near] == SHUT) << k
    # A diagonal move passes between two neighbours, and needs both.
    up_down, left_right = shut & 0b010_000_010, shut & 0b000_101_000
    return better & ~(up_down << 1 | up_down >> 1 | left_right << 3 | left_right >> 3)


@inline
def _sloping(
    field: Field, tariff: Tariff, node: int, j: int, di: int, dj: int, run: float
) -> float:
    """The sum of the prices of the two halves of a move, as `trace` finds them."""
    here, near = uintp(node), uintp(beside(field, node, di, dj))
    own = np.float64(field.height[here])
    rise = field.height[near] - own
    first = rise
    if di * dj:
        across = field.height[uintp(beside(field, node, di, 0))] - own
        along = field.height[uintp(beside(field, node, 0, dj))] - own
        if is_sheer(field, j, di, 0, across) or is_sheer(field, j, 0, dj, along):
            return np.inf
        first = 0.5 * (across + along + rise)
    before, after = first / run, (2.0 * rise - first) / run
    leaving, reaching = tariff.steepest[field.kind[here]], tariff.steepest[field.kind[near]]
    if abs(before) > leaving or abs(after) > max(leaving, reaching):
        return np.inf
    return price(tariff, field.kind[here], before) + price(tariff, field.kind[near], after)


@inline
def _near_moves(field: Field, tariff: Tariff, wave: Wave, aim: Aim, node: int) -> None:
    (i, j), here = cell_of(field, node), uintp(node)
    across, along = field.sizes[uintp(j), 0], field.sizes[uintp(j), 1]
    runs = (across, along, math.sqrt(across * across + along * along))
    so_far, own, left = (
        wave.cost[here],
        field.kind[here],
        _promising(field, tariff, wave, node, runs),
    )
    while left:
        k = trailing_zeros(left)
        left &= left - 1
        dj = (k > 2) + (k > 5) - 1
        di = k - 3 * dj - 4
        near = beside(field, node, di, dj)
        run, kind = runs[0] if dj == 0 else runs[1] if di == 0 else runs[2], field.kind[uintp(near)]
        if field.level:
            rate = tariff.least[own] + tariff.least[kind]
        else:
            rate = _sloping(field, tariff, node, j, di, dj, run)
        cost = so_far + 0.5 * run * rate
        if cost < wave.cost[uintp(near)]:
            _reach(field, wave, aim, near, i + di, j + dj, cost, node)


@inner
def _is_hemmed(field: Field, tariff: Tariff, node: int) -> bool:
    """Whether the limit on slope refuses a move to a neighbour."""
    j = cell_of(field, node)[1]
    for k in range(9):
        di, dj = k % 3 - 1, k // 3 - 1
        rise = field.height[beside(field, node, di, dj)] - field.height[node]
        squared = (di * field.sizes[j, 0]) ** 2 + (dj * field.sizes[j, 1]) ** 2
        if rise * rise > squared * tariff.steepest[field.kind[node]] ** 2:
            return True
    return False


@inline
def _fetch_round(field: Field, wave: Wave, node: int) -> None:
    """Ask for the rows round a node ahead of its turn. A large search mostly waits for memory."""
    for row in (node - field.width, node, node + field.width):
        prefetch(wave.cost, row)
        prefetch(wave.parent, row)
        prefetch(field.kind, row)
        if not field.level:
            prefetch(field.height, row)


@inner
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
    room = len(wave.nodes) - BUCKETS - 9 - len(moves.offsets)
    while counts[WAITING]:
        bucket = counts[BUCKET] & (BUCKETS - 1)
        if wave.after[bucket] == NONE:
            counts[BUCKET] += 1
            for k in range(len(aim.targets)):
                if (wave.cost[aim.targets[k]] + aim.tails[k]) * wave.per_cost < counts[BUCKET]:
                    return True
            continue
        if counts[EXPANDED] == last or counts[WAITING] > room:
            return False
        entry = uintp(wave.after[bucket])
        node, following = widened(wave.nodes[entry]), wave.after[entry]
        wave.after[bucket], wave.after[entry], counts[FREE] = following, counts[FREE], entry
        counts[WAITING] -= 1
        if following == NONE:
            wave.last[bucket] = bucket
        elif not len(field.links):
            _fetch_round(field, wave, widened(wave.nodes[uintp(following)]))
        if wave.queued_at[entry] == wave.cost[uintp(node)]:
            counts[EXPANDED] += 1
            _near_moves(field, tariff, wave, aim, node)
            count = moves.usual
            if count < len(moves.offsets) and _is_hemmed(field, tariff, node):
                count = len(moves.offsets)
            if count:
                _far_moves(field, tariff, wave, aim, node, moves.offsets[:count])
    return True

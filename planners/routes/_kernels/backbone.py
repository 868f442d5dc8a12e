"""The medial axis of a field's open ground, and the corridor round a way along it."""

import math

import numpy as np

from planners.routes._kernels.field import Field, beside, cell_of, is_open, widened
from worlds._kernels.compile import inline, inner, kernel
from worlds.arrays import Floats, Ints

RING = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
KEPT = 2**31 - 1  # the rank of a node of the axis
APART = 3.0  # cells between the nearest walls of two neighbours, from which the axis runs between


@inline
def _gap(field: Field, node: int, centre: np.ndarray) -> float:
    """The metres from a node to a cell."""
    i, j = cell_of(field, node)
    return math.hypot((centre[0] - i) * field.sizes[j, 0], (centre[1] - j) * field.sizes[j, 1])


@kernel
def grow_discs(
    field: Field, nodes: Ints, centres: Ints, radii: Floats, limit: float
) -> tuple[Floats, np.ndarray]:
    """Spread discs over the open ground, each from one node.

    A node's value for a disc is its distance from the centre less the radius, and it keeps the disc
    that gives the least, if that is under `limit`. Gives each node's value and its disc.
    """
    count = len(field.kind)
    value, disc = np.full(count, limit), np.zeros(count, np.int32)
    queue, queued, head, size = np.empty(count, np.int32), np.zeros(count, np.bool_), 0, 0
    for n in range(len(nodes)):
        own = _gap(field, nodes[n], centres[n]) - radii[n]
        if own < value[nodes[n]]:
            value[nodes[n]], disc[nodes[n]] = own, n
            if not queued[nodes[n]]:
                queue[size], queued[nodes[n]], size = nodes[n], True, size + 1
    while size:
        node, head, size = widened(queue[head]), (head + 1) % count, size - 1
        queued[node], n = False, disc[node]
        for di, dj in RING:
            near = beside(field, node, di, dj)
            if is_open(field, near) and is_open(field, beside(field, node, di, 0)):
                own = _gap(field, near, centres[n]) - radii[n]
                if own < value[near] - 1e-9:
                    value[near], disc[near] = own, n
                    if not queued[near]:
                        queue[(head + size) % count], queued[near], size = near, True, size + 1
    return value, disc


@kernel
def shores(field: Field) -> Ints:
    """Each open node beside a closed one, with the column and the row of that one (N×3)."""
    found, count = np.empty((len(field.kind), 3), np.int64), 0
    for node in range(len(field.kind)):
        for k in (0, 2, 4, 6, 1, 3, 5, 7):
            di, dj = RING[k]
            if is_open(field, node) and not is_open(field, beside(field, node, di, dj)):
                i, j = cell_of(field, node)
                found[count, 0], found[count, 1], found[count, 2] = node, i + di, j + dj
                count += 1
                break
    return found[:count]


@inner
def _is_medial(field: Field, node: int, clearance: Floats, disc: np.ndarray, walls: Ints) -> bool:
    """Whether a neighbour with no more room is nearest to a wall in quite another direction."""
    (i, j), own = cell_of(field, node), walls[disc[node]]
    reach = math.hypot(own[0] - i, own[1] - j)
    for k in (0, 2, 4, 6):
        near = beside(field, node, RING[k][0], RING[k][1])
        if is_open(field, near) and (clearance[near], near) < (clearance[node], node):
            other = walls[disc[near]]
            if math.hypot(own[0] - other[0], own[1] - other[1]) > max(APART, reach):
                return True
    return False


@inner
def _is_simple(field: Field, node: int, rank: np.ndarray) -> bool:
    """Whether taking a node away leaves the rest joined as it was, with no new hole."""
    present = 0
    for k in range(8):
        present |= int(rank[beside(field, node, RING[k][0], RING[k][1])] == KEPT) << k
    present, crossings = present | present << 8, 0
    for k in (0, 2, 4, 6):
        crossings += (present >> k & 1) - (present >> k & 7 == 7)
    return crossings == 1


@kernel
def thin(field: Field, order: Ints, clearance: Floats, disc: np.ndarray, walls: Ints) -> np.ndarray:
    """Peel the open nodes away in `order`, but for the medial ones and those that join them.

    Gives each node's rank in the peeling, or KEPT. A peeled node has a neighbour of higher rank.
    """
    rank, peeled = np.zeros(len(field.kind), np.int32), 0
    loose, count = np.empty(len(order), np.int64), 0
    for node in order:
        rank[node] = KEPT
        if not _is_medial(field, node, clearance, disc, walls):
            loose[count], count = node, count + 1
    while True:
        left = 0
        for node in loose[:count]:
            if _is_simple(field, node, rank):
                peeled += 1
                rank[node] = peeled
            else:
                loose[left], left = node, left + 1
        if left == count:
            return rank
        count = left

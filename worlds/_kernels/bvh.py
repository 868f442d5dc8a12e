"""Building a bounding-volume hierarchy by the binned surface-area heuristic (Wald 2007).

Nodes lie in depth-first order and each knows where its subtree ends, so a query needs no stack.
"""

from typing import NamedTuple

import numpy as np

from worlds._kernels.compile import inline, inner, kernel
from worlds.arrays import Floats, Ints

BINS = 12
LEAF_SIZE = 4
# A node is one cache line: the centre and half sizes of its box, then these. A leaf holds the
# triangles from FIRST up to LAST; for an inner node the two are equal.
SKIP, FIRST, LAST = 12, 13, 14  # as 32-bit integers, in the view `links`


class Index(NamedTuple):
    """`nodes` (N×8) and `links` (N×16) view the same memory. `triangles` (T×9) are in leaf order,
    and `faces` (T) gives the number that each has in the mesh."""

    nodes: Floats
    links: np.ndarray
    triangles: Floats
    faces: Ints
    checker: int = 0


@inline
def _empty(box: Floats) -> None:
    for axis in range(3):
        box[axis], box[axis + 3] = np.inf, -np.inf


@inline
def _grow(box: Floats, other: Floats) -> None:
    for axis in range(3):
        box[axis] = min(box[axis], other[axis])
        box[axis + 3] = max(box[axis + 3], other[axis + 3])


@inline
def _area(box: Floats) -> float:
    x, y, z = box[3] - box[0], box[4] - box[1], box[5] - box[2]
    return x * y + y * z + z * x


@inline
def _bin(box: Floats, whole: Floats, axis: int) -> int:
    centre = 0.5 * (box[axis] + box[axis + 3])
    return min(int(BINS * (centre - whole[axis]) / (whole[axis + 3] - whole[axis])), BINS - 1)


@inner
def _best_split(boxes: Floats, centres: Floats, bins: Floats) -> tuple[int, int]:
    """The axis and the last bin of the cheaper half; the axis is -1 if all centres coincide."""
    best, best_axis, best_bin = np.inf, -1, 0
    running = bins[BINS]
    for axis in range(3):
        if centres[axis + 3] - centres[axis] < 1e-9:
            continue
        for b in range(BINS):
            _empty(bins[b])
            bins[b, 6] = 0.0
        for n in range(len(boxes)):
            b = _bin(boxes[n], centres, axis)
            _grow(bins[b], boxes[n])
            bins[b, 6] += 1.0
        _empty(running)
        count = 0.0
        for b in range(BINS - 1, 0, -1):
            _grow(running, bins[b])
            count += bins[b, 6]
            bins[b, 7] = count * _area(running)
        _empty(running)
        count = 0.0
        for b in range(BINS - 1):
            _grow(running, bins[b])
            count += bins[b, 6]
            cost = count * _area(running) + bins[b + 1, 7]
            if cost < best:
                best, best_axis, best_bin = cost, axis, b
    return best_axis, best_bin


@inner
def _split(boxes: Floats, order: Ints, node: Floats, bins: Floats, scratch: Floats) -> int:
    """Fill the node's box and partition its triangles; returns the size of the first half."""
    whole, centres = scratch[0], scratch[1]
    _empty(whole)
    _empty(centres)
    for n in range(len(boxes)):
        _grow(whole, boxes[n])
        for axis in range(3):
            centre = 0.5 * (boxes[n, axis] + boxes[n, axis + 3])
            centres[axis] = min(centres[axis], centre)
            centres[axis + 3] = max(centres[axis + 3], centre)
    for axis in range(3):
        node[axis] = 0.5 * (whole[axis] + whole[axis + 3])
        node[axis + 3] = 0.5 * (whole[axis + 3] - whole[axis]) + 1e-9
    if len(boxes) <= LEAF_SIZE:
        return 0
    axis, last_bin = _best_split(boxes, centres, bins)
    if axis < 0:
        return len(boxes) // 2
    size = 0
    for n in range(len(boxes)):
        if _bin(boxes[n], centres, axis) <= last_bin:
            order[n], order[size] = order[size], order[n]
            for k in range(6):
                boxes[n, k], boxes[size, k] = boxes[size, k], boxes[n, k]
            size += 1
    return size


@kernel
def build(boxes: Floats, order: Ints, nodes: Floats, links: np.ndarray) -> int:
    """Sort the triangles' `boxes` (T×6) and `order` into leaves; returns the number of nodes."""
    bins, scratch = np.empty((BINS + 1, 8)), np.empty((2, 6))
    pending = [(0, len(boxes))]
    count = 0
    while pending:
        first, last = pending.pop()
        size = _split(boxes[first:last], order[first:last], nodes[count], bins, scratch)
        links[count, FIRST], links[count, LAST] = first, first if size else last
        if size:
            pending.append((first + size, last))
            pending.append((first, first + size))
        count += 1
    for node in range(count - 1, -1, -1):
        is_leaf = links[node, LAST] > links[node, FIRST]
        links[node, SKIP] = node + 1 if is_leaf else links[links[node + 1, SKIP], SKIP]
    return count

"""Building an index, from the root down."""

from typing import Any, NamedTuple

import numpy as np

from worlds._kernels.bvh import (
    DEPTH,
    FIRST_NODE,
    FIRST_ROW,
    NODES,
    ORIGIN,
    ROUNDING,
    TRIANGLES,
    WIDTH,
    Index,
)
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.lanes import get_row, lane, put_row
from worlds._kernels.splits import LARGEST, NUMBER, area, box_round, split
from worlds.arrays import Floats, Ints

# Until its turn comes, a node holds the run of triangles that it is built from, and its level.
_FIRST, _LAST, _LEVEL = FIRST_NODE, FIRST_ROW, NODES


class Workshop(NamedTuple):
    """What a build writes on: the triangles' `boxes` (T×8, as in `splits`), their `numbers` (the
    same memory as int32), and the `runs` (WIDTH×2) and `bounds` (WIDTH×8) of a node's children."""

    boxes: np.ndarray
    numbers: np.ndarray
    runs: Ints
    bounds: np.ndarray
    bins: np.ndarray
    sums: Floats


@inline
def _set_run(shop: Workshop, child: int, first: int, last: int) -> None:
    shop.runs[child, 0], shop.runs[child, 1] = first, last
    put_row(shop.bounds, child, box_round(shop.boxes, first, last))


@inner
def _divide(shop: Workshop, first: int, last: int, halve: bool) -> int:
    """Cut a run into a node's children, the largest box first; returns how many there are. A run
    that fits in one node is left whole, unless there are lanes for all its triangles."""
    _set_run(shop, 0, first, last)
    count = int(last > first)
    while count < WIDTH:
        chosen, best = -1, (False, -1.0)
        for child in range(count):
            size = shop.runs[child, 1] - shop.runs[child, 0]
            rank = (size > WIDTH, np.float64(area(get_row(shop.bounds, child))))
            if (size > WIDTH or 1 < size <= WIDTH - count + 1) and (chosen < 0 or rank > best):
                chosen, best = child, rank
        if chosen < 0:
            break
        first, last = shop.runs[chosen, 0], shop.runs[chosen, 1]
        middle, step = first + 1, 1
        if best[0]:
            middle, whole = (first + last) // 2, get_row(shop.bounds, chosen)
            if not halve:
                middle = split(shop.boxes, first, last, whole, WIDTH, shop.bins, shop.sums)
            step = last - middle
        _set_run(shop, chosen, first, middle)
        for start in range(middle, last, step):
            _set_run(shop, count, start, start + step)
            count += 1
    return count


@inline
def _put_box(node: np.ndarray, at: int, box: Any) -> None:
    farthest = 0.0
    for k in range(6):
        farthest = max(farthest, abs(lane(box, k)))
    for axis in range(3):
        low, high = np.float64(lane(box, axis)), -np.float64(lane(box, axis + 3))
        node[axis * WIDTH + at] = 0.5 * (low + high)
        node[(axis + 3) * WIDTH + at] = 0.5 * (high - low) + ROUNDING * (farthest + 0.01)


@leaf
def build(
    vertices: Floats, faces: Ints, shop: Workshop, index: Index, lanes: np.ndarray, waiting: Ints
) -> int:
    """Fill an index of zeros, but for its origin, whose nodes `lanes` views as float32. `waiting`
    has room for DEPTH × WIDTH nodes. Returns the number of nodes."""
    nodes, boxes = index.nodes, shop.boxes
    for n in range(len(faces)):
        for axis in range(3):
            a, b, c = vertices[faces[n, 0]], vertices[faces[n, 1]], vertices[faces[n, 2]]
            boxes[n, axis] = min(a[axis], b[axis], c[axis]) - nodes[0, ORIGIN + axis]
            boxes[n, axis + 3] = nodes[0, ORIGIN + axis] - max(a[axis], b[axis], c[axis])
        boxes[n, LARGEST], shop.numbers[n, NUMBER] = -area(get_row(boxes, n)), n
    nodes[0, _LAST], waiting[0] = len(faces), 0
    made, rows, pending = 1, 0, 1
    while pending:
        pending -= 1
        node, level = waiting[pending], nodes[waiting[pending], _LEVEL]
        count = _divide(shop, nodes[node, _FIRST], nodes[node, _LAST], level >= DEPTH // 2)
        nodes[node, FIRST_NODE], at = made, 0
        for child in range(count):
            first, last = shop.runs[child, 0], shop.runs[child, 1]
            if last - first > 1:
                _put_box(lanes[node], at, get_row(shop.bounds, child))
                nodes[made, _FIRST], nodes[made, _LAST], nodes[made, _LEVEL] = (
                    first,
                    last,
                    level + 1,
                )
                waiting[pending] = made
                made, pending, at = made + 1, pending + 1, at + 1
        nodes[node, FIRST_ROW], nodes[node, NODES] = rows - at, (1 << at) - 1
        nodes[node, TRIANGLES] = (1 << count) - (1 << at)
        for child in range(count):
            if shop.runs[child, 1] - shop.runs[child, 0] == 1:
                _put_box(lanes[node], at, get_row(shop.bounds, child))
                index.faces[rows] = shop.numbers[shop.runs[child, 0], NUMBER]
                rows, at = rows + 1, at + 1
    for row in range(rows):
        for k in range(9):
            index.triangles[row, k] = vertices[faces[index.faces[row], k // 3], k % 3]
    return made

"""How steep a terrain is at each cell, and so which cells are open."""

import math

import numpy as np

from planners.routes._kernels.field import CLOSED, Field
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds.arrays import Bools, Floats, Ints


@inline
def _known(change: float) -> float:
    return 0.0 if math.isnan(change) else change


@inline
def _gentlest(before: float, own: float, after: float) -> float:
    """The least change over a cell: to either side or between them, of those that are known."""
    least = np.inf
    for rise, cells in ((own - before, 1.0), (after - own, 1.0), (after - before, 2.0)):
        if abs(rise) / cells < least:
            least = abs(rise) / cells
    return least if least < np.inf else 0.0


@inline
def _least_slope(field: Field, node: int, row: int) -> float:
    """The squared gradient at a centre, on its gentlest side: the rim of a cliff is level."""
    z, width = field.height, field.width
    x = _gentlest(z[node - 1], z[node], z[node + 1]) / field.sizes[row, 0]
    y = _gentlest(z[node - width], z[node], z[node + width]) / field.sizes[row, 1]
    return x * x + y * y


@inner
def _worst_slope(field: Field, node: int, row: int) -> float:
    """The greatest squared gradient of the bilinear ground anywhere in a cell."""
    z, worst = field.height, 0.0
    for di in (-1, 1):
        for dj in (-field.width, field.width):
            x, y = z[node + di] - z[node], z[node + dj] - z[node]
            twist = z[node + di + dj] - z[node + di] - y
            x, y, twist = _known(x), _known(y), 0.5 * _known(twist)
            across = max(abs(x), abs(x + twist)) / field.sizes[row, 0]
            along = max(abs(y), abs(y + twist)) / field.sizes[row, 1]
            worst = max(worst, across * across + along * along)
    return worst


@inline
def _is_steep(field: Field, node: int, row: int, least: float, worst: float) -> bool:
    if _least_slope(field, node, row) > least * least:
        return True
    return worst < np.inf and _worst_slope(field, node, row) > worst * worst


@leaf
def close_steep(field: Field, least: float, worst: float) -> None:
    """Close the cells that have no height, or whose least or worst gradient is over these."""
    for row in range(len(field.sizes)):
        for node in range(row * field.width, (row + 1) * field.width):
            if field.kind[node] != CLOSED and (
                math.isnan(field.height[node])
                or (not field.level and _is_steep(field, node, row, least, worst))
            ):
                field.kind[node] = CLOSED


@leaf
def slopes_at(field: Field, nodes: Ints, out: Floats) -> None:
    """The least and the worst gradient (N×2) of some cells."""
    for n in range(len(nodes)):
        row = nodes[n] // field.width
        out[n, 0] = math.sqrt(_least_slope(field, nodes[n], row))
        out[n, 1] = math.sqrt(_worst_slope(field, nodes[n], row))


@inline
def _across(z: np.ndarray, a: int, b: int, step: int) -> float:
    """The least change, anywhere on the line between two centres, toward the next such line."""
    first, second = z[a + step] - z[a], z[b + step] - z[b]
    if math.isnan(first) or math.isnan(second):
        return abs(_known(first) + _known(second))
    return min(abs(first), abs(second)) if first * second > 0.0 else 0.0


@kernel
def gently_joined(field: Field, ground: Bools, first: int, last: int) -> bool:
    """Whether a line may lead from one square to another over ground that is nowhere sheer.

    A square lies between four centres, and has the number of the first. The gradient is affine on
    it, so its gentle part is convex: it can be passed through whichever sides that part touches.
    `ground` marks the cells that are not holes or water.
    """
    z, width, seen = field.height, field.width, np.zeros(len(ground), np.bool_)
    stack, seen[first] = [first], True
    while stack:
        square = stack.pop()
        sizes = field.sizes[square // width]
        for step, along, axis in ((1, width, 0), (width, 1, 1)):
            for a, near in ((square, square - step), (square + step, square + step)):
                if (ground[a] or ground[a + along]) and not seen[near]:
                    side = _known(z[a + along] - z[a]) / sizes[1 - axis]
                    over = max(_across(z, a, a + along, step), _across(z, a, a + along, -step))
                    if math.hypot(side, over / sizes[axis]) <= field.sheer:
                        seen[near] = True
                        stack.append(near)
    return bool(seen[last])

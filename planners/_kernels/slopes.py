"""How steep a terrain is at each cell, and so which cells are open."""

import math

import numpy as np

from planners._kernels.field import CLOSED, Field
from worlds._kernels.compile import inline, inner, leaf
from worlds.arrays import Floats, Ints


@inline
def _central(before: float, own: float, after: float) -> float:
    if math.isnan(before):
        return 0.0 if math.isnan(after) else after - own
    return own - before if math.isnan(after) else 0.5 * (after - before)


@inline
def _mean_slope(field: Field, node: int, row: int) -> float:
    """The squared gradient by central differences, as a GIS gives it."""
    z, width = field.height, field.width
    x = _central(z[node - 1], z[node], z[node + 1]) / field.sizes[row, 0]
    y = _central(z[node - width], z[node], z[node + width]) / field.sizes[row, 1]
    return x * x + y * y


@inner
def _worst_slope(field: Field, node: int, row: int) -> float:
    """The greatest squared gradient of the bilinear ground anywhere in a cell."""
    z, worst = field.height, 0.0
    for di in (-1, 1):
        for dj in (-field.width, field.width):
            x, y = z[node + di] - z[node], z[node + dj] - z[node]
            twist = z[node + di + dj] - z[node + di] - y
            x, y = 0.0 if math.isnan(x) else x, 0.0 if math.isnan(y) else y
            twist = 0.0 if math.isnan(twist) else 0.5 * twist
            across = max(abs(x), abs(x + twist)) / field.sizes[row, 0]
            along = max(abs(y), abs(y + twist)) / field.sizes[row, 1]
            worst = max(worst, across * across + along * along)
    return worst


@inline
def _is_steep(field: Field, node: int, row: int, mean: float, worst: float) -> bool:
    if _mean_slope(field, node, row) > mean * mean:
        return True
    return worst < np.inf and _worst_slope(field, node, row) > worst * worst


@leaf
def close_steep(field: Field, mean: float, worst: float) -> None:
    """Close the cells that have no height, or whose mean or worst gradient is over these."""
    for row in range(len(field.sizes)):
        for node in range(row * field.width, (row + 1) * field.width):
            if field.kind[node] != CLOSED and (
                math.isnan(field.height[node])
                or (not field.level and _is_steep(field, node, row, mean, worst))
            ):
                field.kind[node] = CLOSED


@leaf
def slopes_at(field: Field, nodes: Ints, out: Floats) -> None:
    """The mean and the worst gradient (N×2) of some cells."""
    for n in range(len(nodes)):
        row = nodes[n] // field.width
        out[n, 0] = math.sqrt(_mean_slope(field, nodes[n], row))
        out[n, 1] = math.sqrt(_worst_slope(field, nodes[n], row))

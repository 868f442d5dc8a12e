"""Who is near someone, and whether they go the same way."""

import math

import numpy as np

from planners.crowds._kernels.flows import UNITS
from planners.crowds._kernels.folk import (
    AT,
    GX,
    GY,
    LEVELS,
    RADIUS,
    TOWARD,
    WALL_X,
    WALL_Y,
    Rules,
    Scene,
    X,
    Y,
    Z,
    bucket_of,
    square_of,
)
from worlds._kernels.compile import inline
from worlds.arrays import Floats

# A neighbour: their ROW of the scene, the way to them, the distance APART, that at which the two
# TOUCH, and their ORDER: 1 if they go the same way and are ahead, -1 if behind, or else 0.
ROW, DX, DY, APART, TOUCH, ORDER, NEIGHBOUR = range(7)
CLOSE = 0.9  # m between two bodies, within which they heed each other at every step
BREADTH = 1.4  # m to each side, within which those farther ahead are heeded
SAME_WAY = 0.5  # the least cosine between two aims
STRIDE = 0.26  # m of gap, which two people cannot close in a step


@inline
def _is_beyond_wall(row: Floats, dx: float, dy: float) -> bool:
    return row[WALL_X] * (dx - row[WALL_X]) + row[WALL_Y] * (dy - row[WALL_Y]) > 0.0


@inline
def _order(rules: Rules, me: Floats, other: Floats, dx: float, dy: float, close: bool) -> float:
    """Round a door aims differ widely, so the other's is set against one's own in their place."""
    gx, gy = me[GX], me[GY]
    if me[TOWARD] >= 0.0 and me[TOWARD] == other[TOWARD]:
        gx, gy = other[GX], other[GY]
    elif close and me[TOWARD] >= 0.0:
        code = rules.flows[int(me[TOWARD]), int(other[AT])]
        gx, gy = UNITS[code, 0], UNITS[code, 1]
    if gx * other[GX] + gy * other[GY] < SAME_WAY or me[GX] == me[GY] == 0.0:
        return 0.0
    return math.copysign(1.0, dx * (me[GX] + other[GX]) + dy * (me[GY] + other[GY]))


@inline
def _in_rows(
    rows: Floats, own: int, first: int, past: int, gap: float, near: Floats, count: int
) -> int:
    """Add those of some rows who are within a gap; or unless they are ahead, within CLOSE."""
    me = rows[own]
    x, y, z, gx, gy, radius = me[X], me[Y], me[Z], me[GX], me[GY], me[RADIUS]
    for k in range(first, past):
        other = rows[np.uintp(k)]
        dx, dy = other[X] - x, other[Y] - y
        ahead = (dx * gx + dy * gy > 0.0) & (abs(dy * gx - dx * gy) < BREADTH)
        within = radius + other[RADIUS] + (gap if ahead else CLOSE)
        near[np.uintp(count), ROW] = k
        close = (dx * dx + dy * dy < within * within) & (abs(other[Z] - z) < LEVELS)
        count = min(count + (close & (k != own)), len(near) - 1)
    return count


@inline
def gather(rules: Rules, scene: Scene, own: int, gap: float, near: Floats) -> int:
    """Fill in the neighbours of a row of the scene, but none behind a wall; gives their number."""
    rows, me, count, kept = scene.rows, scene.rows[own], 0, 0
    x, y, reach = me[X], me[Y], me[RADIUS] + gap + scene.widest
    (i0, j0), (i1, j1) = (
        square_of(scene, x - reach, y - reach),
        square_of(scene, x + reach, y + reach),
    )
    for j in range(j0, j1 + 1):
        first, last = bucket_of(scene, i0, j), bucket_of(scene, i1, j)
        if last < first:  # The grid wraps round here.
            begin = bucket_of(scene, 0, j)
            count = _in_rows(
                rows, own, scene.starts[begin], scene.starts[last + 1], gap, near, count
            )
            last = begin + scene.side - 1
        count = _in_rows(rows, own, scene.starts[first], scene.starts[last + 1], gap, near, count)
    walled = not math.isnan(me[WALL_X])
    for m in range(count):
        k = near[np.uintp(m), ROW]
        other, out = rows[np.uintp(k)], near[np.uintp(kept)]
        dx, dy, touch = other[X] - x, other[Y] - y, me[RADIUS] + other[RADIUS]
        apart = math.sqrt(dx * dx + dy * dy) + 1e-12
        hidden = walled and _is_beyond_wall(me, dx, dy) and _is_beyond_wall(other, -dx, -dy)
        if not hidden or apart < touch + STRIDE:
            out[ROW], out[DX], out[DY], out[APART], out[TOUCH] = k, dx, dy, apart, touch
            out[ORDER] = _order(rules, me, other, dx, dy, apart < touch + CLOSE)
            kept += 1
    return kept

"""The limits that nobody passes. Each is a row (nx, ny, gap): in one step, a walker may go no more
than the gap along that unit vector. Standing still is always within them."""

import math

import numpy as np

from planners.crowds._kernels.floors import Floor, centre_of
from planners.crowds._kernels.folk import (
    BUILD,
    DOORS,
    LISTED,
    NODE,
    RADIUS,
    Folk,
    Rules,
    X,
    Y,
    way_to_leaf,
)
from planners.crowds._kernels.neighbours import APART, DX, DY, STRIDE, TOUCH
from planners.routes._kernels.field import beside, is_open
from worlds._kernels.compile import inline
from worlds.arrays import Floats

SKIN = 0.004  # m kept from a wall, for what lies between the points at which it is known
FIXED_LIMITS = 9 + LISTED  # the most that walls, closed cells and doors make


@inline
def add_limit(limits: Floats, count: int, dx: float, dy: float, keep: float) -> int:
    apart = math.sqrt(dx * dx + dy * dy) + 1e-12
    limits[count, 0], limits[count, 1], limits[count, 2] = dx / apart, dy / apart, apart - keep
    return count + 1


@inline
def ground_limits(
    floor: Floor, build: int, radius: float, node: int, x: float, y: float, limits: Floats
) -> int:
    """Those of the walls and the closed cells round a point; gives their number."""
    count, walled = 0, not math.isnan(floor.walls[build, node, 0])
    if not (walled or floor.rim[node]):
        return 0
    cx, cy = centre_of(floor, node)
    half = 0.5 * floor.cell
    for dj in range(-1, 2):
        for di in range(-1, 2):
            near = beside(floor.field, node, di, dj)
            dx, dy = cx + di * floor.cell - x, cy + dj * floor.cell - y
            if not is_open(floor.field, near):
                dx, dy = dx - min(max(dx, -half), half), dy - min(max(dy, -half), half)
                count = add_limit(limits, count, dx, dy, min(radius, floor.verge))
            elif not math.isnan(floor.walls[build, near, 0]):
                dx, dy = dx + floor.walls[build, near, 0], dy + floor.walls[build, near, 1]
                count = add_limit(limits, count, dx, dy, radius + SKIN)
    return count


@inline
def fixed_limits(floor: Floor, rules: Rules, folk: Folk, n: int, limits: Floats) -> int:
    """Those of the ground and the doors. Whoever is in a doorway when it is due to shut goes on."""
    row, orders = folk.state[n], folk.orders[n]
    count = ground_limits(floor, orders[BUILD], row[RADIUS], orders[NODE], row[X], row[Y], limits)
    for place in range(DOORS, DOORS + LISTED):
        if orders[place] < 0:
            break
        dx, dy = way_to_leaf(rules.doors[orders[place]], row[X], row[Y])
        if math.hypot(dx, dy) >= row[RADIUS] + rules.leaf:
            count = add_limit(limits, count, dx, dy, row[RADIUS] + rules.leaf + SKIN)
    return count


@inline
def add_neighbours(near: Floats, limits: Floats, count: int) -> int:
    """Each of two people may close half the gap between them (Zhou et al. 2017)."""
    for one in near:
        if one[APART] < one[TOUCH] + STRIDE:
            count = add_limit(limits, count, one[DX], one[DY], one[TOUCH])
            limits[count - 1, 2] *= 0.5
    return count


@inline
def least_gap(limits: Floats, count: int) -> float:
    least = np.inf
    for k in range(count):
        least = min(least, limits[k, 2])
    return least


@inline
def slack(limits: Floats, count: int) -> float:
    """The room to spare between the nearest limit and any that is opposite it."""
    nearest, least = 0, np.inf
    for k in range(count):
        nearest = k if limits[k, 2] < limits[nearest, 2] else nearest
    for k in range(count):
        if limits[k, 0] * limits[nearest, 0] + limits[k, 1] * limits[nearest, 1] < -0.9:
            least = min(least, limits[k, 2] + limits[nearest, 2])
    return least


@inline
def slid(limits: Floats, count: int, move: complex, passes: int, least: float) -> complex:
    """A move with what goes past each limit taken off, the worst first. No gap counts as
    under `least`."""
    x, y = move.real, move.imag
    for _ in range(passes):
        worst, most = -1, 1e-12
        for k in range(count):
            over = x * limits[k, 0] + y * limits[k, 1] - max(limits[k, 2], least)
            if over > most:
                worst, most = k, over
        if worst < 0:
            break
        x, y = x - most * limits[worst, 0], y - most * limits[worst, 1]
    return complex(x, y)


@inline
def within(limits: Floats, count: int, move: complex) -> complex:
    """A move that slides along the limits, and is shortened until it passes none."""
    move, share = slid(limits, count, move, 4, 0.0), 1.0
    for k in range(count):
        toward = move.real * limits[k, 0] + move.imag * limits[k, 1]
        if toward > max(limits[k, 2], 0.0) + 1e-11:
            share = min(share, max(limits[k, 2], 0.0) / toward)
    return move * share

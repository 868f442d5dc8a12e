"""The ground and the headroom along a path that has been found."""

import math

import numpy as np

from planners._kernels.steering import position_at
from planners._kernels.survey import Ground, crowding, follow, level_of
from planners._kernels.timing import AT, ON
from worlds._kernels.compile import inner, kernel
from worlds._kernels.ground import cell_at, span_at
from worlds._kernels.queries import cylinder_hit
from worlds._kernels.room import is_stepped, must_crouch
from worlds._kernels.vectors import vec
from worlds.arrays import Floats

# A point's row: its place, the level of the ground, 1 on steps, and the height of whatever hangs
# too low to duck under, or infinity.
X, Y, LEVEL, ON_STEPS, HEADROOM = range(5)
FINEST = 0.005  # m of headroom
RAMPING = 0.25  # m each side, over which steps become a ramp


@inner
def _headroom(ground: Ground, x: float, y: float, level: float) -> float:
    room = ground.room
    low, high = room.crouched, room.ducked
    if cylinder_hit(ground.obstacles, x, y, level + low, level + high, room.radius) < 0:
        return np.inf
    while high - low > FINEST:
        middle = 0.5 * (low + high)
        if cylinder_hit(ground.obstacles, x, y, level + low, level + middle, room.radius) < 0:
            low = middle
        else:
            high = middle
    return low


@kernel
def relief_of(ground: Ground, pieces: Floats, grid: Floats) -> Floats:
    """A row for each point of a timing grid."""
    relief, surface = np.empty((len(grid), 5)), ground.surface
    span, i, j = -1, 0, 0
    for k in range(len(grid)):
        piece, row = pieces[int(grid[k, ON])], relief[k]
        x, y, _ = position_at(piece, grid[k, AT] if k + 1 < len(grid) else 1.0)
        to_i, to_j = cell_at(surface, x, y)
        if k + 1 < len(grid) and grid[k, AT] == 0.0:
            span, i, j = span_at(surface, vec(piece, 0), ground.room.step), to_i, to_j
        # The survey's points are farther apart, so one of these may be where it did not look.
        reached = follow(ground, i, j, surface.height[span], to_i, to_j)
        if reached >= 0 and crowding(ground, reached) < np.inf:
            span, i, j = reached, to_i, to_j
        row[X], row[Y], row[LEVEL] = x, y, level_of(ground, span)
        row[ON_STEPS], row[HEADROOM] = is_stepped(ground.room, span), np.inf
        if must_crouch(ground.room, span):
            row[HEADROOM] = _headroom(ground, x, y, row[LEVEL])
    return relief


@kernel
def drape(ground: Ground, states: Floats) -> float:
    """Set a trajectory's states at the height of the ground, smoothed along the way. Gives its
    steepest grade, which is infinite on steps and where the walker must crouch."""
    rows, surface = np.empty((len(states), 3)), ground.surface
    along, level, run = rows[:, 0], rows[:, 1], rows[:, 2]
    span = span_at(surface, vec(states[0], 0), ground.room.step)
    (i, j), total = cell_at(surface, states[0, 0], states[0, 1]), 0.0
    for n in range(len(states)):
        x, y, before = states[n, 0], states[n, 1], states[max(n - 1, 0)]
        to_i, to_j = cell_at(surface, x, y)
        span = follow(ground, i, j, surface.height[span], to_i, to_j)
        if span < 0 or crowding(ground, span) == np.inf:
            return np.inf
        if is_stepped(ground.room, span) or must_crouch(ground.room, span):
            return np.inf
        run[n] = math.sqrt((x - before[0]) ** 2 + (y - before[1]) ** 2)
        total, i, j = total + run[n], to_i, to_j
        along[n], level[n] = total, level_of(ground, span)
    first, steepest = 0, 0.0
    for n in range(len(states)):
        while along[first] < along[n] - RAMPING:
            first += 1
        k, weights, height = first, 1e-12, 0.0
        while k < len(states) and along[k] < along[n] + RAMPING:
            weight = run[k] * (1.0 - ((along[k] - along[n]) * (1.0 / RAMPING)) ** 2) ** 2
            k, weights, height = k + 1, weights + weight, height + weight * (level[k] - level[0])
        states[n, 2] = level[0] + height / weights
        if run[n] > 1e-6:
            steepest = max(steepest, abs(states[n, 2] - states[n - 1, 2]) / run[n])
    return steepest

"""The ground and the headroom along a path that has been found."""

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

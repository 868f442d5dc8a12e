"""Finding the ground under a track that no planner has surveyed."""

import math

from worlds._kernels.bvh import Index
from worlds._kernels.compile import leaf
from worlds._kernels.queries import capsule_hit, top_under
from worlds.arrays import Floats
from worlds.footing import MAX_SLOPE, MAX_STEP

FOLLOWED, NO_GROUND, TOO_STEEP, IN_THE_WAY = range(4)
BRIDGED = 0.12  # m of track without walkable ground that a foot spans: a crack, or a bevel
SHIN = 0.3  # m above the highest step, up to which something on the track is in the way
THIN = 0.001  # m


@leaf
def follow_ground(index: Index, track: Floats) -> tuple[int, int]:
    """Set each height of a track to the ground's, from the first on. Gives the row at which that
    failed and why, or FOLLOWED."""
    z, lost = track[0, 2], BRIDGED
    for n in range(len(track)):
        x, y, before = track[n, 0], track[n, 1], track[max(n - 1, 0)]
        run, reach = math.hypot(x - before[0], y - before[1]), MAX_STEP + 2.0 * THIN
        top, normal = top_under(index, x, y, z - reach, z + reach)
        if top > -math.inf and normal[2] >= math.cos(MAX_SLOPE + 1e-4):
            z, lost = top, 0.0
        elif lost + run >= BRIDGED:
            return n, NO_GROUND if top == -math.inf else TOO_STEEP
        else:
            lost += run
        low = max(z, before[2]) + reach + THIN
        for up in (0.0, SHIN):
            if capsule_hit(index, (before[0], before[1], low + up), (x, y, low + up), THIN) >= 0:
                return n, IN_THE_WAY
        track[n, 2] = z
    return len(track), FOLLOWED

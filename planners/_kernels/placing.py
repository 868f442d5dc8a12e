"""Where someone may be put on a crowd's floor."""

from planners._kernels.contacts import ground_limits, least_gap
from planners._kernels.floors import NOWHERE, Floor, ground_at, node_at
from planners._kernels.folk import LEVELS, RADIUS, VX, VY, X, Y, Z
from worlds._kernels.compile import leaf
from worlds.arrays import Bools, Floats, Ints

WARNING = 0.8  # s of anyone's walk, in which nobody appears
SAME_STOREY = 1.0  # m by which the z of a point may miss the ground


@leaf
def standing_at(
    floor: Floor, build: int, radius: float, points: Floats, nodes: Ints, limits: Floats
) -> None:
    """The node of each point, if a body is clear of the walls there; its z becomes the ground's."""
    for k in range(len(points)):
        x, y = points[k, 0], points[k, 1]
        nodes[k] = node = node_at(floor, x, y, points[k, 2], SAME_STOREY)
        if node != NOWHERE:
            points[k, 2] = ground_at(floor, node, x, y)[0]
            if least_gap(limits, ground_limits(floor, build, radius, node, x, y, limits)) < 0.0:
                nodes[k] = NOWHERE


@leaf
def first_vacant(state: Floats, present: Bools, radius: float, points: Floats, nodes: Ints) -> int:
    """The first point with a node where a body meets nobody, now or very soon; or -1."""
    for k in range(len(points)):
        vacant, n = nodes[k] != NOWHERE, 0
        while vacant and n < len(state):
            if present[n] and abs(state[n, Z] - points[k, 2]) < LEVELS:
                dx, dy = state[n, X] - points[k, 0], state[n, Y] - points[k, 1]
                vx, vy = state[n, VX], state[n, VY]
                soon = min(max(-(dx * vx + dy * vy) / (vx * vx + vy * vy + 1e-9), 0.0), WARNING)
                dx, dy = dx + soon * vx, dy + soon * vy
                vacant = dx * dx + dy * dy >= (radius + state[n, RADIUS]) ** 2
            n += 1
        if vacant:
            return k
    return -1

"""Where someone may be put on a crowd's floor."""

import math
from typing import NamedTuple

from planners.crowds._kernels.contacts import ground_limits, least_gap
from planners.crowds._kernels.floors import NOWHERE, Floor, ground_at, node_at
from planners.crowds._kernels.folk import LEVELS, RADIUS, VX, VY, X, Y, Z
from worlds._kernels.compile import inline, leaf
from worlds.arrays import Floats, Ints

WARNING = 0.8  # s of anyone's walk, in which nobody appears
SAME_STOREY = 1.0  # m by which the z of a point may miss the ground


class Roll(NamedTuple):
    """Those on the floor, in a linked list for each square of a grid that wraps round."""

    first: Ints  # side²; -1 ends a list
    after: Ints  # a person each
    side: int
    square: float  # m: as far as anyone can be who is in the way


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


@inline
def _list_of(roll: Roll, i: int, j: int) -> int:
    return (j % roll.side) * roll.side + i % roll.side


@leaf
def enrol(roll: Roll, state: Floats, people: Ints) -> None:
    for n in people:
        i, j = math.floor(state[n, X] / roll.square), math.floor(state[n, Y] / roll.square)
        roll.after[n], roll.first[_list_of(roll, i, j)] = roll.first[_list_of(roll, i, j)], n


@inline
def _is_in_the_way(row: Floats, point: Floats, radius: float) -> bool:
    dx, dy, vx, vy = row[X] - point[0], row[Y] - point[1], row[VX], row[VY]
    soon = min(max(-(dx * vx + dy * vy) / (vx * vx + vy * vy + 1e-9), 0.0), WARNING)
    dx, dy = dx + soon * vx, dy + soon * vy
    return abs(row[Z] - point[2]) < LEVELS and dx * dx + dy * dy < (radius + row[RADIUS]) ** 2


@leaf
def first_vacant(roll: Roll, state: Floats, radius: float, points: Floats, nodes: Ints) -> int:
    """The first point with a node where a body meets nobody, now or very soon; or -1."""
    for k in range(len(points)):
        vacant = nodes[k] != NOWHERE
        i, j = math.floor(points[k, 0] / roll.square), math.floor(points[k, 1] / roll.square)
        for near in range(9):
            n = roll.first[_list_of(roll, i + near % 3 - 1, j + near // 3 - 1)]
            while vacant and n >= 0:
                vacant, n = not _is_in_the_way(state[n], points[k], radius), roll.after[n]
        if vacant:
            return k
    return -1

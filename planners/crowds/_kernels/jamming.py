"""The influence map of a crowd, and whether a way leads out of a jam or only round it."""

import math

import numpy as np

from planners.crowds._kernels.floors import NOWHERE, Floor, centre_of
from planners.routes._kernels.field import beside, is_open
from worlds._kernels.compile import leaf
from worlds.arrays import Floats, Ints

CLEARED = 2.0  # m of a way with no influence, after which a jam is over


@leaf
def spread(floor: Floor, nodes: Ints, values: Floats, reach: int, tolls: np.ndarray) -> None:
    """Raise the tolls to each value within `reach` cells of its node, but not through walls."""
    for n in range(len(nodes)):
        for di in (-1, 1):
            spine = nodes[n]
            for i in range(reach + 1):
                for dj in (-1, 1):
                    node, j = spine, 0
                    while node != NOWHERE and i * i + j * j <= reach * (reach + 1):
                        tolls[node] = max(tolls[node], values[n])
                        node, j = beside(floor.field, node, 0, dj), j + 1
                        node = node if is_open(floor.field, node) else NOWHERE
                spine = beside(floor.field, spine, di, 0)
                if not is_open(floor.field, spine):
                    break


@leaf
def head_of_jam(floor: Floor, influence: np.ndarray, path: Ints) -> int:
    """The last node of the first jam on a path, which is at whatever holds it up; or NOWHERE."""
    head, clear = NOWHERE, 0.0
    for node in path:
        head, clear = (node, 0.0) if influence[node] > 0.0 else (head, clear + floor.cell)
        if head != NOWHERE and clear > CLEARED:
            break
    return head


@leaf
def nearest_pass(floor: Floor, path: Ints, node: int) -> float:
    """The least distance from a path to a node."""
    (x, y), heights, least = centre_of(floor, node), floor.field.height, np.inf
    for other in path:
        ox, oy = centre_of(floor, other)
        least = min(least, (ox - x) ** 2 + (oy - y) ** 2 + (heights[other] - heights[node]) ** 2)
    return math.sqrt(least)

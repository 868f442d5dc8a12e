"""Where the hands go on a load."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.skeleton import HAND
from worlds.arrays import Floats
from worlds.errors import InputError

Point = tuple[float, float, float]

MAX_SIDE_SPAN = 0.62  # m; a wider load is held from below
UNDER_SPAN = 0.44  # m between hands that hold from below
PALM_INSET = 0.065  # m from the near face: the wrists stay behind it, clear of the load
MAX_GRASP_HEIGHT = 0.4  # m above the bottom: a tall load must not hang before the knees
SKIN = 0.0005  # m between a hand's capsule and the load
SNAP = 0.03  # m that a given grasp may lie from the surface


class Grasp(NamedTuple):
    """In the load's frame: the point under the palm, the outward normal there, and the direction
    of the fingers, which is square to the normal."""

    point: Point
    normal: Point
    fingers: Point


def box_grasps(size: Point) -> tuple[Grasp, Grasp]:
    """The left and right grasp of a box: by its sides, or from below when it is wide."""
    depth, width, height = size
    x = min(PALM_INSET - depth / 2, 0.0)
    forward = (1.0, 0.0, 0.0)
    if width <= MAX_SIDE_SPAN:
        z = min(MAX_GRASP_HEIGHT - height / 2, 0.0)
        left, right = (Grasp((x, m * width / 2, z), (0.0, m, 0.0), forward) for m in (1.0, -1.0))
    else:
        left, right = (
            Grasp((x, m * UNDER_SPAN / 2, -height / 2), (0.0, 0.0, -1.0), forward) for m in (1, -1)
        )
    return left, right


def mesh_grasps(triangles: Floats, given: Sequence[Sequence[float]] | None) -> tuple[Grasp, Grasp]:
    raise NotImplementedError


def hand_poses(sizes: Proportions, grasps: tuple[Grasp, Grasp]) -> Floats:
    """T_load_hand of the left and right hand (2×4×4), for a person of these sizes."""
    poses = np.tile(np.eye(4), (2, 1, 1))
    for side, (point, normal, fingers) in enumerate(np.array(grasps)):
        # Cupped toward the other hand: a palm flat up would need more supination than people have.
        inward = np.array([0.0, -1.0 if side == 0 else 1.0, 0.0])
        palm = inward - normal
        palm -= fingers * (palm @ fingers)
        y = palm / np.linalg.norm(palm) * inward[1]
        poses[side, :3, :3] = np.column_stack([np.cross(y, -fingers), y, -fingers])
        stand_off = sizes.capsules[HAND[side], 6] + SKIN
        poses[side, :3, 3] = point + normal * stand_off - fingers * sizes.palm
    return poses

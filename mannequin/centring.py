"""A load about its own middle, which is the point that moves in a straight line between frames.

A file's origin may lie kilometres from its mesh. Moved straight while the load turns, it would
swing the load far off its way, and 32 bits would not hold the mesh's shape.
"""

from dataclasses import replace

import numpy as np

from mannequin.load import Load
from worlds.arrays import Floats
from worlds.frames import transform_of


def centred(load: Load, T_world_load: Floats) -> tuple[Load, Floats]:
    """The same load in the same places (F×4×4), with its origin at the middle of its bounds."""
    used = load.vertices[load.faces]
    x, y, z = middle = (used.min(axis=(0, 1)) + used.max(axis=(0, 1))) / 2
    if not middle.any():
        return load, T_world_load
    T_load_middle = transform_of(np.eye(3), middle)
    left, right = (
        grasp._replace(point=(grasp.point[0] - x, grasp.point[1] - y, grasp.point[2] - z))
        for grasp in load.grasps
    )
    moved = replace(load, vertices=load.vertices - middle, grasps=(left, right))
    return moved, T_world_load @ T_load_middle

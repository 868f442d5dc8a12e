"""The three shapes that the planners check, at random poses all over a world."""

from collections.abc import Callable
from typing import NamedTuple

import fcl
import numpy as np
from scipy.spatial.transform import Rotation

from experiments.benchmarks.reference import BOX
from worlds import World
from worlds.arrays import Bools, Floats
from worlds.index import box_hits, capsule_hits, cylinder_hits

SHAPES = ("box", "capsule", "cylinder")
POSES = 20_000
HEIGHTS = (0.2, 1.8)  # m: where a body and its load are
LIMB = (0.06, 0.4)  # m, the capsule's radius and length
WALKER = (0.25, 0.1, 1.4)  # m, the cylinder's radius, bottom and top


class Scattered(NamedTuple):
    geometry: fcl.CollisionGeometry
    centres: Floats
    rotations: Floats
    check: Callable[[], Bools]  # which poses collide, by our kernels


def scattered(world: World, shape: str) -> Scattered:
    rng = np.random.default_rng(0)
    centres = rng.uniform(*np.column_stack([world.bounds[:, :2], HEIGHTS]), (POSES, 3))
    rotations = Rotation.random(POSES, rng=rng).as_matrix()
    if shape == "box":
        geometry, query, given = fcl.Box(*BOX.size), box_hits, (BOX.size, centres, rotations)
    elif shape == "capsule":
        half = LIMB[1] / 2 * rotations[:, :, 2]
        rows = np.column_stack([centres - half, centres + half, np.full(POSES, LIMB[0])])
        geometry, query, given = fcl.Capsule(*LIMB), capsule_hits, (rows,)
    else:
        radius, bottom, top = WALKER
        centres[:, 2], rotations[:] = (bottom + top) / 2, np.eye(3)
        rows = np.column_stack([centres[:, :2], np.tile((bottom, top, radius), (POSES, 1))])
        geometry, query, given = fcl.Cylinder(radius, top - bottom), cylinder_hits, (rows,)
    return Scattered(geometry, centres, rotations, lambda: query(world, *given) >= 0)

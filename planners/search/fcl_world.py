"""Stage I's collision queries, put to python-fcl, for comparison with our kernels.

The verifier has its own model and its own code: the two share the library and nothing else.
"""

import math

import fcl
import numpy as np

from worlds.arrays import Floats
from worlds.world import World

CLEARANCE_STEP = 0.003  # m by which a clearance may come out too small


class FclWorld:
    """A `Checker`. It asks only whether shapes collide, since FCL's distances are unreliable."""

    def __init__(self, world: World) -> None:
        model = fcl.BVHModel()
        model.beginModel(len(world.vertices), len(world.faces))
        model.addSubModel(world.vertices, world.faces)
        model.endModel()
        self._mesh, self._request = fcl.CollisionObject(model), fcl.CollisionRequest()

    def touches(self, shape: fcl.CollisionObject) -> bool:
        return bool(fcl.collide(self._mesh, shape, self._request, fcl.CollisionResult()))

    def box(self, centre: Floats, rotation: Floats, half: Floats) -> int:
        return self._face(fcl.Box(*(2.0 * half).tolist()), fcl.Transform(rotation, centre))

    def capsule(self, p: Floats, q: Floats, radius: float) -> int:
        x, y, z = (q - p if q[2] >= p[2] else p - q).tolist()
        length = math.sqrt(x * x + y * y + z * z)
        if length == 0.0:
            return self._face(fcl.Sphere(radius), fcl.Transform(p))
        turn = np.array([length + z, -y, x, 0.0])  # from the z axis to the capsule's, as wxyz
        pose = fcl.Transform(turn / np.linalg.norm(turn), (p + q) / 2)
        return self._face(fcl.Capsule(radius, length), pose)

    def cylinder(self, x: float, y: float, bottom: float, top: float, radius: float) -> int:
        if top <= bottom or radius <= 0.0:
            return -1
        pose = fcl.Transform(np.array((x, y, (bottom + top) / 2)))
        return self._face(fcl.Cylinder(radius, top - bottom), pose)

    def nearest(
        self, x: float, y: float, bottom: float, top: float, limit: float, enough: float
    ) -> tuple[float, int]:
        """By bisection on a cylinder's radius."""
        free, blocked, face = 0.0, limit, self.cylinder(x, y, bottom, top, limit)
        if face < 0:
            return limit, -1
        while blocked > enough and blocked - free > CLEARANCE_STEP:
            radius = (free + blocked) / 2
            if (touched := self.cylinder(x, y, bottom, top, radius)) < 0:
                free = radius
            else:
                blocked, face = radius, touched
        return (blocked if blocked <= enough else free), face

    def _face(self, shape: fcl.CollisionGeometry, pose: fcl.Transform) -> int:
        result = fcl.CollisionResult()
        if fcl.collide(self._mesh, fcl.CollisionObject(shape, pose), self._request, result):
            return int(result.contacts[0].b1)
        return -1


def fcl_of(world: World) -> FclWorld:
    """Built on first use, and kept with the world."""
    return world._derive("planner's fcl", lambda: FclWorld(world))

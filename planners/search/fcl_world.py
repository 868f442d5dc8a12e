"""Stage I's collision queries, put to python-fcl, for comparison with our kernels.

The verifier has its own model and its own code: the two share the library, and the guard on
what it is given.
"""

import math

import fcl
import numpy as np

from worlds.arrays import Floats
from worlds.fcl_inputs import mesh_of, require_finite, sized
from worlds.world import World

CLEARANCE_STEP = 0.003  # m by which a clearance may come out too small


class FclWorld:
    """A `Checker`. It asks only whether shapes collide, since FCL's distances are unreliable."""

    def __init__(self, world: World) -> None:
        self._mesh, self._request = mesh_of(world.vertices[world.faces]), fcl.CollisionRequest()
        # python-fcl never frees all of an object, so each shape is made once and then changed.
        self._box, self._capsule = fcl.Box(1.0, 1.0, 1.0), fcl.Capsule(1.0, 1.0)
        self._cylinder = fcl.Cylinder(1.0, 1.0)
        self._objects = {
            shape: fcl.CollisionObject(shape)
            for shape in (self._box, self._capsule, self._cylinder)
        }

    def touches(self, shape: fcl.CollisionObject) -> bool:
        return bool(fcl.collide(self._mesh, shape, self._request, fcl.CollisionResult()))

    def box(self, centre: Floats, rotation: Floats, half: Floats) -> int:
        require_finite(sum(centre.tolist()) + sum(rotation.ravel().tolist()))
        self._box.side = [sized(2.0 * side) for side in half.tolist()]
        return self._face(self._box, fcl.Transform(rotation, centre))

    def capsule(self, p: Floats, q: Floats, radius: float) -> int:
        require_finite(sum(p.tolist()) + sum(q.tolist()))
        x, y, z = (q - p if q[2] >= p[2] else p - q).tolist()
        length = sized(math.sqrt(x * x + y * y + z * z))
        turn = np.array([length + z, -y, x, 0.0])  # from the z axis to the capsule's, as wxyz
        self._capsule.radius, self._capsule.lz = sized(radius), length
        return self._face(self._capsule, fcl.Transform(turn / np.linalg.norm(turn), (p + q) / 2))

    def cylinder(self, x: float, y: float, bottom: float, top: float, radius: float) -> int:
        require_finite(x + y + bottom + top + radius)
        if top <= bottom or radius <= 0.0:
            return -1
        self._cylinder.radius, self._cylinder.lz = sized(radius), sized(top - bottom)
        return self._face(self._cylinder, fcl.Transform(np.array((x, y, (bottom + top) / 2))))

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
        placed, result = self._objects[shape], fcl.CollisionResult()
        placed.setTransform(pose)
        if fcl.collide(self._mesh, placed, self._request, result):
            return int(result.contacts[0].b1)
        return -1


def fcl_of(world: World) -> FclWorld:
    """Built on first use, and kept with the world."""
    return world._derive("planner's fcl", lambda: FclWorld(world))

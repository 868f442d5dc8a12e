"""The peer of Stage I: OMPL's RRTConnect with python-fcl, on the same 9 coordinates.

It checks the same cylinder and load boxes with the same margin. Wherever the two problems differ,
the peer's is the easier one: it tests neither the ground nor the arms' reach (its holds come from a
small box round the comfortable one, as in the paper), it steers in straight lines, it does not
optimise or time its path, and its FCL model is built beforehand.
"""

import math
import time
from dataclasses import replace

import fcl
import numpy as np
from ompl import base, geometric

from planners import Task
from planners._kernels.edges import LEVER
from planners._kernels.sweeps import LOAD_MARGIN
from planners.search.ends import end_states
from planners.search.ompl import Space, reseed, solve
from planners.search.system import system_of
from worlds import World
from worlds._kernels.ground import UNDERFOOT

# m between checks: the coarsest step that a 1 cm margin covers. Ours go down to 4 mm.
RESOLUTION = 2 * LOAD_MARGIN
RANGE = 1.0  # m; from 0.5 to 4 and OMPL's default the median hardly changes; the tail grows above 1
HOLDS = np.array([0.05, 0.05, 0.05, 0.2, 0.2, 0.2])  # m and rad each side of the comfortable hold


def fcl_world(world: World) -> fcl.CollisionObject:
    model = fcl.BVHModel()
    model.beginModel(len(world.vertices), len(world.faces))
    model.addSubModel(world.vertices, world.faces)
    model.endModel()
    return fcl.CollisionObject(model)


class Baseline:
    def __init__(self, task: Task, obstacles: fcl.CollisionObject, reach: float = RANGE) -> None:
        system = system_of(task)
        self.ends, self.obstacles, self.reach = end_states(system), obstacles, reach
        grip, radius, height = system.grip, system.ground.room.radius, system.ground.room.ducked
        held = np.array([end[4:] for end in self.ends])
        grip = grip._replace(low=held.min(axis=0) - HOLDS, high=held.max(axis=0) + HOLDS)
        self.space = Space(replace(system, grip=grip), *self.ends)
        self.ground = max(end[2] for end in self.ends)
        self.middle = self.ground + (UNDERFOOT + height) / 2
        self.cylinder = fcl.CollisionObject(fcl.Cylinder(radius, height - UNDERFOOT))
        self.boxes = [
            (box[:3], fcl.CollisionObject(fcl.Box(*2 * (box[3:] + LOAD_MARGIN))))
            for box in grip.boxes
        ]
        self.request = fcl.CollisionRequest()

    def _hits(self, shape: fcl.CollisionObject) -> bool:
        return fcl.collide(shape, self.obstacles, self.request, fcl.CollisionResult()) > 0

    def valid(self, state) -> bool:
        x, y, heading, ahead, left, up, roll, pitch, yaw = state[0:9]
        self.cylinder.setTranslation(np.array((x, y, self.middle)))
        if self._hits(self.cylinder):
            return False
        heading, roll, pitch, yaw = heading / LEVER, roll / LEVER, pitch / LEVER, yaw / LEVER
        c, s = math.cos(heading), math.sin(heading)
        origin = (x + c * ahead - s * left, y + s * ahead + c * left, self.ground + up)
        cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
        cy, sy = math.cos(yaw + heading), math.sin(yaw + heading)
        rotation = np.array(
            [
                [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
                [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
                [-sp, cp * sr, cp * cr],
            ]
        )
        for n, (centre, box) in enumerate(self.boxes):
            box.setTransform(fcl.Transform(rotation, rotation @ centre + origin))
            if self._hits(box) == (n > 0):  # The first box holds all the others.
                return n == 0
        return True

    def solve(self, seed: int, timeout: float) -> bool:
        """Whether it finds an exact solution in time."""
        reseed(np.random.default_rng(seed))
        deadline = time.monotonic() + timeout
        information = base.SpaceInformation(self.space.ompl)
        information.setStateValidityChecker(self.valid)
        information.setStateValidityCheckingResolution(RESOLUTION / information.getMaximumExtent())
        information.setup()
        planner = geometric.RRTConnect(information)
        planner.setRange(self.reach)
        path = solve(
            self.space, information, planner, self.ends, lambda: time.monotonic() > deadline
        )
        return path is not None

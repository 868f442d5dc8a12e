"""The plain peer of Stage I: OMPL's RRTConnect with python-fcl, on the same 9 coordinates, with
OMPL's own motion validator. It shows that the set-up in `planners.search.ompl` is no slower.

It checks the same cylinder and load boxes with the same margin. Wherever the two problems differ,
the peer's is the easier one: it tests neither the ground nor the arms' reach (its holds come from a
small box round the comfortable one, as in the paper), it steers in straight lines, it does not
optimise or time its path, and its FCL model is built beforehand.
"""

import math
import time

import fcl
import numpy as np
from ompl import base, geometric, util

from planners import Task
from planners._kernels.edges import LEVER
from planners._kernels.sweeps import LOAD_MARGIN
from planners.search.ends import end_states
from planners.search.ompl_space import HEADINGS
from planners.search.system import system_of
from worlds import World
from worlds._kernels.ground import CELL, UNDERFOOT

# m between checks: the coarsest step that a 1 cm margin covers. Ours go down to 4 mm.
RESOLUTION = 2 * LOAD_MARGIN
RANGE = 1.0  # m; from 0.5 to 4 and OMPL's default the median hardly changes; the tail grows above 1
HOLDS = np.array([0.05, 0.05, 0.05, 0.2, 0.2, 0.2])  # m and rad each side of the comfortable hold
SCALES = np.repeat([1.0, LEVER, 1.0, LEVER], [2, 1, 3, 3])  # to metres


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
        start, goal = self.vectors = np.delete(self.ends, 2, axis=1)
        goal[2] = start[2] + math.remainder(goal[2] - start[2], math.tau)
        x, y, nx, ny = system.ground.surface[:4]
        heading = (start[2] + goal[2]) / 2
        low = [x, y, heading - HEADINGS, *held.min(axis=0) - HOLDS]
        high = [x + nx * CELL, y + ny * CELL, heading + HEADINGS, *held.max(axis=0) + HOLDS]
        bounds = base.RealVectorBounds(9)
        bounds.low, bounds.high = (SCALES * low).tolist(), (SCALES * high).tolist()
        self.space = base.RealVectorStateSpace(9)
        self.space.setBounds(bounds)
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

    def solve(self, seed: int, timeout: float) -> float:
        """The metres on the map of its first exact solution, or NaN if it finds none in time."""
        util.setLogLevel(util.LOG_NONE)
        util.RNG.setSeed(int(np.random.default_rng(seed).integers(1, 2**31)))
        deadline = time.monotonic() + timeout
        information = base.SpaceInformation(self.space)
        information.setStateValidityChecker(self.valid)
        information.setStateValidityCheckingResolution(RESOLUTION / information.getMaximumExtent())
        information.setup()
        start, goal = self.space.allocState(), self.space.allocState()
        start[0:9], goal[0:9] = (SCALES * self.vectors).tolist()
        problem, planner = base.ProblemDefinition(information), geometric.RRTConnect(information)
        problem.setStartAndGoalStates(start, goal)
        planner.setRange(self.reach)
        planner.setProblemDefinition(problem)
        planner.setup()
        planner.solve(base.PlannerTerminationCondition(lambda: time.monotonic() > deadline))
        if not problem.hasExactSolution():
            return math.nan
        places = [state[0:2] for state in problem.getSolutionPath().getStates()]
        return sum(map(math.dist, places, places[1:]))

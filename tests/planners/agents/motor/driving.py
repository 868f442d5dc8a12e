"""The simplest ways to drive a motor, and the verifier's word on what comes of them."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from experiments.gait import grounds
from mannequin import Mannequin
from mannequin.manoeuvres.clips import Stance
from planners import Place, Settings, Task
from planners.agents.motor import Motor
from planners.verifier import verify
from worlds import Part, World, shapes

FLOOR = grounds.ramp(0)


def anywhere(points):
    return np.ones(len(points), bool)


def floor_with(*boxes):
    meshes = [shapes.box(*box) for box in boxes]
    parts = [Part(f"box {n}", mesh.vertices, mesh.faces) for n, mesh in enumerate(meshes)]
    return World.from_parts([*FLOOR.parts(), *parts])


class Drive:
    """A motor at the origin, facing +x. `refusals` counts the steps that did not rehearse well."""

    def __init__(self, world=FLOOR, stature=1.75, speed=1.3, allowed=anywhere, **more):
        person, here = Mannequin(stature, 23 * stature**2), Place((0, 0, 0), 0)
        self.task = Task(
            world, here, here, mannequin=person, settings=Settings(speed=speed), **more
        )
        self.motor = Motor(self.task, Stance(0.0, 0.0, 0.0, 0.0), allowed)
        self.speed, self.taken, self.refusals = speed, [], Counter()

    def take(self, options, look=None):
        for option in options:
            if self.motor.take(option, look):
                self.taken.append(option)
                return True
            self.refusals[self.motor.refusal] += 1
        return False

    def to(self, x, y=0.0, degrees=0.0, duck=0.0, facing=False, look=None):
        """Whether `toward` alone gets there."""
        target = Stance(x, y, 0.0, math.radians(degrees))
        for _ in range(80):
            if not self.take(self.motor.toward(target, self.speed, duck, facing), look):
                break
        return self.motor.at(target)

    def east(self, x, duck=0.0, look=None):
        """Whether the best of the `candidates`, again and again, get as far as `x`."""
        for _ in range(80):
            here = self.motor.stance
            if here.x >= x:
                return True
            options = self.motor.candidates(self.speed, duck, 0.0)
            options.sort(
                key=lambda o: o.effort + abs(o.stance.heading) + abs(o.stance.y) - o.stance.x
            )
            if not self.take(options, look):
                break
        return False

    def over(self, x, width, height=0.0):
        """Whether `stride_over` gets a foot beyond something that begins at `x`."""
        for _ in range(30):
            options = self.motor.stride_over(Stance(x, 0, 0, 0), width, height, self.speed, 0.0)
            if not self.take(options):
                return False
            if self.taken[-1].foot[0] > x + width:
                return True
        return False

    def faults(self, *goal):
        """After a rest. Without a goal (x, y and degrees), the walk may end anywhere."""
        self.motor.rest(0.0)
        task = replace(self.task, goal=Place(goal[:2], goal[2])) if goal else self.task
        faults = verify(task, self.motor.motion()).faults
        return [fault for fault in faults if goal or fault.parts[1] != "goal"]

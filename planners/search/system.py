"""The reduced system of Stage I: a cylinder on the walkable surface, and the load within reach.

The paper's cylinder bounds the legs alone. This one goes up to the height that a person can duck
to and is as wide as the shoulders, so that Stage III nearly always has a repair. The feet leave it
only along the path, into space that it sweeps anyway.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.gait.course import Burden, Course
from mannequin.gait.pace import top_speeds
from mannequin.grip import grip_of
from mannequin.skeleton import CLAVICLE, UPPER_ARM
from planners._kernels.edges import first_free, slide_weight
from planners._kernels.steering import PIECE
from planners._kernels.survey import MAX_STRETCHES, Ground, lie_at, underfoot
from planners._kernels.sweeps import STRETCH
from planners._kernels.timing import Limits
from planners.costs import named_cost
from planners.tasks import Task
from worlds._kernels.room import STEEPEST
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.index import index_of
from worlds.surface import room_of, surface_of

SWAY = 0.035  # m beside the shoulders, at the reference stature
DUCKED, CROUCHED = 0.89, 0.78  # of the stature: with the spine bent; with the knees too
HIGHEST_STEP = 0.155  # of the stature
HEADROOM = 0.03  # m above the head, below which an obstacle makes a way less pleasant
ELBOW_ROOM = 0.3  # m beside the cylinder, likewise
TIP_SPEED = 1.6  # m/s: the most at which a turn may swing the far end of the load
SLOWER = 0.95
# Round the inside of a spiral stair the way is shortest, and the treads too narrow for a foot.
STEEP, TOO_STEEP = 0.7, 150.0  # a grade; the dislike of a metre, times the square of what is over
EASY_GRADE, EASY_BUMP = 0.15, 0.005  # and m: ground on which one can stand facing any way
GRADES = 57  # at which the cost is tabulated


@dataclass(frozen=True, eq=False)
class System:
    """A task in the form that the kernels search. A state is a row of 10: x, y, z, the heading in
    radians, and the hold."""

    task: Task
    grip: Grip
    ground: Ground
    limits: Limits

    def with_mark(self, at: Floats, radius: float, price: float) -> System:
        """The same system, in which each metre within `radius` of a point costs `price` more."""
        marks = np.vstack([self.ground.marks, [*at[:3], radius, price]])
        return replace(self, ground=self.ground._replace(marks=marks))

    def slower(self) -> System:
        """The same system with lower limits, which makes for shorter and different steps."""
        return replace(self, limits=Limits(*(SLOWER * limit for limit in self.limits)))

    def course(self, states: Floats, rate: float, crouch: Floats) -> Course:
        """What the gait is asked, for states (F×10) at `rate` frames a second."""
        task, track = self.task, np.ascontiguousarray(states[:, :4])
        burden = None if task.load is None else Burden(task.load.mass, self.grip.lean)
        return Course(task.world, task.mannequin, track, rate, crouch, burden)

    def first_free(self, states: Floats) -> tuple[int, str]:
        """The first of N states that is free; or -1, and what the first of them touches."""
        blame = np.empty(2, dtype=np.int64)
        found = first_free(self.ground, self.grip, np.ascontiguousarray(states), blame)
        if found >= 0:
            return found, ""
        mover = "the load" if blame[1] else "the body"
        return -1, f"{mover} meets {self.task.world.part_name(blame[0])!r}"

    def underfoot(self, at: Sequence[float]) -> float:
        """The height from which geometry is an obstacle to someone who stands at a point."""
        return underfoot(self.ground, np.array(at, dtype=np.float64))

    def fall_line(self, at: Sequence[float] | Floats) -> complex | None:
        """The gradient of the ground at a point, if it is uneven enough for a heading to matter."""
        x, y, bump = lie_at(self.ground, np.array(at, dtype=np.float64))
        return complex(x, y) if bump > EASY_BUMP or math.hypot(x, y) > EASY_GRADE else None

    def slide_weight(self, a: Floats, b: Floats) -> float:
        """The weight of the straight line between two states; infinite unless it is free."""
        return slide_weight(self.ground, self.grip, a, b, np.empty((3, PIECE)))


def system_of(task: Task) -> System:
    """Build the system. What depends on the world alone is kept with the world, and reused."""
    world, person = task.world, task.mannequin
    grip = grip_of(person, task.load)
    if not task.settings.move_load:
        grip = grip._replace(low=grip.neutral, high=grip.neutral)
    size, offsets = person.stature / REFERENCE_STATURE, person.sizes.offsets
    shoulder = offsets[CLAVICLE[0], 1] + offsets[UPPER_ARM[0], 1]
    radius = shoulder + person.sizes.capsules[CLAVICLE[0], 6] + SWAY * size + task.gait.sway
    forward, most = float(task.settings.speed), top_speeds(person)
    limits = Limits(
        forward,
        min(most.sideways, forward),
        min(most.backward, forward),
        min(most.turning, TIP_SPEED / float(grip.radius + grip.high[0] + 1e-9)),
        float(task.settings.acceleration),
        most.climbing,
    )
    surface = surface_of(world, np.array([task.start.position[:2], task.goal.position[:2]]))
    heights = (CROUCHED * person.stature, DUCKED * person.stature, person.stature + HEADROOM)
    step = min(float(task.settings.max_step), HIGHEST_STEP * person.stature)
    room = room_of(world, surface, float(radius), *heights, step, float(radius + ELBOW_ROOM))
    per_metre, per_radian = _prices(task, limits)
    ground = Ground(
        index_of(world),
        surface,
        room,
        per_metre,
        per_metre.min(axis=1),
        per_radian,
        marks=np.empty((0, 5)),
        stretches=np.empty((MAX_STRETCHES, STRETCH)),
    )
    return System(task, grip, ground, limits)


def _prices(task: Task, limits: Limits) -> tuple[Floats, float]:
    """The task's cost for a metre in each gait at each grade, and for a radian on the spot, in
    metres of level forward walking."""
    cost = named_cost(task.cost) if isinstance(task.cost, str) else task.cost
    speed, grade = np.meshgrid(
        [limits.forward, limits.sideways, limits.backward, 0.0],
        np.linspace(-STEEPEST, STEEPEST, GRADES),
        indexing="ij",
    )
    speed = np.minimum(speed, limits.climbing / np.maximum(np.abs(grade), 1e-9))
    rate = np.asarray(cost(speed, grade, task.mannequin.mass, task.load.mass if task.load else 0.0))
    if (
        rate.shape != speed.shape
        or not (np.isfinite(rate) & (rate >= 0)).all()
        or not rate[:3].all()
    ):
        raise InputError("cost must give a finite value for each speed, positive while moving")
    per_metre = rate[:3] / speed[:3]
    unit = per_metre[0, GRADES // 2]
    dislike = TOO_STEEP * np.maximum(np.abs(grade[0]) - STEEP, 0.0) ** 2
    return per_metre / unit + dislike, float(rate[3, GRADES // 2] / limits.turn_rate / unit)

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
from mannequin.gait.course import Burden, Course
from mannequin.gait.pace import top_speeds
from mannequin.grip import grip_of
from planners._kernels.edges import first_free, reach_of, slide_weight, weigh_all
from planners._kernels.steering import PIECE
from planners._kernels.survey import GAITS, MAX_STRETCHES, Ground, lie_at, underfoot
from planners._kernels.sweeps import STRETCH
from planners._kernels.timing import Limits
from planners.results import Contact
from planners.search.cylinder import cylinder_of
from planners.search.holds import grip_for
from planners.search.prices import prices_of
from planners.tasks import Task
from planners.walker import Walker, walker_of
from worlds.arrays import Floats, Ints
from worlds.index import index_of
from worlds.surface import room_of, surface_of

TIP_SPEED = 1.6  # m/s: the most at which a turn may swing the far end of the load
SLOWER = 0.95
WARINESS = 0.4  # more than the grid's bias and the guide's greed can take from a way round
EASY_GRADE, EASY_BUMP = 0.15, 0.005  # and m: ground on which one can stand facing any way


@dataclass(frozen=True, eq=False)
class System:
    """A task in the form that the kernels search. A state is a row of 10: x, y, z, the heading in
    radians, and the hold. `outline` is the table of prices by which a search chooses its way,
    unless it is to keep `along` a given route (N×3)."""

    task: Task
    grip: Grip
    ground: Ground
    limits: Limits
    walker: Walker
    outline: Floats
    along: Floats | None = None

    def with_mark(self, at: Floats, radius: float, price: float) -> System:
        """The same system, in which each metre within `radius` of a point costs `price` more."""
        marks = np.vstack([self.ground.marks, [*at[:3], radius, price]])
        return replace(self, ground=self.ground._replace(marks=marks))

    @property
    def set_back(self) -> bool:
        """Whether a way has failed, and left a mark that is dear but not closed."""
        return bool(np.isfinite(self.ground.marks[:, -1]).any())

    def unfussy(self) -> System:
        """The system in which to choose between ways. After a setback, comfort counts in full."""
        if self.set_back:
            return self
        return replace(self, ground=self.ground._replace(per_metre=self.outline))

    def warier(self) -> System:
        """The same system, whose guide makes more of slopes and steps than the cost does."""
        level = self.outline[:GAITS, self.outline.shape[1] // 2, None]
        extra = np.abs(self.outline - np.tile(level, (2, 1)))
        return replace(self, outline=self.outline + WARINESS * extra)

    def slower(self) -> System:
        """The same system with lower limits, which makes for shorter and different steps."""
        return replace(self, limits=Limits(*(SLOWER * limit for limit in self.limits)))

    def course(self, states: Floats, rate: float, crouch: Floats) -> Course:
        """What the gait is asked, for states (F×10) at `rate` frames a second."""
        task, track = self.task, np.ascontiguousarray(states[:, :4])
        burden = None if task.load is None else Burden(task.load.mass, self.grip.lean)
        return Course(task.world, task.mannequin, track, rate, crouch, burden)

    def first_free(self, states: Floats) -> tuple[int, Contact | None]:
        """The first of N states that is free; or -1, and what the first of them touches."""
        blame = np.empty(2, dtype=np.int64)
        found = first_free(self.ground, self.grip, np.ascontiguousarray(states), blame)
        if found >= 0:
            return found, None
        return -1, Contact("load" if blame[1] else "body", self.task.world.part_name(blame[0]))

    def underfoot(self, at: Sequence[float]) -> float:
        """The height from which geometry is an obstacle to someone who stands at a point."""
        return underfoot(self.ground, np.array(at, dtype=np.float64))

    def fall_line(self, at: Sequence[float] | Floats) -> complex | None:
        """The gradient of the ground at a point, if it is uneven enough for a heading to matter."""
        x, y, bump = lie_at(self.ground, np.array(at, dtype=np.float64))
        return complex(x, y) if bump > EASY_BUMP or math.hypot(x, y) > EASY_GRADE else None

    def reach(self, states: Floats) -> Floats:
        """The metres by which each state holds the load farther out and higher than at ease."""
        reach = np.empty(len(states))
        reach_of(grip_of(self.task.mannequin, self.task.load).neutral, states, reach)
        return reach

    def outline_weight(self, states: Floats, modes: Ints) -> float:
        """The weight of a path by the prices of `outline`."""
        nodes, weights = np.arange(len(modes)), np.empty((len(modes), 2))
        edges = np.column_stack([nodes, nodes + 1, modes])
        ground = self.ground._replace(per_metre=self.outline)
        weigh_all(ground, self.grip.neutral, states, edges, weights)
        return float(weights[:, 0].sum())

    def slide_weight(self, a: Floats, b: Floats) -> float:
        """The weight of the straight line between two states; infinite unless it is free."""
        return slide_weight(self.ground, self.grip, a, b, np.empty((3, PIECE)))


def system_of(task: Task) -> System:
    """Build the system. What depends on the world alone is kept with the world, and reused."""
    world, person = task.world, task.mannequin
    grip = grip_for(task)
    walker, most = walker_of(task), top_speeds(person)
    forward = walker.speed
    limits = Limits(
        forward,
        min(most.sideways, forward),
        min(most.backward, forward),
        min(most.turning, TIP_SPEED / float(grip.radius + grip.high[0] + 1e-9)),
        float(task.settings.acceleration),
        walker.climbing,
    )
    places = (task.start, *task.via, task.goal)
    surface = surface_of(world, np.array([place.position[:2] for place in places]))
    room = room_of(world, surface, *cylinder_of(task))
    prices = prices_of(task, walker, limits)
    ground = Ground(
        index_of(world),
        surface,
        room,
        prices.per_metre,
        prices.outline.reshape(2, GAITS, -1).min(axis=(0, 2)),
        prices.per_radian,
        prices.per_reach,
        marks=np.empty((0, 5)),
        stretches=np.empty((MAX_STRETCHES, STRETCH)),
    )
    return System(task, grip, ground, limits, walker, prices.outline)

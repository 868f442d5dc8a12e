"""From steps to frames of the whole body, and whether those are sound."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mannequin._kernels.footholds import YAW
from mannequin._kernels.footsteps import ANCHOR, COLUMNS
from mannequin._kernels.holding import Grip
from mannequin._kernels.tracks import RUNNING
from mannequin.body import Mannequin
from mannequin.gait.course import Burden, Course
from mannequin.gait.parametric import ParametricGait
from mannequin.motion import MIN_FRAME_RATE
from mannequin.skeleton import BODY_NAMES, DOF_COUNT, ROOT_DOFS
from mannequin.smoothing import smoothstep
from planners.agents._kernels.carriage import HIPS_BACK, carriage_of, carry
from planners.agents._kernels.rehearsal import FOOTING, SHORT, first_fault
from planners.agents._kernels.stepping import KNEES, RAISE, RUN, SIDLE
from planners.search.posing import posed
from planners.verifier import smoothness
from worlds.arrays import Bools, Floats
from worlds.index import index_of
from worlds.wording import spaced
from worlds.world import World

MARGIN = 0.97  # of the verifier's limits on speeds and accelerations
# In the order of the faults of `_kernels.rehearsal`.
FAULTS = (
    "",
    "the joint of the {} passes its limit",
    "the body jolts",
    "the feet are not planted",
    "the {} meets the body",
    "the {} meets the world",
    "the load meets the body",
    "the load meets the world",
    "a hand cannot reach the load",
)


class Flaw(NamedTuple):
    """A fault of `_kernels.rehearsal`, and the body that has it."""

    kind: int
    body: int = -1

    def __str__(self) -> str:
        return FAULTS[self.kind].format(spaced(BODY_NAMES[self.body]))


class Film(NamedTuple):
    """F frames: poses, capsules, the frame of the load (F×12) and the planted feet; and whether
    the hands fall short of the load."""

    q: Floats
    capsules: Floats
    load: Floats
    contact: Bools
    short: Bools

    def cut(self, frames: slice | list[int]) -> Film:
        return Film._make(part[frames] for part in self)

    def then(self, other: Film) -> Film:
        return Film._make(map(np.concatenate, zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class Performer:
    """A person with a gait and perhaps a load, in a world, for a task whose speed is `speed`."""

    world: World
    mannequin: Mannequin
    gait: ParametricGait
    grip: Grip
    burden: Burden | None
    rate: float
    speed: float

    def walk(self, steps: Floats, first: int, count: int) -> Film:
        """`count` frames over some steps, from frame `first` of their time."""
        steps = steps.copy()
        steps[:, ANCHOR] -= first / self.rate
        return self.carried(steps, carriage_of(steps, self.rate, count))

    def stand(self, feet: Floats, carriage: Floats) -> Film:
        """Standing on the left and the right step, with the carriage of each of F rows."""
        steps, carriage = feet[[0, 1, 0, 1]], carriage.copy()
        steps[:, ANCHOR] = np.arange(4.0)
        carriage[:, : YAW + 1] = feet[:, : YAW + 1].mean(axis=0)
        return self.carried(steps, carriage)

    def carried(self, steps: Floats, carriage: Floats) -> Film:
        count, track = len(carriage), carriage[:, : YAW + 1].copy()
        crouch = carriage[:, KNEES].copy()
        if carriage[:, SIDLE].any():
            back = HIPS_BACK * carriage[:, SIDLE]
            track[:, 0] -= back * np.cos(track[:, YAW])
            track[:, 1] -= back * np.sin(track[:, YAW])
        course = Course(self.world, self.mannequin, track, self.rate, crouch, self.burden)
        course.pace[:, RUNNING] = carriage[:, RUN]  # The steps say what is a run, not the speed.
        walking, contact, ground, _ = self.gait.walk_over(course, steps[:, :COLUMNS].copy())
        carry(carriage, walking)
        carrier = np.empty((count, 10))
        carrier[:, :4], carrier[:, 4:] = track, self.grip.neutral
        carrier[:, 2] = ground + carriage[:, RAISE]
        frames, short = posed(self.grip, walking, carrier)
        return Film(frames.q, frames.capsules, frames.load, contact, short != 0)

    def flaw(self, film: Film, first: int = 0, *, upright: bool = True) -> Flaw | None:
        """What is wrong from frame `first` on. Whoever is `upright` needs planted feet."""
        if film.short[first:].any():
            return Flaw(SHORT)
        index, walking = index_of(self.world), self.rate if upright else np.inf
        kind, _, body = first_fault(index, self.grip, self._limits, *film[:4], walking, first)
        if kind:
            return Flaw(kind, body)
        return Flaw(FOOTING) if upright and not film.contact[-1].all() else None

    @cached_property
    def _limits(self) -> Floats:
        """2×53: the most by which a pose changes in a frame, and by which that change changes."""
        haste, limits = smoothness.haste_at(self.speed), np.empty((2, DOF_COUNT))
        limits[0] = haste * smoothness.MAX_TURN_RATE
        limits[1] = [haste * smoothness.acceleration_limit(dof) for dof in range(DOF_COUNT)]
        limits[:, :3] = [[haste * smoothness.MAX_SPEED], [smoothness.MAX_ACCELERATION]]
        limits[:, 3:ROOT_DOFS] = [[smoothness.MAX_TURN_RATE], [smoothness.MAX_TURN_ACCELERATION]]
        limits[1] /= MIN_FRAME_RATE
        return MARGIN * limits / self.rate


def eased(frames: int) -> Floats:
    """A column that goes smoothly from 0 to 1 in so many frames."""
    return smoothstep(np.linspace(0.0, 1.0, frames + 1)[:, None])

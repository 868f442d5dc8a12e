"""What a planner, a sampler and a repair are given, and what they give back.

Costs and gaits have their own: `planners.Cost` and `mannequin.Gait`.
"""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from mannequin.body import Mannequin
from worlds.arrays import Bools, Floats
from worlds.world import World


class Problem(Protocol):
    """One query of Stage I.

    A state is a row of 10: the x, y and z of the ground between the feet, the heading, and the
    load's x, y, z, roll, pitch and yaw in the carrier's frame, in metres and radians. z only
    chooses among the floors at x and y. A motion is the straight line between two states, over the
    ground and the short way round. The methods take arrays of shape …×10, which broadcast.
    """

    @property
    def start(self) -> Floats: ...

    @property
    def goal(self) -> Floats: ...

    @property
    def low(self) -> Floats:
        """The least of each coordinate. It equals `high` for one that is fixed."""

    @property
    def high(self) -> Floats: ...

    @property
    def rng(self) -> np.random.Generator:
        """The only source of chance with which a seed repeats."""

    @property
    def time_left(self) -> float:
        """The seconds in which to answer, or 0. The later stages' share is already kept back."""

    def sample(self, count: int) -> Floats:
        """`count`×10 random states, which need not be valid."""

    def valid(self, states: ArrayLike) -> Bools:
        """Whether each state stands on the ground, holds the load within reach, and is free."""

    def connects(self, a: ArrayLike, b: ArrayLike) -> Bools:
        """Whether each motion is valid all along, with its ends. If so, so is the way back."""

    def weight(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """Each motion's cost to the task, walked forward, in metres of level walking; infinite
        unless valid. It adds up along a path."""

    def distance(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """A metric in metres, which checks nothing."""

    def interpolate(self, a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
        """The states at a `share` of each motion, from 0 at `a` to 1 at `b`."""


class Planner(Protocol):
    def __call__(self, problem: Problem, /) -> ArrayLike | None:
        """N×10 states from the start to the goal, each connected to the next; or None."""


class Sampler(Protocol):
    def __call__(self, problem: Problem, /) -> Iterable[ArrayLike]:
        """Batches of states (N×10) for one search. Those that are not valid are dropped."""


class Poses(NamedTuple):
    """F frames of the joint angles `q` (F×53), the load's `hold` (F×6, as in a state), and the
    `swivel` (F×2) of the left and the right elbow from its usual place, outward, in radians. With a
    load, the arms' angles follow from the rest."""

    q: Floats
    hold: Floats
    swivel: Floats


class Collision(Protocol):
    """One block of colliding frames in Stage III, with the frames round it: F in all."""

    @property
    def world(self) -> World: ...

    @property
    def mannequin(self) -> Mannequin: ...

    @property
    def parts(self) -> tuple[str, ...]:
        """To be freed: "head or trunk", or some of "load", "left arm" and "right arm"."""

    @property
    def time(self) -> Floats:
        """F: the seconds since the walk began."""

    @property
    def poses(self) -> Poses: ...

    @property
    def fade(self) -> Floats:
        """F: 1 in the block, and easing to 0 on each side. A change times this is smooth."""

    @property
    def rng(self) -> np.random.Generator: ...

    @property
    def time_left(self) -> float:
        """The seconds in which to answer, or 0."""

    def faulty(self, poses: Poses) -> Bools:
        """F: where these poses leave the block's `parts` at fault, or add a new fault: a
        collision, a joint past its limit or a grasp out of reach."""


class Repairer(Protocol):
    def __call__(self, collision: Collision, /) -> Poses | None:
        """Poses of which no frame is faulty; or None, which leaves the block to Stage III."""

"""Planted feet against the ground, so that walking on air does not pass for being free."""

import math
from collections.abc import Iterator

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, FOOT
from planners.verifier.faults import GROUND, Fault, owned
from worlds.footing import MAX_SLOPE
from worlds.referee import FREE, Obstacles, Tick
from worlds.world import World

MAX_DROP = 0.005  # m that a planted foot may be above what bears it; the sole is 2 mm of that
END_SHARE = 0.4  # of the foot, at the heel and at the toe: borne at both, it cannot tip
# Up a steep slope a person stands on the ball of the foot. So under toes that point up by at least
# this many degrees, the ground may be as far below the heel as such a slope takes it.
ON_THE_BALL = 4.0
ENDS = ("heel", "toe")


def support_faults(world: World, motion: Motion, person: int, tick: Tick) -> Iterator[Fault]:
    """The feet that are planted with nothing under the heel or under the toe.

    Each contact is looked at where it begins, since a planted foot may not slide.
    """
    planted = motion.foot_contact[:, person]
    frames, sides = np.nonzero(planted & np.diff(planted, axis=0, prepend=False))
    if not len(frames):
        return
    bodies = np.array(FOOT)[sides]
    feet = motion.capsules[frames, person, bodies]
    ends, radius = feet[:, :6].reshape(-1, 2, 3), feet[:, 6:]
    length = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    climbing = ends[:, 1, 2] - ends[:, 0, 2] > length * math.sin(math.radians(ON_THE_BALL))
    inner = ends + END_SHARE * (ends[:, ::-1] - ends) - (0.0, 0.0, MAX_DROP)
    ends = ends - (0.0, 0.0, MAX_DROP)
    ends[:, 0, 2] -= climbing * length * math.tan(MAX_SLOPE)
    lowered = np.column_stack([ends.reshape(-1, 3), inner.reshape(-1, 3), radius.repeat(2)])
    ground = Obstacles(
        world, ends.min(axis=1) - radius, np.maximum(ends, inner).max(axis=1) + radius, tick
    )
    unborne = ground.touching_capsules(lowered).reshape(-1, 2) == FREE
    for n in np.flatnonzero(unborne.any(axis=1)):
        where = " or the ".join(end for end, free in zip(ENDS, unborne[n], strict=True) if free)
        detail = f"it is planted with nothing within {1000 * MAX_DROP:g} mm under the {where}"
        parts = (owned(motion, person, BODY_NAMES[bodies[n]]), GROUND)
        yield Fault("stance", int(frames[n]), parts, detail)

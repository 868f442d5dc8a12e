"""The parametric walk: footsteps along a track, with a pelvis and torso that move in sinusoids.

Reich, Ko, Becket and Badler (1994), section 4: each attribute is A cos(2 pi n (t - peak)) + D over
the gait cycle t, which here runs from one left toe-off to the next.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.footsteps import plan_steps
from mannequin._kernels.walking import animate
from mannequin.body import Mannequin
from mannequin.skeleton import DOF_COUNT
from worlds.arrays import Bools, Floats
from worlds.index import index_of
from worlds.world import World

# A track must stand still for this long at each end, while the weight shifts and the feet close.
LEAD_IN, LEAD_OUT = 0.4, 1.0  # s
# What the footsteps can follow without crossing the legs or passing a joint limit.
SIDE_SPEED, BACK_SPEED = 0.3, 0.45  # m/s at the reference stature
TURN_RATE = 1.2  # rad/s


class Wave(NamedTuple):
    """One attribute, in metres or radians."""

    amplitude: float
    displacement: float
    cycles: int  # in one gait cycle
    peak: float  # the share of the cycle at which it is greatest
    by_pace: bool  # it grows with forward speed; otherwise it is the same for any step


def _waves(hands_free: bool) -> Floats:
    degree = math.radians(1.0)
    # The torso undoes the pelvis, so that the shoulders stay steady; free arms swing it further.
    twist = 7.0 if hands_free else 4.0
    return np.array(
        [
            Wave(0.008, 0.0, 2, 0.05, True),  # pelvis forward
            Wave(0.018, 0.0, 1, 0.7, False),  # pelvis left: over the standing foot
            Wave(0.016, -0.02, 2, 0.19, True),  # pelvis up: highest in single stance
            Wave(2.5 * degree, 0.0, 1, 0.55, False),  # pelvis roll: the swinging hip drops
            Wave(0.7 * degree, 3.0 * degree, 2, 0.25, True),  # pelvis pitch
            Wave(4.0 * degree, 0.0, 1, 0.89, True),  # pelvis yaw: the hip leads its heel strike
            Wave(0.7 * degree, -1.5 * degree, 2, 0.0, True),  # torso flexion
            Wave(3.0 * degree, 0.0, 1, 0.05, False),  # torso bend
            Wave(twist * degree, 0.0, 1, 0.39, True),  # torso twist
            Wave(15.0 * degree, -3.0 * degree, 1, 0.89, True),  # the left arm, with the right leg
        ],
        dtype=np.float64,
    )


def walk(
    world: World, mannequin: Mannequin, track: Floats, rate: float, hands_free: bool
) -> tuple[Floats, Bools]:
    """Poses (F×53) and foot contacts (F×2) along a track, from standing to standing.

    `track` is F×4 at `rate` frames a second: the ground between the feet, and the unwrapped
    heading in radians. The arms swing freely; Stage II puts the hands on a load afterwards.
    """
    track = np.ascontiguousarray(track, dtype=np.float64)
    end = (len(track) - 1) / rate - LEAD_OUT
    steps = plan_steps(index_of(world), mannequin.sizes, track, rate, LEAD_IN, end)
    q, contact = np.zeros((len(track), DOF_COUNT)), np.empty((len(track), 2), dtype=np.bool_)
    animate(
        mannequin.sizes, mannequin.hip_height, _waves(hands_free), track, rate, steps, q, contact
    )
    return q, contact

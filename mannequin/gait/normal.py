"""The normal walk and run of the reference body, from which styles depart.

The values that shape the legs are fitted to captured cycles by experiments/gait/fit.py.
"""

from typing import NamedTuple

import numpy as np

DEGREE = np.pi / 180.0


class Shape(NamedTuple):
    """A stride. Its humps peak a third (early) or two thirds (late) of the way through a swing."""

    lead: float  # of a step, from heel strike until the body is over the foot
    overlap: float  # of a step, from the other foot's strike to toe-off; below 0 is flight
    rise: float  # of the stance, in which the heel rises
    power: float  # of time, by which it rises
    rock: float  # of the stance, from heel strike until the foot is flat
    toe_off: float  # rad of foot pitch
    strike: float  # rad, toes up
    early_on: float  # humps in the foot's progress, as a share of the stride
    late_on: float
    early_pitch: float  # in its pitch, rad
    late_pitch: float
    early_up: float  # and in its height, m
    late_up: float
    arch: float  # m of height in mid-swing, however short the stride
    apex: float = 0.0  # m more there, in a hump that begins gently


class Wave(NamedTuple):
    """A cos(2π n (t - peak)) + D, in metres or radians, over the cycle t from left heel strike."""

    amplitude: float
    displacement: float
    cycles: int
    peak: float
    by_pace: bool  # it grows with forward speed; otherwise it is the same for any step


WALK = Shape(
    0.419, 0.18, 0.42, 2.875, 0.123, 0.96, 0.332, 0.058, 0.016, 0.091, -0.057, 0.03, 0.004, 0.02
)
RUN = Shape(
    0.211,
    -0.357,
    0.483,
    1.515,
    0.108,
    0.994,
    0.293,
    -0.015,
    -0.043,
    0.449,
    0.272,
    0.054,
    0.025,
    0.08,
)

WALK_WAVES = (
    Wave(0.006, 0.0, 2, 0.035, True),  # pelvis forward
    Wave(0.018, 0.0, 1, 0.3, False),  # pelvis left: over the standing foot
    Wave(0.014, -0.016, 2, 0.32, True),  # pelvis up: highest in single stance
    Wave(2.5 * DEGREE, 0.0, 1, 0.15, False),  # pelvis roll: the swinging hip drops
    Wave(0.7 * DEGREE, 0.0, 2, 0.35, True),  # pelvis pitch
    Wave(5.0 * DEGREE, 0.0, 1, 0.5, True),  # pelvis yaw: the hip leads its heel strike
    # The torso undoes the pelvis, so that the shoulders stay steady; free arms swing it further.
    Wave(0.7 * DEGREE, 2.0 * DEGREE, 2, 0.1, True),  # torso flexion
    Wave(3.0 * DEGREE, 0.0, 1, 0.65, False),  # torso bend
    Wave(9.0 * DEGREE, 0.0, 1, 0.0, True),  # torso twist
    Wave(15.0 * DEGREE, -3.0 * DEGREE, 1, 0.5, True),  # the left shoulder, with the right leg
    Wave(0.0, 1.0 * DEGREE, 1, 0.0, True),  # its abduction
    Wave(8.0 * DEGREE, 14.0 * DEGREE, 1, 0.53, True),  # the left elbow
)
RUN_WAVES = (
    Wave(0.012, 0.0, 2, -0.034, False),
    Wave(0.01, 0.0, 1, 0.2, False),
    Wave(0.035, -0.022, 2, 0.385, False),  # highest in flight
    Wave(3.5 * DEGREE, 0.0, 1, 0.12, False),
    Wave(1.5 * DEGREE, 9.0 * DEGREE, 2, 0.38, False),
    Wave(5.7 * DEGREE, 0.0, 1, 0.4, False),
    Wave(1.5 * DEGREE, -2.0 * DEGREE, 2, 0.15, False),
    Wave(4.0 * DEGREE, 0.0, 1, 0.62, False),
    Wave(16.0 * DEGREE, 0.0, 1, 0.88, False),
    Wave(24.0 * DEGREE, -12.0 * DEGREE, 1, 0.38, False),
    Wave(0.0, 7.0 * DEGREE, 1, 0.0, False),
    Wave(12.0 * DEGREE, 80.0 * DEGREE, 1, 0.38, False),
)

SHAPES = np.array([WALK, RUN], dtype=np.float64)
WAVES = np.array([WALK_WAVES, RUN_WAVES], dtype=np.float64)
# With both hands on a load the shoulders stay square: the torso's twist undoes the pelvis's yaw.
CARRYING_WAVES = WAVES.copy()
CARRYING_WAVES[:, 8] = WAVES[:, 5] * (-1, 1, 1, 1, 1)

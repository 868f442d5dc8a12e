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
    by_pace: float  # the share that grows with forward speed; the rest is the same for any step


WALK = Shape(
    lead=0.419,
    overlap=0.18,
    rise=0.42,
    power=2.875,
    rock=0.123,
    toe_off=0.96,
    strike=0.332,
    early_on=0.058,
    late_on=0.016,
    early_pitch=0.091,
    late_pitch=-0.057,
    early_up=0.03,
    late_up=0.004,
    arch=0.02,
)
RUN = Shape(
    lead=0.211,
    overlap=-0.384,
    rise=0.463,
    power=1.502,
    rock=0.055,
    toe_off=0.964,
    strike=0.18,
    early_on=-0.058,
    late_on=-0.014,
    early_pitch=0.593,
    late_pitch=0.211,
    early_up=0.084,
    late_up=0.006,
    arch=0.08,
)

WALK_WAVES = (
    Wave(0.006, 0.0, 2, 0.035, 1.0),  # pelvis forward
    Wave(0.018, 0.0, 1, 0.3, 0.0),  # pelvis left: over the standing foot
    Wave(0.014, -0.016, 2, 0.32, 0.5),  # pelvis up: highest in single stance
    Wave(2.5 * DEGREE, 0.0, 1, 0.15, 0.0),  # pelvis roll: the swinging hip drops
    Wave(0.7 * DEGREE, 0.0, 2, 0.35, 1.0),  # pelvis pitch
    Wave(5.0 * DEGREE, 0.0, 1, 0.5, 1.0),  # pelvis yaw: the hip leads its heel strike
    # The torso undoes the pelvis, so that the shoulders stay steady; free arms swing it further.
    Wave(0.7 * DEGREE, 2.0 * DEGREE, 2, 0.1, 1.0),  # torso flexion
    Wave(3.0 * DEGREE, 0.0, 1, 0.65, 0.0),  # torso bend
    Wave(9.0 * DEGREE, 0.0, 1, 0.0, 1.0),  # torso twist
    Wave(15.0 * DEGREE, -3.0 * DEGREE, 1, 0.5, 1.0),  # the left shoulder, with the right leg
    Wave(0.0, 1.0 * DEGREE, 1, 0.0, 1.0),  # its abduction
    Wave(8.0 * DEGREE, 14.0 * DEGREE, 1, 0.53, 1.0),  # the left elbow
)
RUN_WAVES = (
    Wave(0.019, 0.0, 2, -0.071, 0.0),
    Wave(0.01, 0.0, 1, 0.2, 0.0),
    Wave(0.03, -0.011, 2, 0.374, 0.0),  # highest in flight
    Wave(3.5 * DEGREE, 0.0, 1, 0.12, 0.0),
    Wave(1.5 * DEGREE, 9.0 * DEGREE, 2, 0.38, 0.0),
    Wave(3.3 * DEGREE, 0.0, 1, 0.4, 0.0),
    Wave(1.5 * DEGREE, -2.0 * DEGREE, 2, 0.15, 0.0),
    Wave(4.0 * DEGREE, 0.0, 1, 0.62, 0.0),
    Wave(16.0 * DEGREE, 0.0, 1, 0.88, 0.0),
    Wave(24.0 * DEGREE, -12.0 * DEGREE, 1, 0.38, 0.0),
    Wave(0.0, 7.0 * DEGREE, 1, 0.0, 0.0),
    Wave(12.0 * DEGREE, 80.0 * DEGREE, 1, 0.38, 0.0),
)

SHAPES = np.array([WALK, RUN], dtype=np.float64)
WAVES = np.array([WALK_WAVES, RUN_WAVES], dtype=np.float64)
# With both hands on a load the shoulders stay square: the torso's twist undoes the pelvis's yaw.
CARRYING_WAVES = WAVES.copy()
CARRYING_WAVES[:, 8] = WAVES[:, 5] * (-1, 1, 1, 1, 1)

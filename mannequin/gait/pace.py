"""How fast a person can go, and how long their steps then take."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.tracks import BRISK, FORWARD, LEFTWARD, RUNNING, TURNING, UPWARD
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.gait.course import Course
from mannequin.gravity import GRAVITY
from mannequin.smoothing import smoothed, widened
from worlds.arrays import Floats

# A step is STEP_SCALE × stature × (speed / √(g × stature)) ^ STEP_POWER. Fitted to the odd-numbered
# of 51 adults on a treadmill (BMClab datasets) by experiments/gait/fit.py.
STEP_SCALE, STEP_POWER = 0.674, 0.513
# Lengths, times and speeds are for the reference stature, and scale by dynamic similarity.
RUN_PERIOD, RUN_QUICKENING = 0.44, 0.017  # s a step, less this for each m/s
SHUFFLE_PERIOD, SLOWEST_WALK = 0.5, 0.3  # s a step on the spot; m/s from which the law above holds
LONGEST_SIDE, LONGEST_BACK, HIGHEST_STRIDE = 0.15, 0.28, 0.2  # m in one step
QUICKEST_SIDE, QUICKEST_BACK = 3.0, 2.4  # steps a second, beyond which they lengthen after all
WIDEST_TURN = 0.58  # rad in one step
BURDENED = 0.25  # share by which steps shorten under a load as heavy as the body
CROUCHED = 0.9  # and for each metre of crouch
STEEP, BRACING = (0.2, 0.4), 0.7  # grades between which a crouch is given up; s in which it is
CREEP = 0.1  # m/s, below which a track's grade means little


class Speeds(NamedTuple):
    """In m/s and rad/s."""

    sideways: float
    backward: float
    climbing: float
    turning: float


def top_speeds(mannequin: Mannequin) -> Speeds:
    """What a person does at ease, and so the most that a plan asks."""
    tempo = math.sqrt(mannequin.stature / REFERENCE_STATURE)
    return Speeds(0.3 * tempo, 0.45 * tempo, 0.32 * tempo, 1.2 / tempo)


def utmost_speeds(mannequin: Mannequin) -> Speeds:
    """The most that the footsteps can follow without crossing the legs or jolting a knee."""
    return Speeds(*np.multiply(top_speeds(mannequin), (2.0, 2.4, 1.4, 1.6)).tolist())


def steepness(course: Course) -> Floats:
    """In each frame: 1 on and near ground as steep as stairs, and 0 well away from it."""
    pace, half = course.pace, int(BRACING * course.rate)
    grade = np.abs(pace[:, UPWARD]) / np.maximum(np.hypot(*pace[:, [FORWARD, LEFTWARD]].T), CREEP)
    return smoothed(widened(np.interp(grade, STEEP, (0.0, 1.0)), half), half)


def step_length(stature: float, speed: Floats) -> Floats:
    """The metres from one heel strike to the other foot's, walking on the level."""
    return STEP_SCALE * stature * (speed / math.sqrt(GRAVITY * stature)) ** STEP_POWER


def natural_periods(course: Course) -> Floats:
    """The seconds that a step takes in each frame, straight ahead and unburdened."""
    stature, pace = course.mannequin.stature, course.pace
    tempo = math.sqrt(stature / REFERENCE_STATURE)
    speed = np.maximum(pace[:, BRISK], SLOWEST_WALK * tempo)
    walking = step_length(stature, speed) / speed
    going = np.clip(2.0 * pace[:, BRISK] / (SLOWEST_WALK * tempo) - 1.0, 0.0, 1.0)
    walking += (SHUFFLE_PERIOD * tempo - walking) * (1.0 - going)
    running = RUN_PERIOD * tempo - RUN_QUICKENING * pace[:, FORWARD]
    return walking + (running - walking) * pace[:, RUNNING]


def shortened(course: Course, periods: Floats) -> Floats:
    """The periods under the course's burden and crouch, and short enough for its climbs, turns,
    side steps and back steps."""
    person, pace = course.mannequin, course.pace
    size, heavy = person.stature / REFERENCE_STATURE, course.burden.mass if course.burden else 0.0
    periods = periods * (1.0 - BURDENED * min(heavy / person.mass, 1.0))
    periods *= 1.0 - CROUCHED * course.crouch / size
    tempo = math.sqrt(size)
    beat = np.maximum.reduce(
        [
            1.0 / periods,
            np.minimum(np.abs(pace[:, LEFTWARD]) / (LONGEST_SIDE * size), QUICKEST_SIDE / tempo),
            np.minimum(-pace[:, FORWARD] / (LONGEST_BACK * size), QUICKEST_BACK / tempo),
            np.abs(pace[:, UPWARD]) / (HIGHEST_STRIDE * size),
            np.abs(pace[:, TURNING]) / WIDEST_TURN,
        ]
    )
    return 1.0 / beat

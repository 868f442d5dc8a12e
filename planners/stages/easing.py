"""How the ground and the headroom along a path slow the walker, and make them crouch."""

import math
from typing import NamedTuple

import numpy as np

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.smoothing import smoothed, widened
from planners._kernels.relief import HEADROOM, LEVEL, ON_STEPS, RAMPING, X, Y
from planners.search.system import System
from planners.walker import Lie
from worlds.arrays import Floats
from worlds.lines import distances_along

SPACING = 0.025  # m between the points at which the relief is smoothed
# These are for the reference stature.
BRACING = 0.3  # m before and after a climb, for which the walker is already slow
EASY_DUCK = 0.93  # of the stature: what the spine gives, under something for which the knees bend
LOW_BEFORE, SINKING = 0.45, 0.4  # m each side of it: fully crouched; and half the way down
CROUCH_ON_STEPS = 0.06  # m at most, or the shins meet the nosings; the spine does the rest
STEPPING_SPEED, CROUCHING_SPEED = 0.9, 0.7  # m/s


class Easing(NamedTuple):
    """For each point of a path: the ground's height, the metres of crouch, the top speed, 1 on
    steps, and the terrain factor."""

    height: Floats
    crouch: Floats
    speed: Floats
    steps: Floats
    terrain: Floats


def easing_of(system: System, relief: Floats, terrain: Floats | float = 1.0) -> Easing:
    """From the rows of `relief_of`, and the terrain factor at each."""
    level, nothing = relief[:, LEVEL], np.zeros(len(relief))
    terrain = nothing + terrain
    if np.ptp(level) < 1e-3 and relief[:, HEADROOM].min() == np.inf and terrain.max() == 1.0:
        return Easing(level, nothing, nothing + np.inf, nothing, terrain)
    stature = system.task.mannequin.stature
    size = stature / REFERENCE_STATURE
    along = distances_along(relief[:, [X, Y]])
    even = np.arange(int(along[-1] / SPACING) + 2) * SPACING
    height = smoothed(np.interp(even, along, level), _points(RAMPING))
    lacking = np.maximum(EASY_DUCK * stature - relief[:, HEADROOM], 0.0)
    crouch = widened(np.interp(even, along, lacking), _points((LOW_BEFORE + SINKING) * size))
    on_steps = np.interp(even, along, relief[:, ON_STEPS])
    crouch = np.where(on_steps > 0.0, np.minimum(crouch, CROUCH_ON_STEPS * size), crouch)
    sinking = _points(SINKING * size)
    crouching, crouch = widened(crouch, sinking) > 0.0, smoothed(crouch, sinking)
    grade = np.gradient(smoothed(height, _points(RAMPING)), SPACING)
    slowness = np.maximum.reduce(
        [
            np.abs(grade) / system.limits.climbing,
            1.0 / system.walker.speeds(Lie(grade, np.interp(even, along, terrain), on_steps > 0.0)),
            on_steps / (STEPPING_SPEED * math.sqrt(size)),
            crouching / (CROUCHING_SPEED * math.sqrt(size)),
        ]
    )
    speed = 1.0 / np.maximum(widened(slowness, _points(BRACING * size)), 1e-9)
    height, crouch, speed = (np.interp(along, even, values) for values in (height, crouch, speed))
    return Easing(height, crouch, speed, relief[:, ON_STEPS], terrain)


def _points(metres: float) -> int:
    return round(metres / SPACING)

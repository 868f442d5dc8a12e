"""When each foot strikes the ground and leaves it.

In a walk, the heel strikes when it is farthest ahead of the pelvis, and the toes leave when they
are farthest behind (Zeni, Richards and Higginson 2008). A runner's foot is in the air at both
those moments, so a run's events are where the sole comes down to the ground and rises from it.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from mannequin.body import Mannequin
from mannequin.capture.joints import sole_heights
from mannequin.skeleton import FOOT, ROOT_YAW
from worlds.arrays import Floats

SMOOTHING = 0.012  # s, the deviation of a Gaussian; it passes half the power at 11 Hz
RETREAT = 0.01  # m that a foot must come back from its farthest point, to tell that from noise
TOUCH = 0.015  # m above its height in mid-stance, within which a sole is on the ground
AIRBORNE = 0.04  # m; at Zeni's events, captured soles are within 0.025 in walks, over 0.05 in runs


class Footfalls(NamedTuple):
    """One foot's events, in frames and their fractions."""

    strikes: Floats
    toe_offs: Floats


def footfalls(q: Floats, rate: float, mannequin: Mannequin) -> list[Footfalls]:
    """The events of the left foot and of the right, in F×53 poses at `rate` hertz."""
    feet = mannequin.capsules(q)[:, FOOT]
    heading = np.stack([np.cos(q[:, ROOT_YAW]), np.sin(q[:, ROOT_YAW])], axis=1)[:, None]
    heels, toes = (np.vecdot(feet[..., i : i + 2] - q[:, None, :2], heading) for i in (0, 3))
    curves = np.stack([heels, toes, sole_heights(q, mannequin)])
    curves = gaussian_filter1d(curves, SMOOTHING * rate, axis=1, mode="nearest")
    return [_one_foot(*curves[..., side]) for side in (0, 1)]


def _one_foot(heel: Floats, toe: Floats, height: Floats) -> Footfalls:
    # With time and direction reversed, leaving the ground is striking it.
    backwards = _strikes(-toe[::-1], -(heel + toe)[::-1], height[::-1])
    return Footfalls(_strikes(heel, heel + toe, height), len(heel) - 1 - backwards[::-1])


def _strikes(reach: Floats, ahead: Floats, height: Floats) -> Floats:
    """`reach` peaks as the foot arrives, and `ahead` falls through zero in mid-stance."""
    middles = np.flatnonzero((ahead[:-1] > 0) & (ahead[1:] <= 0))
    strikes = []
    for frame in find_peaks(reach, prominence=RETREAT)[0] if len(middles) else ():
        middle = middles[min(np.searchsorted(middles, frame), len(middles) - 1)]
        above = height[frame : middle + 1 if middle >= frame else None] - height[middle]
        if above[0] < AIRBORNE:
            before, peak, after = reach[frame - 1 : frame + 2]  # the top of their parabola
            strikes.append(frame + (after - before) / max(2 * (2 * peak - before - after), 1e-12))
        elif down := int(np.argmax(above < TOUCH)):
            strikes.append(frame + down - (TOUCH - above[down]) / (above[down - 1] - above[down]))
    return np.unique(strikes)

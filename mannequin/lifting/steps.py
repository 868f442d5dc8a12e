"""The few short steps between a walk's end and the stance for a lift."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels import footholds
from mannequin._kernels.footsteps import COLUMNS, COST, put_all_down
from mannequin._kernels.posing import LIMB, PITCH, SWIVEL, YAW, Z
from mannequin.anthropometry import REFERENCE_STATURE, SOLE
from mannequin.lifting.station import Station
from mannequin.manoeuvres.rows import feet_in, lay_feet
from mannequin.skeleton import FOOT
from mannequin.smoothing import ease, hump
from worlds.arrays import Floats
from worlds.frames import rotations_of, transformed
from worlds.index import index_of

# For the reference stature, set by eye.
LONGEST, SHUFFLE = 0.42, 0.22  # m that a foot passes the other; and if the hips must not sink
BEAT, SWING, SHIFT = 0.58, 0.44, 0.25  # s: from step to step; in the air; before and after them
TOE_LIFT, HEEL_LIFT = 0.025, 0.22  # m, rad
SWAY = 0.45  # of the way from between the feet to the standing one
GROUND_ABOVE = (0.04, 0.2)  # m up to which it is looked for: the toes may be under a low shelf
IN_PLACE = 0.002  # m or rad, within which a foot need not step


def grounded(station: Station, feet: Floats) -> Floats | None:
    """Feet (N×8) laid on the ground near them, or None if one has no firm foothold."""
    foot, T = station.mannequin.sizes.capsules[FOOT[0]], station.T_world_station
    steps = np.zeros((len(feet), COLUMNS))
    heading = np.column_stack([np.cos(feet[:, YAW]), np.sin(feet[:, YAW])])
    steps[:, :2], steps[:, Z] = feet[:, :2] - foot[3] * heading, feet[:, Z] - foot[6]
    steps[:, :3] = transformed(T, steps[:, :3])
    steps[:, footholds.YAW] = feet[:, YAW] + station.heading
    for above in GROUND_ABOVE:
        tried = steps - np.eye(COLUMNS)[Z] * (footholds.ABOVE - above)
        put_all_down(index_of(station.world), station.mannequin.sizes, tried, False)
        if tried[:, COST].max() < footholds.UNSOUND:
            steps = tried
            break
    else:
        return None
    ankles = (steps[:, :3] - T[:3, 3]) @ T[:3, :3] + (0.0, 0.0, SOLE + foot[6] - foot[2])
    angles = steps[:, [footholds.ROLL, footholds.PITCH, footholds.YAW]] - (0, 0, station.heading)
    laid = feet.copy()
    lay_feet(station.mannequin, laid, ankles, rotations_of(angles))
    return laid


class Steps(NamedTuple):
    """Each step's side, and the foot's row before and after it (N×2×8); the whole change of both
    feet (2×8); and the walker's size."""

    sides: tuple[int, ...]
    places: Floats
    change: Floats
    size: float

    @property
    def seconds(self) -> float:
        moving = 2 * SHIFT + SWING + BEAT * (len(self.sides) - 1)
        return moving * math.sqrt(self.size) if self.sides else 0.0

    @property
    def travel(self) -> Floats:
        return np.asarray(self.change[:, :3].mean(axis=0))

    def progress(self, time: Floats) -> Floats:
        """The share of the way that the body has gone."""
        return ease(time / self.seconds) if self.sides else np.zeros_like(time)

    def add_to(self, rows: Floats, time: Floats) -> Floats:
        """Step the feet of some rows, which have the time since the steps began. Gives the metres
        (F) by which the weight moves to the left, toward the standing foot."""
        feet, beats = feet_in(rows), time / math.sqrt(self.size)
        sway = np.zeros(len(rows))
        for n, (side, (before, after)) in enumerate(zip(self.sides, self.places, strict=True)):
            u = (beats - SHIFT - n * BEAT) / SWING
            feet[:, side, :SWIVEL] += ease(u)[:, None] * (after - before)[:SWIVEL]
            rise = abs(after[Z] - before[Z])
            feet[:, side, Z] += (TOE_LIFT * self.size + rise) * hump(u)
            feet[:, side, PITCH] += HEEL_LIFT * hump(u)
            shifting = hump((u * SWING + SHIFT) / (SWING + 2 * SHIFT))
            sway += SWAY * shifting * (feet[:, 1 - side, 1] - (before[1] + after[1]) / 2) / 2
        return sway


def steps_between(station: Station, before: Floats, after: Floats, first: int) -> Steps | None:
    """From both feet (2×8) to both, beginning with a side; None if a foot finds no ground."""
    size, change = station.mannequin.stature / REFERENCE_STATURE, after - before
    if np.abs(change[:, :SWIVEL]).max() < IN_PLACE:
        return Steps((), np.empty((0, 2, LIMB)), np.zeros_like(change), size)
    longest = size * (SHUFFLE if station.overhead and first else LONGEST)
    strides = max(math.ceil(np.hypot(*change[:, :2].mean(axis=0)) / longest), 1)
    sides, now, places = tuple((first + n) % 2 for n in range(strides + 1)), before.copy(), []
    for n, side in enumerate(sides, 1):
        place = after[side]
        if n < strides:
            laid = grounded(station, (before + n / strides * change)[side][None])
            if laid is None:
                return None
            place = laid[0]
        places.append((now[side].copy(), place))
        now[side] = place
    return Steps(sides, np.array(places), change, size)

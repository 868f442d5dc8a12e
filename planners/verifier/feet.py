"""Checks on the feet: planted ones stay put, and the contact flags hide nothing."""

import math
from collections.abc import Iterator

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, FOOT
from planners.verifier.faults import GROUND, Fault, faults_where, owned
from planners.verifier.poses import tilt_of
from worlds.arrays import Bools, Floats
from worlds.footing import MAX_SLOPE
from worlds.series import runs_in

MAX_SLIDE = 0.005  # m over one whole contact
MAX_FOOT_TILT = math.degrees(MAX_SLOPE) + 2.0  # degrees; `support` holds it to the ground's
MAX_UNPLANTED = 1.0  # s


def foot_faults(
    motion: Motion, person: int, T_world_foot: Floats, kneels: Bools
) -> Iterator[Fault]:
    """The faults of one person's feet, whose poses are F×2×4×4. In the frames in which the person
    `kneels`, hands and knees stand in for the feet."""
    planted = motion.foot_contact[:, person]
    names = [owned(motion, person, BODY_NAMES[foot]) for foot in FOOT]
    ends = motion.capsules[:, person, list(FOOT), :6].reshape(-1, 2, 2, 3)
    slide = np.column_stack([_slide(ends[:, side], planted[:, side]) for side in range(2)])
    yield from faults_where(
        "foot_slide",
        slide >= MAX_SLIDE,
        lambda f, side: (names[side], GROUND, f"it has slid {1000 * slide[f, side]:.1f} mm"),
    )
    tilt = tilt_of(T_world_foot)
    yield from faults_where(
        "stance",
        planted & (tilt > MAX_FOOT_TILT),
        lambda f, side: (names[side], GROUND, f"it is planted but tilts {tilt[f, side]:.1f}°"),
    )
    lifted = ~planted
    lifted[1:-1] = False
    yield from faults_where(
        "stance",
        lifted,
        lambda _, side: (names[side], GROUND, "a motion begins and ends on both feet"),
    )
    # A contact of one frame cannot slide, so it proves nothing and does not count.
    held = np.append(True, (planted[1:] & planted[:-1]).any(axis=1)) | kneels
    since = motion.time - np.maximum.accumulate(np.where(held, motion.time, -np.inf))
    yield from faults_where(
        "stance",
        since[:, None] > MAX_UNPLANTED,
        lambda _f, _: (names[0], names[1], f"neither has been planted for {MAX_UNPLANTED:g} s"),
    )


def _slide(ends: Floats, planted: Bools) -> Floats:
    """At each frame, how far the ends (F×2×3) of a foot have ranged since it was planted."""
    slide = np.zeros(len(ends))
    for first, stop in runs_in(planted):
        run = ends[first:stop]
        ranged = np.maximum.accumulate(run) - np.minimum.accumulate(run)
        slide[first:stop] = np.sqrt((ranged**2).sum(axis=2).max(axis=1))
    return slide

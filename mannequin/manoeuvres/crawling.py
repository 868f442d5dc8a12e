"""Getting down onto hands and knees, crawling, and getting up.

The limbs move one at a time, right hand, left knee, left hand, right knee, so three always bear
the body. Getting up is getting down, backward. Neither moves the stance.
"""

import cmath

import numpy as np

from mannequin._kernels.posing import PITCH, PLACED, Z, poses_of
from mannequin.anthropometry import SOLE
from mannequin.body import Mannequin
from mannequin.manoeuvres.abilities import ROUNDING, abilities
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.manoeuvres.kneeling import KNEES, radii_of, resting, rows_on, slope_under
from mannequin.manoeuvres.rows import (
    curve,
    feet_in,
    frame_times,
    hands_in,
    planted_in,
    row_of,
    slopes_of,
)
from mannequin.manoeuvres.site import Site
from mannequin.manoeuvres.tables import floor
from mannequin.skeleton import DOF_NAMES, FIRST_DOF, FOOT, HEAD, NECK, ROOT_YAW
from mannequin.smoothing import hump, smoothstep
from worlds.arrays import Bools, Floats
from worlds.world import World

HERE = Stance(0.0, 0.0, 0.0, 0.0)
CYCLE = 1.5  # s at the reference stature
LIFTS = np.array([[0.5, 0.0], [0.25, 0.75], [0.25, 0.75]])  # of a cycle, when each limb sets off
SWING = 0.25  # of a cycle
CLEARANCES = np.array([[0.03], [0.012], [0.035]])  # m at the reference stature
GATHERING = 0.15  # of a cycle, in which the hips reach their speed, and lose it
SWAY = 0.02  # m of the hips toward the knee that bears them
SAME_POSE = 0.02  # m and rad, within which a pose is the one on all fours
TRUNK = slice(FIRST_DOF[NECK])
BOWING = [
    ROOT_YAW - 1,
    *(DOF_NAMES.index(f"{name}_flexion") for name in ("lumbar", "thorax", "chest")),
]
GAZE = slice(FIRST_DOF[NECK], FIRST_DOF[HEAD + 1])


def get_down(
    world: World, mannequin: Mannequin, pose: Floats, stance: Stance, rate: float
) -> Clip | None:
    """From standing to all fours. None if a hand, a knee or a toe would have no ground."""
    site = Site(world, mannequin, stance)
    if (down := _lowering(site, row_of(mannequin, site.local(pose)), rate)) is None:
        return None
    return site.clip(pose, *down, HERE)


def get_up(
    world: World, mannequin: Mannequin, pose: Floats, stance: Stance, rate: float, standing: Floats
) -> Clip | None:
    """From all fours to the pose `standing`, which may be from any place. None if `pose` is not at
    rest on all fours, or if the feet have no firm ground."""
    x, y = mannequin.body_poses(standing)[FOOT, :2, 3].mean(axis=0)
    upright = Site(world, mannequin, Stance(x, y, 0.0, standing[ROOT_YAW])).local(standing)
    site = Site(world, mannequin, stance)
    if (risen := site.standing(row_of(mannequin, upright), 0.0, 0.0)) is None:
        return None
    if (down := _lowering(site, risen[0], rate)) is None:
        return None
    return _from_all_fours(site, pose, down[0][::-1], down[1][::-1].copy(), risen[1])


def crawl(
    world: World,
    mannequin: Mannequin,
    pose: Floats,
    stance: Stance,
    rate: float,
    ahead: float,
    turn: float,
) -> Clip | None:
    """One cycle, from rest to rest, that goes `ahead` metres along its mean heading and turns to
    the left. None if that is too far, if `pose` is not at rest on all fours, or if a limb would
    have no ground."""
    able, site = abilities(mannequin), Site(world, mannequin, stance)
    if not (0.0 <= ahead <= able.crawl_step + ROUNDING and abs(turn) <= able.crawl_turn + ROUNDING):
        return None
    way = cmath.rect(ahead, 0.5 * turn)
    end = Stance(way.real, way.imag, 0.0, turn)
    before, after = resting(site, HERE), resting(site, end)
    if before is None or after is None:
        return None
    seconds = CYCLE * site.size**0.5
    phase = frame_times(seconds, rate) / seconds
    swung = np.clip((phase[:, None, None] - LIFTS) / SWING, 0.0, 1.0)
    limbs = before + (after - before) * smoothstep(swung)[..., None]
    limbs[..., Z] += site.size * CLEARANCES * hump(swung)
    gone = _gone(phase)
    slopes = np.interp(gone, (0.0, 1.0), [slope_under(mannequin, at) for at in (before, after)])
    sway = SWAY * site.size * hump(swung[:, KNEES]) @ (-1.0, 1.0)
    hips = np.column_stack([gone * end.x, gone * end.y + sway, gone * turn, slopes])
    q = poses_of(mannequin.sizes, rows_on(mannequin, limbs, hips))
    end = end._replace(z=float(site.heights(np.array([end[:2]]), np.zeros(1))[0]) - SOLE)
    if not np.isfinite(end.z):
        return None
    return _from_all_fours(site, pose, q, np.zeros((len(q), 2), np.bool_), end)


def _gone(phase: Floats) -> Floats:
    """The share of the way at a steady speed, between two ramps."""
    early, late = np.maximum(GATHERING - phase, 0.0), np.maximum(phase - 1.0 + GATHERING, 0.0)
    return (phase - 0.5 * GATHERING + (early**2 - late**2) / (2.0 * GATHERING)) / (1.0 - GATHERING)


def _lowering(site: Site, first: Floats, rate: float) -> tuple[Floats, Bools] | None:
    """The poses and the contacts from a standing row to all fours."""
    if (limbs := resting(site, HERE)) is None:
        return None
    mannequin, first, level, hips = site.mannequin, first.copy(), limbs.copy(), np.zeros((2, 4))
    level[..., Z], hips[0, 3] = radii_of(mannequin)[:, None] + SOLE, slope_under(mannequin, limbs)
    last, drawn = rows_on(mannequin, np.array([limbs, level]), hips)
    times, keys = floor.DOWN.sized(mannequin)
    # The table is drawn on the level. The lower the hips are, the more the ground's shape tells.
    lowered = np.interp(keys[:, Z], (drawn[Z], mannequin.hip_height), (1.0, 0.0))
    keys[:, TRUNK] += lowered[:, None] * (last - drawn)[TRUNK]
    feet, rises = (
        feet_in(keys),
        np.array([feet_in(last - drawn)[:, Z], feet_in(first - drawn)[:, Z]]),
    )
    for side in range(2):
        places = feet_in(last)[side, 0], feet_in(first)[side, 0]
        feet[:, side, Z] += np.interp(feet[:, side, 0], places, rises[:, side])
    feet[..., PITCH] -= hips[0, 3]
    hands_in(keys)[..., :PLACED] += hands_in(last)[:, :PLACED]
    hands_in(first)[:, :PLACED] = hands_in(keys)[1, :, :PLACED]
    # Someone who begins in a crouch does not straighten up on the way.
    keys[:, Z] = np.minimum(keys[:, Z], first[Z])
    keys[:, BOWING] = np.maximum(keys[:, BOWING], np.minimum(first[BOWING], last[BOWING]))
    keys = floor.DOWN.tied(keys, first, last)
    rows = curve(times, keys, slopes_of(times, keys), frame_times(times[-1], rate))
    return poses_of(mannequin.sizes, rows), planted_in(rows)


def _from_all_fours(
    site: Site, pose: Floats, q: Floats, contact: Bools, end: Stance
) -> Clip | None:
    """The clip of poses that begin at `pose`, but for where the head is turned."""
    clip = site.clip(pose, q, contact, end)
    apart = site.local(pose) - q[0]
    fading = np.cos(np.linspace(0.0, 0.5 * np.pi, len(q)))[1:, None] ** 2
    clip.q[1:, GAZE] += fading * apart[GAZE]
    apart[GAZE] = 0.0
    return clip if np.abs(apart).max() <= SAME_POSE else None

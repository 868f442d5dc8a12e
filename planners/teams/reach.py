"""Where one of two carriers can hold their end, for each pitch of the load.

The hands are rigid with the load, so the wrists tie its pitch to their height: the lower carrier on
a stair holds it high, and the upper one low. The arms' IK finds that band of heights.
"""

from dataclasses import dataclass

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.balance import lean_against
from mannequin.body import Mannequin
from mannequin.grip import grip_of, holdable, with_lean, with_load
from mannequin.load import Load
from mannequin.skeleton import CHEST, FIRST_DOF, LUMBAR, ROOT_YAW, SHANK, THIGH
from mannequin.smoothing import smoothed
from worlds.arrays import Bools, Floats
from worlds.series import interpolated, stretches_of

PITCHES = np.radians(np.arange(-40.0, 41.0, 5.0))  # by which the load rises away from the carrier
# Lengths are in metres at the reference stature.
HEIGHTS, AHEADS = np.arange(0.8, 1.56, 0.025), np.arange(0.17, 0.6, 0.03)
SWIVELS = np.radians([8.0, 18.0, 32.0])
ELBOWING = 0.5  # the share of a grip's worth that a radian of swivel takes, for the room it needs
SPARE_HEIGHT, SPARE_AHEAD = 0.02, 0.045  # kept in hand for the sway and the closing of the chain
FEWEST = 2  # distances that must work at a height
EASY_HEIGHT, EASY_AHEAD = 0.95, 0.28
CLIMBING = np.radians([70.0, 70.0, 12.0])  # the gait's hip, knee and pelvis on a steep stair
TWISTED = np.radians(20.0)  # by which the feet may be turned from the load there
SCREENED = (0.0, 0.5, 0.82, 1.0)  # the shares of a tilt at which a grip is tried
LACKING = 0.05  # the share of a grip's worth that is left for each pitch at which it fails

Tilts = tuple[float, float]  # the least and the greatest pitch that a way is likely to ask
LEVEL: Tilts = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Reach:
    """For each of N rising `pitches`: the least, the easiest and the greatest height of the grasps
    (`band`, N×3), and their distance from the carrier at each of `heights` (`aheads`, N×H)."""

    pitches: Floats
    band: Floats
    heights: Floats
    aheads: Floats

    def band_at(self, pitch: Floats) -> Floats:
        return interpolated(pitch, self.pitches, self.band)

    def ahead(self, pitch: Floats, height: Floats) -> Floats:
        rows, columns = self.aheads.shape
        row = np.interp(pitch, self.pitches, np.arange(rows))
        column = np.interp(height, self.heights, np.arange(columns))
        i, j = row.astype(int), column.astype(int)
        below, right = np.minimum(i + 1, rows - 1), np.minimum(j + 1, columns - 1)
        near, far = (
            self.aheads[k, j] + (column - j) * (self.aheads[k, right] - self.aheads[k, j])
            for k in (i, below)
        )
        return np.asarray(near + (row - i) * (far - near))


def lean_for(person: Mannequin, mass: float, behind: bool) -> Floats:
    """What balances the kilograms in someone's hands (53). Behind them, the pull is by the hips."""
    ahead = 0.0 if behind else EASY_AHEAD * person.stature / REFERENCE_STATURE
    return lean_against(person, mass, np.array([ahead, 0.0, 0.0]))[0]


def grip_on(person: Mannequin, end: Load, behind: bool, stairs: bool) -> Grip:
    """The grip on a load as one carrier sees it, whose mass is their share. Raises InputError if a
    hand would sink into it."""
    empty = grip_of(person, None)
    stances = empty.stances
    if stairs:
        climbing = stances[[0, 0]]
        climbing[:, FIRST_DOF[list(THIGH)]], climbing[:, FIRST_DOF[list(SHANK)]] = CLIMBING[:2]
        climbing[:, ROOT_YAW - 1], climbing[:, ROOT_YAW] = CLIMBING[2], (-TWISTED, TWISTED)
        climbing[:, FIRST_DOF[LUMBAR : CHEST + 1] + 2] = -climbing[:, [ROOT_YAW]] / 3
        stances = np.vstack([stances, climbing])
    return with_lean(with_load(empty, end), person, stances, lean_for(person, end.mass, behind))


def holds_at(pitch: Floats, height: Floats, ahead: Floats, behind: bool) -> Floats:
    """As rows of six, in the carrier's frame."""
    sign, nothing = -1.0 if behind else 1.0, np.zeros(())
    columns = sign * ahead, nothing, height, nothing, -sign * pitch, nothing
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def screened(person: Mannequin, grip: Grip, behind: bool, tilts: Tilts) -> tuple[float, Grip]:
    """How well a grip serves at some tilts (0: not at all), and the grip with its best swivel."""
    pitches = np.unique(np.outer(tilts, SCREENED))
    ease = np.exp(-np.abs(HEIGHTS - EASY_HEIGHT) / 0.15)
    grips = [grip._replace(swivel=float(swivel)) for swivel in SWIVELS]
    scores = []
    for each in grips:
        works = _tried(person, each, behind, pitches, 0.0)
        counts = works.sum(axis=2)
        room = (np.minimum(counts, 2 * FEWEST) * (counts >= FEWEST)) @ ease
        narrow = 1.0 - ELBOWING * each.swivel
        lacking = LACKING ** (room == 0.0).sum() * room[pitches == 0.0].any()
        scores.append(narrow * lacking * np.sqrt(room).sum())
    return float(max(scores)), grips[int(np.argmax(scores))]


def reach_of(person: Mannequin, grip: Grip, behind: bool, nearest: float) -> Reach | None:
    """The holds that are at least `nearest` from the carrier; None if none of them is level."""
    size, works = person.stature / REFERENCE_STATURE, _tried(person, grip, behind, PITCHES, nearest)
    heights, aheads = size * HEIGHTS, size * AHEADS
    roomy = works.sum(axis=2) >= FEWEST
    if not roomy[len(PITCHES) // 2].any():
        return None
    rows = _run_round(roomy.any(axis=1), len(PITCHES) // 2)
    band, table = [], []
    for row in rows:
        run = _run_round(roomy[row], int(np.median(np.flatnonzero(roomy[row]))))
        least = np.where(works[row, run], aheads, np.inf).min(axis=1)
        most = np.where(works[row, run], aheads, -np.inf).max(axis=1)
        chosen = np.minimum(least + SPARE_AHEAD * size, (least + most) / 2)
        table.append(np.interp(heights, heights[run], chosen))
        low, high = heights[run[[0, -1]]]
        spare = min(SPARE_HEIGHT * size, (high - low) / 2)
        ease = min(2.5 * SPARE_HEIGHT * size, (high - low) / 2)
        band.append(
            (low + spare, np.clip(EASY_HEIGHT * size, low + ease, high - ease), high - spare)
        )
    even = smoothed(smoothed(np.array(table), 1).T, 2).T
    return Reach(PITCHES[rows], np.array(band), heights, even)


def _tried(person: Mannequin, grip: Grip, behind: bool, pitches: Floats, nearest: float) -> Bools:
    """Which holds work, by pitch, height and distance."""
    size = person.stature / REFERENCE_STATURE
    holds = holds_at(pitches[:, None, None], size * HEIGHTS[:, None], size * AHEADS, behind)
    works = holdable(grip, holds.reshape(-1, 6)).reshape(holds.shape[:-1])
    return np.asarray(works & (size * AHEADS >= nearest))


def _run_round(flags: Bools, at: int) -> np.ndarray:
    """The places of the run of true flags that is nearest to one place."""
    return min(stretches_of(np.flatnonzero(flags)), key=lambda run: np.abs(run - at).min())

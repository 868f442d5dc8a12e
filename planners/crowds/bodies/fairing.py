"""From a person's track in a crowd, whose velocity may jump, to one that the gait can follow.

The body turns ahead of time, and toward where it goes. What is still too fast is given more time,
by leading and then lagging as little as can be. Last, the corners are rounded.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from mannequin.body import Mannequin
from mannequin.gait.keys import MAX_ACCELERATION
from mannequin.gait.pace import Speeds, top_speeds, utmost_speeds
from mannequin.motion import MIN_FRAME_RATE
from mannequin.smoothing import smoothed, widened
from planners.crowds.times import STEP
from worlds.arrays import Floats
from worlds.series import interpolated

RATE = MIN_FRAME_RATE
SPARE = 2.0  # s of standing before and after a track, into which its rounding spreads
JITTER, ROUNDING, FORESIGHT = 0.2, 0.55, 0.8  # s each side: of speeds; of corners; of a turn
CREEP = 0.1  # m/s, under which the body waits, and then makes up the way in one step
WORTH_A_STEP = (0.1, 0.3)  # m, and radians
HASTE, BRISK = 1.25, 1.9  # on the crowd's speed, to make up time; but no more m/s than a walk's
BACKING = 2.2  # radians from the heading, beyond which a move is made backward
STILL = 1e-6  # m or radians between two frames
ROUNDS = 12  # of more rounding, where the acceleration is still too high


class Faired(NamedTuple):
    """A track (F×4) at RATE, the clock's time of each frame, and that of the crowd's pose for
    which it stands."""

    track: Floats
    times: Floats
    shown: Floats


class Manner(NamedTuple):
    """For each pose. As `care` rises from 0 to 1, the limits fall from near the gait's utmost to an
    easy pace. The pose is aimed at `lag` seconds late, and turned `aside` by radians."""

    care: Floats
    lag: Floats
    aside: Floats


def faired(
    mannequin: Mannequin, times: Floats, poses: Floats, offset: float, free: float, manner: Manner
) -> Faired:
    """For poses as in a stretch, of a body `offset` behind its cylinder's axis. No frame is before
    the time `free`."""
    spare = _steps(SPARE)
    times = times[0] + STEP * np.arange(-spare, len(times) + spare)
    poses = np.pad(poses, ((spare, spare), (0, 0)), "edge")
    care, lag, aside = (np.pad(series, spare, "edge") for series in manner)
    poses[:, 3] = np.unwrap(poses[:, 3])
    poses[:, :2] += offset * ahead_of(poses)
    poses = smoothed(_stilled(poses), _steps(JITTER))
    easy, utmost = np.array(top_speeds(mannequin)), np.array(utmost_speeds(mannequin))
    most = Speeds(*(easy + np.outer(0.8 * (1.0 - care), utmost - easy)).T)
    poses[:, 3] = _headings(poses, most) + aside
    poses[:, :2] -= offset * ahead_of(poses)
    due = _retimed(times + lag, poses, most, free)
    frames = np.arange(math.ceil(due[0] * RATE), math.ceil(due[-1] * RATE) + 1) / RATE
    track = interpolated(frames, due, poses)
    track = _rounded(track, np.interp(frames, due, care))
    shown = np.interp(frames, due, times)
    needed = (shown >= times[spare]) & (shown <= times[-spare - 1] + 1.0 / RATE)
    needed[1:] |= np.abs(np.diff(track, axis=0)).max(axis=1) > STILL
    first, last = np.flatnonzero(needed)[[0, -1]]
    return Faired(*(rows[max(first - 1, 0) : last + 1] for rows in (track, frames, shown)))


def ahead_of(track: Floats) -> Floats:
    """The unit vector (N×2) of each row's heading."""
    return np.column_stack([np.cos(track[:, 3]), np.sin(track[:, 3])])


def _steps(seconds: float) -> int:
    return round(seconds / STEP)


def _velocities(poses: Floats) -> np.ndarray:
    """Forward + i leftward."""
    return np.gradient(poses[:, 0] + 1j * poses[:, 1], STEP) * np.exp(-1j * poses[:, 3])


def _stilled(poses: Floats) -> Floats:
    """The gait lifts a foot for any move at all, so it would mark time through a whole jam."""
    creeping = np.abs(_velocities(smoothed(poses, _steps(ROUNDING)))) < CREEP
    creeping[0], rows = False, poses.tolist()
    for n in np.flatnonzero(creeping).tolist():
        held, now = rows[n - 1], rows[n]
        if math.dist(held[:2], now[:2]) < WORTH_A_STEP[0]:
            now[:3] = held[:3]
            now[3] = held[3] if abs(now[3] - held[3]) < WORTH_A_STEP[1] else now[3]
    return np.array(rows)


def _headings(poses: Floats, most: Speeds) -> Floats:
    velocity = _velocities(poses)
    speed, aside = np.abs(velocity), np.angle(velocity)
    allowed = np.arcsin(np.minimum(0.7 * most.sideways / np.maximum(speed, 1e-9), 1.0))
    turned = (allowed < np.pi / 2) & (np.abs(aside) < BACKING)
    wanted = poses[:, 3] + turned * (aside - np.clip(aside, -allowed, allowed))
    # The heading of the faster moments counts for more, so turns are made while going slowly.
    weight, half = 1.0 + (speed / most.sideways) ** 2, _steps(FORESIGHT)
    early = smoothed(weight * (wanted - wanted[0]), half) / smoothed(weight, half) + wanted[0]
    # Midway between the nearest series, above and below, that turn no faster than they may.
    reach = np.cumsum(most.turning * STEP)
    above, below = (_envelope(sign * early, reach) for sign in (1.0, -1.0))
    return (above - below) / 2


def _envelope(values: Floats, reach: Floats) -> Floats:
    later = np.maximum.accumulate(values + reach) - reach
    return np.maximum(later, np.maximum.accumulate((values - reach)[::-1])[::-1] + reach)


def _retimed(times: Floats, poses: Floats, most: Speeds, free: float) -> Floats:
    """The times nearest to the crowd's, by least squares, that leave each move time enough."""
    velocity, change = _velocities(poses), np.abs(np.gradient(poses, STEP, axis=0))
    speed = np.abs(velocity)
    shares = [
        np.abs(velocity.imag) / most.sideways,
        -velocity.real / most.backward,
        change[:, 2] / most.climbing,
        change[:, 3] / most.turning,
        np.minimum(speed / BRISK, 1.0),
        np.clip(speed / CREEP, 0.1, 1.0) / HASTE,
    ]
    needed = np.cumsum(STEP * np.maximum.reduce(shares))
    slack = isotonic_regression(times - needed, weights=CREEP + speed).x
    return np.asarray(needed + np.maximum(slack, free - needed[0]))


def _rounded(track: Floats, care: Floats) -> Floats:
    half = round(ROUNDING * RATE)
    track = smoothed(track, half)
    for _ in range(ROUNDS):
        acceleration = np.hypot(*np.gradient(np.gradient(track[:, :2], axis=0), axis=0).T) * RATE**2
        sharp = acceleration > MAX_ACCELERATION * (0.9 - 0.5 * care)
        if not sharp.any():
            break
        share = smoothed(widened(sharp.astype(float), 2 * half), half)
        track += share[:, None] * (smoothed(track, half) - track)
    return track

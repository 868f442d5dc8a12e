"""From a user's timed places to a smooth track on the ground, or to the limit that they pass."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mannequin._kernels.following import FOLLOWED, IN_THE_WAY, NO_GROUND, follow_ground
from mannequin._kernels.tracks import FORWARD, LEFTWARD, TURNING, UPWARD
from mannequin.gait.course import LEAD_IN, LEAD_OUT, Course
from mannequin.gait.pace import utmost_speeds
from mannequin.motion import MAX_SPEED
from mannequin.smoothing import smoothed
from worlds.arrays import Floats
from worlds.bounded import bounded_array
from worlds.errors import InputError
from worlds.footing import MAX_SLOPE, MAX_STEP
from worlds.index import index_of
from worlds.wording import coordinates
from worlds.world import World

ROUNDING = 0.6  # s each side of a key, over which its corner is rounded, at least
SETTING_OFF = 2.0  # m/s², to which a longer rounding keeps a sharp change of speed
RAMPING = 0.5  # s each side, over which steps become a ramp
MAX_DURATION = 3600.0  # s
MAX_ACCELERATION = 3.0  # m/s²
ROUNDED_OFF = 1.001  # so that a speed given exactly at its limit passes


def checked_keys(keys: Sequence[Sequence[float]] | Floats) -> Floats:
    """N×4: the time, x, y, and the heading in degrees."""
    rows = bounded_array(keys)
    if rows.shape[1:] != (4,) or not len(rows):
        raise InputError("keys must be rows of four finite numbers: the time, x, y and the heading")
    if (np.diff(rows[:, 0]) <= 0).any():
        raise InputError(
            f"key {np.argmax(np.diff(rows[:, 0]) <= 0) + 1} is not later than the last"
        )
    if (duration := rows[-1, 0] - rows[0, 0]) > MAX_DURATION:
        raise InputError(f"the keys last {duration:g} s, over the limit of {MAX_DURATION:g} s")
    return rows


def velocities(rows: Floats) -> NDArray[np.complex128]:
    """x + iy from each of the checked keys to the next, with the rest before and after them."""
    return np.pad(np.diff(rows[:, 1] + 1j * rows[:, 2]) / np.diff(rows[:, 0]), 1)


def track_through(rows: Floats, height: float, rate: float) -> Floats:
    """A level track at `height` through checked keys."""
    # A corner's acceleration peaks at its change of velocity over the rounding.
    jump = min(float(np.abs(np.diff(velocities(rows))).max()), MAX_SPEED)
    rounding = max(ROUNDING, jump / SETTING_OFF)
    count = math.ceil((LEAD_IN + np.ptp(rows[:, 0]) + 2 * rounding + LEAD_OUT) * rate) + 1
    times = rows[0, 0] - LEAD_IN - rounding + np.arange(count) / rate
    x, y, heading = (np.interp(times, rows[:, 0], column) for column in rows.T[1:])
    track = np.column_stack([x, y, np.full(count, height), np.radians(heading)])
    return smoothed(track, int(rounding * rate))


def grounded(world: World, track: Floats, rate: float) -> Floats:
    """The track at the height of the ground, which it follows from its first row."""
    track = track.copy()
    row, fault = follow_ground(index_of(world), track)
    if fault == FOLLOWED:
        track[:, 2] = smoothed(track[:, 2], int(RAMPING * rate))
        return track
    at = f"at {coordinates(track[row, :2])}"
    if fault == IN_THE_WAY:
        raise InputError(
            f"{at} something higher than the highest step, {MAX_STEP:g} m, is in the way"
        )
    if fault == NO_GROUND:
        raise InputError(
            f"{at} there is no ground within the highest step, {MAX_STEP:g} m, of the height "
            f"{track[max(row - 1, 0), 2]:.2f}" + ("" if row else "; give the ground's `height`")
        )
    raise InputError(f"{at} the ground is steeper than the limit of {math.degrees(MAX_SLOPE):.0f}°")


def check_pace(course: Course) -> None:
    """Refuse a course that asks for more than a person can do."""
    pace, most = course.pace, utmost_speeds(course.mannequin)
    velocity = np.gradient(course.track[:, :2], axis=0) * course.rate
    acceleration = np.linalg.norm(np.gradient(velocity, axis=0), axis=1) * course.rate
    turning = np.degrees([*np.abs(pace[:, TURNING]), most.turning])
    for what, values, limit, unit in (
        ("the speed", pace[:, FORWARD], MAX_SPEED, "m/s"),
        ("the speed backward", -pace[:, FORWARD], most.backward, "m/s"),
        ("the speed sideways", np.abs(pace[:, LEFTWARD]), most.sideways, "m/s"),
        ("the speed up or down", np.abs(pace[:, UPWARD]), most.climbing, "m/s"),
        ("the rate of turn", turning[:-1], turning[-1], "°/s"),
        ("the acceleration", acceleration, MAX_ACCELERATION, "m/s²"),
    ):
        if values.max() > ROUNDED_OFF * limit:
            at = coordinates(course.track[values.argmax(), :2])
            raise InputError(
                f"at {at} {what} is {values.max():.3g} {unit}, over the limit of "
                f"{limit:.3g} {unit}; give the keys there more time"
            )

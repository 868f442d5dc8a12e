"""A motion's frames and a timetable's keys in one sequence, so that all moves evenly in a step."""

from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.moving import Timetable


class Moments(NamedTuple):
    """M moments, each a `share` of the way from its `frame` to the next."""

    frame: Ints
    share: Floats
    places: Floats  # M×4: the timetable's x, y, z and unwrapped heading in radians

    def of(self, values: Floats) -> Floats:
        """The values (F×…) of the frames, at these moments."""
        now, then = values[self.frame], values[np.minimum(self.frame + 1, len(values) - 1)]
        return now + self.share.reshape(-1, *[1] * (values.ndim - 1)) * (then - now)

    def part(self, rows: slice) -> "Moments":
        return Moments(self.frame[rows], self.share[rows], self.places[rows])


def keys_passed(timetable: Timetable, times: Floats) -> Floats:
    """How many keys have come by each time, over all laps. A lap's last is the next one's first.

    These are floats, as a short lap overflows an integer.
    """
    when = timetable.keys[:, 0]
    if not timetable.repeat:
        return np.searchsorted(when, times, side="right").astype(float)
    with np.errstate(over="ignore", invalid="ignore"):
        laps, into = np.divmod(times - when[0], when[-1] - when[0])
        count = laps * (len(when) - 1) + np.searchsorted(when[:-1] - when[0], into, side="right")
    return np.where(times < when[0], 0.0, count)


def moments_of(timetable: Timetable, times: Floats, frames: slice) -> Moments:
    """These frames of a motion, and every key between the first and the last."""
    keys, own = timetable.keys, np.arange(len(times))[frames]
    passed = keys_passed(timetable, times[own]).astype(np.int64)
    numbers = np.arange(passed[0], passed[-1])
    laps, rows = np.divmod(numbers, len(keys) - timetable.repeat)
    # From the keys themselves: at a rounded time, a quick move would be caught halfway.
    passing = keys[rows] + laps[:, None] * (keys[-1] - keys[0]) * (1, 0, 0, 0, 1)
    passing[:, 4] = np.radians(passing[:, 4])
    frame = np.repeat(own[:-1], np.diff(passed))
    share = (passing[:, 0] - times[frame]) / (times[frame + 1] - times[frame])
    before = passed - passed[0]
    return Moments(
        np.insert(frame, before, own),
        np.insert(share.clip(0.0, 1.0), before, 0.0),
        np.insert(passing[:, 1:], before, timetable.at(times[own]), axis=0),
    )

"""The movers that an agent has noticed, as boxes, and where it expects them to be."""

from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats

STILL = 0.02  # m/s or rad/s
FORGOTTEN = 4.0  # s after which what moved out of sight could be anywhere
TURNING_BACK, DOUBT = 2.5, 0.25  # s for which it may reverse; the m by which that is discounted
WARY = 10.0  # s after a vehicle stops, for which it may set off again
MOST_SWING = np.pi / 2  # rad that a turn is expected to go on for


class Sighting(NamedTuple):
    """`pose` is the x, y, z and heading of a mover's origin at `time`, and `velocity` their rates.
    `bounds` (2×3) are in its own frame. A vehicle's `habit` is the velocity that it had when it
    was last seen under way, at the time `stopped`."""

    time: float
    pose: Floats
    velocity: Floats
    bounds: Floats
    habit: Floats | None = None
    stopped: float = 0.0

    @property
    def moving(self) -> bool:
        return bool(np.abs(self.velocity).max() > STILL)

    @property
    def restless(self) -> bool:
        """Whether it moves, or may soon."""
        return self.moving or (self.habit is not None and self.time - self.stopped < WARY)

    @property
    def box(self) -> Floats:
        """7: the centre, the heading and the half sizes."""
        middle = self.bounds.mean(axis=0)
        flat = complex(*middle[:2]) * np.exp(1j * self.pose[3])
        centre = self.pose[:3] + (flat.real, flat.imag, middle[2])
        return np.array([*centre, self.pose[3], *np.ptp(self.bounds, axis=0) / 2])

    def is_level_with(self, low: float, high: float) -> bool:
        """Whether it is between two heights, or soon will be."""
        rise = FORGOTTEN * self.velocity[2]
        bottom, top = self.pose[2] + self.bounds[:, 2]
        return bool(bottom + min(rise, 0.0) < high and top + max(rise, 0.0) > low)

    def closest(self, points: Floats, now: float, later: Floats) -> Floats:
        """The gaps some seconds after `now`, whether it keeps on or, less likely, turns back or
        sets off again."""
        since = now - self.time
        soon, gaps = np.minimum(later, TURNING_BACK), self.gaps(points, since + later)
        if self.habit is None or self.stopped == self.time:
            return np.minimum(gaps, self.gaps(points, since - soon) + DOUBT)
        again = self._replace(velocity=self.habit)
        either = np.minimum(again.gaps(points, soon), again.gaps(points, -soon))
        return np.minimum(gaps, either + DOUBT)

    def gaps(self, points: Floats, later: Floats | float) -> Floats:
        """The metres on the map from …×2 points to the box, once it has kept on for the seconds
        `later`; negative inside it."""
        x, y, _, heading = self.pose.tolist()
        east, north, _, turning = self.velocity.tolist()
        offset = points[..., 0] - x - east * later + 1j * (points[..., 1] - y - north * later)
        if turning:
            heading += np.clip(turning * later, -MOST_SWING, MOST_SWING)
        local = offset * np.exp(-1j * heading)
        (x0, y0, _), (x1, y1, _) = self.bounds.tolist()
        along = np.abs(local.real - 0.5 * (x0 + x1)) - 0.5 * (x1 - x0)
        across = np.abs(local.imag - 0.5 * (y0 + y1)) - 0.5 * (y1 - y0)
        outside = np.hypot(np.maximum(along, 0.0), np.maximum(across, 0.0))
        return np.asarray(outside + np.minimum(np.maximum(along, across), 0.0))

"""The movers that an agent has noticed, as boxes, and where it expects them to be."""

from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats

STILL = 0.02  # m/s or rad/s
FORGOTTEN = 4.0  # s after which what moved out of sight could be anywhere
TURNING_BACK, DOUBT = 2.5, 0.25  # s for which it may reverse; the m by which that is discounted
TURNS_AFTER = np.array([0.0, 1.2])  # s at which that is tried
WARY = 10.0  # s after a vehicle stops, for which it may set off again
PLACES, SAME_LANE = 200, 0.3  # that are remembered of a mover; m beside its line
WHIRLING = 1.7  # rad/s from which it is taken to fill the circle that it sweeps
MOST_SWING = np.pi  # rad that a turn is expected to go on for


class Sighting(NamedTuple):
    """`pose` is the x, y, z and heading of a mover's origin at `time`, and `velocity` their rates.
    `bounds` (2×3) are in its own frame. A vehicle's `habit` is the velocity that it had when it
    was last seen under way, at the time `stopped`. `known_run` is the seconds until it is farther
    than it has been seen to go, before which it is not expected to turn back. `haunts`
    (N×4) are the poses in which it has been seen."""

    time: float
    pose: Floats
    velocity: Floats
    bounds: Floats
    habit: Floats | None = None
    stopped: float = 0.0
    known_run: float = 0.0
    haunts: Floats | None = None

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
            for onward in max(self.known_run - since, 0.0) + TURNS_AFTER:
                turned = np.minimum(later, onward) - np.clip(later - onward, 0.0, TURNING_BACK)
                gaps = np.minimum(gaps, self.gaps(points, since + turned) + DOUBT)
            return gaps
        again = self._replace(velocity=self.habit)
        either = np.minimum(again.gaps(points, soon), again.gaps(points, -soon))
        return np.minimum(gaps, either + DOUBT)

    def beyond_its_sweep(self, points: Floats) -> Floats | float:
        """The metres from …×2 points to the circle that it sweeps, if it is turning."""
        if abs(self.velocity[3]) < STILL:
            return np.inf
        away = np.hypot(points[..., 0] - self.pose[0], points[..., 1] - self.pose[1])
        return np.asarray(away - self._swept)

    def gaps(self, points: Floats, later: Floats | float) -> Floats:
        """The metres on the map from …×2 points to the box, once it has kept on for the seconds
        `later`; negative inside it."""
        x, y, _, heading = self.pose.tolist()
        east, north, _, turning = self.velocity.tolist()
        dx, dy = points[..., 0] - (x + east * later), points[..., 1] - (y + north * later)
        if abs(turning) > WHIRLING:
            return np.asarray(np.hypot(dx, dy) - self._swept)
        if turning:
            heading += np.clip(turning * later, -MOST_SWING, MOST_SWING)
        cos, sin, ((x0, y0, _), (x1, y1, _)) = (
            np.cos(heading),
            np.sin(heading),
            self.bounds.tolist(),
        )
        along = np.abs(cos * dx + sin * dy - 0.5 * (x0 + x1)) - 0.5 * (x1 - x0)
        across = np.abs(cos * dy - sin * dx - 0.5 * (y0 + y1)) - 0.5 * (y1 - y0)
        outside = np.sqrt(np.maximum(along, 0.0) ** 2 + np.maximum(across, 0.0) ** 2)
        return np.asarray(outside + np.minimum(np.maximum(along, across), 0.0))

    @property
    def _swept(self) -> float:
        return float(np.hypot(*np.abs(self.bounds[:, :2]).max(axis=0)))


class Habits:
    """What has been learned of one mover. A door stays where it stops; but what has gone over its
    own length is a vehicle, and may set off again."""

    def __init__(self) -> None:
        self._poses = np.empty((0, 4))
        self._under_way: Sighting | None = None

    def noting(self, now: Sighting) -> Sighting:
        """The sighting, with what its habits add."""
        self._poses = np.vstack([self._poses[-PLACES:], now.pose])
        now, places = now._replace(haunts=self._poses), self._poses[:, :2]
        if np.ptp(places, axis=0).max() < 1.2 * np.ptp(now.bounds[:, :2], axis=0).max():
            return now
        speed, run = float(np.hypot(*now.velocity[:2])), 0.0
        if speed > STILL:
            self._under_way = now
            ahead = (places - now.pose[:2]) @ (1.0, 1j) * speed / complex(*now.velocity[:2])
            run = float(ahead.real[np.abs(ahead.imag) < SAME_LANE].max()) / speed
        if (last := self._under_way) is None:
            return now
        return now._replace(habit=last.velocity * (1, 1, 0, 0), stopped=last.time, known_run=run)

"""Where a queue stands: straight out from its venue, and round the corner where a wall is."""

import math

import numpy as np

from planners.crowds.throng import Throng
from worlds.arrays import Bools, Floats, Ints

TURNS = np.radians([0, 45, -45, 90, -90])  # that a queue may take at one slot
ALL_ROUND = np.radians([0, 45, -45, 90, -90, 135, -135, 180])
PASSING = 0.45  # m to one side of a slot, where there should be room to get by
LOOK_AHEAD = 8  # slots, to tell which way has more room
SAMPLES = 4  # a slot, so that a thin wall is not stepped over


class Slots:
    """They are laid as they are needed, `pitch` apart, the first one after `start` or, if
    that is against a wall, after the venue's `middle` in any direction."""

    def __init__(
        self, throng: Throng, start: Floats, middle: Floats, heading: float, pitch: float
    ) -> None:
        self._throng, self._pitch, self._middle = throng, pitch, middle
        self._points, self._headings = [start], [heading]
        self._ended = False

    def slot(self, place: int, person: int) -> tuple[Floats, float] | None:
        """The spot, and the heading toward the one before; None if the floor has run out."""
        while len(self._points) <= place + 1 and not self._ended:
            self._lay(person)
        if place + 1 >= len(self._points):
            return None
        return self._points[place + 1], self._headings[place + 1] + math.pi

    @property
    def last(self) -> Floats:
        return self._points[-1]

    @property
    def most(self) -> float:
        """How many there are room for, as far as is known."""
        return len(self._points) - 1 if self._ended else math.inf

    def _lay(self, person: int, turns: Floats = TURNS) -> None:
        """Straight on while there is room for two more; else the way that has most. It keeps out
        of doorways, unless there is no other."""
        headings = self._headings[-1] + turns
        ways = np.column_stack([np.cos(headings), np.sin(headings), np.zeros(len(turns))])
        along = np.arange(1, LOOK_AHEAD * SAMPLES + 1) * self._pitch / SAMPLES
        points = self.last + ways[:, None] * along[:, None]
        free = self._throng.can_stand(person, points.reshape(-1, 3)).reshape(len(turns), -1)
        laid = np.reshape(self._points[:-1], (-1, 3))
        for earlier in laid[np.linalg.norm(laid - self.last, axis=1) < along[-1] + self._pitch]:
            free &= np.linalg.norm(points - earlier, axis=2) > 0.99 * self._pitch
        left = PASSING * np.column_stack([-ways[:, 1], ways[:, 0], ways[:, 2]])[:, None]
        sides = np.stack([points + left, points - left])
        passable = self._throng.can_stand(person, sides.reshape(-1, 3)).reshape(2, *free.shape)
        room = _room(free & passable.any(axis=0))
        room = room if room.any() else _room(free)
        best = 0 if room[0] >= 2 else int(np.argmax(room))
        if room[best]:
            self._points.append(points[best, SAMPLES - 1])
            self._headings.append(float(headings[best]))
        elif len(self._points) == 1 and turns is TURNS:
            self._points = [self._middle]
            self._lay(person, ALL_ROUND)
        else:
            self._ended = True


def _room(free: Bools) -> Ints:
    """The slots that fit along each row of samples."""
    return np.cumprod(free, axis=1).sum(axis=1) // SAMPLES

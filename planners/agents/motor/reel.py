"""The frames so far. The last of them are a rehearsed stop, which the next step replaces."""

import numpy as np

from planners.agents.motor.frames import Film
from worlds.arrays import Floats

RECENT = 1.5  # s of earlier frames that are checked with new ones, to see how long a foot is down
SAME = 1e-7  # m or rad
STILL = 0.003  # m/s or rad/s


class Reel:
    """A growing film."""

    def __init__(self, film: Film, rate: float) -> None:
        self._film, self._rate, self.count = film, rate, len(film.q)

    @property
    def film(self) -> Film:
        return self._film.cut(slice(self.count))

    def before(self, frame: int) -> Film:
        """The recent frames before one."""
        return self._film.cut(slice(max(frame - int(RECENT * self._rate), 0), frame))

    def shared(self, frame: int, q: Floats) -> int:
        """How many of some poses are already there from `frame` on."""
        old = self._film.q[frame : min(frame + len(q) - 1, self.count)]
        differs = np.abs(old - q[: len(old)]).max(axis=1) > SAME
        return int(differs.argmax()) if differs.any() else len(old)

    def splice(self, frame: int, film: Film) -> None:
        """Replace everything from a frame on."""
        self.count = frame + len(film.q)
        while self.count > len(self._film.q):
            self._film = self._film.then(self._film)
        for whole, part in zip(self._film, film, strict=True):
            whole[frame : self.count] = part

    def hold(self, frames: int) -> None:
        """Repeat the last frame."""
        if frames > 0:
            self.splice(self.count, self._film.cut([self.count - 1] * frames))

    def trim(self, earliest: int) -> None:
        """Drop the frames at the end, after `earliest`, in which nothing moves any more."""
        q = self._film.q[earliest : self.count]
        moving = np.flatnonzero(np.abs(q - q[-1:]).max(axis=1) > STILL / self._rate)
        self.count = min(self.count, earliest + (int(moving[-1]) + 3 if len(moving) else 1))

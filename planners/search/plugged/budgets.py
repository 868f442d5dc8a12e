"""The time and the work that a plug-in may use."""

import math
import time

from planners.clock import Clock
from planners.extensions.calling import OutOfTime

# Kept back for the later stages, so that a planner which uses all its time still gives a motion.
KEPT_SHARE, MOST_KEPT = 0.2, 5.0  # of the time that is left; s
OVERDRAFT = 2000.0  # samples past the end of the work, in which to wind up


class Budget:
    """Jobs, `explain` and `assess` limit a search's work, in samples of a roadmap. A plug-in sees
    the end of that as the end of its time."""

    def __init__(self, clock: Clock, work: float = math.inf) -> None:
        left = max(clock.deadline - time.monotonic(), 0.0)
        self._kept = min(KEPT_SHARE * left, MOST_KEPT)
        self._clock, self._work = clock, work

    @property
    def time_left(self) -> float:
        if self._work <= 0 or self._clock.expired:
            return 0.0
        return max(self._clock.deadline - self._kept - time.monotonic(), 0.0)

    def spend(self, work: float) -> None:
        """Raises OutOfTime in a plug-in that has paid no heed to `time_left`."""
        if self._clock.expired or self._work <= -OVERDRAFT:
            raise OutOfTime
        self._work -= work
        self._clock.spend(work)

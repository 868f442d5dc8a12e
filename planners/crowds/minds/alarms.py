"""What each sleeping mind waits for. A mind that waits costs an element of three arrays."""

import math
from collections import deque

import numpy as np

from planners.crowds.throng import Throng


class Alarms:
    """A mind may be woken early, so each wait is a loop that looks again at its condition."""

    def __init__(self, throng: Throng) -> None:
        self._throng = throng
        count = len(throng.crowd.people)
        self._time = np.full(count, -math.inf)
        self._arrival = np.zeros(count, bool)
        self._stamina = np.full(count, -math.inf)
        self.woken: deque[int] = deque()

    def set(self, person: int, time: float, arrival: bool, stamina: float) -> None:
        """Wake at a time, on arrival, or when the stamina is under a level, whichever is first."""
        self._time[person], self._arrival[person], self._stamina[person] = time, arrival, stamina

    def ring(self) -> None:
        throng = self._throng
        due = (self._time <= throng.time) | (self._arrival & throng.arrived)
        self.woken.extend(np.flatnonzero(due | (throng.stamina < self._stamina)).tolist())

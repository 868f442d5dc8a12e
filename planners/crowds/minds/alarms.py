"""What each sleeping mind waits for. A mind that waits costs an element of three arrays."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from planners.crowds.throng import Throng


class Alarm(NamedTuple):
    """What a mind yields: it sleeps until a time, its arrival, or its stamina is under a level. It
    may be woken sooner, so each wait is a loop that looks again at its condition."""

    time: float = math.inf
    arrival: bool = False
    stamina: float = -math.inf


class Alarms:
    def __init__(self, throng: Throng) -> None:
        self._throng = throng
        count = len(throng.crowd.people)
        self._time = np.full(count, -math.inf)
        self._arrival = np.zeros(count, bool)
        self._stamina = np.full(count, -math.inf)
        self.woken: deque[int] = deque()

    def set(self, person: int, alarm: Alarm) -> None:
        self._time[person], self._arrival[person], self._stamina[person] = alarm

    def ring(self) -> None:
        throng = self._throng
        due = (self._time <= throng.time) | (self._arrival & throng.arrived)
        self.woken.extend(np.flatnonzero(due | (throng.stamina < self._stamina)).tolist())

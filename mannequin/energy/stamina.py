"""Stamina, by the critical-power model.

Above the critical power a reserve drains by the excess. Below it, the reserve refills at the spare
power times the share of it that is missing. With none left, the walker slows down or rests.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats

RESTED = 0.5  # the share of the reserve with which a rest ends


class Spending(NamedTuple):
    """The seconds and the joules of each piece of a way."""

    seconds: Floats
    joules: Floats


class Endurance(NamedTuple):
    """What each piece takes with its rests, the seconds of it spent resting, and the shares of it
    that are walked slowly and of the reserve that is left at its end."""

    spending: Spending
    resting: Floats
    slowed: Floats
    left: Floats


@dataclass(frozen=True)
class Stamina:
    """The `critical` and the `resting` power in watts, and the `reserve` in joules."""

    critical: float
    reserve: float
    resting: float

    def endure(self, fresh: Spending, tired: Spending | None) -> Endurance:
        """Walk the pieces in order. `tired` is each one at a pace within the critical power, or NaN
        where there is none; without it, the walker always rests."""
        count = len(fresh.seconds)
        slowed, rests, lefts = np.zeros(count), np.zeros(count), np.empty(count)
        can_slow = np.zeros(count, bool) if tired is None else np.isfinite(tired.seconds)
        left, excesses = self.reserve, fresh.joules - self.critical * fresh.seconds
        for n, excess in enumerate(excesses.tolist()):
            if excess <= 0.0:
                left = self.reserve - (self.reserve - left) * math.exp(excess / self.reserve)
            elif excess <= left:
                left -= excess
            elif can_slow[n]:
                slowed[n], left = 1.0 - left / excess, 0.0
            else:
                rests[n] = math.ceil((excess - left) / (RESTED * self.reserve))
                left += rests[n] * RESTED * self.reserve - excess
            lefts[n] = left
        resting = rests * -math.log(1.0 - RESTED) * self.reserve / (self.critical - self.resting)
        seconds, joules = (
            quick + slowed * np.nan_to_num(slow - quick)
            for quick, slow in zip(fresh, tired or fresh, strict=True)
        )
        spending = Spending(seconds + resting, joules + resting * self.resting)
        return Endurance(spending, resting, slowed, lefts / self.reserve)

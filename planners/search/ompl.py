"""OMPL's planners on the reduced system.

They search SE(2) × the hold, with OMPL's own uniform sampling and straight-line steering, and ask
our kernels whether a state or a motion is valid, so their edges carry the same guarantee. They stop
at their first exact solution, which the path optimiser then turns into forward curves.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from ompl import base, geometric, util

from mannequin.grip import holdable
from planners._kernels.edges import LEVER
from planners._kernels.steering import HEADING, HOLD, SLIDE, STATE
from planners.clock import Clock, NotFound
from planners.search.path import Path
from planners.search.system import System
from worlds._kernels.ground import CELL
from worlds.arrays import Floats

RANGE = 2.0  # m: the longest edge of a tree, where OMPL's default is a fifth of the whole world


class Space:
    """The system's states as OMPL's, at the height of one storey.

    OMPL's vector holds x, y and those coordinates of the hold that are free, with angles scaled to
    metres; the heading is a circle beside it.
    """

    def __init__(self, system: System, height: float) -> None:
        grip, surface = system.grip, system.ground.surface
        self._free = [0, 1, *(HOLD + np.flatnonzero(grip.high > grip.low))]
        self._scale = np.repeat([1.0, LEVER], [HOLD + 3, 3])[self._free]
        self._fixed = np.concatenate([[0.0, 0.0, height, 0.0], grip.neutral])
        low = np.concatenate([[surface.x0, surface.y0, 0.0, 0.0], grip.low])
        high = np.concatenate([low[:HOLD] + [surface.nx * CELL, surface.ny * CELL, 0, 0], grip.high])
        bounds = base.RealVectorBounds(len(self._free))
        for k, (at, scale) in enumerate(zip(self._free, self._scale, strict=True)):
            bounds.setLow(k, low[at] * scale)
            bounds.setHigh(k, high[at] * scale)
        vector = base.RealVectorStateSpace(len(self._free))
        vector.setBounds(bounds)
        self.ompl = base.CompoundStateSpace()
        self.ompl.addSubspace(vector, 1.0)
        self.ompl.addSubspace(base.SO2StateSpace(), LEVER)

    def read(self, state: Any) -> Floats:
        row = self._fixed.copy()
        row[self._free] = np.divide(state[0][0 : len(self._free)], self._scale)
        row[HEADING] = state[1].value
        return row

    def write(self, row: Floats) -> Any:
        state = self.ompl.allocState()
        state[0][0 : len(self._free)] = (row[self._free] * self._scale).tolist()
        state[1].value = (row[HEADING] + math.pi) % (2 * math.pi) - math.pi
        return state

"""The system's states as OMPL's vectors."""

import math
from typing import Any

import numpy as np
from ompl import base

from planners._kernels.edges import LEVER
from planners._kernels.steering import HEADING, HOLD
from planners.search.heights import heights_of
from planners.search.system import System
from worlds.arrays import Floats
from worlds.footing import SILL

HEADINGS = 1.25 * math.pi  # each side of the heading midway between those of the two ends

Vector = tuple[float, ...]  # OMPL's coordinates
Pose = tuple[float, ...]  # the 10 of a state, as plain numbers, which Python handles faster


class Space:
    """A vector holds x, y, the heading and the free coordinates of the hold, with angles scaled to
    metres. A `wide` space has every hold, and the other only those between the two ends' own.

    The ground gives the height. Where it has several, the vector's z picks the nearest; but between
    ends on one level, only a wide space has a z. The heading is a line that overlaps itself, and
    not a circle, because OMPL's informed planners take no compound space.
    """

    def __init__(self, system: System, start: Floats, goal: Floats, wide: bool) -> None:
        self.heights = heights = heights_of(system)
        regions = {heights.region_at(start), heights.region_at(goal)}
        region = min(regions) if len(regions) == 1 and min(regions) >= 0 else None
        self.find = heights.finder(region)
        low, high = np.minimum(start, goal), np.maximum(start, goal)
        area = system.task.world.bounds if region is None else heights.bounds[region]
        axes = 3 if wide else 2
        low[:axes], high[:axes] = np.minimum(low, [*area[0], *low[3:]])[:axes], area[1, :axes]
        high[:3] = np.maximum(high[:3], np.maximum(start, goal)[:3])
        self._middle = start[HEADING] + math.remainder(goal[HEADING] - start[HEADING], math.tau) / 2
        low[HEADING], high[HEADING] = self._middle - HEADINGS, self._middle + HEADINGS
        if wide:
            low[HOLD:] = np.minimum(low[HOLD:], system.grip.low)
            high[HOLD:] = np.maximum(high[HOLD:], system.grip.high)
        held = (HOLD + np.flatnonzero(high[HOLD:] > low[HOLD:])).tolist()
        layered = region is None or bool(heights.layered[region])
        self.climbs, self.moves_load = bool(layered and high[2] - low[2] > SILL), bool(held)
        self.free: list[int] = [0, 1, HEADING, *held, *[2] * int(self.climbs)]
        self.lever = max(LEVER, system.grip.radius)  # m that a radian counts for
        self._scales = np.repeat([1.0, self.lever, 1.0, self.lever], [3, 1, 3, 3])[self.free]
        self._others = list(zip(self.free, self._scales.tolist(), strict=True))[3:]
        self._fixed: Pose = tuple(start.tolist())
        self.size = len(self.free)
        bounds = base.RealVectorBounds(self.size)
        bounds.low, bounds.high = ((at[self.free] * self._scales).tolist() for at in (low, high))
        self.ompl = base.RealVectorStateSpace(self.size)
        self.ompl.setBounds(bounds)

    def pose(self, vector: Vector) -> Pose | None:
        """The state on the ground, or None where there is none to stand on."""
        x, y, row = vector[0], vector[1], self._fixed
        if self._others:
            changed = list(row)
            for (at, scale), value in zip(self._others, vector[3:], strict=True):
                changed[at] = value / scale
            row = tuple(changed)
        span = self.find(x, y, row[2])
        if span < 0:
            return None
        return (x, y, self.heights.level.item(span), vector[2] / self.lever, *row[HOLD:])

    def vector(self, state: Floats) -> Vector:
        near = state.copy()
        near[HEADING] = self._middle + math.remainder(state[HEADING] - self._middle, math.tau)
        return tuple((near[self.free] * self._scales).tolist())

    def state(self, vector: Vector) -> Any:
        state = self.ompl.allocState()
        state[0 : self.size] = vector
        return state

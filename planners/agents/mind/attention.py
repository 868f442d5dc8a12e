"""What an agent attends to, which its gaze follows (the paper's section 4.2)."""

import math
from typing import NamedTuple

import numpy as np

from planners.agents.knowledge.memory import Memory
from planners.agents.mind.sensors import position_of
from worlds.arrays import Floats

WAY, GOAL = "the way", "the goal"
MOST_ASIDE = 0.9  # rad that the head turns
LOOK_AHEAD = 3.0  # m along the way
ALARMING = 3.0  # m within which a mover draws the eye
STARE, GLANCES = 1.5, 5.0  # s for which it looks at an observer, and between two such looks


class Focus(NamedTuple):
    name: str
    at: tuple[float, float, float]


class Attention:
    """In order: what a net asks for, a mover that is near, what it is about to cross, an observer
    now and then, and the way ahead."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._looked: dict[str, float] = {}
        self.edge: tuple[float, float, float] | None = None

    def focus(self, watched: str | None, noticed: tuple[str, ...]) -> Focus:
        memory = self._memory
        if watched == "goal":
            return self._level(GOAL, memory.goal)
        if watched is not None and (at := position_of(memory, watched)) is not None:
            return _on(watched, at)
        gaps = {
            name: float(memory.movers[name].gaps(memory.here, 0.0))
            for name in noticed
            if name in memory.movers and memory.movers[name].moving
        }
        if gaps and gaps[nearest := min(gaps, key=gaps.__getitem__)] < ALARMING:
            return _on(nearest, memory.movers[nearest].box)
        if self.edge is not None:
            return Focus(WAY, self.edge)
        for name in (name for name in noticed if name in memory.threats.eyes):
            if memory.time - self._looked.get(name, -math.inf) > GLANCES:
                self._looked[name] = memory.time
            if memory.time - self._looked[name] < STARE:
                return _on(name, memory.threats.eyes[name])
        line = memory.line(LOOK_AHEAD)
        return self._level(GOAL if math.dist(line[-1], memory.goal) < 0.2 else WAY, line[-1])

    def gaze(self, focus: Focus) -> float:
        """The middle of the field of view, in radians."""
        x, y, _, heading = self._memory.stance
        aside = math.remainder(math.atan2(focus.at[1] - y, focus.at[0] - x) - heading, math.tau)
        return heading + min(max(aside, -MOST_ASIDE), MOST_ASIDE)

    def _level(self, name: str, point: Floats) -> Focus:
        """A little under the eyes' height. What is underfoot is looked past."""
        memory = self._memory
        x, y, z, heading = memory.stance
        if math.dist(point[:2], (x, y)) < 1.0:
            point = memory.here + 2.0 * np.array([math.cos(heading), math.sin(heading)])
        return Focus(name, (float(point[0]), float(point[1]), z + 0.75 * memory.atlas.build.height))


def _on(name: str, at: Floats) -> Focus:
    return Focus(name, (float(at[0]), float(at[1]), float(at[2])))

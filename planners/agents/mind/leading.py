"""What the PaT-Nets share that lead an agent along a way."""

from __future__ import annotations

import numpy as np

from planners.agents._kernels.sensing import CELL
from planners.agents.knowledge.atlas import REFUSED
from planners.agents.knowledge.memory import Memory
from planners.agents.mind.sensors import BEHAVIOURS
from planners.agents.patnets import PatNet
from worlds.arrays import Floats

STUCK = 7.0  # s without progress, though it has a way to follow
IMPATIENT = 10.0  # s for which it waits for a gap in the traffic, before it looks for a way round
SECOND_TRIES = 2  # at the places where the body failed
BUILT_IN = [behaviour.name for behaviour in BEHAVIOURS]
ON_A_WAY = {"terrain": 0.0, "hostiles": 0.1}  # shares of their weights


def at(memory: Memory) -> str:
    return "({:.1f}, {:.1f})".format(*memory.here)


class Steering(PatNet):
    """A base for nets that put a way in the agent's mind, and wire the attraction to it."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.tries = memory, SECOND_TRIES
        self._before = ""  # the sensor of the attraction
        self._unstuck = 0.0

    def take_over(self) -> None:
        """The way has already weighed the ground, the observers and the added behaviours."""
        net = self.agent.net
        added = [name for name in net.behaviours if name not in BUILT_IN and net[name].weight]
        net._shares = ON_A_WAY | dict.fromkeys(added, ON_A_WAY["hostiles"])
        self.memory.dislike = self._dislike if added else None
        if not self._before:
            self._unstuck, self._before = self.time, net["attract"].sensor
            net.rewire("attract", "route")

    def _dislike(self, places: Floats) -> Floats:
        stresses = self.agent.net.stresses(self.memory, places, dict.fromkeys(BUILT_IN, 0.0))
        return np.asarray(sum(stresses.values(), np.zeros(len(places))))

    def hand_back(self) -> None:
        net = self.agent.net
        if self._before and net["attract"].sensor == "route":
            net.rewire("attract", self._before)
        self._before, net._shares, self.memory.way = "", {}, np.empty((0, 2))

    def is_stuck(self) -> bool:
        return bool(min(self.agent.reading("stalled"), self.time - self._unstuck) > STUCK)

    def unstick(self) -> None:
        """Close the place ahead, if the body does not get on where the map says that it can."""
        if self.is_stuck():
            self.memory.atlas.refuse(self.memory.line(0.5)[-1:], 2.5 * CELL)
            self._unstuck = self.time

    def forgive(self) -> bool:
        """Open the places where the body failed, to try them again. Gives whether it did."""
        self.tries -= 1
        return self.tries >= 0 and self.memory.atlas.unbar(REFUSED)

    def in_the_way(self, line: Floats) -> str:
        """The movers at rest that bar some of N×2 points."""
        margin, movers = self.memory.atlas.build.radius + CELL, self.memory.movers.items()
        return " and ".join(
            repr(name) for name, m in movers if not m.moving and m.gaps(line, 0.0).min() < margin
        )

"""Whether an agent is getting anywhere."""

import math

from planners.agents.knowledge.memory import Memory

GAIN, STRIDE = 0.15, 0.7  # m nearer the goal, or along a way, that count as progress
FRESH = 60.0  # s after which ground that it has been on is new again
LET_THROUGH = 3.0  # m from where traffic held it up


class Headway:
    """Progress is coming nearer to the goal than before, or moving on along a way. A goal that
    moves comes nearer by itself, so then it is reaching new ground."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._aimed, self._nearest = memory, memory.goal, math.inf
        self._mark = self._held_at = memory.here
        self._visited: dict[tuple[int, int], float] = {}
        self._trodden: set[tuple[int, int]] = set()
        self._time, self.circling = 0.0, 0.0  # s since it trod new ground, or had a new aim
        self.last = 0.0  # the time of the last progress

    def stalled(self) -> float:
        """Take stock, and give the seconds since the last progress."""
        memory, here = self._memory, self._memory.here
        if len(memory.way) and math.dist(here, self._mark) > STRIDE:
            self._mark, self._nearest, self.last = here, math.inf, memory.time
        if math.dist(self._aimed, memory.goal) > GAIN:
            self._aimed, self._nearest = memory.goal, math.inf
            if not memory.goal_moves:
                self._trodden.clear()
        cell = (int(here[0] // STRIDE), int(here[1] // STRIDE))
        self.circling = self.circling + memory.time - self._time if cell in self._trodden else 0.0
        self._time = memory.time
        self._trodden.add(cell)
        if memory.goal_moves:
            if memory.time - self._visited.get(cell, -math.inf) > FRESH:
                self._visited[cell] = self.last = memory.time
        elif (away := math.dist(here, memory.goal)) < self._nearest - GAIN:
            self._nearest, self.last = away, memory.time
        if math.dist(here, self._held_at) > LET_THROUGH:
            self._held_at, memory.held_up = here, 0.0
        return memory.time - self.last

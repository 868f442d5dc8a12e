"""Following a wall out of a dead end, after Kamon and Rivlin's DistBug (1997).

A mark runs a few steps ahead of the agent, over ground that has been seen: straight for the goal,
and along any wall that it meets, until the line to the goal leads nearer than it has ever been.
The agent takes the shortest way to the mark.
"""

import cmath
import math

import numpy as np

from planners.agents._kernels.sensing import CELL, CLOSED, NARROW, UNSEEN
from planners.agents.knowledge.atlas import NOOK, line_between
from planners.agents.knowledge.memory import Memory
from planners.agents.mind.routing import SNAP, way_to
from worlds.arrays import Floats

LEAD = 3.0  # m from the agent, beyond which the mark waits
CLOSE = 0.9  # m from the agent, within which it goes on over what is still unseen
HIDDEN = 0.45  # m within which a cell by a wall is unseen only if it is inside something
AROUND = 2.0  # m round the two, within which a way between them is looked for
GAIN = 0.2  # m nearer the goal, that leaving the wall must promise
OUT = 1.0  # m nearer than ever, at which the agent is out of the dead end
STRAYING = 6.0  # m that a goal may wander while it makes for where that was
GLIMPSE = 60  # cells of each side's wall, by which it chooses one
_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))  # row and column: east, north, west and south

Touch = tuple[int, int, int]  # an open cell's row and column, and the side on which one is closed


class WallFollower:
    """It keeps the memory's way. A hand is 1 with the wall on the left, and -1 on the right. Once
    it is `looped`, the mark has been all the way round."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._atlas = memory, memory.atlas
        self._mark, self._goal, self._nearest = memory.here, memory.goal, math.inf
        self._hand, self._touch = 1, (0, 0, 0)
        self._passed: set[Touch] = set()
        self.looped = False

    def start(self) -> None:
        """Put the mark where the agent is."""
        here, self._goal = self._memory.here, self._memory.goal
        near = self._atlas.nearest_open(here, AROUND)
        self._mark = here if near is None else near
        self._nearest = math.dist(here, self._goal)

    def is_out(self) -> bool:
        away = math.dist(self._memory.here, self._goal)
        there = math.dist(self._mark, self._goal) < 2 * CELL and away < HIDDEN
        return away < self._nearest - OUT or there or self._is_stale()

    def strike_out(self) -> bool:
        """Move the mark toward the goal. Gives whether it has met a wall."""
        line, here, met = line_between(self._mark, self._goal), self._memory.here, False
        for point, kind in zip(line, self._atlas.kinds(line).tolist(), strict=True):
            met = kind == CLOSED and math.dist(point, self._goal) > 2 * CELL
            if kind == CLOSED or math.dist(point, here) > (CLOSE if kind == UNSEEN else LEAD):
                break
            self._mark = point
        if met:
            self._nearest = min(self._nearest, math.dist(self._mark, self._goal))
        return self._lead() and met and self._find_wall()

    def nearer_hand(self) -> int:
        """The one whose wall leads nearer the goal as far as it has been seen; 0 if neither."""
        means = []
        for hand in (1, -1):
            touches = [self._touch]
            while len(touches) < GLIMPSE and self._atlas.chart.kind[touches[-1][:2]] != UNSEEN:
                touches.append(self._next(touches[-1], hand))
            means.append(math.dist(self._centre(touches[-1]), self._goal))
        return 0 if abs(means[0] - means[1]) < GAIN else 1 if means[0] < means[1] else -1

    def begin(self, hand: int) -> None:
        self._hand, self._passed, self.looped = hand, set(), False

    def follow(self) -> bool:
        """Move the mark along the wall. Gives whether it is still on it."""
        kinds = self._atlas.chart.kind
        if kinds[self._touch[:2]] == CLOSED or not self._is_closed(*self._touch):
            self._passed.clear()
            if not self._find_wall():
                return False
        while True:
            touch = self._next(self._touch, self._hand)
            point = self._centre(touch)
            away, unseen = math.dist(point, self._memory.here), kinds[touch[:2]] == UNSEEN
            if unseen and away < HIDDEN:
                self._atlas.refuse(point[None], 0.5 * CELL)
                continue
            if unseen or away > LEAD:
                return self._lead() and not self._is_stale()
            self.looped = touch in self._passed
            self._passed.add(touch)
            self._touch, self._mark = touch, point
            away, free = math.dist(point, self._goal), self._free_run(point)
            if self.looped or away - free <= max(self._nearest - GAIN, 2 * CELL):
                return False
            self._nearest = min(self._nearest, away)

    def _is_stale(self) -> bool:
        return math.dist(self._goal, self._memory.goal) > (
            STRAYING if self._memory.goal_moves else OUT
        )

    def _lead(self) -> bool:
        """Find the way to the mark, or else bring the mark back."""
        memory = self._memory
        way = way_to(memory, self._mark, self._atlas.chart.price, AROUND)
        if way is None:
            way = way_to(memory, self._mark, self._atlas.chart.price, 2 * LEAD)
        memory.way = np.empty((0, 2)) if way is None else way
        if way is None:
            self.start()
        return way is not None

    def _free_run(self, point: Floats) -> float:
        """The metres toward the goal over what has been seen and is not closed."""
        kinds = self._atlas.kinds(line_between(point, self._goal))
        stopped = (kinds == CLOSED) | (kinds == UNSEEN)
        count = int(stopped.argmax()) - 1 if stopped.any() else len(kinds) - 1
        return math.dist(point, self._goal) * max(count, 0) / (len(kinds) - 1)

    def _is_closed(self, row: int, column: int, side: int) -> bool:
        rise, run = _SIDES[side]
        return bool(self._atlas.chart.kind[row + rise, column + run] == CLOSED)

    def _find_wall(self) -> bool:
        """Put the mark in the nearest cell by a wall, facing the goal if it can."""
        mark = self._mark
        rows, columns = self._atlas.window(mark - SNAP, mark + SNAP)
        kinds = self._atlas.chart.kind[rows, columns]
        gaps = np.hypot(*(self._atlas.centres(rows, columns) - mark).T)
        gaps += SNAP * (kinds == UNSEEN) + NOOK * (kinds == NARROW)
        bearing = cmath.phase(complex(*(self._goal - mark)))
        sides = sorted(range(4), key=lambda side: -math.cos(side * math.pi / 2 - bearing))
        for n in (n for n in gaps.argsort(kind="stable") if kinds[n] != CLOSED):
            for side in sides:
                if self._is_closed(row := int(rows[n]), column := int(columns[n]), side):
                    self._touch = (row, column, side)
                    self._mark = self._centre(self._touch)
                    return True
        return False

    def _next(self, touch: Touch, hand: int) -> Touch:
        row, column, side = touch
        ahead = (side - hand) % 4
        if self._is_closed(row, column, ahead):
            return row, column, ahead
        row, column = row + _SIDES[ahead][0], column + _SIDES[ahead][1]
        if self._is_closed(row, column, side):
            return row, column, side
        return row + _SIDES[side][0], column + _SIDES[side][1], (side + hand) % 4

    def _centre(self, touch: Touch) -> Floats:
        return self._atlas.origin + CELL * np.array([touch[1], touch[0]])

"""Following a wall out of a dead end, by the rule of Kamon and Rivlin's DistBug (1997): leave it
when the line to the goal leads nearer than the agent has ever been."""

import cmath
import math

import numpy as np

from planners._kernels.sensing import CELL, CLOSED, UNSEEN
from planners.agents.atlas import PACE, line_between
from planners.agents.memory import Memory
from worlds.arrays import Floats
from worlds.lines import evenly

AHEAD = 45  # cells of the contour that it has in mind
GAIN = 0.5  # m nearer the goal, that leaving the wall must promise
TOUCHING = 0.9  # m from what closes its line, at which it has met it
STANDOFF = 0.2  # m outside the contour
SHORTCUT = 2.0  # m within which it makes straight for a point of the contour
SNAP = 0.7  # m within which it finds the wall again
_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))  # row and column: east, north, west and south

Touch = tuple[int, int, int]  # an open cell's row and column, and the side on which one is closed


class WallFollower:
    """It keeps the memory's way. `hand` is 1 with the wall on its left, and -1 on its right."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._atlas = memory, memory.atlas
        self._nearest, self._hand, self._goal = math.inf, 1, memory.goal
        self._touch: Touch | None = None
        self._passed: dict[Touch, int] = {}
        self._count = 0
        self.looped = False

    def strike_out(self) -> None:
        """Make straight for the goal, as far as the map allows."""
        memory = self._memory
        start = self._atlas.nearest_open(memory.here, SNAP)
        line = line_between(memory.here if start is None else start, memory.goal)
        closed = self._atlas.kinds(line) == CLOSED
        memory.way = line[: max(int(closed.argmax()), 1)] if closed.any() else line

    def has_met_a_wall(self) -> bool:
        memory = self._memory
        end = memory.way[-1] if len(memory.way) else memory.here
        return math.dist(end, memory.goal) > 2 * CELL and math.dist(end, memory.here) < TOUCHING

    def side_that_is_nearer(self) -> int:
        """The hand whose contour, as far as it has been seen, leads nearer the goal; 0 if neither."""
        if (touch := self._touching(self._end())) is None:
            return 0
        ends = [self._points(self._trace(touch, hand, 3 * AHEAD)) for hand in (1, -1)]
        left, right = (np.hypot(*(end[AHEAD // 2 :] - self._memory.goal).T).mean() for end in ends)
        return 0 if abs(left - right) < 0.2 else 1 if left < right else -1

    def begin(self, hand: int) -> None:
        memory = self._memory
        if math.dist(memory.goal, self._goal) > GAIN:
            self._nearest, self._goal = math.inf, memory.goal
        self._hand, self._touch = hand, self._touching(self._end())
        self._nearest = min(self._nearest, math.dist(self._end(), memory.goal))
        self._passed, self._count, self.looped = {}, 0, False

    def follow(self) -> None:
        """Move on along the contour, to the farthest point that it can walk straight to."""
        memory, atlas, touch = self._memory, self._atlas, self._touch
        if touch is None or not self._is_touching(touch):
            near = memory.here if touch is None else self._points([touch])[0]
            touch = self._touching(near)
        self._touch = touch
        if touch is None:
            return
        touches = self._trace(touch, self._hand, 2 * AHEAD)
        points, reached = self._points(touches), 0
        outward = -np.array([_SIDES[each[2]][::-1] for each in touches], dtype=np.float64)
        smooth = np.array([outward[max(n - 2, 0) : n + 3].mean(0) for n in range(len(points))])
        eased = points + STANDOFF * smooth
        roomier = atlas.berths(eased) > atlas.berths(points) + 0.4 * STANDOFF
        points[roomier] = eased[roomier]
        seen = np.logical_and.accumulate(atlas.kinds(points) != UNSEEN)
        near = np.hypot(*(points - memory.here).T) < SHORTCUT
        for n in np.flatnonzero((seen & near)[:AHEAD])[::-3].tolist():
            if atlas.free_run(memory.here, points[n]) > math.dist(memory.here, points[n]) - PACE:
                reached = n
                break
        for each in touches[:reached]:
            self._count += 1
            self.looped |= self._count - self._passed.setdefault(each, self._count) > 0 and (
                self._count - self._passed[each] > AHEAD or touches.count(each) > 1
            )
        self._touch = touches[reached]
        memory.way = evenly(np.vstack([memory.here, points[reached : reached + AHEAD : 2]]), PACE)

    def may_leave(self) -> bool:
        memory = self._memory
        away, free = (
            math.dist(memory.here, memory.goal),
            self._atlas.free_run(memory.here, memory.goal),
        )
        if self._touch is None or free >= away - 2 * CELL or away - free <= self._nearest - GAIN:
            return True
        self._nearest = min(self._nearest, away)
        return False

    def _end(self) -> Floats:
        return self._memory.way[-1] if len(self._memory.way) else self._memory.here

    def _is_closed(self, row: int, column: int, side: int) -> bool:
        return bool(
            self._atlas.chart.kind[row + _SIDES[side][0], column + _SIDES[side][1]] == CLOSED
        )

    def _is_touching(self, touch: Touch) -> bool:
        return self._atlas.chart.kind[touch[:2]] != CLOSED and self._is_closed(*touch)

    def _touching(self, point: Floats) -> Touch | None:
        """The nearest cell by a wall, on the agent's side of it, and toward the goal if it can."""
        rows, columns = self._atlas.window(point - SNAP, point + SNAP)
        kinds = self._atlas.chart.kind[rows, columns]
        rows, columns = (each[(kinds != CLOSED) & (kinds != UNSEEN)] for each in (rows, columns))
        bearing = cmath.phase(complex(*(self._memory.goal - point)))
        sides = sorted(range(4), key=lambda side: -math.cos(side * math.pi / 2 - bearing))
        for n in np.hypot(*(self._atlas.centres(rows, columns) - point).T).argsort(kind="stable"):
            for side in sides:
                if self._is_closed(row := int(rows[n]), column := int(columns[n]), side):
                    return row, column, side
        return None

    def _trace(self, touch: Touch, hand: int, count: int) -> list[Touch]:
        touches, (row, column, side) = [touch], touch
        while len(touches) < count:
            ahead = (side - hand) % 4
            if self._is_closed(row, column, ahead):
                side = ahead
            else:
                row, column = row + _SIDES[ahead][0], column + _SIDES[ahead][1]
                if not self._is_closed(row, column, side):
                    row, column = row + _SIDES[side][0], column + _SIDES[side][1]
                    side = (side + hand) % 4
            touches.append((row, column, side))
        return touches

    def _points(self, touches: list[Touch]) -> Floats:
        rows, columns, _ = np.array(touches).T
        return self._atlas.centres(rows, columns)

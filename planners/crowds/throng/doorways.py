"""The doors of a running crowd: which are shut, and what they add to the ways through them."""

import functools
import math

import numpy as np

from planners.crowds._kernels.folk import leaf_gaps
from planners.crowds.crowd import Crowd
from planners.crowds.throng.floor import Ground
from planners.crowds.throng.sites import node_of
from planners.crowds.venues import LEAF, Door
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError

BRIEF = 8.0  # s: a wait is reckoned as this, or 4, 16, … times it, so that few flows are needed

Waits = tuple[tuple[int, float], ...]  # doors that are shut for now, and about how many seconds


class Doorways:
    """A door that will not open again within the run becomes part of the floor's walls, and is
    counted in `sealed`."""

    def __init__(self, crowd: Crowd, ground: Ground, widest: float) -> None:
        self._doors, self._ground, self._widest = crowd.doors, ground, widest
        self._ends = crowd.begins + crowd.time_limit
        self._leaves = np.array([self._leaf(door) for door in crowd.doors]).reshape(-1, 5)
        self._due: Bools = np.zeros(len(crowd.doors), bool)
        self.sealed: set[int] = set()
        self.waits: Waits = ()
        self._marks: dict[float, np.ndarray] = {}  # by radius: each node's place in `waits`, from 1
        self._round = functools.cache(self._nodes_round)
        self.keep_time(crowd.begins)

    @property
    def due(self) -> Floats:
        """The leaves that are to be shut now, as the kernels take them."""
        return self._leaves[self._due]

    def keep_time(self, time: float) -> bool:
        """Whether the ways have changed."""
        before, waits = (len(self.sealed), self.waits), []
        for number, door in enumerate(self._doors):
            opens = math.inf if number in self.sealed else door.opens(time)
            self._due[number] = opens > time
            if opens > time and opens >= self._ends:
                self._seal(number)
            elif opens > time:
                waits.append(
                    (number, BRIEF * 4 ** max(round(math.log((opens - time) / BRIEF, 4)), 0))
                )
        if self.waits != tuple(waits):
            self.waits, self._marks = tuple(waits), {}
        return before != (len(self.sealed), self.waits)

    def shut(self, points: Floats, radii: Floats) -> Bools:
        """Those that are due, and have none of some people in them."""
        shut = self._due.copy()
        for number in np.flatnonzero(shut):
            shut[number] = (_gaps(self._leaves[number], points) >= radii).all()
        return shut

    def is_clear(self, points: Floats, radius: float) -> Bools:
        """Which of some points are out of the way of the leaves that are due."""
        clear = np.ones(len(points), bool)
        for leaf in self.due:
            clear &= _gaps(leaf, points) >= radius + LEAF
        return clear

    def add_tolls(self, tolls: np.ndarray, waits: Waits, radius: float, speed: float) -> None:
        """Make passing each of some doors as dear as the walk that its wait is worth."""
        for number, seconds in waits:
            nodes, reach = self._band(number, radius)
            tolls[nodes] += seconds * speed / (2.0 * reach)

    def across(self, path: Ints, radius: float) -> Waits:
        """The doors that are shut across a path for now."""
        if radius not in self._marks:
            self._marks[radius] = np.zeros(len(self._ground.regions), np.int16)
            for place, (number, _) in enumerate(self.waits, 1):
                self._marks[radius][self._band(number, radius)[0]] = place
        return tuple(self.waits[k - 1] for k in np.unique(self._marks[radius][path]) if k)

    def _band(self, number: int, radius: float) -> tuple[Ints, float]:
        """The nodes where a body would touch a leaf, and how far from it they reach."""
        (nodes, gaps), reach = self._round(number), max(radius, 0.75 * self._ground.floor.cell)
        return nodes[gaps < reach], reach

    def _seal(self, number: int) -> None:
        if number not in self.sealed:
            self.sealed.add(number)
            (nodes, gaps), floor = self._round(number), self._ground.floor
            gaps = np.where(gaps < 0.5 * floor.cell, 0.0, gaps)
            floor.room[:, nodes] = np.minimum(floor.room[:, nodes], gaps)

    def _nodes_round(self, number: int) -> tuple[Ints, Floats]:
        """The nodes near a leaf, and how far each is from it."""
        leaf, reach = self._leaves[number], self._widest + 2.0 * self._ground.floor.cell
        ends = leaf[:4].reshape(2, 2)
        nodes = self._ground.nodes_between(ends.min(axis=0) - reach, ends.max(axis=0) + reach)
        return nodes, _gaps(leaf, self._ground.chart.points(nodes))

    def _leaf(self, door: Door) -> tuple[float, ...]:
        first, last = door.span
        middle = (*np.add(first[:2], last[:2]) / 2, *(first[2:] or last[2:]))
        try:
            z = self._ground.floor.field.height[node_of(self._ground, middle)]
        except InputError as error:
            raise InputError(f"the door {door.name!r}: {error}") from None
        return (*first[:2], *last[:2], z if len(self._ground.floor.first) else math.nan)


def _gaps(leaf: Floats, points: Floats) -> Floats:
    """From the face of a leaf."""
    gaps = np.empty(len(points))
    leaf_gaps(leaf, np.ascontiguousarray(points), gaps)
    return gaps - LEAF / 2

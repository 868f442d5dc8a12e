"""OMPL's PRM, driven from one thread.

Its own `solve` looks for a path in a second thread. That one waits for ever if it has to call
Python, and an exception in the first, such as Ctrl-C, aborts the process. It also divides its time
by the clock. Here it grows and expands its roadmap in the same proportion, by counted work; `solve`
only adds the ends, and the shortest path is read from the motions that passed.
"""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from ompl import base, geometric
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from planners.search.ompl_motions import Validity
from planners.search.ompl_space import Vector
from worlds.graphs import way_back

GROWING, EXPANDING = 4000, 2000  # questions in each turn; OMPL's own turns are 0.4 and 0.2 s


class RoadmapDriver:
    def __init__(self, planner: Any, validity: Validity, ends: tuple[Vector, Vector]) -> None:
        self._planner, self._validity, self._ends = planner, validity, ends
        self._parents: dict[Vector, Vector] = {end: end for end in ends}
        self._motions: set[tuple[Vector, Vector]] = set()
        self._joined = ends[0] == ends[1]
        with self._listening():
            planner.solve(base.plannerAlwaysTerminatingCondition())

    def solve(self, stop: Callable[[], bool]) -> None:
        """Go on until the ends are joined, and leave the path in the problem; or until `stop`."""
        with self._listening():
            while not (self._joined or stop()):
                self._take_turn(stop)
        if self._joined:
            self._planner.getProblemDefinition().addSolutionPath(self._shortest())

    def _take_turn(self, stop: Callable[[], bool]) -> None:
        validity = self._validity
        into = validity.asked % (GROWING + EXPANDING)
        growing = into < GROWING
        until = validity.asked - into + GROWING + EXPANDING * (not growing)
        # A bounce ends at a state that is not yet a milestone.
        validity.may_shorten = None if growing else lambda end: end not in self._parents
        turn = self._planner.growRoadmapPtc if growing else self._planner.expandRoadmapPtc
        turn(
            base.PlannerTerminationCondition(
                lambda: self._joined or validity.asked >= until or stop()
            )
        )

    @contextlib.contextmanager
    def _listening(self) -> Iterator[None]:
        """Only meanwhile, since Python cannot collect a cycle that leads through OMPL."""
        validity = self._validity
        validity.on_state, validity.on_motion = self._root, self._join
        try:
            yield
        finally:
            validity.on_state = validity.on_motion = validity.may_shorten = None

    def _root(self, vector: Vector) -> Vector:
        parents = self._parents
        while (parent := parents.setdefault(vector, vector)) != vector:
            parents[vector], vector = parents[parent], parents[parent]
        return vector

    def _join(self, a: Vector, b: Vector) -> None:
        self._motions.add((a, b))
        if (first := self._root(a)) != (second := self._root(b)):
            self._parents[second] = first
            self._joined = self._root(self._ends[0]) == self._root(self._ends[1])

    def _shortest(self) -> Any:
        vectors = list(self._parents)
        numbers = {vector: n for n, vector in enumerate(vectors)}
        pairs = np.array([(numbers[a], numbers[b]) for a, b in self._motions], np.int32)
        lengths = [math.dist(a, b) for a, b in self._motions]
        graph = coo_array((lengths, pairs.reshape(-1, 2).T), (len(vectors),) * 2)
        start, goal = (numbers[end] for end in self._ends)
        onward = dijkstra(graph, directed=False, indices=goal, return_predecessors=True)[1]
        path = geometric.PathGeometric(self._planner.getSpaceInformation())
        for node in way_back(onward, start):
            path.append(self._validity.space.state(vectors[node]))
        return path

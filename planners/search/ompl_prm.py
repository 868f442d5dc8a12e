"""OMPL's PRM, driven from one thread.

Its own `solve` looks for a path in a second thread, which waits for ever if it has to call Python,
and it divides its time by the clock. Here it grows and expands its roadmap in the same proportion,
by counted work, and `solve` is called only to add the ends and to read off the path.
"""

from collections.abc import Callable
from typing import Any

from ompl import base

from planners.search.ompl_motions import Validity
from planners.search.ompl_space import Vector

GROWING, EXPANDING = 4000, 2000  # questions in each turn; OMPL's own turns are 0.4 and 0.2 s
READING = 30.0  # s for the second thread to find a path that is known to be there


class RoadmapDriver:
    def __init__(self, planner: Any, validity: Validity, ends: tuple[Vector, Vector]) -> None:
        self._planner, self._validity, self._ends = planner, validity, ends
        self._parents: dict[Vector, Vector] = {end: end for end in ends}
        self._joined = ends[0] == ends[1]
        validity.on_state, validity.on_motion = self._root, self._join
        planner.solve(base.plannerAlwaysTerminatingCondition())

    def solve(self, stop: Callable[[], bool]) -> None:
        """Go on until the ends are joined, and leave the path in the problem; or until `stop`."""
        validity = self._validity
        while not (self._joined or stop()):
            into = validity.asked % (GROWING + EXPANDING)
            growing = into < GROWING
            until = validity.asked - into + GROWING + EXPANDING * (not growing)
            # A bounce ends at a state that is not yet a milestone.
            validity.may_shorten = None if growing else lambda end: end not in self._parents
            turn = self._planner.growRoadmapPtc if growing else self._planner.expandRoadmapPtc
            turn(
                base.PlannerTerminationCondition(
                    lambda until=until: self._joined or validity.asked >= until or stop()
                )
            )
        validity.may_shorten = None
        if self._joined:
            # Nothing may be added meanwhile, or the path would depend on which thread is faster.
            validity.closed = True
            self._planner.solve(base.timedPlannerTerminationCondition(READING))
            validity.closed = False

    def _root(self, vector: Vector) -> Vector:
        parents = self._parents
        while (parent := parents.setdefault(vector, vector)) != vector:
            parents[vector], vector = parents[parent], parents[parent]
        return vector

    def _join(self, a: Vector, b: Vector) -> None:
        if (first := self._root(a)) != (second := self._root(b)):
            self._parents[second] = first
            self._joined = self._root(self._ends[0]) == self._root(self._ends[1])

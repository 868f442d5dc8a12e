"""The ways that a job's person alone could take: what ranks the stances and places a regrip."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from planners._kernels.survey import supported
from planners.clock import Clock
from planners.handling.rests import Rest
from planners.jobs.snags import Snag, reworded
from planners.search.ends import end_states
from planners.search.explored import DeadEnd
from planners.search.guide import guide
from planners.search.system import system_of
from planners.tasks import Place, Task
from planners.trace import Trace
from planners.walker import Lie
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.footing import SILL
from worlds.index import lines_clear
from worlds.surface import heights_at

GRADED = 5  # anchors over which a grade is taken
BEARINGS = 8
STAND_OFFS = np.arange(0.35, 1.5, 0.15)  # m from a resting load
HIGHEST = 1.3  # of the stature: no load above that is reached from the ground


class Ways:
    """Each way is found once. `system` is that of the person with empty hands."""

    def __init__(self, task: Task, clock: Clock) -> None:
        places = [task.start, task.goal, *task.via, *filter(None, (task.pick, task.put))]
        points = np.array([place.position[:2] for place in places])
        # A large world has a surface only round a task's ends, so these span the whole job.
        low, high = Place(points.min(axis=0)), Place(points.max(axis=0))
        self.system = system_of(walking(task, low, high))
        self._clock = clock
        self._inner = np.ptp(task.load.vertices[:, :2], axis=0).min() / 2 if task.load else 0.0
        self._found: dict[tuple[float, ...], Floats | DeadEnd] = {}

    def ends(self, task: Task) -> tuple[Floats, Floats]:
        """The ground (3) at the task's start and at its goal, which is the start again if the job
        ends beside the load. Raises Blocked."""
        goal = task.start if task.ends_at_put else task.goal
        walk = replace(self.system.task, start=task.start, goal=goal)
        first, last = end_states(replace(self.system, task=walk))
        return first[:3], last[:3]

    def between(self, here: Place, there: Place) -> Floats:
        """Anchors (A×4) from one place to another, both with a height. Raises DeadEnd."""
        key = (*here.position, *there.position)
        if key not in self._found:
            try:
                ends = np.array(here.position), np.array(there.position)
                self._found[key] = guide(self.system, *ends, self._clock)
            except DeadEnd as dead_end:
                self._found[key] = dead_end
        if isinstance(found := self._found[key], DeadEnd):
            raise found
        return found

    def check(self, places: Sequence[Place], names: Sequence[str]) -> None:
        """Raises Snag unless each of some named places has a way to the next."""
        for n, pair in enumerate(pairwise(places)):
            try:
                self.between(*pair)
            except DeadEnd as stop:
                trace = stop.explored.added_to(Trace(), self.system)
                raise Snag(reworded(str(stop), names[n : n + 2]), trace=trace) from None

    def price(self, places: Sequence[Place]) -> float:
        """The task's cost of going by some places, in metres of level walking; or infinity."""
        walker = self.system.walker
        try:
            points = np.vstack([self.between(*pair)[:, :3] for pair in pairwise(places)])
        except DeadEnd:
            return math.inf
        steps = np.diff(np.vstack([points[::GRADED], points[-1]]), axis=0)
        runs = np.hypot(steps[:, 0], steps[:, 1])
        grades = np.clip(steps[:, 2] / np.maximum(runs, 1e-9), -1.0, 1.0)
        rates = walker.per_metre(walker.cost, Lie(np.append(grades, 0.0)))
        return float(runs @ rates[:-1] / rates[-1])

    def beside(self, rest: Rest, before: Place, after: Place | None) -> Place | None:
        """The place by a resting load that is cheapest to call at between two others; None if
        there is none to which one can walk."""
        places = self._round(rest)
        prices = [self.price([before, place, *filter(None, [after])]) for place in places]
        return places[int(np.argmin(prices))] if min(prices, default=np.inf) < np.inf else None

    def _round(self, rest: Rest) -> list[Place]:
        """On each bearing from a resting load, the nearest ground from which it is in sight."""
        task, ground, base = self.system.task, self.system.ground, np.array(rest.base)
        stature, places = task.mannequin.stature, []
        for bearing in (rest.heading or 0.0) + np.arange(BEARINGS) * math.tau / BEARINGS:
            outward = np.array([math.cos(bearing), math.sin(bearing)])
            xys = base[:2] + np.outer(self._inner + STAND_OFFS, outward)
            points = [
                np.array([x, y, z])
                for x, y in xys
                for z in heights_at(ground.surface, x, y)
                if base[2] - HIGHEST * stature < z < base[2] + ground.room.step
            ]
            # The floor comes before the top of the table that the load is on.
            for point in sorted(points, key=lambda point: abs(point[2] - base[2]) < SILL):
                sight = np.array([[base, [*point[:2], base[2]]]]) + (0.0, 0.0, CELL)
                if supported(ground, point[None]) and lines_clear(task.world, sight)[0]:
                    places.append(Place(point.tolist()))
                    break
        return places


def walking(task: Task, start: Place, goal: Place, via: Sequence[Place] = ()) -> Task:
    """The same person in the same world, on a walk with empty hands."""
    return replace(task, start=start, goal=goal, via=via, load=None, pick=None, put=None)

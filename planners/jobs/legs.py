"""The walks of a job, each of which is searched for once however many plans share it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mannequin.load import Load
from planners.attempts import Attempts
from planners.clock import Clock, NotFound
from planners.jobs.fences import fenced, in_the_way
from planners.jobs.snags import CARRY, Patience, Snag, reworded
from planners.jobs.waypoints import Waypoint, passing
from planners.jobs.ways import Ways, walking
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.explored import DeadEnd
from planners.search.roadmap import Roadmap, key_of
from planners.search.system import system_of
from planners.stages.drafts import Draft
from planners.tasks import Place, Task
from worlds.arrays import Floats


@dataclass(eq=False)
class Leg:
    """A walk with the load in the hands, or with none, or past one that rests at `T_world_load`."""

    phase: int
    attempts: Attempts
    T_world_load: Floats | None
    names: Sequence[str]  # of its stops
    _failed: tuple[Patience, Snag] | None = None

    def draft(self, patience: Patience) -> Draft:
        """Raises Snag."""
        attempts = self.attempts
        if self._failed is None or self._failed[0] != patience:
            try:
                return attempts.draft(patience.samples, patience.setbacks)
            except NotFound as stop:
                self._failed = patience, self._snag(stop)
        raise self._failed[1]

    def _snag(self, stop: Exception) -> Snag:
        attempts, trace = self.attempts, self.attempts.trace()
        # The ways are known to be open, so a guide that fails has met the resting load.
        shut = isinstance(stop, DeadEnd) and not len(stop.explored.states)
        hopeful = not shut and not attempts.exhausted
        at, stretch = None, attempts.stretch
        if isinstance(stop, DeadEnd) and len(stop.explored.nearest):
            at = stop.explored.nearest[0]
        elif attempts.setbacks:
            at = attempts.setbacks[-1].at
        reason = reworded(attempts.reason(stop), self.names[stretch : stretch + 2])
        return Snag(reason, hopeful, trace, at=at, stretch=stretch).during(self.phase)


class Legs:
    """`patterns` are the paths of someone else's plan."""

    def __init__(
        self,
        task: Task,
        ways: Ways,
        roadmap: Roadmap | None,
        patterns: Sequence[Floats],
        rng: np.random.Generator,
        clock: Clock,
    ) -> None:
        self._task, self._ways, self._roadmap = task, ways, roadmap
        self._patterns, self._rng, self._clock = patterns, rng, clock
        self._made: dict[Hashable, Leg | Snag] = {}

    @property
    def attempts(self) -> int:
        return sum(leg.attempts.count for leg in self._made.values() if isinstance(leg, Leg))

    def leg(
        self,
        phase: int,
        ends: tuple[Place, Place],
        via: tuple[Waypoint, ...] = (),
        grip: Load | None = None,
        T_world_load: Floats | None = None,
    ) -> Leg:
        """A leg that has yet to be walked. Raises Snag if it plainly cannot be."""
        key = (ends, via, grip, None if T_world_load is None else T_world_load.tobytes())
        if key not in self._made:
            names = self._names(phase, ends, via)
            try:
                with self._clock.stage("prepare", "placing the ends of a walk"):
                    attempts = self._attempts(ends, via, grip, T_world_load, names)
                self._made[key] = Leg(phase, attempts, T_world_load, names)
            except Snag as snag:
                self._made[key] = snag.during(phase)
        if isinstance(made := self._made[key], Snag):
            raise made
        return made

    def _names(self, phase: int, ends: tuple[Place, Place], via: tuple[Waypoint, ...]) -> list[str]:
        lift, set_down = ("the pick", "the put") if phase == CARRY else ("the load", "the load")
        first = "the start" if ends[0] == self._task.start else lift
        last = "the goal" if ends[1] == self._task.goal else set_down
        return [first, *(waypoint.name for waypoint in via), last]

    def _attempts(
        self,
        ends: tuple[Place, Place],
        via: tuple[Waypoint, ...],
        grip: Load | None,
        T_world_load: Floats | None,
        names: Sequence[str],
    ) -> Attempts:
        task, places = self._task, [ends[0], *(waypoint.place for waypoint in via), ends[1]]
        system = system_of(replace(walking(task, *ends, places[1:-1]), load=grip))
        self._ways.check(places, names)
        try:
            first, last = end_states(system)
            if task.load is not None and T_world_load is not None:
                for end, place, state in (("start", ends[0], first), ("goal", ends[1], last)):
                    if why := in_the_way(task, T_world_load, state):
                        raise Blocked(end, place, why, beside="resting load")
                system = fenced(system, task.load, T_world_load, (first, last))
        except Blocked as blocked:
            place = ends[blocked.status == "invalid_goal"]
            if place in (task.start, task.goal):
                raise Snag(str(blocked), blocked=blocked) from None
            raise Snag(f"the stance at the load is blocked: {blocked.why}") from None
        stops = [first]
        for n, waypoint in enumerate(via):
            try:
                stops.append(passing(system, self._ways, waypoint, places[n], places[n + 2]))
            except Blocked as blocked:
                at = np.array(waypoint.place.position)
                raise Snag(str(blocked), blocked=blocked, at=at, stretch=n) from None
        serves = self._roadmap is not None and self._roadmap.key == key_of(system)
        roadmap = self._roadmap if serves else None
        return Attempts(system, [*stops, last], roadmap, self._rng, self._clock, self._patterns)

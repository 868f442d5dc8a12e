"""One walk from a start to a goal: the three stages, and again round each place that fails."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planners._kernels.steering import HEADING
from planners._kernels.timing import lay_grid, pieces_of, places_of
from planners.clock import Clock, NotFound
from planners.results import Result
from planners.search.ends import end_states
from planners.search.explored import DeadEnd, Explored
from planners.search.path import Path
from planners.search.roadmap import Roadmap
from planners.search.system import System, system_of
from planners.stages.arcs import fine_enough
from planners.stages.drafts import Draft, verified
from planners.stages.finding import find_path
from planners.stages.refitting import end_to_end, pattern_of, refitted
from planners.stages.trajectory import time_path
from planners.stages.walking import Setback, drafted, setback_of
from planners.tasks import Place, Task
from planners.trace import Trace, with_searches
from worlds.arrays import Floats

MAX_SLOWINGS = 8  # of the first attempts, after each of which the walk may be slowed
MARK_RADIUS, MARK_GROWTH, MARK_PRICE = 0.25, 0.04, 4.0  # m; m for each attempt; for each metre
ATTEMPT_EFFORT = 2000  # roadmap samples that take as long as Stages II and III and the verifier
NEAR_SETBACK = 1.0  # m: a stretch between two waypoints that keeps farther off is kept


def walk_alone(
    task: Task,
    seed: int,
    clock: Clock,
    roadmap: Roadmap | None = None,
    along: Floats | None = None,
    like: Result | None = None,
) -> Result:
    """One person's walk, with any load held throughout. Raises Blocked.

    The path of `like`, someone else's result, is tried before any search.
    """
    with clock.stage("prepare", "finding the walkable surface"):
        system = replace(system_of(task), along=along)
        ends = end_states(system)
    attempts = Attempts(system, ends, roadmap, np.random.default_rng(seed), clock, paths_of(like))
    try:
        while not isinstance(outcome := verified(task, draft := attempts.draft(), clock), Result):
            attempts.reject(setback_of(outcome, draft))
        outcome = fine_enough(outcome, attempts.again, clock)
    except (NotFound, TimeoutError) as stop:
        outcome = Result(task, "not_found", attempts.reason(stop), seed, trace=attempts.trace())
    return replace(outcome, seed=seed, attempts=attempts.count)


def paths_of(result: Result | None) -> Sequence[Floats]:
    return () if result is None or result.trace is None else result.trace.paths


class Attempts:
    """The tries at a walk through `stops`: free states, of which it halts only at the first and
    the last. Where a later stage fails, the place is marked and Stage I runs again."""

    def __init__(
        self,
        system: System,
        stops: Sequence[Floats],
        roadmap: Roadmap | None,
        rng: np.random.Generator,
        clock: Clock,
        patterns: Sequence[Floats] = (),
    ) -> None:
        self.system, self.stops = system, stops
        self.count = 0  # of the paths that Stage I was asked for
        self.stretch = 0  # the last that was searched: it leaves the stop of that number
        self.setbacks: list[Setback] = []
        self._roadmap, self._rng, self._clock, self._patterns = roadmap, rng, clock, patterns
        self._paths: dict[int, Path] = {}
        self._explored: dict[int, Explored] = {}
        self._draft: Draft | None = None

    @property
    def exhausted(self) -> bool:
        """Whether the settings allow no further path."""
        return len(self.setbacks) > self.system.task.settings.retries

    def draft(self, most_samples: float = math.inf, most_setbacks: float = math.inf) -> Draft:
        """A walk for the verifier; the same one, until it is rejected. Raises NotFound once a
        search has drawn `most_samples`, or at `most_setbacks`; it can then be asked again."""
        while self._draft is None:
            if self.exhausted or len(self.setbacks) >= most_setbacks:
                if len(self.setbacks) == 1:
                    raise NotFound("a path was found, and could not be walked")
                raise NotFound(f"{len(self.setbacks)} paths were found, and none could be walked")
            self.count += 1
            with self._clock.stage("path", "Stage I: searching"):
                path = end_to_end([self._path(n, most_samples) for n in range(len(self.stops) - 1)])
            outcome = self._walked(self.system, path)
            if isinstance(outcome, Setback):
                self.reject(outcome)
            else:
                self._draft = outcome
        return self._draft

    def again(self, task: Task) -> Result | None:
        """The last draft's path, walked and verified with the settings of `task`, if it passes."""
        path = end_to_end([self._paths[n] for n in range(len(self.stops) - 1)])
        draft = self._walked(replace(self.system, task=task), path)
        outcome = draft if isinstance(draft, Setback) else verified(task, draft, self._clock)
        return outcome if isinstance(outcome, Result) else None

    def reject(self, setback: Setback) -> None:
        self._clock.spend(ATTEMPT_EFFORT)
        self.setbacks.append(setback)
        radius = MARK_RADIUS + MARK_GROWTH * len(self.setbacks)
        self.system = self.system.with_mark(setback.at, radius, MARK_PRICE)
        if setback.stumbled and len(self.setbacks) <= MAX_SLOWINGS:
            self.system = self.system.slower()
        gaps = {n: self._gap(path, setback.at) for n, path in self._paths.items()}
        near = max(NEAR_SETBACK, min(gaps.values()))
        self._paths = {n: path for n, path in self._paths.items() if gaps[n] > near}
        # The roadmap's ways round the mark, if it has any, are few; the guide knows them all.
        self._roadmap, self._patterns, self._draft = None, (), None

    def reason(self, stop: Exception) -> str:
        earlier = f"; on the last path, {self.setbacks[-1]}" if self.setbacks else ""
        return (str(stop) or "the time ran out") + earlier

    def trace(self, frames: Trace | None = None) -> Trace:
        """What the searches saw, added to the trace of a walk's frames if there is one."""
        seen = [explored.added_to(Trace(), self.system) for explored in self._explored.values()]
        return replace(
            with_searches(frames or Trace(), seen),
            setbacks=np.array([setback.at for setback in self.setbacks]).reshape(-1, 3),
            paths=tuple(pattern_of(self.system, path) for path in self._paths.values()),
        )

    def _walked(self, system: System, path: Path) -> Draft | Setback:
        with self._clock.stage("trajectory", "Stage I: timing the path"):
            trajectory = time_path(system, path)
        outcome = drafted(system, trajectory, self._rng, self._clock)
        if isinstance(outcome, Setback):
            return outcome
        return replace(outcome, trace=self.trace(outcome.trace))

    def _path(self, n: int, most_samples: float) -> Path:
        if n not in self._paths:
            self.stretch, system = n, self._between(n)
            query = self.stops[n], self.stops[n + 1]
            try:
                path = refitted(system, self._patterns, *query, self._rng, self._clock)
                path = path or find_path(
                    system, *query, self._roadmap, self._rng, self._clock, most_samples
                )
            except DeadEnd as stop:
                self._explored[n] = stop.explored
                raise
            self._paths[n], self._explored[n] = path, path.explored
        return self._paths[n]

    def _between(self, n: int) -> System:
        """The system of one stretch. Its task tells the optimiser which headings are free."""
        task = self.system.task
        if len(self.stops) == 2:
            return self.system
        start, goal = (
            Place(s[:3].tolist(), math.degrees(s[HEADING])) for s in self.stops[n : n + 2]
        )
        start, goal = start if n else task.start, goal if n + 2 < len(self.stops) else task.goal
        return replace(self.system, task=replace(task, start=start, goal=goal))

    def _gap(self, path: Path, at: Floats) -> float:
        """The metres on the map from a path to a point."""
        places = path.states[:, :2]
        if len(pieces := pieces_of(path.states, path.modes)):
            places = places_of(pieces, lay_grid(pieces, self.system.limits))
        return float(np.linalg.norm(places - at[:2], axis=1).min())

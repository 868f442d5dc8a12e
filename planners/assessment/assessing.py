"""One job, planned and judged for each person of a population."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from mannequin.body import Mannequin
from planners.assessment import PERSON_TIMEOUT
from planners.assessment.fitting import task_for
from planners.assessment.judging import judged, limits_of
from planners.assessment.outcomes import Assessment, Outcome
from planners.assessment.population import Population, population_of
from planners.assessment.sharing import Shared, spread_out
from planners.clock import Progress
from planners.limits import StrainLimits
from planners.results import Result
from planners.settings import check_run
from planners.strain.limiting import gentler
from planners.tasks import Task
from planners.warmup import prepare
from worlds.errors import InputError

MAX_MOTIONS = 500  # that may be kept: a minute of one takes 3 MB


def assess(
    task: Task[Any],
    people: Population | Iterable[Mannequin] | int | None = None,
    *,
    seed: int = 0,
    timeout: float = PERSON_TIMEOUT,
    motions: bool = False,
    progress: Progress | None = None,
) -> Assessment:
    """Who can do a task in the place of its mannequin, and who cannot and why.

    `people` may be a number of the built-in people; by default they are five women and five men.
    `timeout` is the seconds of one search, and only the first three that fail may take so long.
    With `motions`, each outcome keeps its result. Bad input raises InputError.
    """
    check_run(seed, timeout)
    population = population_of(people)
    if motions and len(population.people) > MAX_MOTIONS:
        raise InputError(f"motions are kept for up to {MAX_MOTIONS} people; assess fewer")
    prepare(progress, task.world)
    trials = _Trials(task, Shared(seed, timeout), motions)
    distinct = list(dict.fromkeys(population.people))
    for n, person in enumerate(spread_out(distinct), 1):
        if progress is not None:
            progress(f"assessing person {n:,} of {len(distinct):,}")
        trials.run(person)
    if progress is not None:
        progress("trying others' ways for those who cannot")
    trials.run_again()
    if len(trials.refusals) == len(distinct):
        raise trials.refusals[0]
    outcomes = tuple(
        replace(trials.outcomes[person], name=name)
        for name, person in zip(population.names, population.people, strict=True)
    )
    return Assessment(task, population, outcomes, trials.limits, seed, dict(trials.shared.timings))


class _Trials:
    """Limits are taken out of the task that is planned, so that a motion that passes one is
    kept, with its figure."""

    def __init__(self, task: Task[Any], shared: Shared, motions: bool) -> None:
        job = task.limits
        work = StrainLimits(
            lifts_per_minute=job.lifts_per_minute, hours=job.hours, coupling=job.coupling
        )
        self.shared, self.limits = shared, limits_of(job)
        self.outcomes: dict[Mannequin, Outcome] = {}
        self.refusals: list[InputError] = []  # of the task, for one person or for everyone
        self._task, self._job, self._motions = replace(task, limits=work), job, motions
        self._unable: list[Task[Any]] = []

    def run(self, person: Mannequin) -> None:
        try:
            task = task_for(self._task, person)
        except InputError as error:
            self.outcomes[person] = Outcome("", person, "not_found", "hold", str(error))
            return
        try:
            result = self.shared.plan(task)
        except InputError as error:
            self.refusals.append(error)
            cause = "hold" if task.partner else "other"  # Two find their holds as they plan.
            self.outcomes[person] = Outcome("", person, "not_found", cause, str(error))
            return
        self.outcomes[person] = self._judged(result)
        if self.outcomes[person].status in ("not_found", "over_limit"):
            self._unable.append(task)

    def run_again(self) -> None:
        """Someone who found no way, or a hard one, may do better by the way of another."""
        for task in self._unable:
            first = self.outcomes[task.mannequin]
            result = self.shared.plan_again(task, first.figures.get("length_m"))
            if result is not None and result.solved:
                second = self._judged(result)
                if not first.figures or second.excess < first.excess:
                    self.outcomes[task.mannequin] = second

    def _judged(self, first: Result) -> Outcome:
        tried = []
        for result in self._tries(first):
            began = time.perf_counter()
            outcome = judged("", result, self.limits)
            self.shared.timings["strain"] += time.perf_counter() - began
            tried.append(replace(outcome, result=result if self._motions else None))
            if outcome.status != "over_limit":
                break
        return min(tried, key=lambda outcome: outcome.excess)

    def _tries(self, first: Result) -> Iterator[Result]:
        """As in a plan, a task's own limits call for gentler motions; the default ones do not."""
        task, limited = first.task, self._job.given.keys()
        yield from gentler(first, self.shared.plan if limited else None)
        # Those spare the back. Only a search that knows the other limits picks a lift by them.
        if (task.pick or task.put) and limited - {"back"}:
            within = self.shared.plan(replace(task, limits=self._job))
            if within.solved:
                yield within

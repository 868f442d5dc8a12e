"""From trials to a comparison: success, medians and paired ratios, for each group of tasks."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from planners.bench.comparisons import (
    MANY_TASKS,
    SCOPES,
    Comparison,
    Curve,
    Estimate,
    Scope,
    Summary,
)
from planners.bench.statistics import Clusters, effective_runs, geometric_mean, median
from planners.bench.trials import MEASURES, Trial
from planners.inputs.task_problems import choices
from planners.shares import wilson
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

ALL = "all"
GRADES = ("easy", "medium", "hard")  # the order of difficulties; any others follow

Key = TypeVar("Key")
Baseline = Mapping[tuple[str, int], Trial]  # its counted trials, by task and seed


def compared(
    trials: Iterable[Trial],
    *,
    suite: str,
    timeout_s: float,
    baseline: str | None = None,
    planners: Mapping[str, Mapping[str, Any]] | None = None,
) -> Comparison:
    """The trials with their summaries. The baseline is by default the first planner."""
    trials = tuple(trials)
    planners = planners or {trial.planner: {} for trial in trials}
    baseline = baseline or next(iter(planners))
    if baseline not in planners:
        raise InputError(f"baseline is {baseline!r}; {choices(baseline, planners)}")
    base = {(t.task, t.seed): t for t in trials if t.planner == baseline and t.counted}
    summaries = []
    for scope, group, members in _groups(trials):
        own = _by(members, lambda trial: trial.planner)
        summaries += [
            _summary(own[label], scope, group, {} if label == baseline else base)
            for label in planners
            if label in own
        ]
    return Comparison(
        suite=suite,
        planners=planners,
        baseline=baseline,
        seeds=tuple(sorted({trial.seed for trial in trials})),
        timeout_s=timeout_s,
        trials=trials,
        summaries=tuple(summaries),
    )


def success_curve(trials: Iterable[Trial], measure: str, timeout_s: float) -> Curve:
    """The share of one planner's counted runs that are solved within each time of `measure`.

    A failure stays in the denominator for good. It has no steps if no run is counted.
    """
    tasks = _by_task(trial for trial in trials if trial.counted)
    if not tasks:
        return Curve((), (), (), ())
    spent = [np.sort(_values(runs, measure)) for runs in tasks]
    times = np.unique(np.minimum(np.concatenate([[0.0, timeout_s], *spent]), timeout_s))
    solved = np.column_stack([np.searchsorted(own, times, side="right") for own in spent])
    return Curve(*(tuple(column.tolist()) for column in (times, *_rates(solved, tasks))))


def _groups(trials: Sequence[Trial]) -> Iterator[tuple[Scope, str, Sequence[Trial]]]:
    yield "overall", ALL, trials
    for scope in SCOPES[1:]:
        groups: dict[str, list[Trial]] = defaultdict(list)
        for trial in trials:
            groups[getattr(trial, scope)].append(trial)
        first = [grade for grade in GRADES if scope == "difficulty" and grade in groups]
        for name in filter(None, dict.fromkeys([*first, *groups])):
            yield scope, name, groups[name]


def _summary(trials: Sequence[Trial], scope: Scope, group: str, base: Baseline) -> Summary:
    counted = [trial for trial in trials if trial.counted]
    taken = [trial for trial in trials if trial.status != "unsupported"]
    hopeless = [trial.status for trial in taken if trial.solvable is False]
    tasks = _by_task(counted)
    many = len(tasks) >= MANY_TASKS
    shared = [(t, base[t.task, t.seed].solved) for t in counted if (t.task, t.seed) in base]
    pairs = _by_task(trial for trial, other in shared if trial.solved and other)
    medians, ratios = {}, {}
    for name in MEASURES:
        if values := _clusters((_values(runs, name) for runs in tasks), many):
            medians[name] = median(values)
        if values := _clusters((_ratios(runs, base, name) for runs in pairs), many):
            ratios[name] = geometric_mean(values)
    return Summary(
        planner=trials[0].planner,
        scope=scope,
        group=group,
        over="tasks" if many else "seeds",
        tasks=len(tasks),
        runs=len(counted),
        solved=sum(trial.solved for trial in counted),
        errors=sum(trial.status in ("crashed", "overran") for trial in counted),
        unsupported=len(trials) - len(taken),
        success=_success(tasks) if tasks else None,
        medians=medians,
        paired=sum(map(len, pairs)),
        gained=sum(trial.solved and not other for trial, other in shared),
        lost=sum(other and not trial.solved for trial, other in shared),
        ratios=ratios,
        proven=hopeless.count("impossible"),
        gave_up=sum(status not in ("impossible", "solved") for status in hopeless),
        falsely_solved=hopeless.count("solved"),
        falsely_refuted=sum(trial.unsound for trial in counted),
    )


def _success(tasks: Sequence[Sequence[Trial]]) -> Estimate:
    solved = np.array([[sum(trial.solved for trial in runs) for runs in tasks]])
    return Estimate(*(float(rate[0]) for rate in _rates(solved, tasks)))


def _rates(solved: Ints, tasks: Sequence[Sequence[Trial]]) -> tuple[Floats, Floats, Floats]:
    """T shares and the ends of their intervals, from T×K counts of the K tasks' solved runs."""
    runs = np.array([len(each) for each in tasks])
    shares = solved.sum(axis=1) / runs.sum()
    worth = effective_runs(solved, runs) if len(tasks) >= MANY_TASKS else runs.sum()
    return shares, *wilson(shares, worth)


def _clusters(tasks: Iterable[Sequence[float]], many: bool) -> Clusters:
    """Each of many tasks is a cluster. On a few given ones, every run is independent."""
    return list(filter(None, tasks)) if many else [[value] for each in tasks for value in each]


def _values(runs: Sequence[Trial], name: str) -> list[float]:
    failed = math.inf if MEASURES[name].censored else None
    values = (getattr(trial, name) if trial.solved else failed for trial in runs)
    return [value for value in values if value is not None]


def _ratios(runs: Sequence[Trial], base: Baseline, name: str) -> list[float]:
    """A pair with a zero, such as the clearance of a motion that grazes, has none."""
    pairs = ((getattr(t, name), getattr(base[t.task, t.seed], name)) for t in runs)
    return [own / other for own, other in pairs if own and other]


def _by_task(trials: Iterable[Trial]) -> list[list[Trial]]:
    return list(_by(trials, lambda trial: trial.task).values())


def _by(trials: Iterable[Trial], key: Callable[[Trial], Key]) -> dict[Key, list[Trial]]:
    groups: dict[Key, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(key(trial), []).append(trial)
    return groups

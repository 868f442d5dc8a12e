"""From trials to a comparison: success, medians and paired ratios, for each group of tasks."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from planners.bench.comparisons import SCOPES, Comparison, Curve, Estimate, Scope, Summary
from planners.bench.statistics import geometric_mean, median, success_rates
from planners.bench.trials import MEASURES, Trial
from planners.task_problems import choices
from worlds.errors import InputError

ALL = "all"
GRADES = ("easy", "medium", "hard")  # the order of difficulties; any others follow

Key = TypeVar("Key")
Baseline = Mapping[tuple[str, int], Trial]  # its solved trials, by task and seed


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
    base = {(t.task, t.seed): t for t in trials if t.planner == baseline and t.solved}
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
    tasks = _by((trial for trial in trials if trial.counted), lambda trial: trial.task).values()
    if not tasks:
        return Curve((), (), (), ())
    spent = [np.sort(_values(runs, measure)) for runs in tasks]
    times = np.unique(np.minimum(np.concatenate([[0.0, timeout_s], *spent]), timeout_s))
    solved = np.column_stack([np.searchsorted(own, times, side="right") for own in spent])
    rates = success_rates(solved, np.array([len(runs) for runs in tasks]))
    return Curve(*(tuple(column.tolist()) for column in (times, *rates)))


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
    tasks = list(_by(counted, lambda trial: trial.task).values())
    pairs = [[t for t in runs if t.solved and (t.task, t.seed) in base] for runs in tasks]
    medians, ratios = {}, {}
    for name in MEASURES:
        if values := [found for runs in tasks if (found := _values(runs, name))]:
            medians[name] = median(values)
        if values := [found for runs in pairs if (found := _ratios(runs, base, name))]:
            ratios[name] = geometric_mean(values)
    return Summary(
        planner=trials[0].planner,
        scope=scope,
        group=group,
        tasks=len(tasks),
        runs=len(counted),
        solved=sum(trial.solved for trial in counted),
        errors=sum(trial.status in ("crashed", "overran") for trial in counted),
        unsupported=len(trials) - len(taken),
        success=_success(tasks) if tasks else None,
        medians=medians,
        paired=sum(map(len, pairs)),
        ratios=ratios,
        proven=hopeless.count("impossible"),
        gave_up=sum(status not in ("impossible", "solved") for status in hopeless),
        falsely_solved=hopeless.count("solved"),
        falsely_refuted=sum(trial.unsound for trial in counted),
    )


def _success(tasks: Sequence[Sequence[Trial]]) -> Estimate:
    solved = np.array([[sum(trial.solved for trial in runs) for runs in tasks]])
    rates = success_rates(solved, np.array([len(runs) for runs in tasks]))
    return Estimate(*(float(rate[0]) for rate in rates))


def _values(runs: Sequence[Trial], name: str) -> list[float]:
    failed = math.inf if MEASURES[name].censored else None
    values = (getattr(trial, name) if trial.solved else failed for trial in runs)
    return [value for value in values if value is not None]


def _ratios(runs: Sequence[Trial], base: Baseline, name: str) -> list[float]:
    """A pair with a zero, such as the clearance of a motion that grazes, has none."""
    pairs = ((getattr(t, name), getattr(base[t.task, t.seed], name)) for t in runs)
    return [own / other for own, other in pairs if own and other]


def _by(trials: Iterable[Trial], key: Callable[[Trial], Key]) -> dict[Key, list[Trial]]:
    groups: dict[Key, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(key(trial), []).append(trial)
    return groups

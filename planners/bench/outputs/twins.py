"""Planners that differ only in what checks their collisions, which tells the gain of an algorithm
from the gain of the kernels."""

from planners.bench.comparisons import Comparison, Estimate
from planners.bench.summaries import compared


def twins_of(comparison: Comparison) -> dict[str, str]:
    """For each planner on our kernels that has one, the same planner on python-fcl."""
    ours: list[tuple[str, object]] = []
    theirs: list[tuple[str, object]] = []
    for name, settings in comparison.planners.items():
        rest = {key: value for key, value in settings.items() if key != "checker"}
        (theirs if settings.get("checker") == "fcl" else ours).append((name, rest))
    return {name: twin for name, rest in ours for twin, same in reversed(theirs) if same == rest}


def ratio_of(comparison: Comparison, planner: str, other: str, measure: str) -> Estimate | None:
    """The one's value over the other's, on the runs that both solved."""
    trials = [trial for trial in comparison.trials if trial.planner in (planner, other)]
    pair = compared(trials, suite=comparison.suite, timeout_s=comparison.timeout_s, baseline=other)
    (own,) = (row for row in pair.summaries_by("overall") if row.planner == planner)
    return own.ratios.get(measure)

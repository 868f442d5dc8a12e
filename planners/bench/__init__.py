"""Comparing planners: suites of tasks, trials, their statistics and their outputs."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.bench.cases import Case, cases_of, fresh_case
    from planners.bench.comparisons import Comparison, Estimate, Summary
    from planners.bench.running import run_suite
    from planners.bench.trials import Trial

__all__ = [
    "Case",
    "Comparison",
    "Estimate",
    "Summary",
    "Trial",
    "cases_of",
    "fresh_case",
    "run_suite",
]
__getattr__ = lazy_exports(
    __name__,
    cases="Case cases_of fresh_case",
    comparisons="Comparison Estimate Summary",
    running="run_suite",
    trials="Trial",
)

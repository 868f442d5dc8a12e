"""Comparing planners: suites of tasks, trials, their statistics and their outputs."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.bench.comparisons import Comparison, Estimate, Summary
    from planners.bench.running import run_suite
    from planners.bench.trials import Trial

__all__ = ["Comparison", "Estimate", "Summary", "Trial", "run_suite"]
__getattr__ = lazy_exports(
    __name__, comparisons="Comparison Estimate Summary", running="run_suite", trials="Trial"
)

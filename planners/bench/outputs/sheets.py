"""A comparison as CSV: a row for each run, and a row for each summary."""

from dataclasses import fields

from planners.bench.comparisons import Comparison, Estimate, Summary
from planners.bench.trials import MEASURES, Trial
from planners.storage.sheets import sheet_bytes

VERSION = 1
DECIMALS = 7  # a tenth of a microsecond

_ENDS = ("", "_low", "_high")
_TERMS = ("timeout_s", "surveyed", "rehearsed")  # the same for every run


def stages_of(comparison: Comparison) -> list[str]:
    return list(dict.fromkeys(stage for trial in comparison.trials for stage in trial.timings))


def runs(comparison: Comparison) -> bytes:
    names = [field.name for field in fields(Trial) if field.name not in ("timings", "reason")]
    stages = stages_of(comparison)
    header = [*names, *(f"stage_{stage}_s" for stage in stages), *_TERMS, "reason", "version"]
    rows = (
        [
            *(getattr(trial, name) for name in names),
            *map(trial.timings.get, stages),
            *(getattr(comparison, term) for term in _TERMS),
            trial.reason,
            VERSION,
        ]
        for trial in comparison.trials
    )
    return sheet_bytes(header, rows, DECIMALS)


def summary(comparison: Comparison) -> bytes:
    names = [f.name for f in fields(Summary) if f.name not in ("success", "medians", "ratios")]
    estimates = ["success", *MEASURES, *(f"{name.rpartition('_')[0]}_ratio" for name in MEASURES)]
    header = [*names, *(name + end for name in estimates for end in _ENDS), "baseline", "version"]
    rows = (
        [
            *(getattr(row, name) for name in names),
            *(end for estimate in _estimates(row) for end in estimate or [None] * len(_ENDS)),
            comparison.baseline,
            VERSION,
        ]
        for row in comparison.summaries
    )
    return sheet_bytes(header, rows, DECIMALS)


def _estimates(row: Summary) -> list[Estimate | None]:
    return [row.success, *map(row.medians.get, MEASURES), *map(row.ratios.get, MEASURES)]

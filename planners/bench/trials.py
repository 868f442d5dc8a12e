"""One run of one planner on one task, as a value, and the measures that are compared."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

# A plan's statuses; then a task that the planner cannot take, and two ends of a whole process.
Outcome = Literal[
    "solved",
    "not_found",
    "impossible",
    "invalid_start",
    "invalid_goal",
    "unsupported",
    "crashed",
    "overran",
]


class Measure(NamedTuple):
    """A `censored` one is a time: a failure counts as never finishing, and is not left out."""

    label: str
    unit: str
    censored: bool = False
    more_is_better: bool = False


MEASURES: Mapping[str, Measure] = {
    "search_s": Measure("search time", "s", censored=True),
    "stage_one_s": Measure("Stage I time", "s", censored=True),
    "total_s": Measure("time to a verified motion", "s", censored=True),
    "raw_length_m": Measure("length as found", "m"),
    "length_m": Measure("length", "m"),
    "duration_s": Measure("duration", "s"),
    "energy_kcal": Measure("energy", "kcal"),
    "least_clearance_m": Measure("least clearance", "m", more_is_better=True),
    "mean_clearance_m": Measure("mean clearance", "m", more_is_better=True),
}
TIMES = tuple(name for name, measure in MEASURES.items() if measure.censored)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """`solvable` is what the task is by construction, or None where that is not known.

    Times are warm: the kernels are loaded, and the world is read and then set up, which took
    `setup_s`. `timings` has the seconds of each stage, over all attempts. `search_s` is the
    planner's own part, `stage_one_s` adds the optimiser and the timing of the path, and `total_s`
    is the whole plan with its verification; a failure has the time that it used. Of `total_s`, the
    worker was on a processor for `cpu_s`.

    The measures of the motion are None unless it is solved. `raw_length_m` is the path's before the
    optimiser, where one search gave it. `nodes` are those of the roadmaps or trees that gave the
    path, or of the last search.
    """

    planner: str
    task: str
    seed: int
    status: Outcome
    reason: str = ""
    family: str = ""
    difficulty: str = ""
    solvable: bool | None = None
    setup_s: float | None = None
    timings: Mapping[str, float] = field(default_factory=dict)
    search_s: float | None = None
    stage_one_s: float | None = None
    total_s: float | None = None
    cpu_s: float | None = None
    raw_length_m: float | None = None
    length_m: float | None = None
    duration_s: float | None = None
    energy_kcal: float | None = None
    least_clearance_m: float | None = None
    mean_clearance_m: float | None = None
    attempts: int | None = None
    nodes: int | None = None

    @property
    def solved(self) -> bool:
        """The verifier passed the whole motion, within the timeout."""
        return self.status == "solved"

    @property
    def counted(self) -> bool:
        """Whether it is in the rates of success: the planner took it, and it may have an answer."""
        return self.status != "unsupported" and self.solvable is not False

    @property
    def unsound(self) -> bool:
        """It solved what has no solution, or proved impossible what has one."""
        if self.solvable is None:
            return False
        return self.status == ("impossible" if self.solvable else "solved")


def in_time(trial: Trial, timeout: float) -> Trial:
    """A motion or a proof that came too late is a failure. A wrong one stays in view."""
    if trial.unsound or (trial.total_s or 0.0) <= timeout:
        return trial
    if trial.status == "impossible":  # A plan looks for a proof even once its search has run out.
        reason = f"the proof came after the timeout: {trial.reason}"
        return replace(trial, status="not_found", reason=reason)
    if not trial.solved:
        return trial
    unmeasured: dict[str, Any] = {name: None for name in MEASURES if name not in TIMES}
    reason = "the motion came after the timeout"
    return replace(trial, status="not_found", reason=reason, **unmeasured)

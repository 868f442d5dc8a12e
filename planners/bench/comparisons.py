"""What a benchmark found, as values: the trials, and their summaries with intervals."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from planners.bench.trials import Trial
from planners.shares import CONFIDENCE

MANY_TASKS = 6  # the fewest from which a median has an interval
WAITING = 0.1  # of a plan's time; a run that was off the processor for longer has waited
MANY_WAITED = 0.1  # of the runs

Scope = Literal["overall", "family", "difficulty", "task"]
SCOPES: tuple[Scope, ...] = ("overall", "family", "difficulty", "task")


class Estimate(NamedTuple):
    """A value and its 95% interval, whose ends are None where the runs are too few. A time is
    infinite where too few runs were solved to reach it: it is more than the timeout."""

    value: float
    low: float | None = None
    high: float | None = None


class Curve(NamedTuple):
    """Success against time, in steps: from `times[n]` on, `shares[n]` of the runs are solved,
    with an interval from `lows[n]` to `highs[n]`. It begins at 0 s and ends at the timeout."""

    times: tuple[float, ...]
    shares: tuple[float, ...]
    lows: tuple[float, ...]
    highs: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """One planner on one `group` of tasks: a family's, difficulty's or task's name, or "all".

    `runs` are the counted trials, on `tasks` tasks; `errors` of them crashed or overran. `success`
    is None if there are none. `medians` and `ratios` are by the names of `MEASURES`, and lack a
    measure that has no data. A ratio is the geometric mean of this planner's value over the
    baseline's, on the `paired` runs that both solved; the baseline has none. Of the runs that both
    took, only this planner solved the `gained`, and only the baseline the `lost`.

    The intervals are `over` "tasks", and allow for others like these; or, where the tasks are too
    few to stand for others, over the "seeds" of these very tasks.

    Runs on tasks that are impossible by construction are counted only in `proven`, `gave_up` and
    `falsely_solved`. `falsely_refuted` are runs that called a solvable task impossible.
    """

    planner: str
    scope: Scope
    group: str
    over: Literal["tasks", "seeds"] = "seeds"
    tasks: int = 0
    runs: int = 0
    solved: int = 0
    errors: int = 0
    unsupported: int = 0
    success: Estimate | None = None
    medians: Mapping[str, Estimate] = field(default_factory=dict)
    paired: int = 0
    gained: int = 0
    lost: int = 0
    ratios: Mapping[str, Estimate] = field(default_factory=dict)
    proven: int = 0
    gave_up: int = 0
    falsely_solved: int = 0
    falsely_refuted: int = 0

    @property
    def impossible_runs(self) -> int:
        return self.proven + self.gave_up + self.falsely_solved


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Planners × tasks × seeds. `planners` maps each label to the settings that it changes, in the
    suite's order. `trials` are by task, planner and seed, and `summaries` by scope, group and
    planner. `versions` names the software, and `machine` the computers that ran the trials.

    A trial is the first query in its world, unless the suite is `rehearsed`: then the same planner
    has planned the task there once before, with another seed. If it is `surveyed`, the world's
    clearances were measured before the clock started.
    """

    suite: str
    planners: Mapping[str, Mapping[str, Any]]
    baseline: str
    seeds: tuple[int, ...]
    timeout_s: float
    trials: tuple[Trial, ...]
    summaries: tuple[Summary, ...]
    versions: Mapping[str, str] = field(default_factory=dict)
    machine: str = ""
    rehearsed: bool = False
    surveyed: bool = False

    def summaries_by(self, scope: Scope) -> list[Summary]:
        return [summary for summary in self.summaries if summary.scope == scope]

    @property
    def unsound(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.unsound]

    @property
    def timed(self) -> str:
        """What is on the clock, and what is not."""
        query = "the first query in its world"
        if self.rehearsed:
            query = "a query that was made once before in its world, with another seed"
        if self.surveyed:
            clearances = "Our planners' clearances were surveyed off the clock too."
        elif self.rehearsed:
            clearances = "Our planners keep the clearances that they measured the first time."
        else:
            clearances = "Our planners measure the clearances that they need on the clock."
        return (
            f"Each run times {query}. The set-up is off the clock: the index, the walkable "
            f"surface, and any height map for OMPL or model for FCL. {clearances}"
        )

    @property
    def caution(self) -> str:
        """Why the times are not fit to publish, or ''."""
        spans = [(t.cpu_s, t.total_s) for t in self.trials if t.cpu_s is not None and t.total_s]
        waited = sum(working < (1 - WAITING) * total for working, total in spans)
        if waited <= MANY_WAITED * len(spans):
            return ""
        return (
            f"{waited:,} of {len(spans):,} runs spent over {WAITING:.0%} of their time waiting, as "
            "they do on a busy machine. For times to publish, run them again with --workers 1 "
            "--redo all on an idle one."
        )

    @property
    def method(self) -> str:
        """How the figures were made, as a paragraph for a report."""
        return (
            f"{self.timed} Times are by the wall clock, with the files read and the "
            f"kernels loaded. Intervals are at {CONFIDENCE:.0%}: Wilson's for success, order "
            "statistics for medians, and Student's on logarithms for ratios. With "
            f"{MANY_TASKS} or more tasks they allow for other tasks like these, and count the "
            "seeds of one task as a cluster. With fewer, they hold for those very tasks. An "
            "interval is left out where the runs are too few to give one."
        )

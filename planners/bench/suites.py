"""A suite as a value: planners × tasks × seeds. The built-in ones, and changes to any."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from planners.bench.built_in import SUITES
from planners.bench.cases import left_out
from planners.bench.contenders import Contender
from planners.bench.entries import Entry, entries_of
from planners.bench.lineups import lineup
from planners.clock import MAX_SEED
from planners.inputs.task_problems import choices
from worlds.errors import InputError
from worlds.io.source import naming

SEEDS, TIMEOUT, GRACE = 10, 10.0, 30.0  # unless a file says otherwise; s; s
MAX_TRIALS = 200_000
MAX_SECONDS = 86_400.0
TWO_CARRIERS = "pairs"  # the family that has a planner of its own


@dataclass(frozen=True, kw_only=True)
class Suite:
    """`baseline` is by default the first planner. `grace` is the seconds that a trial has beyond
    its timeouts, to prepare and to measure, before it is killed. `note` tells of absent tasks."""

    name: str
    tasks: tuple[Entry, ...]
    planners: tuple[Contender, ...]
    seeds: tuple[int, ...]
    timeout: float = TIMEOUT
    grace: float = GRACE
    baseline: str | None = None
    rehearsed: bool = False
    surveyed: bool = False
    note: str = ""

    def __post_init__(self) -> None:
        labels = [planner.name for planner in self.planners]
        for kind, names in (("tasks", [task.name for task in self.tasks]), ("planners", labels)):
            if not names:
                raise InputError(f"there are no {kind}; {self.note or 'give at least one'}")
            if (most := Counter(names).most_common(1)[0])[1] > 1:
                raise InputError(f"two {kind} are named {most[0]!r}; give each its own name")
        for name in ("timeout", "grace"):
            if not 0 < (seconds := getattr(self, name)) <= MAX_SECONDS:
                raise InputError(f"{name} is {seconds:g}; give over 0 and up to {MAX_SECONDS:g} s")
        if self.baseline not in (None, *labels):
            raise InputError(
                f"baseline is {self.baseline!r}; {choices(str(self.baseline), labels)}"
            )
        if self.trials > MAX_TRIALS:
            raise InputError(
                f"{len(labels):,} planners × {len(self.tasks):,} tasks × {len(self.seeds):,} seeds "
                f"are over the limit of {MAX_TRIALS:,} trials; give fewer"
            )

    @property
    def trials(self) -> int:
        return math.prod(map(len, (self.planners, self.tasks, self.seeds)))


def built_in(name: str) -> Suite:
    if name not in SUITES:
        raise InputError(
            f"there is no suite or file {name!r}; give a TOML file, or one of {', '.join(SUITES)} "
            "(--tasks chooses among a suite's tasks)"
        )
    chosen, note = SUITES[name], left_out(SUITES[name].cases)
    tasks = entries_of([chosen.cases], Path())
    if chosen.solvable_only:
        tasks = tuple(task for task in tasks if task.solvable is not False)
    if len(chosen.planners) > 1:  # Every row of a table is then about the same tasks.
        tasks = tuple(task for task in tasks if task.family != TWO_CARRIERS)
    return Suite(
        name=name,
        tasks=tasks,
        planners=lineup(chosen.planners),
        seeds=seeds_of(chosen.seeds),
        timeout=float(chosen.timeout),
        note=note,
    )


def seeds_of(seeds: int | Iterable[int]) -> tuple[int, ...]:
    """So many from 0 up, or the very seeds."""
    if not isinstance(seeds, Iterable):
        if not (isinstance(seeds, int) and 0 < seeds <= MAX_TRIALS):
            raise InputError(f"seeds is {seeds!r}; give a count from 1 to {MAX_TRIALS:,}")
        return tuple(range(seeds))
    given = list(seeds)
    if not given or not all(hasattr(s, "__index__") and 0 <= s <= MAX_SEED for s in given):
        raise InputError("seeds must be a count, or a list of whole numbers from 0 up")
    return tuple(sorted(set(map(int, given))))


def changed(
    suite: Suite,
    planners: Sequence[str] | None = None,
    tasks: Sequence[str | Path] | None = None,
    seeds: int | Iterable[int] | None = None,
    timeout: float | None = None,
    baseline: str | None = None,
    rehearsed: bool = False,
    surveyed: bool = False,
) -> Suite:
    """A name picks among the suite's own planners or tasks if it can, and else brings in others."""
    chosen, entries = suite.planners, suite.tasks
    if planners is not None:
        with naming("planners"):
            chosen = lineup([planners] if isinstance(planners, str) else planners, chosen)
    if tasks is not None:
        names = [tasks] if isinstance(tasks, str | Path) else tasks
        with naming("tasks"):
            entries = entries_of(map(str, names), Path(), suite.tasks)
    if baseline is None and suite.baseline in [planner.name for planner in chosen]:
        baseline = suite.baseline
    return replace(
        suite,
        planners=chosen,
        tasks=entries,
        seeds=suite.seeds if seeds is None else seeds_of(seeds),
        timeout=suite.timeout if timeout is None else float(timeout),
        baseline=baseline,
        rehearsed=rehearsed or suite.rehearsed,
        surveyed=surveyed or suite.surveyed,
        note=suite.note if tasks is None else "",
    )

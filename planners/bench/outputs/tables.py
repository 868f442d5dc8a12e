"""The tables of a comparison, as text that Markdown and LaTeX both set."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from planners.bench.comparisons import MANY_TASKS, Comparison, Estimate, Scope, Summary
from planners.bench.outputs.twins import ratio_of, twins_of
from planners.bench.outputs.wording import (
    ABSENT,
    INTERVALS,
    MAX_NAME,
    Cell,
    estimate_cell,
    heading,
    ratio_cell,
    share_cell,
    unit_for,
)
from planners.bench.trials import MEASURES, TIMES
from worlds.wording import one_line

QUALITIES = tuple(name for name in MEASURES if name not in TIMES)
GROUPINGS: tuple[Scope, ...] = ("family", "difficulty")
PACE = TIMES[0]  # the time that is broken down by groups of tasks

Column = tuple[str, Sequence[Cell]]


@dataclass(frozen=True)
class Table:
    """`corner` heads the rows' `labels`. Each column is a heading and a cell for each row."""

    name: str
    title: str
    caption: str
    corner: str
    labels: Sequence[str]
    columns: Sequence[Column]


def tables_of(comparison: Comparison) -> list[Table]:
    """Those that have something to say."""
    tables = [
        _success(comparison),
        _quality(comparison),
        *_ratios(comparison),
        _kernels(comparison),
    ]
    for scope in GROUPINGS:
        if len(groups_of(comparison, scope)) > 1:
            tables += _grouped(comparison, scope)
    tables += [_impossible(comparison), _by_task(comparison)]
    return [table for table in tables if table.labels and table.columns]


def groups_of(comparison: Comparison, scope: Scope) -> dict[str, list[Summary]]:
    """A summary for each planner in turn, in each group that has tasks which may be solvable."""
    groups: dict[str, dict[str, Summary]] = {}
    for summary in comparison.summaries_by(scope):
        groups.setdefault(summary.group, {})[summary.planner] = summary
    return {
        group or "other": [
            found.get(planner) or Summary(planner=planner, scope=scope, group=group)
            for planner in comparison.planners
        ]
        for group, found in groups.items()
        if any(summary.runs for summary in found.values())
    }


def _success(comparison: Comparison) -> Table:
    rows = comparison.summaries_by("overall")
    columns: list[Column] = [
        ("Solved", [_solved(row) for row in rows]),
        ("Success (%)", [share_cell(row.success) for row in rows]),
        *(_medians(comparison, rows, name) for name in TIMES),
        *_set_ups(comparison, rows),
        *_counts(rows, "Crashed or overran", lambda row: row.errors),
        *_counts(rows, "Not run", lambda row: row.unsupported),
    ]
    caption = (
        f"Success and median times, with {INTERVALS}. A run is solved if its whole motion passed "
        f"the verifier within {comparison.timeout_s:g} s; any other counts as never finishing. "
        + comparison.timed
    )
    if any(row.unsupported for row in rows):
        caption += " A planner is not run on a task that it cannot take, so the tasks differ."
    return _by_planner("success", "Success and time", caption, rows, columns)


def _quality(comparison: Comparison) -> Table:
    rows = comparison.summaries_by("overall")
    measured = [name for name in QUALITIES if any(name in row.medians for row in rows)]
    caption = (
        f"Medians over each planner's solved runs, with {INTERVALS}. Planners that solved "
        "different tasks are compared fairly only by paired ratios."
    )
    columns = [_medians(comparison, rows, name) for name in measured]
    return _by_planner("quality", "The motions", caption, rows, columns)


def _ratios(comparison: Comparison) -> list[Table]:
    rows = [r for r in comparison.summaries_by("overall") if r.planner != comparison.baseline]

    def ratios(measures: Sequence[str]) -> list[Column]:
        return [
            (heading(name), [ratio_cell(row.ratios.get(name)) for row in rows])
            for name in measures
            if any(name in row.ratios for row in rows)
        ]

    counts: list[Column] = [
        (title, [Cell(f"{getattr(row, field):,}") for row in rows])
        for title, field in (("Pairs", "paired"), ("Gained", "gained"), ("Lost", "lost"))
    ]
    over = (
        f"over those of {one_line(comparison.baseline, MAX_NAME)}: geometric means over the pairs "
        f"of runs that both solved, with {INTERVALS}. Below 1 is better"
    )
    times = (
        f"Each planner's times {over}. Only this planner solved the runs that are gained, and "
        "only the baseline those that are lost."
    )
    motions = f"Each planner's measures {over}, except for clearance."
    return [
        _by_planner(
            "time-ratios", "Time against the baseline", times, rows, counts + ratios(TIMES)
        ),
        _by_planner(
            "quality-ratios", "The motions against the baseline", motions, rows, ratios(QUALITIES)
        ),
    ]


def _kernels(comparison: Comparison) -> Table:
    twins = twins_of(comparison)
    overall = {row.planner: row for row in comparison.summaries_by("overall")}
    medians = [overall[name].medians.get(PACE) for pair in twins.items() for name in pair]
    unit = unit_for(PACE, medians)
    times = [estimate_cell(median, unit.scale, comparison.timeout_s) for median in medians]

    def over(planner: str, other: str) -> Cell:
        same = planner == other
        return Cell("1") if same else ratio_cell(ratio_of(comparison, planner, other, PACE))

    columns: list[Column] = [
        (f"On our kernels ({unit.name})", times[::2]),
        (f"On FCL ({unit.name})", times[1::2]),
        ("Kernels: FCL over ours", [over(twin, name) for name, twin in twins.items()]),
    ]
    caption = (
        f"Median {MEASURES[PACE].label} with each collision checker, and paired ratios, with "
        f"{INTERVALS}. The kernels' ratio changes only the checker."
    )
    if len(twins) > 1:
        base = comparison.baseline if comparison.baseline in twins else next(iter(twins))
        columns += [
            ("Algorithm, on our kernels", [over(name, base) for name in twins]),
            ("Algorithm, on FCL", [over(twin, twins[base]) for twin in twins.values()]),
        ]
        caption += (
            f" An algorithm's is its time over that of {one_line(base, MAX_NAME)} with the same "
            "checker."
        )
    return Table("kernels", "Algorithm and kernels", caption, "Planner", list(twins), columns)


def _grouped(comparison: Comparison, scope: Scope) -> list[Table]:
    groups, planners = groups_of(comparison, scope), list(comparison.planners)
    unit = unit_for(PACE, (row.medians.get(PACE) for rows in groups.values() for row in rows))
    shares = [(group, [share_cell(row.success) for row in rows]) for group, rows in groups.items()]
    times = [
        (
            group,
            [estimate_cell(r.medians.get(PACE), unit.scale, comparison.timeout_s) for r in rows],
        )
        for group, rows in groups.items()
    ]
    return [
        Table(
            f"{word}-by-{scope}",
            f"{word.capitalize()} by {scope}",
            f"{what} by {scope}, with {INTERVALS}. Those of a group of under {MANY_TASKS} tasks "
            "hold for those very tasks, so they may be narrower than a larger group's.",
            "Planner",
            planners,
            columns,
        )
        for word, what, columns in (
            ("success", "Success (%)", shares),
            ("time", f"Median {MEASURES[PACE].label} ({unit.name})", times),
        )
    ]


def _impossible(comparison: Comparison) -> Table:
    rows = comparison.summaries_by("overall")
    if not any(row.impossible_runs or row.falsely_refuted for row in rows):
        rows = []
    columns: list[Column] = [
        ("Runs", [Cell(f"{row.impossible_runs:,}") for row in rows]),
        ("Proven impossible", [Cell(f"{row.proven:,}") for row in rows]),
        ("Gave up", [Cell(f"{row.gave_up:,}") for row in rows]),
        ("Falsely solved", [Cell(f"{row.falsely_solved:,}") for row in rows]),
        *_counts(rows, "Solvable, but called impossible", lambda row: row.falsely_refuted),
    ]
    caption = (
        "Runs on tasks that are impossible by construction, which no other table counts. The "
        "proofs are the same for all planners: one is tried when a search is stuck or gives up."
    )
    return _by_planner("impossible", "Impossible tasks", caption, rows, columns)


def _by_task(comparison: Comparison) -> Table:
    groups = groups_of(comparison, "task")
    unit = unit_for(PACE, (row.medians.get(PACE) for rows in groups.values() for row in rows))

    def cell(row: Summary) -> Cell:
        median = estimate_cell(row.medians.get(PACE), unit.scale, comparison.timeout_s)
        return Cell(median.text, f"({_solved(row)})" if row.runs else "")

    columns = [
        (planner, [cell(rows[place]) for rows in groups.values()])
        for place, planner in enumerate(comparison.planners)
    ]
    caption = f"Median {MEASURES[PACE].label} ({unit.name}) on each task, and the runs solved."
    return Table("tasks", "Each task", caption, "Task", list(groups), columns)


def _by_planner(
    name: str, title: str, caption: str, rows: Sequence[Summary], columns: Sequence[Column]
) -> Table:
    return Table(name, title, caption, "Planner", [row.planner for row in rows], columns)


def _solved(row: Summary) -> Cell:
    return Cell(f"{row.solved:,}/{row.runs:,}" if row.runs else ABSENT)


def _medians(comparison: Comparison, rows: Sequence[Summary], measure: str) -> Column:
    medians = [row.medians.get(measure) for row in rows]
    unit = unit_for(measure, medians)
    cells = [estimate_cell(median, unit.scale, comparison.timeout_s) for median in medians]
    return heading(measure, unit), cells


def _set_ups(comparison: Comparison, rows: Sequence[Summary]) -> list[Column]:
    """The median time that each planner was given off the clock, if any was."""
    spent: dict[str, list[float]] = {}
    for trial in comparison.trials:
        if trial.counted and trial.setup_s is not None:
            spent.setdefault(trial.planner, []).append(trial.setup_s)
    medians = {name: Estimate(statistics.median(times)) for name, times in spent.items()}
    unit = unit_for(PACE, medians.values())
    cells = [estimate_cell(medians.get(row.planner), unit.scale) for row in rows]
    return [(f"Untimed set-up ({unit.name})", cells)] if spent else []


def _counts(rows: Sequence[Summary], title: str, count: Callable[[Summary], int]) -> list[Column]:
    """A column, unless it would be all zeros."""
    return [(title, [Cell(f"{count(row):,}") for row in rows])] if any(map(count, rows)) else []

"""What `mannequin bench` prints: its lists, and the summary of a comparison."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from planners.bench.built_in import GROUPS, SUITES
from planners.bench.cases import Case, cases_of
from planners.bench.comparisons import Comparison
from planners.bench.contenders import CONTENDERS
from planners.bench.entries import WHOLE_BENCHMARK
from planners.bench.lineups import other_planners
from planners.bench.outputs.tables import Table, tables_of
from planners.bench.suites import Suite
from worlds.wording import counted, one_line

# The tables that are printed; the report has the rest.
SHOWN = ("success", "quality", "time-ratios", "quality-ratios", "kernels", "impossible")
GAP = "  "
WIDTH = 110  # columns, where the output is not a terminal
NARROWEST = 12  # characters, to which a heading is wrapped
MAX_NAMED = 5  # trials
MAX_REASON = 200  # characters


def catalogue() -> str:
    cases = cases_of(WHOLE_BENCHMARK)
    grades = {case.family: Counter[str]() for case in cases}
    for case in cases:
        grades[case.family][case.difficulty] += 1
    families = [
        (family, ", ".join(f"{count} {grade}" for grade, count in counts.items()))
        for family, counts in grades.items()
    ]
    planners = [(name, contender.about) for name, contender in CONTENDERS.items()]
    planners += [(name, f"The group {', '.join(group)}") for name, group in GROUPS.items()]
    planners += other_planners().items()
    return "\n\n".join(
        [
            _listed("Suites", [(name, suite.about) for name, suite in SUITES.items()]),
            _listed(f"Tasks, named as {cases[0].name}", families),
            _listed("Planners", planners),
            "`mannequin bench SUITE --list` names each task and planner of a suite.",
        ]
    )


def contents(suite: Suite) -> str:
    tasks = [
        (task.name, task.source.about if isinstance(task.source, Case) else str(task.source))
        for task in suite.tasks
    ]
    planners = [
        (each.name, each.about or ", ".join(f"{k} = {v!r}" for k, v in each.settings.items()))
        for each in suite.planners
    ]
    return "\n\n".join([_listed("Tasks", tasks), _listed("Planners", planners), extent(suite)])


def extent(suite: Suite) -> str:
    sizes = ((suite.planners, "planner"), (suite.tasks, "task"), (suite.seeds, "seed"))
    product = " x ".join(counted(len(items), noun) for items, noun in sizes)
    return (
        f"{suite.name}: {product} = {counted(suite.trials, 'trial')} of up to {suite.timeout:g} s"
    )


def findings(comparison: Comparison) -> str:
    width = shutil.get_terminal_size((WIDTH, 0)).columns
    parts = [
        "\n".join([table.title, *textwrap.wrap(table.caption, width), *_lines(table, width)])
        for table in tables_of(comparison)
        if table.name in SHOWN
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(_warnings(comparison))])) + "\n"


def _warnings(comparison: Comparison) -> Iterator[str]:
    """What the tables count, and a reader would not guess the cause of."""
    medians = [each for row in comparison.summaries_by("overall") for each in row.medians.values()]
    if any(each.low is None for each in medians):
        yield "A figure with no interval has too few runs; add seeds or tasks."
    if caution := comparison.caution:
        yield caution
    causes = Counter(
        ("not run" if trial.status == "unsupported" else f"{trial.task} fails", trial.reason)
        for trial in comparison.trials
        if trial.status in ("unsupported", "invalid_start", "invalid_goal")
    )
    for (what, reason), count in causes.most_common(MAX_NAMED):
        yield f"{what} in {counted(count, 'trial')}: {one_line(reason, MAX_REASON)}"
    for trial in comparison.unsound[:MAX_NAMED]:
        claim = "solved the impossible" if trial.solved else "proved impossible the solvable"
        yield f"FAULT: {trial.planner} {claim} task {trial.task}, with seed {trial.seed}"
    if (more := len(comparison.unsound) - MAX_NAMED) > 0:
        yield f"and {more:,} more faults"


def _lines(table: Table, width: int) -> Iterator[str]:
    """Columns that do not fit go on in another block, which has the labels again."""
    labels = ([table.corner], [one_line(label) for label in table.labels])
    columns = [labels]
    for title, cells in table.columns:
        texts = [str(cell) for cell in cells]
        column = textwrap.wrap(title, max(NARROWEST, *map(len, texts))), texts
        if len(columns) > 1 and sum(_width(c) + len(GAP) for c in (*columns, column)) > width:
            yield from _block(columns)
            columns = [labels]
        columns.append(column)
    yield from _block(columns)


def _width(column: tuple[list[str], list[str]]) -> int:
    return max(map(len, column[0] + column[1]))


def _block(columns: Sequence[tuple[list[str], list[str]]]) -> Iterator[str]:
    depth, widths = max(len(title) for title, _ in columns), list(map(_width, columns))
    texts = [
        [""] * (depth - len(title)) + title + ["-" * width] + cells
        for (title, cells), width in zip(columns, widths, strict=True)
    ]
    yield ""
    for label, *cells in zip(*texts, strict=True):
        yield GAP.join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()


def _listed(title: str, rows: Sequence[tuple[str, str]]) -> str:
    indent = max(len(name) for name, _ in rows) + 2 * len(GAP)
    width = max(shutil.get_terminal_size((WIDTH, 0)).columns, 2 * indent)
    lines = [
        textwrap.fill(
            about,
            width,
            initial_indent=(GAP + name).ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
        for name, about in rows
    ]
    return "\n".join([title, *lines])

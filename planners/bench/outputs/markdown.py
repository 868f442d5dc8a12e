"""A comparison as one page of Markdown."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from planners.bench.comparisons import Comparison
from planners.bench.outputs.markup import escaped, grid
from planners.bench.outputs.names import MARK, PLOTS, RUNS_FILE
from planners.bench.outputs.tables import Table
from planners.bench.outputs.wording import extent, fault
from worlds.wording import counted, one_line

MAX_LISTED = 20  # runs that went wrong
MAX_REASON = 200  # characters


def report(comparison: Comparison, tables: Sequence[Table], plots: Mapping[str, str]) -> bytes:
    """`plots` has the caption of each picture's name."""
    blocks = [f"<!-- {MARK} -->", f"# Planners compared on {escaped(comparison.suite)}"]
    blocks += [*_troubles(comparison), extent(comparison)]
    for table in tables:
        if table.corner == "Planner":
            blocks += _section(table)
    if plots:
        blocks.append("## Plots")
    for name, caption in plots.items():
        blocks += [f"![{name}]({PLOTS}/{name}.png)", escaped(caption)]
    for table in tables:
        if table.corner != "Planner":
            blocks += _section(table)
    return ("\n\n".join([*blocks, *_setting(comparison)]) + "\n").encode()


def _section(table: Table) -> list[str]:
    header = [escaped(table.corner), *(escaped(title) for title, _ in table.columns)]
    rows = [
        [escaped(label), *(str(cells[place]) for _, cells in table.columns)]
        for place, label in enumerate(table.labels)
    ]
    return [f"## {table.title}", escaped(table.caption), grid(header, rows, numeric=True)]


def _troubles(comparison: Comparison) -> list[str]:
    """First, because they bear on every figure."""
    blocks = []
    if unsound := comparison.unsound:
        rows = [[escaped(t.planner), escaped(t.task), str(t.seed), t.status] for t in unsound]
        blocks += [
            f"**{fault(comparison)}** {RUNS_FILE} has them all.",
            grid(["Planner", "Task", "Seed", "Answer"], rows[:MAX_LISTED]),
        ]
    errors = Counter(
        (trial.planner, trial.status, one_line(trial.reason, MAX_REASON))
        for trial in comparison.trials
        if trial.status in ("crashed", "overran")
    )
    if errors:
        rows = [[*map(escaped, key), f"{runs:,}"] for key, runs in errors.most_common(MAX_LISTED)]
        blocks += [
            f"{counted(errors.total(), 'run')} crashed or overran. Each counts as a failure.",
            grid(["Planner", "End", "Reason", "Runs"], rows),
        ]
    if caution := comparison.caution:
        blocks.append(escaped(caution))
    return blocks


def _setting(comparison: Comparison) -> list[str]:
    planners = [
        [escaped(name), escaped(_settings_text(settings) or "the task's own")]
        for name, settings in comparison.planners.items()
    ]
    versions = ", ".join(f"{name} {version}" for name, version in comparison.versions.items())
    facts = {
        "Baseline": comparison.baseline,
        "Seeds": _spans(comparison.seeds),
        "Machine": comparison.machine,
        "Software": versions,
    }
    listed = "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items() if fact)
    return [
        "## Method",
        escaped(comparison.method),
        grid(["Planner", "Settings"], planners),
        listed,
    ]


def _settings_text(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in settings.items())


def _spans(seeds: Sequence[int]) -> str:
    in_a_row = len(seeds) > 2 and list(seeds) == list(range(seeds[0], seeds[0] + len(seeds)))
    return f"{seeds[0]} to {seeds[-1]}" if in_a_row else ", ".join(map(str, seeds))

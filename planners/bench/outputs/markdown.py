"""A comparison as one page of Markdown."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from planners.bench.comparisons import Comparison
from planners.bench.outputs.saving import MARK, PLOTS, RUNS_FILE
from planners.bench.outputs.tables import Table
from planners.bench.outputs.wording import counted, extent, one_line

MAX_LISTED = 20  # runs that went wrong
MAX_REASON = 200  # characters

# An underscore within a word, and a > that does not begin a line, mean nothing to Markdown.
_MARKUP = re.compile(r"[\\`*\[\]<|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def report(comparison: Comparison, tables: Sequence[Table], plots: Mapping[str, str]) -> bytes:
    """`plots` has the caption of each picture's name."""
    blocks = [f"<!-- {MARK} -->", f"# Planners compared on {_text(comparison.suite)}"]
    blocks += [extent(comparison), *_troubles(comparison)]
    for table in tables:
        if table.corner == "Planner":
            blocks += _section(table)
    if plots:
        blocks.append("## Plots")
    for name, caption in plots.items():
        blocks += [f"![{name}]({PLOTS}/{name}.png)", _text(caption)]
    for table in tables:
        if table.corner != "Planner":
            blocks += _section(table)
    return ("\n\n".join([*blocks, *_setting(comparison)]) + "\n").encode()


def _section(table: Table) -> list[str]:
    header = [_text(table.corner), *(_text(title) for title, _ in table.columns)]
    rows = [
        [_text(label), *(str(cells[place]) for _, cells in table.columns)]
        for place, label in enumerate(table.labels)
    ]
    return [f"## {table.title}", _text(table.caption), _grid(header, rows, numeric=True)]


def _troubles(comparison: Comparison) -> list[str]:
    """First, because they bear on every figure."""
    blocks = []
    if unsound := comparison.unsound:
        rows = [[_text(t.planner), _text(t.task), str(t.seed), t.status] for t in unsound]
        blocks += [
            f"**{counted(len(unsound), 'run')} gave an answer that the task's construction rules "
            f"out.** {RUNS_FILE} has them all.",
            _grid(["Planner", "Task", "Seed", "Answer"], rows[:MAX_LISTED]),
        ]
    errors = Counter(
        (trial.planner, trial.status, one_line(trial.reason, MAX_REASON))
        for trial in comparison.trials
        if trial.status in ("crashed", "overran")
    )
    if errors:
        rows = [[*map(_text, key), f"{runs:,}"] for key, runs in errors.most_common(MAX_LISTED)]
        blocks += [
            f"{counted(errors.total(), 'run')} crashed or overran. Each counts as a failure.",
            _grid(["Planner", "End", "Reason", "Runs"], rows),
        ]
    return blocks


def _setting(comparison: Comparison) -> list[str]:
    planners = [
        [_text(name), _text(settings_text(settings) or "the task's own")]
        for name, settings in comparison.planners.items()
    ]
    versions = ", ".join(f"{name} {version}" for name, version in comparison.versions.items())
    facts = {
        "Baseline": comparison.baseline,
        "Seeds": _spans(comparison.seeds),
        "Machine": comparison.machine,
        "Software": versions,
    }
    listed = "\n".join(f"- {name}: {_text(fact)}" for name, fact in facts.items() if fact)
    return ["## Setting", _grid(["Planner", "Settings"], planners), listed]


def settings_text(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in settings.items())


def _spans(seeds: Sequence[int]) -> str:
    in_a_row = len(seeds) > 2 and list(seeds) == list(range(seeds[0], seeds[0] + len(seeds)))
    return f"{seeds[0]} to {seeds[-1]}" if in_a_row else ", ".join(map(str, seeds))


def _grid(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: bool = False) -> str:
    """Padded, so that it reads in a terminal too."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    right = [numeric and place > 0 for place in range(len(widths))]
    rule = ["-" * (width - 1) + "-:"[at] for width, at in zip(widths, right, strict=True)]
    return "\n".join(
        "| "
        + " | ".join(
            cell.rjust(width) if at else cell.ljust(width)
            for cell, width, at in zip(line, widths, right, strict=True)
        )
        + " |"
        for line in [header, rule, *lines[1:]]
    )


def _text(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", one_line(text))

"""The command that compares planners."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from planners.bench.built_in import GROUPS, SUITES
from planners.bench.contenders import CONTENDERS
from planners.cli.arguments import Switch, Words
from planners.cli.batching import Redo, Scheduler, Workers, batch_notes, resumable
from planners.cli.output import FAILURE, SUCCESS, complain, say, say_written, showing_progress
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.bench.suites import Suite

Source = Annotated[
    str | None, Parameter(help=f"A suite's TOML file, or a built-in one: {', '.join(SUITES)}.")
]
Planners = Annotated[
    list[str] | None,
    Parameter(
        consume_multiple=True,
        negative="",
        help="In place of the suite's: its own labels; a plug-in planner; one choice, as "
        f"sampler:NAME, cost:NAME, gait:NAME or repair:NAME; the groups {' and '.join(GROUPS)}; "
        f"or {', '.join(CONTENDERS)}.",
    ),
]


def bench(
    suite: Source = None,
    /,
    *,
    out: Path | None = None,
    planners: Planners = None,
    tasks: Words = None,
    seeds: str | None = None,
    timeout: float | None = None,
    baseline: str | None = None,
    rehearsed: Switch = False,
    surveyed: Switch = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    redo: Redo = None,
    no_plots: Switch = False,
    listing: Annotated[Switch, Parameter(name="--list")] = False,
    export: Path | None = None,
) -> int:
    """Compare planners over tasks and seeds, with confidence intervals. Run it again to resume.

    Parameters
    ----------
    out
        The folder for the report, the CSV, LaTeX, plots and OMPL logs; by default, SUITE-bench in
        the current folder.
    tasks
        In place of the suite's: families (doors, corners, beams, clutter, stairs, pairs), grades
        (easy, medium, hard, impossible), names or patterns ("doors-hard-*"), or task files.
    seeds
        A count, as 10; or the seeds themselves, as 100-109 or 3,5,8.
    timeout
        Seconds for one plan, with its verification.
    baseline
        The planner that the others are divided by; by default, the first.
    rehearsed
        Time a later query in each world, after an untimed one, and not the first.
    surveyed
        Measure each world's clearances before the clock starts, as OMPL's height map is built.
        By default our planners measure them on the clock.
    no_plots
        Leave out the plots, which take some seconds.
    listing
        Run nothing, and list the suites, tasks and planners; or those of SUITE.
    export
        Run nothing, and write the suite's built-in tasks to this folder, as task files.
    """
    if suite is None and not listing:
        raise InputError(f"give a suite: a TOML file, or one of {', '.join(SUITES)}")
    from planners.cli import bench_tables

    if suite is None:
        say(bench_tables.catalogue())
        return SUCCESS
    from planners.bench.suite_file import read_suite
    from planners.bench.suites import changed

    options = _split(planners), _split(tasks), _seeds(seeds), timeout, baseline
    chosen = changed(read_suite(suite), *options, rehearsed, surveyed)
    if chosen.note:
        complain(f"note: {chosen.note}")
    if listing:
        say(bench_tables.contents(chosen))
        return SUCCESS
    if export is not None:
        return _export(chosen, export)
    out = out or Path(f"{Path(suite).stem}-bench")
    complain(bench_tables.extent(chosen))
    with resumable(out), showing_progress("preparing the trials") as progress:
        from planners.bench.outputs import REPORT_FILE
        from planners.bench.running import carry_out

        found, records = carry_out(chosen, out, workers, scheduler, redo, not no_plots, progress)
    say(bench_tables.findings(found))
    for note in batch_notes(records):
        complain(f"note: {note}")
    say_written(out, REPORT_FILE)
    ran = any(trial.status not in ("crashed", "overran", "unsupported") for trial in found.trials)
    return SUCCESS if ran and not found.unsound else FAILURE


def _export(suite: "Suite", folder: Path) -> int:
    from planners.bench.cases import Case, write_case

    cases = [entry.source for entry in suite.tasks if isinstance(entry.source, Case)]
    if not cases:
        raise InputError(f"{suite.name} has no built-in tasks to export; its tasks are files")
    with showing_progress("writing the tasks") as progress:
        for case in cases:
            progress(f"writing {case.name}")
            path = write_case(case, folder / case.name)
    say(f"wrote {len(cases):,} of {len(suite.tasks):,} tasks to {folder}; try")
    say(f"  mannequin plan {shlex.quote(str(path))} --out out")
    return SUCCESS


def _split(names: Sequence[str] | None) -> list[str] | None:
    """Names stand apart by spaces or by commas, unless the comma is in a file's name."""
    from planners.bench.entries import kind_of

    if names is None:
        return None
    parts = ([name] if kind_of(Path(name)) else name.split(",") for name in names)
    return [name.strip() for found in parts for name in found if name.strip()]


def _seeds(text: str | None) -> int | list[int] | None:
    from planners.bench.suites import MAX_TRIALS

    if text is None or re.fullmatch(r"\d{1,19}", text):
        return None if text is None else int(text)
    seeds: list[int] = []
    for part in text.removesuffix(",").split(","):
        ends = re.fullmatch(r"\s*(\d{1,19})(?:-(\d{1,19}))?\s*", part)
        if not ends or not 0 <= int(ends[2] or ends[1]) - int(ends[1]) < MAX_TRIALS - len(seeds):
            raise InputError(
                f"--seeds is {text[:60]!r}; give a count, as 10, or up to {MAX_TRIALS:,} seeds, as "
                "100-109 or 3,5,8"
            )
        seeds += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return seeds

"""A suite as a batch of runs, and the batch's records as a comparison."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from planners.batches import Record, Run, run_batch
from planners.batches.runs import Redo, versions_of
from planners.bench.comparisons import Comparison
from planners.bench.entries import Entry
from planners.bench.outputs import check_outputs, write_outputs
from planners.bench.snapshots import save_snapshot
from planners.bench.suite_file import read_suite
from planners.bench.suites import Suite, changed
from planners.bench.summaries import compared
from planners.bench.trials import Trial, in_time
from planners.clock import Progress
from planners.inputs.task_file import read_task
from planners.plugins.choices import with_choices
from planners.plugins.usage import modules_of

BATCH, SNAPSHOTS = "batch", "inputs"  # folders
_WORKER = "planners.bench.measuring"


def run_suite(
    suite: str | Path,
    out: str | Path,
    *,
    planners: Sequence[str] | None = None,
    tasks: Sequence[str | Path] | None = None,
    seeds: int | Iterable[int] | None = None,
    timeout: float | None = None,
    baseline: str | None = None,
    rehearsed: bool = False,
    surveyed: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    redo: Redo | None = None,
    plots: bool = True,
    progress: Progress | None = None,
) -> Comparison:
    """Run a built-in suite or a suite file, and write its outputs to the folder `out`.

    Trials that are in `out` already are not run again. The options are those of the command.
    """
    options = planners, tasks, seeds, timeout, baseline, rehearsed, surveyed
    chosen = changed(read_suite(suite), *options)
    return carry_out(chosen, Path(out), workers, scheduler, redo, plots, progress)[0]


def carry_out(
    suite: Suite,
    out: Path,
    workers: int | None,
    scheduler: str | None,
    redo: Redo | None,
    plots: bool,
    progress: Progress | None,
) -> tuple[Comparison, list[Record]]:
    """The comparison, whose outputs are written, and the batch's record of each trial."""
    say = progress or (lambda _: None)
    check_outputs(out)
    planned = [pair for entry in suite.tasks for pair in _runs(suite, entry, out, say)]
    records = run_batch(
        [run for run, _ in planned],
        out / BATCH,
        workers=workers,
        scheduler=scheduler,
        redo=redo,
        prepare=f"{_WORKER}:prepare_worker",
        progress=progress,
    )
    say("working out the intervals")
    trials = [
        in_time(_filled(blank, record), suite.timeout)
        for (_, blank), record in zip(planned, records, strict=True)
    ]
    places = {each.name: n for n, each in enumerate(suite.tasks)}
    labels = {each.name: n for n, each in enumerate(suite.planners)}
    comparison = compared(
        sorted(trials, key=lambda trial: (places[trial.task], labels[trial.planner])),
        suite=suite.name,
        timeout_s=suite.timeout,
        baseline=suite.baseline,
        planners={planner.name: dict(planner.settings) for planner in suite.planners},
    )
    comparison = replace(
        comparison,
        rehearsed=suite.rehearsed,
        surveyed=suite.surveyed,
        versions=versions_of(records),
        machine="; ".join(dict.fromkeys(_described(r.machine) for r in records if r.machine)),
    )
    say("writing the tables and the plots")
    write_outputs(comparison, out, plots=plots)
    return comparison, records


def _runs(suite: Suite, entry: Entry, out: Path, say: Progress) -> Iterator[tuple[Run, Trial]]:
    """The planners take turns, so that a machine's slow minutes fall on all of them alike."""
    say(f"reading {entry.name}")
    case, inputs = None, {}
    if isinstance(entry.source, Path):
        task = read_task(entry.source)
        inputs = save_snapshot(task, out / SNAPSHOTS)
    else:
        case, task = entry.source, entry.source.task()
    given: dict[str, Any] = {
        key: getattr(suite, key) for key in ("timeout", "rehearsed", "surveyed")
    }
    given |= {"case": case and case.spec, "fingerprint": case and case.fingerprint()}
    terms = f"{suite.timeout!r} s" + ", rehearsed" * suite.rehearsed + ", surveyed" * suite.surveyed
    plans = 2 * (1 + suite.rehearsed + suite.surveyed)  # A worker's first is not timed.
    modules = {each.name: modules_of(with_choices(task, each.settings)) for each in suite.planners}
    for seed in suite.seeds:
        for planner in suite.planners:
            run = Run(
                id=f"{planner.name!r} on {entry.name!r}, seed {seed}, {terms}",
                function=f"{_WORKER}:run_trial",
                arguments=given | {"settings": dict(planner.settings)},
                seed=seed,
                limit=plans * suite.timeout + suite.grace,
                inputs=inputs,
                plugins=modules[planner.name],
                group=entry.name,
            )
            labels = {key: getattr(entry, key) for key in ("family", "difficulty", "solvable")}
            yield (
                run,
                Trial(planner=planner.name, task=entry.name, seed=seed, status="crashed", **labels),
            )


def _filled(blank: Trial, record: Record) -> Trial:
    if record.done:
        return replace(blank, **record.value)
    overran = record.status == "overran"
    return replace(blank, status="overran" if overran else "crashed", reason=record.error)


def _described(machine: Mapping[str, str]) -> str:
    return f"{machine['host']} ({machine['processor']}, {machine['system']})"

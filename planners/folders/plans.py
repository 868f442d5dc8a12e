"""A plan as a folder that can be moved, and verified alone: result.json, motion.npz, task.npz."""

from pathlib import Path
from typing import Any

from mannequin.motion import Motion
from planners.plugins.stored import stored_plugins, stored_settings
from planners.results import Bottleneck, Repair, Result
from planners.storage.names import (
    BOTTLENECK_PICTURE,
    MOTION_FILE,
    REPORT_FILE,
    RESULT_FILE,
    STRAIN_TABLE,
    TASK_FILE,
    TRACE_FILE,
)
from planners.storage.stored import reading
from planners.storage.stored_tasks import motion_arrays, stored_motion, stored_task, task_arrays
from planners.storage.stored_traces import stored_trace, trace_arrays
from planners.storage.summaries import (
    FIGURES,
    is_simulation,
    outcome_in,
    outcome_of,
    solved_summary,
    summarised,
)
from planners.storage.writing import write_folder
from planners.tasks import Task
from worlds.errors import InputError
from worlds.io.archive import pack, unpack
from worlds.io.folders import held


def save_result(result: Result, folder: str | Path, *, report: bool = True) -> None:
    """Write result.json and report.html; with a motion, its arrays, its task and its strain; and
    with a bottleneck, its picture. Without `report`, nothing is drawn."""
    write_folder(Path(folder), result_contents(result, report).items())


def result_contents(
    result: Result,
    report: bool = True,
    **added: Any,
) -> dict[str, bytes]:
    """The files by their names. Of what is `added` to result.json, the report shows `notes`, and
    `remedies`, each of which has a `text` and a `folder`."""
    files, summary = {}, summary_of(result) | added
    if result.solved and result.motion is not None:
        from planners.strain.analysis import strain_of
        from planners.strain.table import strain_table

        strain = strain_of(result)
        summary["strain"], files[STRAIN_TABLE] = strain.summary(), strain_table(strain)
        files[TASK_FILE] = pack(task_arrays(result.task))
        files[MOTION_FILE] = pack(motion_arrays(result.motion))
        if result.trace is not None:
            files[TRACE_FILE] = pack(trace_arrays(result.trace))
    if report:
        from planners.report import plan_report
        from planners.report.failures import Suggestion

        if result.bottleneck is not None:
            from planners.diagnosis.picture import bottleneck_picture

            files[BOTTLENECK_PICTURE] = bottleneck_picture(result)
        remedies, notes = added.get("remedies", ()), added.get("notes", ())
        links = [Suggestion(r["text"], f"{r['folder']}/{REPORT_FILE}") for r in remedies]
        picture = files.get(BOTTLENECK_PICTURE)
        files[REPORT_FILE] = plan_report(result, picture=picture, remedies=links, notes=notes)
    return summarised(files, summary)


def load_result(folder: str | Path) -> Result:
    """Read a solved result. The motion's shapes are checked; its values are the verifier's job."""
    with held(Path(folder)):
        return _result_in(Path(folder))


def _result_in(folder: Path) -> Result:
    summary = solved_summary(folder, "motion")
    if "path" in summary:
        raise InputError(
            f"{folder}: holds a route and no motion; `mannequin plan TASK.toml --along {folder}` "
            "walks it"
        )
    if is_simulation(summary):  # Without its movers, it could pass a verification that it fails.
        raise InputError(f"{folder}: holds a simulation; read it with load_simulation")
    task = load_task(folder)
    motion, trace = load_motion(folder, task), None
    if (folder / TRACE_FILE).exists():
        stored = unpack(folder / TRACE_FILE)
        with reading(folder / TRACE_FILE):
            trace = stored_trace(stored, len(motion.time))
    with reading(folder / RESULT_FILE):
        return Result(
            task=task,
            **outcome_in(summary),
            motion=motion,
            repairs=tuple(Repair(**repair) for repair in summary.get("repairs", ())),
            attempts=int(summary.get("attempts", 0)),
            trace=trace,
        )


def load_task(folder: Path, command: str = "plan") -> Task:
    arrays = unpack(folder / TASK_FILE)
    with reading(folder / TASK_FILE, command):
        return stored_task(arrays)


def load_motion(folder: Path, task: Task, command: str = "plan") -> Motion:
    arrays = unpack(folder / MOTION_FILE)
    with reading(folder / MOTION_FILE, command):
        return stored_motion(arrays, carrying=task.load is not None)


def summary_of(result: Result) -> dict[str, Any]:
    """The content of result.json, but for the strain."""
    return {
        **outcome_of(result),
        **({} if result.solved else dict.fromkeys(FIGURES)),
        "bottleneck": result.bottleneck and _bottleneck_summary(result.bottleneck),
        "attempts": result.attempts,
        "repairs": [repair._asdict() for repair in result.repairs],
        "settings": stored_settings(result.task.settings),
        "plugins": stored_plugins(result.task),
    }


def _bottleneck_summary(bottleneck: Bottleneck) -> dict[str, Any]:
    return {
        name: getattr(bottleneck, name)
        for name in ("kind", "at", "mover", "parts", "gap", "width", "proof")
    }

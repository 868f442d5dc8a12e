"""A result as a folder that can be moved, and verified alone: result.json, motion.npz, task.npz."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mannequin.motion import Motion
from planners.plugins.stored import stored_plugins, stored_settings
from planners.results import Bottleneck, Repair, Result, Status
from planners.storage.stored import VERSION, check_version, figure, json_text, reading
from planners.storage.stored_tasks import motion_arrays, stored_motion, stored_task, task_arrays
from planners.tasks import Task
from planners.trace import stored_trace, trace_arrays
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.archive import pack, unpack
from worlds.io.atomic import check_writable, remove_stale, write_atomically
from worlds.io.source import MEGABYTE, decode, read_bytes

RESULT_FILE, MOTION_FILE, TASK_FILE = "result.json", "motion.npz", "task.npz"
TRACE_FILE, REPORT_FILE = "trace.npz", "report.html"
SCENARIO_FILE, RECORD_FILE, EVENTS_FILE = "scenario.npz", "record.npz", "patnets.txt"
STRAIN_TABLE, BOTTLENECK_PICTURE = "strain.csv", "bottleneck.png"
# Beside result.json.
PLAN_FILES = (MOTION_FILE, TASK_FILE, TRACE_FILE, REPORT_FILE, STRAIN_TABLE, BOTTLENECK_PICTURE)
SIMULATION_FILES = (MOTION_FILE, TASK_FILE, SCENARIO_FILE, RECORD_FILE, EVENTS_FILE, REPORT_FILE)
CROWD_FILE, DAYS_FILE, WALKS_FILE = "crowd.npz", "days.npz", "walks.npz"
TRAJECTORIES_FILE, PEOPLE_TABLE, DAYS_TABLE = "trajectories.txt", "people.csv", "days.csv"
COMPARISON_TABLE, ASSESSMENT_TABLE = "comparison.csv", "assessment.csv"
# Users have files of these names too, such as a roster, so ours are known by how they begin.
_OPENINGS = {
    TRAJECTORIES_FILE: b"# mannequin-planner trajectories",
    PEOPLE_TABLE: b"id,name,finished,",
    DAYS_TABLE: b"id,name,begins,",
    COMPARISON_TABLE: b"id,name,seeds_counted,",
    ASSESSMENT_TABLE: b"id,name,sex,stature_m,",
    STRAIN_TABLE: b"time_s,person,",
}
CROWD_FILES = (CROWD_FILE, DAYS_FILE, WALKS_FILE, MOTION_FILE, REPORT_FILE, *_OPENINGS)
DIAGRAM_FILES = "patnet-[0-9][0-9]-*.svg"
MAX_RESULT_BYTES = 100 * MEGABYTE

FIGURES = ("length_m", "duration_s", "energy_kcal")


class NotSolvedError(InputError):
    """The folder is sound, but its plan found no motion."""


def save_result(result: Result, folder: str | Path, *, report: bool = True) -> None:
    """Write result.json and report.html; with a motion, its arrays, its task and its strain; and
    with a bottleneck, its picture. Without `report`, nothing is drawn."""
    write_folder(Path(folder), result_contents(result, report))


def result_contents(
    result: Result,
    report: bool = True,
    remedies: Sequence[Mapping[str, Any]] | None = None,
    notes: Sequence[str] = (),
) -> dict[str, bytes]:
    """The files by their names. Each of `remedies` has a `kind`, a `text` and a `folder`."""
    files, summary = {}, summary_of(result)
    if remedies is not None:
        summary["remedies"], summary["notes"] = list(remedies), list(notes)
    if result.solved and result.motion is not None:
        from planners.strain.analysis import strain_of
        from planners.strain.saving import strain_table

        strain = strain_of(result)
        summary["strain"], files[STRAIN_TABLE] = strain.summary(), strain_table(strain)
        files[TASK_FILE] = pack(task_arrays(result.task))
        files[MOTION_FILE] = pack(motion_arrays(result.motion))
        if result.trace is not None:
            files[TRACE_FILE] = pack({"version": VERSION} | trace_arrays(result.trace))
    if report:
        from planners.report import plan_report
        from planners.report.failures import Suggestion

        if result.bottleneck is not None:
            from planners.diagnosis.picture import bottleneck_picture

            files[BOTTLENECK_PICTURE] = bottleneck_picture(result)
        links = [Suggestion(r["text"], f"{r['folder']}/{REPORT_FILE}") for r in remedies or ()]
        picture = files.get(BOTTLENECK_PICTURE)
        files[REPORT_FILE] = plan_report(result, picture=picture, remedies=links, notes=notes)
    files[RESULT_FILE] = (json_text(summary, indent=2) + "\n").encode()
    return files


def write_folder(
    folder: Path,
    files: Mapping[str, bytes | Path],
    stale: Iterable[str] = (),
    kept: Iterable[str] = (),
) -> list[Path]:
    """Write files by their names, and remove the rest of what a plan or a simulation left, and of
    `stale`, but for `kept`. Gives the paths written."""
    _refuse_users_files(folder, files)
    kept, listed = set(kept), _inner_folders(folder)
    # result.json last, so that a reader who sees "solved" finds the motion too.
    written = {folder / name: files[name] for name in sorted(files, key=RESULT_FILE.__eq__)}
    write_atomically(written)
    names = {*PLAN_FILES, *SIMULATION_FILES, *CROWD_FILES, *stale}.difference(kept)
    earlier = {folder / name for name in names if not _is_users(folder / name)}
    remove_stale(earlier.union(folder.glob(DIAGRAM_FILES)) - written.keys())
    for inner in (folder / name for name in listed - kept):
        remove_stale(
            inner / name for name in (RESULT_FILE, *PLAN_FILES) if not _is_users(inner / name)
        )
        with suppress(OSError):  # It holds a user's files too.
            inner.rmdir()
    return list(written)


def _inner_folders(folder: Path) -> set[str]:
    """The names of the folders within, that the result which is there lists as its own."""
    with suppress(InputError, OSError, KeyError, TypeError):
        summary = load_summary(folder)
        listed = {
            each["folder"] for key in ("remedies", "outcomes") for each in summary.get(key, ())
        }
        return listed & {at.name for at in folder.iterdir() if at.is_dir() and not at.is_symlink()}
    return set()


def check_folder(folder: Path, names: Sequence[str]) -> None:
    """Raise now what `write_folder` would raise after long work."""
    for name in names:
        check_writable(folder / name)
    _refuse_users_files(folder, names)


def _refuse_users_files(folder: Path, names: Iterable[str]) -> None:
    for path in filter(_is_users, map(folder.joinpath, names)):
        raise InputError(f"cannot write {path}: it is not an earlier result; choose another folder")


def _is_users(path: Path) -> bool:
    if (opening := _OPENINGS.get(path.name)) is None or not os.path.lexists(path):
        return False
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(opening)) != opening
    return True


def load_result(folder: str | Path) -> Result:
    """Read a solved result. The motion's shapes are checked; its values are the verifier's job."""
    folder = Path(folder)
    summary = _solved_summary(folder, "motion")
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
            check_version(stored["version"].item())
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


def load_path(folder: Path) -> Floats:
    """The path (N×3) of a solved route's folder."""
    summary = _solved_summary(folder, "route")
    if "path" not in summary:
        raise InputError(f"{folder}: holds a motion and no route; give a folder that `route` wrote")
    with reading(folder / RESULT_FILE):
        return np.array(summary["path"], dtype=np.float64)


def load_summary(folder: Path) -> dict[str, Any]:
    """The content of a folder's result.json, with a sound version, status and reason."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file; give the folder that holds {RESULT_FILE}")
    simulated = any((folder / name).exists() for name in (SCENARIO_FILE, CROWD_FILE))
    with reading(folder / RESULT_FILE, "simulate" if simulated else "plan"):
        summary = json.loads(decode(read_bytes(folder / RESULT_FILE, MAX_RESULT_BYTES)))
        check_version(summary["version"])
        if summary["status"] not in get_args(Status):
            raise ValueError(f"its status is {summary['status']!r}")
        return {**summary, "reason": str(summary["reason"])}


def is_simulation(summary: Mapping[str, Any]) -> bool:
    return "mode" in summary


def is_crowd(summary: Mapping[str, Any]) -> bool:
    return "people" in summary and not {"layouts", "outcomes"} & summary.keys()


def outcome_in(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that a Result and a Simulation share. Call it inside `reading`."""
    return {
        "status": summary["status"],
        "reason": summary["reason"],
        "seed": int(summary["seed"]),
        "timings": {stage: float(seconds) for stage, seconds in summary["timings"].items()},
        **{name: figure(summary[name]) for name in FIGURES},
    }


def _solved_summary(folder: Path, wanted: str) -> dict[str, Any]:
    """Raises NotSolvedError, naming what is `wanted`. A simulation is the caller's to refuse."""
    summary = load_summary(folder)
    status, reason = summary["status"], summary["reason"]
    if "layouts" in summary:
        raise InputError(f"{folder}: holds a comparison and no {wanted}; `simulate` one layout")
    if "outcomes" in summary:
        raise InputError(
            f"{folder}: holds an assessment and no one {wanted}; open its {REPORT_FILE}, or run "
            "`mannequin assess` with --motions and give one of the folders that it writes there"
        )
    if is_crowd(summary):
        raise InputError(
            f"{folder}: holds a crowd and no one {wanted}; read it with load_simulation"
        )
    if status != "solved" and not is_simulation(summary):
        raise NotSolvedError(f"{folder} holds no {wanted}: its plan ended as {status}: {reason}")
    return summary


def summary_of(result: Result) -> dict[str, Any]:
    """The content of result.json, but for the strain."""
    return {
        "version": VERSION,
        "status": result.status,
        "reason": result.reason,
        "seed": result.seed,
        "timings": dict(result.timings),
        **{name: figure(getattr(result, name)) if result.solved else None for name in FIGURES},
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

"""result.json, which every kind of result has: what it says, and which kind it is of."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np

from planners.results import Status
from planners.storage.names import (
    CROWD_FILE,
    REPORT_FILE,
    RESULT_FILE,
    SCENARIO_FILE,
)
from planners.storage.stored import VERSION, check_version, figure, json_text, json_value, reading
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.folders import held
from worlds.io.source import MEGABYTE, decode, read_bytes

MAX_RESULT_BYTES = 100 * MEGABYTE
FIGURES = ("length_m", "duration_s", "energy_kcal")

_Content = TypeVar("_Content")


class NotSolvedError(InputError):
    """The folder is sound, but its plan found no motion."""


def summarised(
    files: Mapping[str, _Content], summary: Mapping[str, Any]
) -> dict[str, _Content | bytes]:
    """The files and their result.json, which lists them. A route's path has a line to a point."""
    fields = {key: value for key, value in summary.items() if key != "path"}
    text = json_text(fields | {"files": sorted(files)}, indent=2)
    if "path" in summary:
        points = ",".join(f"\n    {json_text(point)}" for point in summary["path"])
        text = text.removesuffix("\n}") + f',\n  "path": [{points}\n  ]\n}}'
    return {**files, RESULT_FILE: f"{text}\n".encode()}


def load_summary(folder: Path) -> dict[str, Any]:
    """The content of a folder's result.json, with a sound version, status and reason."""
    with held(folder):
        return summary_in(folder)


def summary_in(folder: Path) -> dict[str, Any]:
    """The same, for one who holds the folder."""
    if os.path.isfile(folder):  # noqa: PTH113 (which takes any path)
        raise InputError(f"{folder}: is a file; give the folder that holds {RESULT_FILE}")
    simulated = any(os.path.lexists(folder / name) for name in (SCENARIO_FILE, CROWD_FILE))
    with reading(folder / RESULT_FILE, "simulate" if simulated else "plan"):
        summary = json_value(decode(read_bytes(folder / RESULT_FILE, MAX_RESULT_BYTES)))
        if not isinstance(summary, dict):
            raise ValueError("it holds no JSON object")
        check_version(summary["version"])
        if summary["status"] not in get_args(Status):
            raise ValueError(f"its status is {summary['status']!r}")
        return {**summary, "reason": str(summary["reason"])}


def is_simulation(summary: Mapping[str, Any]) -> bool:
    return "mode" in summary


def is_crowd(summary: Mapping[str, Any]) -> bool:
    return "people" in summary and not {"layouts", "outcomes"} & summary.keys()


def outcome_of(run: Any) -> dict[str, Any]:
    """The fields with which a plan's, an agent's or a crowd's result.json begins."""
    return {
        "version": VERSION,
        "status": run.status,
        "reason": run.reason,
        "seed": run.seed,
        "timings": dict(run.timings),
        **{name: figure(getattr(run, name)) for name in FIGURES},
    }


def outcome_in(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that a Result and a Simulation share. Call it inside `reading`."""
    return {
        "status": summary["status"],
        "reason": summary["reason"],
        "seed": int(summary["seed"]),
        "timings": {stage: float(seconds) for stage, seconds in summary["timings"].items()},
        **{name: figure(summary[name]) for name in FIGURES},
    }


def solved_summary(folder: Path, wanted: str) -> dict[str, Any]:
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


def load_path(folder: Path) -> Floats:
    """The path (N×3) of a solved route's folder."""
    summary = solved_summary(folder, "route")
    if "path" not in summary:
        raise InputError(f"{folder}: holds a motion and no route; give a folder that `route` wrote")
    with reading(folder / RESULT_FILE):
        return np.array(summary["path"], dtype=np.float64)

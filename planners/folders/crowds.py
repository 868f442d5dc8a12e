"""A crowd's result as a folder, which can be moved and read back whole."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from planners.crowds.crowd import Crowd
from planners.crowds.files.day_tables import days_table, people_table
from planners.crowds.files.stored_crowds import crowd_arrays, stored_crowd
from planners.crowds.files.stored_walks import load_walks, walk_files
from planners.crowds.result import CrowdResult, Day, Playback, Usage
from planners.crowds.stretches import Shapes
from planners.plugins.stored import stored_cost_plugin
from planners.storage.names import (
    CROWD_FILE,
    DAYS_FILE,
    DAYS_TABLE,
    PEOPLE_TABLE,
    REPORT_FILE,
    RESULT_FILE,
    TRAJECTORIES_FILE,
)
from planners.storage.stored import (
    VERSION,
    Arrays,
    array_in,
    check_version,
    json_bytes,
    json_in,
    reading,
)
from planners.storage.summaries import FIGURES, load_summary, outcome_in, outcome_of, summarised
from planners.storage.writing import write_folder
from worlds.io.archive import pack, unpack
from worlds.io.folders import held

_COMMAND = "simulate"


def save_crowd(
    result: CrowdResult, folder: Path, *, report: bool = True, trajectories: Path | None = None
) -> None:
    """`trajectories` is a staged file, which moves in with the rest. Without it the folder's own
    stay only if they are this run's."""
    own = folder / TRAJECTORIES_FILE
    if trajectories is None and os.path.isfile(own) and result.trajectories == own.resolve():  # noqa: PTH113
        trajectories = own
    files: dict[str, bytes | Path] = {
        CROWD_FILE: pack(crowd_arrays(result.crowd)),
        DAYS_FILE: pack(_day_arrays(result), compress=True),
        PEOPLE_TABLE: people_table(result.days),
        DAYS_TABLE: days_table(result.days),
        **walk_files(result),
    }
    if trajectories is not None:
        files[TRAJECTORIES_FILE] = trajectories
    if report:
        from planners.report.crowds import crowd_page

        files[REPORT_FILE] = crowd_page(result).encode()
    write_folder(folder, summarised(files, _summary(result)).items())


def load_crowd(folder: Path) -> CrowdResult:
    with held(folder):
        return _crowd_in(folder)


def _crowd_in(folder: Path) -> CrowdResult:
    summary = load_summary(folder)
    with reading(folder / RESULT_FILE, _COMMAND):
        outcome = {key: value for key, value in outcome_in(summary).items() if key not in FIGURES}
        duration, faults = float(summary["duration_s"]), tuple(map(str, summary["faults"]))
        walked = int(summary["walks"])
    arrays = unpack(folder / CROWD_FILE)
    with reading(folder / CROWD_FILE, _COMMAND):
        crowd = stored_crowd(arrays)
    arrays = unpack(folder / DAYS_FILE)
    with reading(folder / DAYS_FILE, _COMMAND):
        lived = _lived(arrays, crowd)
    walks = load_walks(folder, crowd)
    with reading(folder, _COMMAND):
        if len(walks) != walked:
            raise ValueError(f"it has {len(walks)} of its {walked} whole-body walks")
    if (folder / TRAJECTORIES_FILE).is_file():
        lived["trajectories"] = (folder / TRAJECTORIES_FILE).resolve()
    return CrowdResult(crowd, **outcome, duration_s=duration, faults=faults, walks=walks, **lived)


def _summary(result: CrowdResult) -> dict[str, Any]:
    totals = ("travel_s", "travel_kcal", "late_s", "missed", "replans")
    return {
        **outcome_of(result),
        "people": len(result.days),
        "finished": sum(day.finished for day in result.days),
        **{name: sum(getattr(day, name) for day in result.days) for name in totals},
        "walks": len(result.walks),
        "faults": result.faults,
        "plugins": stored_cost_plugin(result.crowd.cost),
    }


def _day_arrays(result: CrowdResult) -> dict[str, Any]:
    arrays = {"version": VERSION, "days": json_bytes([vars(day) for day in result.days])}
    for name in ("shapes", "playback", "usage"):
        arrays |= {f"{name}_{key}": a for key, a in getattr(result, name)._asdict().items()}
    return arrays


def _lived(arrays: Arrays, crowd: Crowd) -> dict[str, Any]:
    def numbers(name: str, *shape: int | str) -> Any:
        return array_in(arrays, name, "numbers", *shape)

    check_version(arrays["version"].item())
    times, centres = numbers("playback_times", "N"), numbers("usage_centres", "N", 3)
    shown = array_in(arrays, "playback_people", "integers", "N")
    if not np.isin(shown, np.arange(len(crowd.people))).all():
        raise ValueError("playback_people has someone whom the crowd does not")
    poses = array_in(arrays, "playback_poses", "gaps", len(times), len(shown), 4)
    if not (np.isfinite(poses).all(axis=-1) | np.isnan(poses[..., 0])).all():
        raise ValueError("playback_poses has a pose that is not finite")
    return {
        "days": _days(json_in(arrays, "days"), crowd),
        "shapes": Shapes(*(numbers(f"shapes_{key}", len(crowd.people)) for key in Shapes._fields)),
        "playback": Playback(
            times,
            shown,
            numbers("playback_origin", 3),
            poses.astype(np.float32),
            array_in(arrays, "playback_shut", "booleans", len(times), len(crowd.doors)) != 0,
        ),
        "usage": Usage(
            numbers("usage_cell").item(),
            centres,
            *(numbers(f"usage_{key}", len(centres)) for key in Usage._fields[2:]),
        ),
    }


def _days(stored: object, crowd: Crowd) -> tuple[Day, ...]:
    adapter = TypeAdapter(tuple[Day, ...], config=ConfigDict(allow_inf_nan=False))
    try:
        days = adapter.validate_python(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"days at {list(first['loc'])}: {first['msg'].lower()}") from None
    if [day.name for day in days] != [person.name for person in crowd.people]:
        raise ValueError("its days are not those of the crowd's people")
    return days

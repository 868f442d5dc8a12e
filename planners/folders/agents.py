"""A simulation as a folder: a plan's files, with the scenario and the agent's record."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from planners.agents.patnets import Diagram, format_trace
from planners.agents.simulation import Simulation
from planners.agents.stored_records import record_arrays, stored_record
from planners.agents.stored_scenarios import scenario_arrays, stored_scenario
from planners.folders.plans import load_motion, load_task
from planners.plugins.stored import stored_plugins, stored_settings
from planners.storage.names import (
    EVENTS_FILE,
    MOTION_FILE,
    RECORD_FILE,
    REPORT_FILE,
    RESULT_FILE,
    SCENARIO_FILE,
    TASK_FILE,
)
from planners.storage.stored import reading
from planners.storage.stored_tasks import motion_arrays, task_arrays
from planners.storage.summaries import (
    is_simulation,
    load_summary,
    outcome_in,
    outcome_of,
    summarised,
)
from planners.storage.writing import write_folder
from planners.verifier.faults import Fault, Kind
from worlds.errors import InputError
from worlds.io.archive import pack, unpack
from worlds.io.folders import held

MAX_DRAWINGS, MAX_NAME = 99, 40  # SVG files; letters of a net's name in its file's
_COMMAND = "simulate"


def save_agent(simulation: Simulation, folder: str | Path, *, report: bool = True) -> None:
    """Write result.json, report.html, task.npz, scenario.npz, record.npz and, as far as the agent
    got, motion.npz. PaT-Nets that ran add their trace as text, and an SVG drawing each."""
    files = {
        TASK_FILE: pack(task_arrays(simulation.task)),
        SCENARIO_FILE: pack(scenario_arrays(simulation.scenario)),
        RECORD_FILE: pack(record_arrays(simulation)),
        **_drawings(simulation.diagrams),
    }
    if simulation.motion is not None:
        files[MOTION_FILE] = pack(motion_arrays(simulation.motion))
    if simulation.events:
        files[EVENTS_FILE] = _encoded(format_trace(simulation.events) + "\n")
    if report:
        from planners.report.simulations import simulation_page

        files[REPORT_FILE] = simulation_page(simulation).encode()
    write_folder(Path(folder), summarised(files, _summary(simulation)).items())


def load_agent(folder: str | Path) -> Simulation:
    """Read a simulation, whether or not its agent arrived.

    Its scenario has the task as it was walked, and no `sensors` or `nets`, which are code. What
    they read and did is in the decisions, the events and the diagrams.
    """
    with held(Path(folder)):
        return _simulation_in(Path(folder))


def _simulation_in(folder: Path) -> Simulation:
    summary = load_summary(folder)
    if not is_simulation(summary):
        raise InputError(f"{folder}: holds no simulation; give a folder that `simulate` wrote")
    with reading(folder / RESULT_FILE, _COMMAND):
        outcome = outcome_in(summary)
        faults, replans = tuple(map(_fault, summary["faults"])), int(summary["replans"])
        moved = int(summary["frames"]) > 0 or summary["status"] == "solved"
    task = load_task(folder, _COMMAND)
    motion = load_motion(folder, task, _COMMAND) if moved else None
    arrays, record = unpack(folder / SCENARIO_FILE), {}
    with reading(folder / SCENARIO_FILE, _COMMAND):
        scenario = stored_scenario(arrays, task)
    if (folder / RECORD_FILE).exists():
        arrays, frames = unpack(folder / RECORD_FILE), 0 if motion is None else len(motion.time)
        with reading(folder / RECORD_FILE, _COMMAND):
            record = stored_record(arrays, frames, len(scenario.observers))
    return Simulation(
        scenario, task, **outcome, motion=motion, faults=faults, replans=replans, **record
    )


def _summary(simulation: Simulation) -> dict[str, Any]:
    return {
        **outcome_of(simulation),
        "mode": simulation.scenario.mode,
        "frames": 0 if simulation.motion is None else len(simulation.motion.time),
        "moves": simulation.moves,
        "replans": simulation.replans,
        "seen_s": simulation.seen_s,
        "faults": [dataclasses.asdict(fault) for fault in simulation.faults],
        "settings": stored_settings(simulation.task.settings),
        "plugins": stored_plugins(simulation.task),
    }


def _fault(stored: Mapping[str, Any]) -> Fault:
    if stored["kind"] not in get_args(Kind):
        raise ValueError(f"a fault's kind is {stored['kind']!r}")
    first, second = map(str, stored["parts"])
    return Fault(stored["kind"], int(stored["frame"]), (first, second), str(stored["detail"]))


def _drawings(diagrams: Sequence[Diagram]) -> dict[str, bytes]:
    """By names that any file system takes, whatever the nets are called."""
    files = {}
    for number, diagram in enumerate(diagrams[:MAX_DRAWINGS], start=1):
        name = re.sub(r"[^A-Za-z0-9]+", "-", diagram.name)[:MAX_NAME].strip("-") or "net"
        files[f"patnet-{number:02d}-{name}.svg"] = _encoded(diagram.svg())
    return files


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")

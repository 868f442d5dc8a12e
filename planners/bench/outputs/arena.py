"""A comparison as OMPL's benchmark logs (Moll, Şucan and Kavraki 2015), one for each task.

`ompl_benchmark_statistics` makes a database of them, which Planner Arena opens.
"""

import json
import math
import re
import time
from collections.abc import Iterable, Mapping, Sequence

from planners.bench.comparisons import Comparison
from planners.bench.outputs.names import MAKER
from planners.bench.outputs.sheets import stages_of
from planners.bench.trials import Trial
from worlds.wording import one_line

MAX_STEM = 60  # characters of a task's name in its file's

# OMPL's PlannerStatus in its own order, so that its logs and ours can share a database.
STATUSES = (
    "Unknown status",
    "Invalid start",
    "Invalid goal",
    "Unrecognized goal type",
    "Timeout",
    "Approximate solution",
    "Exact solution",
    "Crash",
    "Abort",
    "Infeasible",
)
_STATUS_OF = {
    "solved": "Exact solution",
    "not_found": "Timeout",
    "impossible": "Infeasible",
    "invalid_start": "Invalid start",
    "invalid_goal": "Invalid goal",
    "crashed": "Crash",
    "overran": "Abort",
}
# A property and its type, for a trial's field. Where OMPL has a name for it, it is that one.
_PROPERTIES = {
    "total time REAL": "total_s",
    "stage one time REAL": "stage_one_s",
    "setup time REAL": "setup_s",
    "solution length REAL": "length_m",
    "solution length as found REAL": "raw_length_m",
    "solution duration REAL": "duration_s",
    "solution energy REAL": "energy_kcal",
    "solution clearance REAL": "mean_clearance_m",
    "solution least clearance REAL": "least_clearance_m",
    "graph states INTEGER": "nodes",
    "attempts INTEGER": "attempts",
    "run seed INTEGER": "seed",
}


def logs(comparison: Comparison) -> dict[str, bytes]:
    """By their files' names. A planner is left out of a task that it cannot take."""
    tasks: dict[str, dict[str, list[Trial]]] = {}
    for trial in comparison.trials:
        if trial.status != "unsupported":
            tasks.setdefault(trial.task, {}).setdefault(trial.planner, []).append(trial)
    stages = {f"stage {_word(stage).lower()} time REAL": stage for stage in stages_of(comparison)}
    files = {}
    for number, (name, runs) in enumerate(zip(_experiments(tasks), tasks.values(), strict=True), 1):
        lines = _opening(comparison, name, runs)
        for planner, trials in runs.items():
            lines += _planner(comparison, planner, trials, stages)
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", name)[:MAX_STEM]
        files[f"{number:0{len(str(len(tasks)))}}-{stem}.log"] = ("\n".join(lines) + "\n").encode()
    return files


def _experiments(tasks: Iterable[str]) -> list[str]:
    """The reader keeps only a name's last word, and Planner Arena joins equal names."""
    names: dict[str, None] = {}
    for task in tasks:
        name = one_line(task).replace(" ", "_") or "_"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def _opening(comparison: Comparison, name: str, runs: Mapping[str, Sequence[Trial]]) -> list[str]:
    trials = [trial for each in runs.values() for trial in each]
    setup = {
        "suite": comparison.suite,
        **{key: getattr(trials[0], key) for key in ("task", "family", "difficulty", "solvable")},
        "time": "the search's seconds; total time is the whole plan's, with its verification",
        "clock": comparison.timed,
        "solved": "the whole motion passed the verifier",
        "units": "metres, seconds and kcal",
        **comparison.versions,
    }
    spent = sum((trial.total_s or 0.0) + (trial.setup_s or 0.0) for trial in trials)
    return [
        f"{MAKER} version {_word(comparison.versions.get(MAKER, '0.0.0'), '.+')}",
        f"Experiment {name}",
        "0 experiment properties",
        f"Running on {_word(comparison.machine.partition(' ')[0], '.-') or 'unknown'}",
        f"Starting at {time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime())}",
        "<<<|",
        *(one_line(f"{key} = {value}") for key, value in setup.items()),
        "|>>>",
        "<<<|",
        one_line(f"machine = {comparison.machine}"),
        "|>>>",
        f"{comparison.seeds[0]} is the random seed",
        f"{comparison.timeout_s:g} seconds per run",
        "0 MB per run",
        f"{len(comparison.seeds)} runs per planner",
        f"{spent:g} seconds spent to collect the data",
        "1 enum types",
        "|".join(["status", *STATUSES]),
        f"{len(runs)} planners",
    ]


def _planner(
    comparison: Comparison, name: str, trials: Sequence[Trial], stages: Mapping[str, str]
) -> list[str]:
    settings = comparison.planners[name]
    properties = ["time REAL", "solved BOOLEAN", "status ENUM", *_PROPERTIES, *stages]
    lines = [
        one_line(name),
        f"{len(settings)} common properties",
        *(one_line(f"{key} = {json.dumps(value)}") for key, value in settings.items()),
        f"{len(properties)} properties for each run",
        *properties,
        f"{len(trials)} runs",
    ]
    for trial in trials:
        values = [
            # Left out, a run that had to be stopped would flatter its planner.
            comparison.timeout_s if trial.status == "overran" else trial.search_s,
            int(trial.solved),
            STATUSES.index(_STATUS_OF[trial.status]),
            *(getattr(trial, field) for field in _PROPERTIES.values()),
            *map(trial.timings.get, stages.values()),
        ]
        lines.append(
            "".join(f"{v}; " if v is not None and math.isfinite(v) else "; " for v in values)
        )
    return [*lines, "."]


def _word(text: str, also: str = "") -> str:
    return re.sub(rf"[^A-Za-z0-9{re.escape(also)}]+", "_", text).strip("_")

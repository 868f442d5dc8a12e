"""One trial, in a worker: the same state before every plan, and the measures of its result."""

import functools
import gc
import json
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numba.core import event

from planners.batches import Call
from planners.batches.serving import seed_globals
from planners.bench.cases import case_from
from planners.bench.contenders import unsupported, warm
from planners.bench.snapshots import load_snapshot
from planners.pipeline import plan, survey
from planners.plugins.choices import with_choices
from planners.report.clearance import motion_clearance
from planners.results import Blocked, Result
from planners.search.ends import end_states
from planners.search.system import system_of
from planners.settings import MAX_SEED, OMPL_PLANNERS
from planners.tasks import Task
from planners.warmup import prepare
from worlds.errors import InputError
from worlds.solids import triangle_bounds
from worlds.world import World

Fields = dict[str, Any]  # of a Trial


def prepare_worker() -> None:
    prepare()
    gc.collect()
    gc.freeze()  # Numba's many objects would slow every later collection.


def run_trial(call: Call) -> Fields:
    """A trial that had to import a module or load a kernel is run again, and that one is timed."""
    given = call.arguments
    task = _read(json.dumps(given["case"]), call.inputs.get("task"), call.inputs.get("world"))
    task = with_choices(task, given["settings"])
    if why := unsupported(task):
        return {"status": "unsupported", "reason": why}
    timed = functools.partial(_timed, task, call.seed, given)
    modules = len(sys.modules)
    with event.install_recorder("numba:compiler_lock") as loaded:
        result, times = timed()
    if loaded.buffer or len(sys.modules) != modules:
        result, times = timed()
    return measured(result, times)


def measured(result: Result, times: Fields) -> Fields:
    """`times` has `setup_s`, `total_s` and `cpu_s`."""
    path, searches = result.timings.get("path", 0.0), result.searches
    fields = times | {
        "status": result.status,
        "reason": result.reason,
        "timings": dict(result.timings),
        "search_s": path - sum(search.optimise_s for search in searches),
        "stage_one_s": path + result.timings.get("trajectory", 0.0),
        "attempts": result.attempts,
        "nodes": None if result.trace is None else len(result.trace.nodes),
    }
    if result.motion is None:
        return fields
    gaps = np.fmin.reduce(list(motion_clearance(result.task, result.motion).values()))
    return fields | {
        "raw_length_m": searches[-1].raw_length_m if searches and not result.task.is_job else None,
        "length_m": result.length_m,
        "duration_s": result.duration_s,
        "energy_kcal": result.energy_kcal,
        "least_clearance_m": float(gaps.min()),
        "mean_clearance_m": float(gaps.mean()),
    }


@functools.lru_cache(maxsize=1)
def _read(spec: str, task: Path | None, world: Path | None) -> Task[Any]:
    return load_snapshot(task, world) if task and world else case_from(json.loads(spec)).task()


def _timed(task: Task[Any], seed: int, given: Mapping[str, Any]) -> tuple[Result, Fields]:
    timeout = given["timeout"]
    # Searches fill tables that are kept with the world and the load, so each trial has its own.
    task = replace(task, world=replace(task.world), load=task.load and replace(task.load))
    began = time.perf_counter()
    with suppress(Blocked, InputError):  # The plan meets the same fault, and tells of it.
        _set_up(task)
        if given["surveyed"]:
            _survey(task, timeout)
    setup = time.perf_counter() - began
    if given["rehearsed"]:
        plan(task, seed=MAX_SEED - seed, timeout=timeout)  # never the trial's own
    seed_globals(seed)
    gc.collect()
    began, worked = time.perf_counter(), time.process_time()
    result = plan(task, seed=seed, timeout=timeout)
    cpu, total = time.process_time() - worked, time.perf_counter() - began
    return result, {"setup_s": setup, "total_s": total, "cpu_s": cpu}


def _set_up(task: Task[Any]) -> None:
    """Build all that follows from the world, the person and the load."""
    if isinstance(task.world, World):
        triangle_bounds(task.world)
        alone = task if task.partner is None else replace(task, partner=None, load=None)
        warm(task)
        end_states(system_of(alone))


def _survey(task: Task[Any], timeout: float) -> None:
    """Two carriers and terrains have planners of their own, which use no survey."""
    if task.partner is None and isinstance(task.world, World):
        if task.settings.planner in OMPL_PLANNERS:  # Their paths are optimised on our kernels.
            task = with_choices(task, {"checker": "kernels"})
        survey(task, timeout=timeout)

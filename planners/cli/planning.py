"""The commands that plan, route, learn and verify."""

import dataclasses
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planners.cli.arguments import (
    AS_IN_THE_FILE,
    Choices,
    Seed,
    Started,
    Switch,
    crowd_in,
    moving_result,
)
from planners.cli.bodies import verify_walks
from planners.cli.output import FAILURE, SUCCESS, complain, say, say_faults, showing_progress
from planners.clock import DEFAULT_TIMEOUT
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.crowds.result import CrowdResult
    from planners.tasks import Task

LEAST_TIMEOUT = 0.001  # s that the planner gets when reading has used up the rest
WINDING_UP = 1.4  # s that a failure takes to be located, drawn and written, in a large building


def plan(
    task: Path,
    /,
    *,
    out: Path,
    seed: Seed = 0,
    timeout: float = DEFAULT_TIMEOUT,
    roadmap: Path | None = None,
    along: Path | None = None,
    choices: Choices = AS_IN_THE_FILE,
    started: Started,
) -> int:
    """Plan and verify a whole-body motion.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, the motion and report.html.
    seed
        The same seed gives the same motion.
    timeout
        Seconds for the whole command, apart from compiling on the first run.
    roadmap
        A roadmap that `learn` wrote for this world, mannequin and load.
    along
        A folder that `route` wrote for this task; the walk keeps to that route.
    """
    _check_timeout(timeout)
    with showing_progress(f"reading {task}") as progress:
        from planners.folders.plans import save_result
        from planners.storage.names import PLAN_FILES, REPORT_FILE
        from planners.storage.summaries import load_path
        from planners.storage.writing import check_folder

        check_folder(out, PLAN_FILES)
        question, reading = _read(task, choices)

        from planners import pipeline
        from planners.search.roadmap import Roadmap
        from planners.warmup import prepare

        learned = None if roadmap is None else Roadmap.load(roadmap)
        points = None if along is None else load_path(along)
        progress("loading the kernels")
        deadline = started + timeout + prepare(progress, question.world)
        result = pipeline.plan(
            question,
            seed=seed,
            timeout=_for_searching(_left(deadline)),
            roadmap=learned,
            along=points,
            progress=progress,
        )
        progress("writing the report")
        save_result(dataclasses.replace(result, timings={"read": reading, **result.timings}), out)
    if result.solved:
        say(
            f"solved: {result.length_m:.2f} m in {result.duration_s:.1f} s, "
            f"for {result.energy_kcal:.2f} kcal"
        )
    else:
        say(f"{result.status}: {result.reason}")
        if not result.status.startswith("invalid"):
            say(f"`mannequin explain {task} --out DIR` looks for the nearest change that works")
    say(f"wrote {out}; open {out / REPORT_FILE}")
    return SUCCESS if result.solved else FAILURE


def route(
    task: Path,
    /,
    *,
    out: Path,
    cost: str | None = None,
    cost_map: Switch = False,
    trade_off: Switch = False,
) -> int:
    """Find where to walk at the least cost, on terrain, on a floor plan or in a building.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, report.html, the pictures, the table, and KML, GPX and GeoJSON.
    cost
        What the way minimises, in place of the task's. `mannequin plugins` lists the names.
    cost_map
        Also map the cost from the start to everywhere.
    trade_off
        Also find the curve of time against energy.
    """
    with showing_progress(f"reading {task}") as progress:
        from planners.folders.routes import save_route
        from planners.routes import routing, tables
        from planners.storage.names import REPORT_FILE, RESULT_FILE
        from planners.storage.writing import check_folder

        check_folder(out, (RESULT_FILE, REPORT_FILE))
        question, reading = _read(task, Choices(cost=cost))
        found = routing.route(question, progress=progress)
        found = dataclasses.replace(found, timings={"read": reading, **found.timings})
        mapped = cost_map and not found.status.startswith("invalid")
        costs = routing.cost_map(question, progress=progress) if mapped else None
        curve = routing.trade_off(question, progress=progress) if trade_off and found.solved else ()
        progress("drawing")
        written = save_route(found, out, cost_map=costs, trade_off=curve)
    if found.solved:
        say(f"solved\n{tables.as_text(found.ways)}")
        for warning in found.way.warnings:
            complain(f"note: {warning}")
    else:
        say(f"{found.status}: {found.reason}")
    say(f"wrote {out}: {', '.join(path.name for path in written)}")
    return SUCCESS if found.solved else FAILURE


def learn(
    task: Path,
    /,
    *,
    out: Path,
    seed: Seed = 0,
    timeout: float = DEFAULT_TIMEOUT,
    started: Started,
) -> int:
    """Build a roadmap of a task's world, for `plan --roadmap` to reuse.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The roadmap's file.
    seed
        The seed of the random samples.
    timeout
        Seconds for the whole command, apart from compiling on the first run.
    """
    _check_timeout(timeout)
    with showing_progress(f"reading {task}") as progress:
        question, _ = _read(task, AS_IN_THE_FILE, out)
        if out.exists() and out.samefile(task):
            raise InputError(f"--out is the task file {task}; give the roadmap another name")

        from planners import pipeline
        from planners.warmup import prepare

        deadline = started + timeout + prepare(progress)
        roadmap = pipeline.learn(question, seed=seed, timeout=_left(deadline), progress=progress)
        roadmap.save(out)
    say(f"learned {roadmap.node_count:,} nodes and {roadmap.edge_count:,} edges\nwrote {out}")
    return SUCCESS


def verify(folder: Path, /, *, person: str = "") -> int:
    """Check a motion for collisions, joint limits, grasps, foot slide and smoothness.

    Parameters
    ----------
    folder
        A folder that `plan` or `simulate` wrote.
    person
        Of a crowd, the one whose whole-body motion is checked; by default, everyone who has any.
    """
    if (crowd := crowd_in(folder)) is not None:
        return _verify_crowd(crowd, person)
    if person:
        raise InputError(f"{folder} holds no crowd; leave out --person")
    result = moving_result(folder)
    if result is None or result.motion is None:
        return FAILURE
    with showing_progress(f"verifying {folder}"):
        from planners.results import Result
        from planners.verifier import verify as check

        movers = () if isinstance(result, Result) else result.scenario.movers
        verdict = check(result.task, result.motion, movers=movers)
    if verdict.passed:
        among = f", against {len(movers):,} mover{'s' * (len(movers) > 1)}" if movers else ""
        say(f"passed: {len(result.motion.time):,} frames{among}")
        return SUCCESS
    say("failed:")
    say_faults(verdict.faults)
    return FAILURE


def _verify_crowd(result: "CrowdResult", person: str) -> int:
    """The folder does not hold every step, so the crowd's own verdict is that of its run."""
    status = verify_walks(result, person)
    if person:
        return status
    unfinished = [f"{day.name} did not finish" for day in result.days if not day.finished]
    faults = [*result.faults, *unfinished]
    say(
        f"{'failed' if faults else 'passed'}: the crowd's steps, as they were verified in its run; "
        "to check them again, simulate again" + ":" * bool(faults)
    )
    say_faults(faults)
    return FAILURE if faults else status


def _read(task: Path, choices: Choices, *outputs: Path) -> "tuple[Task[Any], float]":
    """A task and the seconds that reading it took, once its outputs are known to be writable."""
    from worlds.io.atomic import check_writable

    for path in outputs:
        check_writable(path)
    before = time.monotonic()
    return choices.task_in(task), time.monotonic() - before


def _check_timeout(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"--timeout is {timeout:g}; give a positive number of seconds")


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), LEAST_TIMEOUT)


def _for_searching(left: float) -> float:
    return max(left - WINDING_UP, left / 2)

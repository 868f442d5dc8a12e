"""The commands and their arguments. Each imports what it needs, so that --help is instant."""

import dataclasses
import math
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, CycloptsError, Parameter, Token

from planners.cli.output import (
    BAD_INPUT,
    FAILURE,
    SUCCESS,
    complain,
    say,
    showing_progress,
)
from planners.clock import DEFAULT_TIMEOUT
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.results import Result
    from planners.tasks import Task

LEAST_TIMEOUT = 0.001  # s that the planner gets when reading has used up the rest
MAX_SEED = 2**63 - 1
MAX_LISTED_FAULTS = 20
GIF_FILE = "motion.gif"

_Started = Annotated[float, Parameter(parse=False)]  # time.monotonic() when the command began
_Switch = Annotated[bool, Parameter(negative="")]


def _whole_number(_: type, tokens: Sequence[Token]) -> int:
    text = tokens[0].value
    if not (text.isdecimal() and int(text) <= MAX_SEED):
        raise ValueError(f"give a whole number from 0 to {MAX_SEED}.")
    return int(text)


_Seed = Annotated[int, Parameter(converter=_whole_number)]  # cyclopts itself would round 1.5


def _version() -> str:
    from importlib.metadata import version

    return version("mannequin-planner")


_app = App(
    name="mannequin",
    help="Plan collision-free walking and carrying motions for a digital mannequin.",
    help_epilogue="Exit status: 0 solved; 1 no plan, or a failed verification; 2 bad input.",
    help_format="plaintext",
    version=_version,
)


def run(arguments: Sequence[str] | None, started: float) -> int:
    """Parse the arguments and run their command."""
    tokens = list(sys.argv[1:] if arguments is None else arguments)
    try:
        command, bound, unparsed = _app.parse_args(tokens, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        raise InputError(f"{error} See `mannequin --help`.") from None
    status = command(*bound.args, **bound.kwargs, **dict.fromkeys(unparsed, started))
    return (status or SUCCESS) if tokens else BAD_INPUT


@_app.command(sort_key=0)
def plan(
    task: Path,
    /,
    *,
    out: Path,
    seed: _Seed = 0,
    timeout: float = DEFAULT_TIMEOUT,
    roadmap: Path | None = None,
    along: Path | None = None,
    started: _Started,
) -> int:
    """Plan and verify a whole-body motion.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, motion.npz and task.npz.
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
        from planners.result_files import (
            MOTION_FILE,
            RESULT_FILE,
            TASK_FILE,
            load_path,
            save_result,
        )

        question, reading = _read(task, out / RESULT_FILE, out / MOTION_FILE, out / TASK_FILE)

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
            timeout=_left(deadline),
            roadmap=learned,
            along=points,
            progress=progress,
        )
        save_result(dataclasses.replace(result, timings={"read": reading, **result.timings}), out)
    if not result.solved:
        say(f"{result.status}: {result.reason}\nwrote {out / RESULT_FILE}")
        return FAILURE
    say(
        f"solved: {result.length_m:.2f} m in {result.duration_s:.1f} s, "
        f"for {result.energy_kcal:.2f} kcal\nwrote {out}"
    )
    return SUCCESS


@_app.command(sort_key=1)
def route(
    task: Path, /, *, out: Path, cost_map: _Switch = False, trade_off: _Switch = False
) -> int:
    """Find where to walk at the least cost, on terrain, on a floor plan or in a building.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, the map, the profile, the table, and KML, GPX and GeoJSON.
    cost_map
        Also map the cost from the start to everywhere.
    trade_off
        Also find the curve of time against energy.
    """
    with showing_progress(f"reading {task}") as progress:
        from planners.result_files import RESULT_FILE
        from planners.routes import routing, saving, tables

        question, reading = _read(task, out / RESULT_FILE)
        found = routing.route(question, progress=progress)
        found = dataclasses.replace(found, timings={"read": reading, **found.timings})
        mapped = cost_map and not found.status.startswith("invalid")
        costs = routing.cost_map(question, progress=progress) if mapped else None
        curve = routing.trade_off(question, progress=progress) if trade_off and found.solved else ()
        progress("drawing")
        written = saving.save_route(found, out, cost_map=costs, trade_off=curve)
    if found.solved:
        say(f"solved\n{tables.as_text(found.ways)}")
        for warning in found.way.warnings:
            complain(f"note: {warning}")
    else:
        say(f"{found.status}: {found.reason}")
    say(f"wrote {out}: {', '.join(path.name for path in written)}")
    return SUCCESS if found.solved else FAILURE


@_app.command(sort_key=2)
def learn(
    task: Path,
    /,
    *,
    out: Path,
    seed: _Seed = 0,
    timeout: float = DEFAULT_TIMEOUT,
    started: _Started,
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
        question, _ = _read(task, out)
        if out.exists() and out.samefile(task):
            raise InputError(f"--out is the task file {task}; give the roadmap another name")

        from planners import pipeline
        from planners.warmup import prepare

        deadline = started + timeout + prepare(progress)
        roadmap = pipeline.learn(question, seed=seed, timeout=_left(deadline), progress=progress)
        roadmap.save(out)
    say(f"learned {roadmap.node_count:,} nodes and {roadmap.edge_count:,} edges\nwrote {out}")
    return SUCCESS


@_app.command(sort_key=3)
def verify(folder: Path, /) -> int:
    """Check a planned motion for collisions, joint limits, grasps, foot slide and smoothness.

    Parameters
    ----------
    folder
        A folder that `plan` wrote.
    """
    result = _solved_result(folder)
    if result is None or result.motion is None:
        return FAILURE
    with showing_progress(f"verifying {folder}"):
        from planners.verifier import verify as check

        verdict = check(result.task, result.motion)
    if verdict.passed:
        say(f"passed: {len(result.motion.time):,} frames")
        return SUCCESS
    say("failed:")
    for fault in verdict.faults[:MAX_LISTED_FAULTS]:
        say(f"  {fault}")
    if len(verdict.faults) > MAX_LISTED_FAULTS:
        say(f"  and {len(verdict.faults) - MAX_LISTED_FAULTS:,} more")
    return FAILURE


@_app.command(sort_key=4)
def view(folder: Path, /, *, gif: Path | None = None, frames: Path | None = None) -> int:
    """Play a planned motion in a window, or draw it to files.

    Parameters
    ----------
    folder
        A folder that `plan` wrote.
    gif
        Write this animated GIF. With no display, the default is motion.gif in the folder.
    frames
        Write PNG frames into this folder.
    """
    result = _solved_result(folder)
    if result is None or result.motion is None:
        return FAILURE

    from mannequin import view as viewer
    from worlds.io.atomic import check_writable

    scene = (result.task.world, result.motion, result.task.load)
    if gif is None and frames is None:
        if viewer.has_display():
            viewer.play(*scene)
            return SUCCESS
        gif = folder / GIF_FILE
        complain(f"there is no display, so the motion is drawn to {gif}")
    for path in filter(None, (gif, frames and frames / "frame.png")):
        check_writable(path)
    for target, write in ((gif, viewer.write_gif), (frames, viewer.write_frames)):
        if target is not None:
            with showing_progress(f"drawing {target}") as progress:
                write(*scene, target, progress=progress)
            say(f"wrote {target}")
    return SUCCESS


def _read(task: Path, *outputs: Path) -> "tuple[Task[Any], float]":
    """A task and the seconds that reading it took, once its outputs are known to be writable."""
    from planners.task_file import read_task
    from worlds.io.atomic import check_writable

    for path in outputs:
        check_writable(path)
    before = time.monotonic()
    return read_task(task), time.monotonic() - before


def _check_timeout(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"--timeout is {timeout:g}; give a positive number of seconds")


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), LEAST_TIMEOUT)


def _solved_result(folder: Path) -> "Result | None":
    """The folder's result, or None after saying that its plan found no motion."""
    from planners.result_files import NotSolvedError, load_result

    try:
        return load_result(folder)
    except NotSolvedError as error:
        say(str(error))
        return None

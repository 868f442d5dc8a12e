"""The commands that plan, and that learn a roadmap for plans."""

import shlex
from pathlib import Path

from planners.cli.arguments import (
    AS_IN_THE_FILE,
    Choices,
    Seed,
    Started,
)
from planners.cli.output import FAILURE, SUCCESS, say, say_written, showing_progress
from planners.cli.timing import check_timeout, time_left, timed, with_reading
from planners.clock import DEFAULT_TIMEOUT
from worlds.errors import InputError

WINDING_UP = 1.4  # s that a failure takes to be located, drawn and written, in a large building
ROADMAP_MARK = rb"\A(PK.{28}edges\.npy|\Z)"  # its first array; or an empty file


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
    check_timeout(timeout)
    with showing_progress(f"reading {task}") as progress:
        from planners.folders.plans import save_result
        from planners.storage.names import PLAN_FILES
        from planners.storage.summaries import load_path
        from planners.storage.writing import check_folder

        check_folder(out, PLAN_FILES)
        question, reading = timed(choices.task_in, task)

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
            timeout=_for_searching(time_left(deadline)),
            roadmap=learned,
            along=points,
            progress=progress,
        )
        progress("writing the report")
        save_result(with_reading(result, reading), out)
    if result.solved:
        say(
            f"solved: {result.length_m:.2f} m in {result.duration_s:.1f} s, "
            f"for {result.energy_kcal:.2f} kcal"
        )
    else:
        say(f"{result.status}: {result.reason}")
        if not result.status.startswith("invalid"):
            command = f"mannequin explain {shlex.quote(str(task))} --out DIR"
            say(f"`{command}` looks for the nearest change that works")
    say_written(out)
    return SUCCESS if result.solved else FAILURE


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
    check_timeout(timeout)
    with showing_progress(f"reading {task}") as progress:
        from worlds.io.atomic import check_writable
        from worlds.io.marks import bears

        check_writable(out)
        question = AS_IN_THE_FILE.task_in(task)
        if out.exists() and not bears(out, ROADMAP_MARK):
            raise InputError(f"{out} exists, and is not a roadmap; give --out another name")

        from planners import pipeline
        from planners.warmup import prepare

        deadline = started + timeout + prepare(progress)
        roadmap = pipeline.learn(
            question, seed=seed, timeout=time_left(deadline), progress=progress
        )
        roadmap.save(out)
    say(f"learned {roadmap.node_count:,} nodes and {roadmap.edge_count:,} edges\nwrote {out}")
    return SUCCESS


def _for_searching(left: float) -> float:
    return max(left - WINDING_UP, left / 2)

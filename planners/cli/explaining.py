"""The command that says why a task fails, and what change would make it work."""

import dataclasses
from pathlib import Path

from planners.cli.arguments import AS_IN_THE_FILE, Choices, Seed, Started
from planners.cli.output import FAILURE, SUCCESS, say, say_written, showing_progress
from planners.cli.timing import check_timeout, time_left, timed, with_reading
from planners.remedies import DEFAULT_TIMEOUT


def explain(
    task: Path,
    /,
    *,
    out: Path,
    seed: Seed = 0,
    timeout: float = DEFAULT_TIMEOUT,
    choices: Choices = AS_IN_THE_FILE,
    started: Started,
) -> int:
    """Say why a task fails, and find the nearest changes that work, each with a verified plan.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, report.html, and a result folder for each remedy.
    seed
        The same seed gives the same answer.
    timeout
        Seconds for all the plans together, apart from compiling on the first run.
    """
    check_timeout(timeout)
    with showing_progress(f"reading {task}") as progress:
        from planners.folders.explanations import EXPLANATION_FILES, save_explanation
        from planners.remedies import explaining
        from planners.storage.writing import check_folder
        from planners.warmup import prepare

        check_folder(out, EXPLANATION_FILES)
        question, reading = timed(choices.task_in, task)
        progress("loading the kernels")
        deadline = started + timeout + prepare(progress, question.world)
        found = explaining.explain(
            question, seed=seed, timeout=time_left(deadline), progress=progress
        )
        progress("writing the reports")
        result = with_reading(found.result, reading)
        save_explanation(dataclasses.replace(found, result=result), out)
    say(f"{result.status}: {result.reason}")
    if found.remedies:
        say("Each of these changes works, with a verified plan:")
    for remedy in found.remedies:
        say(f"  {remedy.text} ({out / remedy.kind})")
    for note in found.notes:
        say(f"note: {note}")
    say_written(out)
    return SUCCESS if result.solved else FAILURE

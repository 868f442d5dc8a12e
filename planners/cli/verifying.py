"""The command that checks a stored motion again."""

from pathlib import Path
from typing import TYPE_CHECKING

from planners.cli.motions import crowd_in, moving_result, title_of, walks_of
from planners.cli.output import FAILURE, SUCCESS, say, say_faults, showing_progress
from worlds.errors import InputError
from worlds.wording import counted

if TYPE_CHECKING:
    from planners.crowds.result import CrowdResult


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
        among = f", against {counted(len(movers), 'mover')}" if movers else ""
        say(f"passed: {len(result.motion.time):,} frames{among}")
        return SUCCESS
    say("failed:")
    say_faults(verdict.faults)
    return FAILURE


def _verify_crowd(result: "CrowdResult", person: str) -> int:
    """The folder does not hold every step, so the crowd's own verdict is that of its run."""
    status = _verify_walks(result, person)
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


def _verify_walks(result: "CrowdResult", person: str) -> int:
    """Verify everyone's walks, or one person's, and say how each did."""
    from planners.crowds.bodies.leaves import verify_walk

    status = SUCCESS
    for walk in walks_of(result, person):
        title = title_of(result, walk)
        if walk.motion is None:
            say(f"failed: {title} has no motion: {walk.reason}")
            status = FAILURE
            continue
        with showing_progress(f"verifying {title}"):
            verdict = verify_walk(walk)
        if verdict.passed:
            say(f"passed: {title}, {len(walk.motion.time):,} frames")
        else:
            say(f"failed: {title}:")
            say_faults(verdict.faults)
            status = FAILURE
    return status

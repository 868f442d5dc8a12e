"""The whole-body walks in a crowd's folder, for the commands that verify, play and export one."""

from pathlib import Path
from typing import TYPE_CHECKING

from planners.cli.arguments import crowd_in, moving_result
from planners.cli.output import FAILURE, SUCCESS, complain, say, say_faults, showing_progress
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.simulation import Simulation
    from planners.crowds.result import CrowdResult, Walk
    from planners.results import Result

MOST_NAMED = 8  # people in a message


def chosen_motion(folder: Path, person: str, walk: int | None) -> "Result | Simulation | None":
    """As `moving_result`; of a crowd, the `walk` of the `person`, who may go unnamed if alone."""
    crowd = crowd_in(folder)
    if crowd is None:
        if person or walk is not None:
            raise InputError(f"{folder} holds no crowd; leave out --person and --walk")
        return moving_result(folder)
    walks = _walks_of(crowd, person)
    if not walks:
        say(f"{folder} holds no whole-body motion; give someone on the floor `whole_body`")
        return None
    if len({each.person for each in walks}) > 1:
        raise InputError(f"{folder} has the motion of several people; {_choices(crowd)}")
    name = crowd.crowd.people[walks[0].person].name
    if walk is not None and not 1 <= walk <= len(walks):
        raise InputError(f"--walk is {walk}; for {name!r} give 1 to {len(walks)}")
    if walk is None and len(walks) > 1:
        complain(f"note: {name} has {len(walks)} walks, and this is the first; choose with --walk")
    chosen = walks[(walk or 1) - 1]
    if chosen.motion is None:
        say(f"{_title(crowd, chosen)} has no motion: {chosen.reason}")
        return None

    from planners.exports import as_plan

    return as_plan(chosen)


def verify_walks(result: "CrowdResult", person: str = "") -> int:
    """Verify everyone's walks, or one person's, and say how each did."""
    from planners.crowds.bodies.leaves import verify_walk

    status = SUCCESS
    for walk in _walks_of(result, person):
        title = _title(result, walk)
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


def _walks_of(result: "CrowdResult", person: str) -> "list[Walk]":
    people = result.crowd.people
    walks = [walk for walk in result.walks if person in ("", people[walk.person].name)]
    if person and not walks:
        known = person in result.crowd.numbers
        problem = "who has no whole-body motion" if known else "and nobody has that name"
        raise InputError(f"--person is {person!r}, {problem}; {_choices(result)}")
    return walks


def _choices(result: "CrowdResult") -> str:
    names = list(dict.fromkeys(result.crowd.people[walk.person].name for walk in result.walks))
    if not names:
        return "give someone `whole_body`, and simulate again"
    more = f" or {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return f"give --person one of {', '.join(map(repr, names[:MOST_NAMED]))}{more}"


def _title(result: "CrowdResult", walk: "Walk") -> str:
    number = 1 + sum(w.person == walk.person and w.begins < walk.begins for w in result.walks)
    return f"walk {number} of {result.crowd.people[walk.person].name}"

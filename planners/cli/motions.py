"""The motion that a folder holds, for the commands that verify, play and export one."""

from pathlib import Path
from typing import TYPE_CHECKING

from planners.cli.output import complain, say
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.simulation import Simulation
    from planners.crowds.result import CrowdResult, Walk
    from planners.results import Result

MOST_NAMED = 8  # people in a message


def crowd_in(folder: Path) -> "CrowdResult | None":
    """The folder's result, if it is a crowd's."""
    from planners.storage.summaries import is_crowd, load_summary

    if not is_crowd(load_summary(folder)):
        return None
    from planners.folders.crowds import load_crowd

    return load_crowd(folder)


def moving_result(folder: Path) -> "Result | Simulation | None":
    """The folder's plan or simulation, or None after saying that it has no motion."""
    from planners.folders.plans import load_result
    from planners.storage.summaries import NotSolvedError, is_simulation, load_summary

    if is_simulation(load_summary(folder)):
        from planners.folders.agents import load_agent

        simulation = load_agent(folder)
        ending = f"simulation ended as {simulation.status}: {simulation.reason}"
        if simulation.motion is None:
            say(f"{folder} holds no motion: its {ending}")
            return None
        if not simulation.solved:
            complain(f"note: this {ending}")
        return simulation
    try:
        return load_result(folder)
    except NotSolvedError as error:
        say(str(error))
        return None


def chosen_motion(folder: Path, person: str, walk: int | None) -> "Result | Simulation | None":
    """As `moving_result`; of a crowd, the `walk` of the `person`, who may go unnamed if alone."""
    crowd = crowd_in(folder)
    if crowd is None:
        if person or walk is not None:
            raise InputError(f"{folder} holds no crowd; leave out --person and --walk")
        return moving_result(folder)
    walks = walks_of(crowd, person)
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
        say(f"{title_of(crowd, chosen)} has no motion: {chosen.reason}")
        return None

    from planners.exports import as_plan

    return as_plan(chosen)


def walks_of(result: "CrowdResult", person: str) -> "list[Walk]":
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


def title_of(result: "CrowdResult", walk: "Walk") -> str:
    number = 1 + sum(w.person == walk.person and w.begins < walk.begins for w in result.walks)
    return f"walk {number} of {result.crowd.people[walk.person].name}"

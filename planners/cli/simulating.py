"""The command that runs an agent or a crowd."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from planners.cli.arguments import Count, Seed, warn_of_doubts
from planners.cli.crowds import simulate_crowd, summarise_crowd
from planners.cli.output import FAILURE, SUCCESS, say, say_faults, say_written, showing_progress
from planners.cli.timing import timed, with_reading
from planners.clock import Progress
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.scenario import Scenario
    from planners.agents.simulation import Simulation

MAX_LISTED_MOVES = 12


def simulate(
    scenario: Path,
    /,
    *,
    out: Path,
    seed: Seed = 0,
    mode: Literal["nets", "patnets", "planner"] | None = None,
    threads: Count = None,
) -> int:
    """Run an agent that knows only what it senses, or a crowd, and verify the motion.

    Parameters
    ----------
    scenario
        The TOML file of an agent's scenario, or of a crowd.
    out
        The folder for result.json, report.html, and the agent's motion or the crowd's trajectories.
    seed
        The same seed gives the same motion.
    mode
        In place of the agent's: the behavioural net alone, with PaT-Nets, or with a planner too.
    threads
        How many a crowd runs on. They never change its result.
    """
    with showing_progress(f"reading {scenario}") as progress:
        from planners.crowds.crowd import Crowd
        from planners.simulations import read_scenario
        from planners.storage.names import AGENT_FILES
        from planners.storage.writing import check_folder

        check_folder(out, AGENT_FILES)
        question, reading = timed(read_scenario, scenario)
        warn_of_doubts((question if isinstance(question, Crowd) else question.task).world, scenario)
        if isinstance(question, Crowd):
            if mode is not None:
                raise InputError(f"--mode is for an agent, and {scenario} is a crowd; leave it out")
            result = simulate_crowd(question, scenario, out, seed, threads, reading, progress)
            solved, summarise = result.solved, partial(summarise_crowd, result)
        else:
            if threads is not None:
                raise InputError(f"--threads is for a crowd, and {scenario} has none; leave it out")
            question = dataclasses.replace(question, mode=mode or question.mode)
            simulation = _simulate_agent(question, scenario, out, seed, reading, progress)
            solved, summarise = simulation.solved, partial(_summarise, simulation)
    summarise()
    say_written(out)
    return SUCCESS if solved else FAILURE


def _simulate_agent(
    scenario: "Scenario", file: Path, out: Path, seed: int, reading: float, progress: Progress
) -> "Simulation":
    progress("loading the kernels")
    from planners.agents import run
    from planners.folders.agents import save_agent
    from worlds.io.source import naming

    with naming(file):  # Nets that deadlock are found only as they run.
        simulation = run.simulate(scenario, seed=seed, progress=progress)
    progress("writing the report")
    save_agent(with_reading(simulation, reading), out)
    return simulation


def _summarise(simulation: "Simulation") -> None:
    length, duration, energy = simulation.length_m, simulation.duration_s, simulation.energy_kcal
    walk = ""
    if length is not None and duration is not None and energy is not None:
        walk = f"{length:.2f} m in {duration:.1f} s, for {energy:.2f} kcal"
    say(f"{simulation.status}: {walk if simulation.solved and walk else simulation.reason}")
    say_faults(simulation.faults)
    if walk and not simulation.solved:
        say(f"went {walk}")
    if moves := [move.replace("_", " ") for move in simulation.moves]:
        more = len(moves) - MAX_LISTED_MOVES
        say(f"moves: {', '.join(moves[:MAX_LISTED_MOVES])}" + f", and {more:,} more" * (more > 0))
    if simulation.scenario.observers and simulation.motion is not None:
        say(f"seen for {simulation.seen_s:.2f} s" if simulation.seen_s else "never seen")

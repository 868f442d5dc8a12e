"""The command that runs an agent."""

import dataclasses
import time
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from planners.cli.arguments import Seed
from planners.cli.output import FAILURE, SUCCESS, say, say_faults, showing_progress

if TYPE_CHECKING:
    from planners.agents.simulation import Simulation

MAX_LISTED_MOVES = 12


def simulate(
    scenario: Path,
    /,
    *,
    out: Path,
    seed: Seed = 0,
    mode: Literal["nets", "patnets", "planner"] | None = None,
) -> int:
    """Run an agent that knows only what it senses, in a world that changes, and verify its motion.

    Parameters
    ----------
    scenario
        The scenario's TOML file.
    out
        The folder for result.json, the motion, the agent's record and report.html.
    seed
        The same seed gives the same motion.
    mode
        In place of the scenario's: the behavioural net alone, with PaT-Nets, or with a planner too.
    """
    with showing_progress(f"reading {scenario}") as progress:
        from planners.agents.scenario_file import read_scenario
        from planners.result_files import REPORT_FILE, RESULT_FILE, SIMULATION_FILES
        from worlds.io.atomic import check_writable
        from worlds.io.source import naming

        for name in (RESULT_FILE, *SIMULATION_FILES):
            check_writable(out / name)
        before = time.monotonic()
        question = read_scenario(scenario)
        reading = time.monotonic() - before
        if mode is not None:
            question = dataclasses.replace(question, mode=mode)

        progress("loading the kernels")
        from planners.agents import run
        from planners.agents.saving import save_simulation

        with naming(scenario):  # Nets that deadlock are found only as they run.
            simulation = run.simulate(question, seed=seed, progress=progress)
        progress("writing the report")
        timings = {"read": reading, **simulation.timings}
        save_simulation(dataclasses.replace(simulation, timings=timings), out)
    _summarise(simulation)
    say(f"wrote {out}; open {out / REPORT_FILE}")
    return SUCCESS if simulation.solved else FAILURE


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

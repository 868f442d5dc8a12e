"""One front door for an agent's scenario and for a crowd. Each imports only its own code."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, overload

from planners.clock import Progress
from planners.crowds.crowd import Crowd
from worlds.errors import InputError
from worlds.io.source import naming

if TYPE_CHECKING:
    from planners.agents.scenario import Scenario
    from planners.agents.simulation import Simulation
    from planners.crowds.result import CrowdResult


def read_scenario(path: str | Path) -> Scenario | Crowd:
    """Read a crowd file, a scenario file or a task file, with the files that it names."""
    from planners.inputs.task_problems import crowd_headings
    from planners.inputs.toml_text import tables_in, toml_text

    path = Path(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        raise InputError(f'{path}: is a table; name it in a crowd file, as roster = "{path.name}"')
    text = toml_text(path)
    with naming(path):
        tables = tables_in(text)
    if crowd_headings(tables):
        from planners.crowds.files.crowd_file import crowd_of

        return crowd_of(tables, text, path)
    from planners.agents.scenario_file import scenario_of

    return scenario_of(tables, path)


@overload
def simulate(
    scenario: Scenario, *, seed: int = 0, progress: Progress | None = None
) -> Simulation: ...
@overload
def simulate(
    scenario: Crowd,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
    trajectories: str | PathLike[str] | None = None,
) -> CrowdResult: ...
def simulate(
    scenario: Scenario | Crowd,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
    trajectories: str | PathLike[str] | None = None,
) -> Simulation | CrowdResult:
    """Let an agent find its way by what it senses, or a crowd live its day, and verify it.

    A crowd runs on `threads`, which never change its result, and streams its `trajectories` to that
    file. Bad input, and nets that deadlock, raise InputError. `progress` gets short messages.
    """
    if isinstance(scenario, Crowd):
        from planners.crowds.run import simulate_crowd

        return simulate_crowd(
            scenario, seed=seed, progress=progress, threads=threads, trajectories=trajectories
        )
    for key, value in (("threads", threads), ("trajectories", trajectories)):
        if value is not None:
            raise InputError(f"{key} is for a crowd, and this is one agent's scenario; remove it")
    from planners.agents import run

    return run.simulate(scenario, seed=seed, progress=progress)

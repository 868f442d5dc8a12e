"""One front door for the folders of agents and of crowds. Each imports only its own code."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from planners.storage.summaries import is_crowd, load_summary

if TYPE_CHECKING:
    from planners.agents.simulation import Simulation
    from planners.crowds.result import CrowdResult


def save_simulation(
    simulation: Simulation | CrowdResult, folder: str | Path, *, report: bool = True
) -> None:
    """Write result.json, report.html and the rest of the folder that docs/files.md describes."""
    from planners.crowds.result import CrowdResult

    if isinstance(simulation, CrowdResult):
        from planners.folders.crowds import save_crowd

        save_crowd(simulation, Path(folder), report=report)
    else:
        from planners.folders.agents import save_agent

        save_agent(simulation, folder, report=report)


def load_simulation(folder: str | Path) -> Simulation | CrowdResult:
    """Read what `save_simulation` wrote, solved or not. Code, such as a net, is never stored."""
    if is_crowd(load_summary(Path(folder))):
        from planners.folders.crowds import load_crowd

        return load_crowd(Path(folder))
    from planners.folders.agents import load_agent

    return load_agent(folder)

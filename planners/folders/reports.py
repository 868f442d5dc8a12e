"""Drawing the report again, for a folder that has none."""

from pathlib import Path

from planners.crowds.result import CrowdResult
from planners.folders.plans import load_result
from planners.folders.simulations import load_simulation
from planners.report import plan_report
from planners.report.crowds import crowd_page
from planners.report.simulations import simulation_page
from planners.results import Result
from planners.storage.names import MOTION_FILE, REPORT_FILE
from planners.storage.summaries import is_crowd, is_simulation, load_summary
from planners.verifier.form import form_faults
from worlds.errors import InputError
from worlds.io.atomic import write_atomically
from worlds.io.folders import held


def restore_report(folder: Path) -> None:
    """Of a solved plan or a simulation. The motion may have been edited, so it is checked."""
    with held(folder):
        summary = load_summary(folder)
        simulated = is_crowd(summary) or is_simulation(summary)
        result = load_simulation(folder) if simulated else load_result(folder)
        for each in result.walks if isinstance(result, CrowdResult) else [result]:
            if each.motion is not None and (faults := form_faults(each.task, each.motion)):
                raise InputError(f"{folder / MOTION_FILE}: cannot be drawn: {faults[0]}; run again")
        if isinstance(result, Result):
            page = plan_report(result)
        elif isinstance(result, CrowdResult):
            page = crowd_page(result).encode()
        else:
            page = simulation_page(result).encode()
        write_atomically({folder / REPORT_FILE: page})

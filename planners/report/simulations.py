"""report.html for a simulation: what the agent did, and why."""

import numpy as np

from planners.agents.simulation import Simulation
from planners.report.contents import Contents, document_of, facts_of, figures_of
from planners.report.page import report_page
from planners.report.people import stood
from planners.report.scenery import ground_point
from planners.report.walks import MAX_POSES, ground_under, shown_frames, walk_of
from planners.trace import Trace


def simulation_page(simulation: Simulation) -> str:
    task, motion = simulation.task, simulation.motion
    start, goal = (ground_point(task.world, place) for place in (task.start, task.goal))
    origin = np.round(start)
    if motion is None:
        walk = stood(task.mannequin, start, goal, origin, task.start.heading)
    else:
        frames = shown_frames(motion, MAX_POSES)
        walk = walk_of(task, motion, frames, ground_under(motion, frames), origin)
    document = document_of(task, np.vstack([start, goal]), origin, Trace()) | {"walk": walk}
    figures = figures_of(simulation.length_m, simulation.duration_s, simulation.energy_kcal)
    status, reason, tables = simulation.status, simulation.reason, {"Task": facts_of(task)}
    contents = Contents("Simulation", status, reason, simulation.timings, document, figures, tables)
    return report_page(contents).decode()

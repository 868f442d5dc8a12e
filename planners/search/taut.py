"""Stage I's first try: the way of the cylinder alone, pulled taut, with the load held as it is.

Most walks on a level floor need no more. The edges are checked as a roadmap's are, but only those
of this one path, so the roadmap grows only if that is blocked (after Bohlin and Kavraki 2000).
"""

import math

import numpy as np

from planners._kernels.clearances import STEPS, Storey
from planners._kernels.fitting import taut_path
from planners._kernels.hubs import FOUND, SEARCHING
from planners._kernels.steering import HEADING, STATE
from planners._kernels.survey import Ground
from planners.clock import Clock
from planners.search.explored import Explored
from planners.search.guide import graphs_of
from planners.search.path import Path, may_turn
from planners.search.system import System
from worlds.arrays import Floats
from worlds.surface import blank

STOREYS = 16  # whose clearances are kept
_NOWHERE = np.empty((0, 3))


def taut(system: System, start: Floats, goal: Floats, clock: Clock) -> Path | None:
    """A free path of forward curves; None if the way is blocked or uneven, or too short for one."""
    ground, task, ends = system.ground, system.task, np.empty((2, STATE))
    settings = task.settings
    wanted = settings.try_guide and settings.sampler == "guided" and settings.optimisation_rounds
    if not wanted or len(ground.marks) or system.along is not None:
        return None
    ends[0], ends[1] = start, goal
    for n, place in enumerate((task.start, task.goal)):
        if may_turn(system, place, ends[n]):
            ends[n, HEADING] = math.nan
    lattice, hubs, storeys = graphs_of(system)
    storey = _storey_at(ground, storeys, round(start.item(2), 4))
    while (found := taut_path(ground, system.grip, lattice, hubs, storey, ends))[0] == SEARCHING:
        clock.check()
    outcome, states, modes, edges, rise = found
    if outcome != FOUND:
        return None
    return Path(states, modes, explored=Explored(states, edges, _NOWHERE, _NOWHERE), rise=rise)


def _storey_at(ground: Ground, kept: dict[float, Storey], z: float) -> Storey:
    if z not in kept:
        if len(kept) == STOREYS:
            del kept[next(iter(kept))]
        x0, y0, nx, ny = ground.surface[:4]
        kept[z] = Storey(x0, y0, z, ground.room.limit / STEPS, blank((nx, ny), np.uint8))
    return kept[z]

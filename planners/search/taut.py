"""Stage I's first try: the way of the cylinder alone, pulled taut, with the load held as it is.

Most walks on a level floor need no more. The edges are checked as a roadmap's are, but only those
of this one path, so the roadmap grows only if that is blocked (after Bohlin and Kavraki 2000).
"""

import math

import numpy as np

from planners._kernels.clearances import STEPS, Storey
from planners._kernels.fitting import taut_path
from planners._kernels.hubs import FOUND, SEARCHING, SLICE, TILE, Hubs
from planners._kernels.lattice import Lattice
from planners._kernels.steering import HEADING, STATE
from planners.clock import Clock
from planners.search.explored import Explored
from planners.search.guide import graphs_of
from planners.search.path import Path, may_turn
from planners.search.system import System
from worlds._kernels.ground import CELL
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
    kept = _kept(system, start)
    while (found := taut_path(ground, system.grip, *kept, ends))[0] == SEARCHING:
        clock.check()
    outcome, states, modes, edges, rise = found
    if outcome != FOUND:
        return None
    return Path(states, modes, explored=Explored(states, edges, _NOWHERE, _NOWHERE), rise=rise)


def stock_up(system: System, start: Floats, clock: Clock) -> bool:
    """Work out all that searches from near `start` would keep; false if the time ran out first."""
    from planners._kernels.stocking import stock

    kept, done = _kept(system, start), 0
    while stock(system.ground, *kept, start, done):
        done += SLICE
        clock.say(f"surveying the world: {done * (TILE * CELL) ** 2:.0f} m²")
        if clock.expired:
            return False
    return True


def _kept(system: System, start: Floats) -> tuple[Lattice, Hubs, Storey]:
    (lattice, hubs, storeys), z = graphs_of(system), round(start.item(2), 4)
    if z not in storeys:
        if len(storeys) == STOREYS:
            del storeys[next(iter(storeys))]
        (x0, y0, nx, ny), unit = system.ground.surface[:4], system.ground.room.limit / STEPS
        storeys[z] = Storey(x0, y0, z, unit, blank((nx, ny), np.uint8))
    return lattice, hubs, storeys[z]

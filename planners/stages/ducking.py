"""A way on which the head stays up. Ducking with a load can double what the back bears."""

from dataclasses import replace

import numpy as np

from mannequin.strain.walking import StrainCost, walking_compression
from planners._kernels.relief import HEADROOM, relief_of
from planners._kernels.timing import lay_grid, pieces_of
from planners.clock import Clock, NotFound
from planners.search import prm
from planners.search.path import Path, optimise
from planners.search.system import System
from planners.walker import Lie
from worlds.surface import room_of

SAMPLES = 4000  # of the search for such a way


def without_ducking(system: System, path: Path, rng: np.random.Generator, clock: Clock) -> Path:
    """For the least strain, a path that passes under nothing low, if one is worth its length.
    A path that ducks is priced throughout as it is at its lowest, since the peak does the harm."""
    cost, room = system.walker.cost, system.ground.room
    if not isinstance(cost, StrainCost) or not len(pieces := pieces_of(path.states, path.modes)):
        return path
    # To someone who cannot duck, the relief gives the height of all that is lower than their head.
    stiff = _with_heights(system, room.crouched, room.upright)
    lowest = relief_of(stiff.ground, pieces, lay_grid(pieces, system.limits))[:, HEADROOM].min()
    if (depth := system.task.mannequin.stature - lowest) <= 0.0:
        return path
    upright = _with_heights(system, room.upright, room.upright)
    (rng,) = rng.spawn(1)  # so that a search that finds nothing changes nothing
    try:
        found = prm.query(upright, path.states[0], path.states[-1], None, rng, clock, SAMPLES)
    except NotFound:
        return path
    other = optimise(upright, found, rng, clock)
    going = system.walker.going(Lie(0.0), system.walker.speed)
    bent, straight = (cost.weight(walking_compression(going, each)) for each in (depth, 0.0))
    now, then = (system.outline_weight(each.states, each.modes) for each in (path, other))
    return other if then * straight < now * bent else path


def _with_heights(system: System, crouched: float, ducked: float) -> System:
    ground, room = system.ground, system.ground.room
    sizes = (room.radius, crouched, ducked, room.upright, room.step, room.limit)
    room = room_of(system.task.world, ground.surface, *sizes)
    return replace(system, ground=ground._replace(room=room))

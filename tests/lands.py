"""Small terrains, and a walk across one."""

import numpy as np

from planners import Place, Routing, Task, route
from worlds import Terrain

CELL = 10.0


def land(heights, cell=CELL, **more):
    """A terrain in which the centre of `heights[j, i]` is at x = i × cell, y = j × cell."""
    return Terrain(heights, (cell, 0, -cell / 2, 0, cell, -cell / 2), **more)


def hillside(grade, cells=41):
    """A plane that rises along x."""
    return land(np.tile(grade * CELL * np.arange(cells), (cells, 1)))


def trip(world, start, goal, cost="energy", load=None, **routing):
    return Task(world, Place(start), Place(goal), load, cost=cost, routing=Routing(**routing))


def way(*task, **more):
    return route(trip(*task, **more), compare=False).way


def densely(path, step):
    """Points along a path, at most `step` apart."""
    counts = np.ceil(np.linalg.norm(np.diff(path, axis=0), axis=1) / step).astype(int) + 1
    return np.vstack([np.linspace(*side) for side in zip(path, path[1:], counts, strict=False)])


def grades(path):
    steps = np.diff(path, axis=0)
    return steps[:, 2] / np.hypot(steps[:, 0], steps[:, 1])

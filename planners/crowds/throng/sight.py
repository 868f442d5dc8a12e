"""Whether people can see each other."""

import numpy as np

from worlds.arrays import Bools, Floats
from worlds.index import lines_clear
from worlds.terrain import Terrain
from worlds.world import World

SAMPLES = 32  # of the ground under a line


def in_sight(world: World | Terrain, lines: Floats) -> Bools:
    """Which of N×2×3 lines meet neither a wall nor the ground."""
    if isinstance(world, World):
        return lines_clear(world, lines)
    shares = np.linspace(0.0, 1.0, SAMPLES)[:, None]
    points = lines[:, :1] + shares * (lines[:, 1:] - lines[:, :1])
    ground = world.heights_at(world.to_cells(points[..., :2].reshape(-1, 2)))
    return np.count_nonzero(ground.reshape(-1, SAMPLES) > points[..., 2], axis=1) == 0

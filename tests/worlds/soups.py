"""Loose triangles as a world, and as the referee's obstacles."""

import numpy as np

from worlds.referee import Obstacles
from worlds.world import Part, World


def tick():
    pass


def soup(triangles):
    vertices = np.reshape(triangles, (-1, 3)).astype(float)
    return World.from_parts([Part("soup", vertices, np.arange(len(vertices)).reshape(-1, 3))])


def obstacles_of(triangles):
    world = soup(triangles)
    return Obstacles(world, world.bounds[:1], world.bounds[1:], tick)

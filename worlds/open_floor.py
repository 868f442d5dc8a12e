"""An empty, level floor, on which a body can be measured or a kernel tried."""

import functools

import numpy as np

from worlds.world import Part, World


@functools.cache
def open_floor() -> World:
    """At z = 0, and tens of metres each way from the origin."""
    corners = np.array([[-99.0, -99.0, 0.0], [99.0, -99.0, 0.0], [0.0, 99.0, 0.0]])
    return World.from_parts([Part("floor", corners, np.array([[0, 1, 2]]))])

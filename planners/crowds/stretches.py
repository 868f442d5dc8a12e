"""What a running crowd tells those who watch it: the room that people take, and each beat."""

from collections.abc import Callable
from typing import NamedTuple

from worlds.arrays import Bools, Floats, Ints

STOREY = 1.6  # m of height, from which two people are not in each other's way


class Shapes(NamedTuple):
    """Each person is an upright cylinder, `height` above the ground. Its axis is `offset` ahead of
    the body's, which is 0 but for a carrier, whose cylinder holds the load too."""

    radius: Floats
    offset: Floats
    height: Floats


class Stretch(NamedTuple):
    """One beat. Its first poses are the last of the beat before, for those who were there."""

    times: Floats  # S, by the clock
    people: Ints  # M, rising: those on the floor when it began
    poses: Floats  # S×M×4: the body's x, y, the ground's z, and heading in radians; NaN once gone
    joules: Floats  # M
    shut: Bools  # a door each, throughout the beat


Watcher = Callable[[Stretch], None]

"""What people sweep in one beat, and distances on the plan, where a point is x + iy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worlds.arrays import Bools, Floats, Ints

Points = NDArray[np.complex128]

TOLERANCE = 0.01  # m that a cylinder may sink into a wall, a door or another


class Sweeps(NamedTuple):
    """M cylinders at S times, between which they move straight. Someone who has gone remains at
    their last place, and is not `there`. No axis is farther than `reach` from its `middle`."""

    people: Ints  # M
    axis: Points  # S×M
    z: Floats  # S×M
    there: Bools  # S×M
    radius: Floats  # M
    height: Floats  # M
    middle: Points  # M
    reach: Floats  # M

    def of(self, chosen: Bools | Ints) -> "Sweeps":
        return Sweeps._make(values[..., chosen] for values in self)


class Finding(NamedTuple):
    """At the time `step`, or on the way to the next, `person` did `what`, perhaps to `other`."""

    step: int
    person: int
    what: str
    other: int | None = None


def nearest_on(start: Points, end: Points, point: Points | complex = 0j) -> Points:
    """The point of each segment that is nearest to `point`."""
    along = end - start
    squared = np.maximum(along.real**2 + along.imag**2, 1e-30)
    return np.asarray(start + along * (((point - start) * along.conj()).real / squared).clip(0, 1))


def gap_between(a: Points, b: Points, c: Points, d: Points) -> Floats:
    """The distance between the segments ab and cd. Where they cross it is overstated, by at most
    half of ab: a step is shorter than anyone is wide."""
    ends = ((c, d, a), (c, d, b), (a, b, c), (a, b, d))
    return np.asarray(np.min([np.abs(nearest_on(*three) - three[2]) for three in ends], axis=0))


def firsts(wrong: Bools) -> list[tuple[int, int]]:
    """The first true row of each column that has one, with that column."""
    columns = np.flatnonzero(wrong.any(axis=0))
    return list(zip(wrong[:, columns].argmax(axis=0).tolist(), columns.tolist(), strict=True))


def spread(first: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For runs of whole numbers, given by their first and their length: whose each is, and it."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (first - np.cumsum(counts) + counts)[owners]

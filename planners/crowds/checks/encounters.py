"""A crowd's cylinders against each other, and against its doors."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import cKDTree

from planners.crowds.checks.sweeps import (
    TOLERANCE,
    Finding,
    Sweeps,
    firsts,
    gap_between,
    nearest_on,
)
from planners.crowds.stretches import STOREY
from planners.crowds.venues import LEAF, Door
from worlds.arrays import Bools, Floats, Ints

DOOR_HEIGHT = 2.1  # m
DOORWAY = 0.25  # m from a leaf, within which a cylinder holds its door open
USUAL = 0.8  # m: those who sweep a wider circle in a beat are looked up one by one


def overlaps(sweeps: Sweeps, moved: Bools) -> Iterator[Finding]:
    """Of the pairs in which someone `moved`. Most pass on the chords of their ways."""
    a, b = _neighbours(sweeps)
    axis, shares = sweeps.axis, np.linspace(0.0, 1.0, len(sweeps.axis))[:, None]
    girth = sweeps.radius + np.abs(axis - axis[0] - shares * (axis[-1] - axis[0])).max(axis=0)
    chords = np.abs(nearest_on(axis[0][a] - axis[0][b], axis[-1][a] - axis[-1][b]))
    unsure = (chords < girth[a] + girth[b] - TOLERANCE) & (moved[a] | moved[b])
    a, b = a[unsure], b[unsure]
    between = axis.take(a, 1) - axis.take(b, 1)
    depth = sweeps.radius[a] + sweeps.radius[b] - np.abs(nearest_on(between[:-1], between[1:]))
    deep = (depth > TOLERANCE).any(axis=0)
    a, b, depth, between = a[deep], b[deep], depth[:, deep], between[:, deep]
    meet = sweeps.there[:, a] & sweeps.there[:, b]
    meet &= np.abs(sweeps.z[:, a] - sweeps.z[:, b]) < STOREY - TOLERANCE
    wrong = meet & (np.abs(between) < sweeps.radius[a] + sweeps.radius[b] - TOLERANCE)
    wrong[:-1] |= meet[:-1] & meet[1:] & (depth > TOLERANCE)
    for step, n in firsts(wrong):
        yield Finding(step, sweeps.people[a[n]], "collides with", sweeps.people[b[n]])


def _neighbours(sweeps: Sweeps) -> tuple[Ints, Ints]:
    """Every pair that can have met, among others. Heights are scaled to make the search a cube."""
    bounds = sweeps.radius + sweeps.reach
    usual = min(float(bounds.max()), USUAL)
    z = sweeps.z[0] * 2 * usual / (STOREY + 2 * np.ptp(sweeps.z, axis=0).max())
    points = np.column_stack([sweeps.middle.real, sweeps.middle.imag, z])
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
    pairs = [tree.query_pairs(2 * usual, p=np.inf, output_type="ndarray")]
    if len(wide := np.flatnonzero(bounds > usual)):
        found = tree.query_ball_point(points[wide], 2 * bounds[wide], p=np.inf)
        more = np.column_stack([wide.repeat(list(map(len, found))), np.concatenate(found)])
        pairs.append(np.sort(more[more[:, 0] != more[:, 1]], axis=1))
    a, b = np.concatenate(pairs).T.copy()
    return a, b


class Leaves:
    """A leaf stands on whatever ground a person is on, unless there are `storeys` and its span has
    a height."""

    def __init__(self, doors: Sequence[Door], storeys: bool) -> None:
        self._names = [door.name for door in doors]
        self._ends = np.array([[complex(*end[:2]) for end in door.span] for door in doors]).T
        heights = [[end[2] for end in door.span if storeys and end[2:]] for door in doors]
        self._sills = np.array([min(given, default=np.nan) for given in heights])
        spells = [(n, *spell) for n, door in enumerate(doors) for spell in door.shut]
        self._spells = np.array(spells).reshape(-1, 3).T

    def touches(self, sweeps: Sweeps, shut: Bools) -> Iterator[Finding]:
        door, who = self._near(sweeps, shut)
        axis = sweeps.axis[:, who]
        gaps = gap_between(axis[:-1], axis[1:], *self._ends[:, door])
        wrong = gaps < sweeps.radius[who] + LEAF / 2 - TOLERANCE
        for step, n in firsts(wrong & self._level(sweeps, door, who)[:-1]):
            what = f"runs into the shut door {self._names[door[n]]!r}"
            yield Finding(step, sweeps.people[who[n]], what)

    def ajar(self, sweeps: Sweeps, shut: Bools, times: Floats) -> list[str]:
        """The doors that are due to be shut all through a beat, and that nobody holds open."""
        number, begins, ends = self._spells
        idle = np.zeros(len(shut), dtype=bool)
        idle[number[(begins <= times[0]) & (times[-1] <= ends)].astype(int)] = True
        idle &= ~shut
        door, who = self._near(sweeps, idle)
        axis = sweeps.axis[0, who]
        gaps = np.abs(nearest_on(self._ends[0, door], self._ends[1, door], axis) - axis)
        held = (gaps <= sweeps.radius[who] + DOORWAY) & self._level(sweeps, door, who)[0]
        idle[door[held]] = False
        return [self._names[n] for n in np.flatnonzero(idle)]

    def _near(self, sweeps: Sweeps, chosen: Bools) -> tuple[Ints, Ints]:
        doors = np.flatnonzero(chosen)
        if not len(doors) or not len(sweeps.people):
            return doors[:0], doors[:0]
        first, last = self._ends[:, doors]
        reach = np.abs(last - first) / 2 + (sweeps.radius + sweeps.reach).max() + DOORWAY
        people, middles = (np.column_stack([p.real, p.imag]) for p in (sweeps.middle, first + last))
        found = cKDTree(people, balanced_tree=False).query_ball_point(middles / 2, reach)
        return doors.repeat(list(map(len, found))), np.concatenate(found).astype(np.int64)

    def _level(self, sweeps: Sweeps, door: Ints, who: Ints) -> Bools:
        up = np.nan_to_num(sweeps.z[:, who] - self._sills[door])
        return np.asarray((up < DOOR_HEIGHT) & (up > -sweeps.height[who]))

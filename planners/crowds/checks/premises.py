"""A crowd's cylinders against a world of triangles: its walls, and the ground under them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from planners.crowds.checks.facets import Cubes, Facets
from planners.crowds.checks.sweeps import (
    TOLERANCE,
    Finding,
    Points,
    Sweeps,
    firsts,
    gap_between,
    spread,
)
from planners.crowds.stretches import Shapes
from worlds.arrays import Bools, Floats, Ints
from worlds.referee import FREE, Obstacles
from worlds.solids import enclosing_part
from worlds.world import World

HIGHEST_STEP = 0.27  # m
FOOT = 0.1  # m from the axis within which there must be ground, so that a crack is no hole
STRIDE = 0.5  # m from the axis within which z may be drawn toward another tread
HOVER = 0.03  # m that z may be off the ground
TREAD = 0.05  # m, the least that the feet climb a step in
FAN = np.exp(2j * np.pi * np.arange(16) / 16)  # the ways in which they try
WAIST = 1.0  # m
MOST_PAIRS = 100_000  # of a person and a triangle, at once


class Premises:
    """For people who are never farther than `reach` from the middle of their beat, nor `climb`
    above or below it."""

    def __init__(self, world: World, shapes: Shapes, reach: float, climb: float) -> None:
        self._world = world
        around = reach + max(float(shapes.radius.max()) + FOOT, STRIDE)
        self._cubes = Cubes(world, around, climb + 2 * HIGHEST_STEP, climb + shapes.height.max())

    @cached_property
    def _obstacles(self) -> Obstacles:
        return Obstacles(self._world, self._world.bounds[:1], self._world.bounds[1:], lambda: None)

    def __call__(self, sweeps: Sweeps, new: Bools) -> Iterator[Finding]:
        cubes = self._cubes
        at = cubes.at(sweeps.middle, (sweeps.z.min(axis=0) + sweeps.z.max(axis=0)) / 2)
        for n in np.flatnonzero(new & cubes.roofed[at]).tolist():
            point = (sweeps.axis[0, n].real, sweeps.axis[0, n].imag, sweeps.z[0, n] + WAIST)
            if (part := enclosing_part(self._world, point)) is not None:
                yield Finding(0, sweeps.people[n], f"is inside {part!r}")
        first, counts = cubes.first[at], cubes.first[at + 1] - cubes.first[at]
        cuts = np.flatnonzero(np.diff(np.cumsum(counts) // MOST_PAIRS)) + 1
        for batch in np.split(np.arange(len(at)), cuts):
            who, listed = spread(first[batch], counts[batch])
            yield from self._among(sweeps.of(batch) if len(cuts) else sweeps, who, listed)

    def _among(self, sweeps: Sweeps, who: Ints, listed: Ints) -> Iterator[Finding]:
        cubes, facet = self._cubes, self._cubes.listed[listed]
        lowest, highest = sweeps.z.min(axis=0)[who], sweeps.z.max(axis=0)[who]
        (x0, y0, z0), (x1, y1, z1) = cubes.low.take(facet, 1), cubes.high.take(facet, 1)
        x, y = sweeps.middle.real[who], sweeps.middle.imag[who]
        away = np.maximum(np.maximum(x0 - x, x - x1), np.maximum(y0 - y, y - y1))
        away -= sweeps.reach[who]
        radius, under = sweeps.radius[who], z0 < highest + sweeps.height[who]
        ground = np.isfinite(cubes.facets.rise[facet]) & under & (z1 > lowest - 2 * HIGHEST_STEP)
        ground &= away < np.maximum(radius + FOOT, STRIDE)
        floors = who[ground], cubes.facets.of(facet[ground])
        yield from _unborne(sweeps, *floors)
        walls = under & (z1 > lowest + HIGHEST_STEP) & (away < radius - TOLERANCE)
        if walls.any():
            near = cubes.facets.of(facet[walls])
            touches = _touches(sweeps, who[walls], near, floors, self._obstacles)
            for step, n, face in touches:
                yield Finding(step, sweeps.people[n], f"runs into {self._world.part_name(face)!r}")


def _unborne(sweeps: Sweeps, who: Ints, floors: Facets) -> Iterator[Finding]:
    """Most keep to one level triangle for the whole beat, and most others are right over one."""
    middle, unsure = sweeps.middle[who], sweeps.there.copy()
    lowest, highest = sweeps.z.min(axis=0)[who], sweeps.z.max(axis=0)[who]
    level = np.maximum(floors.z.max(axis=0) - lowest, highest - floors.z.min(axis=0)) <= HOVER
    beyond = floors.beyond(middle).max(axis=0)
    unsure[:, who[level & (beyond <= -sweeps.reach[who])]] = False
    rest = np.logical_or.reduce(unsure)[who] & (beyond <= sweeps.reach[who] + STRIDE)
    who, floors = who[rest], floors.of(rest)
    axis = sweeps.axis[:, who]
    on = np.abs(floors.height_at(axis) - sweeps.z[:, who]) <= HOVER
    step, pair = np.nonzero(on & (floors.beyond(axis).max(axis=1) <= 1e-9))
    unsure[step, who[pair]] = False
    if not unsure.any():
        return
    step, pair = np.nonzero(unsure[:, who])
    who, floors = who[pair], floors.of(pair)
    nearest = floors.nearest(sweeps.axis[step, who])
    away = np.abs(nearest - sweeps.axis[step, who])
    up = floors.height_at(nearest) - sweeps.z[step, who]
    close = (away <= STRIDE) & (np.abs(up) <= 2 * HIGHEST_STEP)
    underfoot = (away <= FOOT) & (np.abs(up) <= HIGHEST_STEP)
    borne = np.ones_like(unsure)
    for needed in (underfoot, close & (up <= HOVER), close & (up >= -HOVER)):
        found = np.zeros_like(unsure)
        found[step[needed], who[needed]] = True
        borne &= found
    for first, n in firsts(unsure & ~borne):
        yield Finding(first, sweeps.people[n], "is not on the ground")


def _touches(
    sweeps: Sweeps, who: Ints, walls: Facets, floors: tuple[Ints, Facets], obstacles: Obstacles
) -> list[list[int]]:
    """The step, the person and the face of each touch. A cylinder begins a step above the highest
    ground under it, which is looked for only if there is a touch without it. Unless a
    plane parts a step from a triangle, both the exact sweep and FCL must find it free."""
    beyond = walls.beyond(sweeps.axis[:, who])
    apart = np.minimum(beyond[:-1], beyond[1:]).max(axis=1) >= sweeps.radius[who] - TOLERANCE
    step, pair = np.nonzero(~apart & sweeps.there[:-1, who])
    who, walls, ground = who[pair], walls.of(pair), np.maximum(sweeps.z[:-1], sweeps.z[1:])
    top = np.minimum(sweeps.z[:-1], sweeps.z[1:]) + sweeps.height - TOLERANCE
    for climbed in (False, True):
        if not len(who):
            return []
        if climbed:
            at, n = np.divmod(np.unique(step * len(sweeps.people) + who), len(sweeps.people))
            ground[at, n] = _climbed(sweeps, at, n, ground[at, n], *floors)
        way = sweeps.axis[step, who], sweeps.axis[step + 1, who]
        band = ground[step, who] + HIGHEST_STEP, top[step, who]
        radius = sweeps.radius[who] - TOLERANCE
        ends = np.column_stack([way[1].real, way[1].imag, *band, radius])
        faces = np.where(_gaps(walls, *way, *band) < radius, walls.face, _refereed(obstacles, ends))
        hit = faces != FREE
        step, who, walls = step[hit], who[hit], walls.of(hit)
    return sorted(np.column_stack([step, who, faces[hit]]).tolist())


def _refereed(obstacles: Obstacles, cylinders: Floats) -> Ints:
    """A face that FCL finds each of some cylinders to touch, or FREE. Many are the same."""
    distinct, which = np.unique(cylinders, axis=0, return_inverse=True)
    faces, real = np.full(len(distinct), FREE), distinct[:, 2] < distinct[:, 3]
    faces[real] = obstacles.touching_cylinders(distinct[real])
    return faces[which]


def _gaps(walls: Facets, start: Points, end: Points, bottom: Floats, top: Floats) -> Floats:
    """From each step to the part of its triangle between two heights. That part is bounded by what
    is left of the three edges, and by the two cuts."""
    corners, z = walls.corners, walls.z
    edges, rise = corners[[1, 2, 0]] - corners, z[[1, 2, 0]] - z
    shares = (np.array([bottom, top])[:, None] - z) / np.where(rise == 0.0, 1e-30, rise)
    ends = corners + shares.clip(0.0, 1.0) * edges
    kept = (shares.max(axis=0) > 0.0) & (shares.min(axis=0) < 1.0)
    cut = (shares >= 0.0) & (shares <= 1.0)
    # A cut joins two of the three edges, so each pair of them is tried.
    c = np.concatenate([ends[0], *ends])
    d = np.concatenate([ends[1], *ends[:, [1, 2, 0]]])
    real = np.concatenate([kept, *(cut & cut[:, [1, 2, 0]])]) & (bottom < top)
    side, n = np.nonzero(real)
    gaps = np.full(real.shape, np.inf)
    gaps[side, n] = gap_between(start[n], end[n], c[side, n], d[side, n])
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = ((corners - start).conj() * edges).imag[[1, 2, 0]]
        height = (weights * z).sum(axis=0) / weights.sum(axis=0)
    pierced = (walls.beyond(start).max(axis=0) < 0.0) & (bottom < height) & (height < top)
    return np.where(pierced, 0.0, gaps.min(axis=0))


def _climbed(
    sweeps: Sweeps, step: Ints, who: Ints, z: Floats, owners: Ints, floors: Facets
) -> Floats:
    """The highest ground that feet reach by steps, straight out to a foot past a cylinder's rim.
    Only the uppermost face below the head is a tread, so that shelves are no ladder."""
    first = np.searchsorted(owners, who)
    row, floor = spread(first, np.searchsorted(owners, who, side="right") - first)
    axis, reach, head = sweeps.axis[step, who], sweeps.radius[who] + FOOT, z + sweeps.height[who]
    floors = floors.of(floor)
    near = (floors.beyond(axis[row]).max(axis=0) < reach[row]) & (floors.z.max(axis=0) > z[row])
    row, floors, reached = row[near], floors.of(near), np.tile(z, (len(FAN), 1))
    for share in np.linspace(0.0, 1.0, int(reach.max() / TREAD) + 2):
        points = axis[row] + share * reach[row] * FAN[:, None]
        heights, treads = floors.height_at(points), reached.copy()
        ray, n = np.nonzero((floors.beyond(points).max(axis=1) <= 1e-9) & (heights < head[row]))
        np.maximum.at(treads, (ray, row[n]), heights[ray, n])
        reached = np.where(treads <= reached + HIGHEST_STEP, treads, reached)
    return np.asarray(reached.max(axis=0))

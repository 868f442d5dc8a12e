"""Measures of a mesh that assume no unit, so that they cost the same at any scale."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from worlds.arrays import Bools, Floats, Ints
from worlds.sections import section
from worlds.world import World

MOST_FACES, MOST_TREADS, MOST_SEGMENTS = 200_000, 5_000, 1_000
LEVEL, UPRIGHT = 0.995, 0.2  # the up part of a unit normal: at least; at most
STRAY = 0.005  # of the area, at each end of an axis, that may lie far from the rest
SPIKE = 50  # times the size of most of the mesh, and times its own width
SLICES = 400  # of the height
SLAB, LEAST_SLAB = 0.2, 0.02  # of the largest level's area, and of the plan's: a floor or ceiling
WALLED = 0.1  # of the plan's area, from which upright faces are walls
RIM = 0.1  # of the plan's sides, within which a wall is an outer one
KERB = 0.1  # of the height of the taller upright faces, under which one is no wall
STOUT = 0.9  # of its length: the height of a box or a post, and of no room
DIVIDED = 0.1  # of the walls' area, away from that rim
SOLID = 0.6  # of the bounds' volume
FURNITURE, OVERHEAD = (0.05, 0.6), 0.8  # of a room's height: its furniture's tops; bare walls
LINTELS = (0.6, 0.92)  # likewise: where walls begin that hang from the ceiling
FURNISHED = 0.01  # of the plan's area
LEAST_FLIGHTS = 4  # runs of four faces; fewer turn up by chance
BUILT = 0.75  # of the area that is level or upright, under which storeys cannot be told
GOING = (0.9, 4.0)  # a stair's run for each unit of its rise


@dataclass(frozen=True, eq=False)
class Faces:
    """Triangles (T×3×3), their areas and their unit normals."""

    corners: Floats
    areas: Floats
    normals: Floats

    def turned(self, up: Floats) -> "Faces":
        """With the direction `up`, which is along an axis, as +z."""
        order, signs = np.roll(np.arange(3), 2 - np.abs(up).argmax()), (1.0, 1.0, up.sum())
        return Faces(self.corners[..., order] * signs, self.areas, self.normals[:, order] * signs)

    def only(self, which: np.ndarray) -> "Faces":
        return Faces(self.corners[which], self.areas[which], self.normals[which])

    @cached_property
    def bounds(self) -> Floats:
        """2×3, without strays."""
        ends = (self.corners.min(axis=1), STRAY), (self.corners.max(axis=1), 1 - STRAY)
        return np.array([[quantile(v, self.areas, share) for v in end.T] for end, share in ends])


@dataclass(frozen=True, eq=False)
class Proportions:
    """Lengths in the mesh's own scale, each None where the mesh has no such thing.

    `bounds` (2×3) is round the walls, or round everything if there are none. `land` is uneven and
    has no walls, a `divided` mesh has walls inside it, and a `solid` one is a block. `foot` is the
    height at which the walls of its rooms begin.
    """

    bounds: Floats
    land: bool
    divided: bool = False
    solid: bool = False
    foot: float | None = None
    room_height: float | None = None
    furniture_height: float | None = None
    door_height: float | None = None
    riser: float | None = None
    wall_thickness: float | None = None


def faces_of(world: World) -> Faces:
    """Those with an area, but no spikes. Of a large mesh, the largest and an even sample."""
    corners = world.vertices[world.faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    if (body := areas * ~_spikes(corners, areas)).any():
        areas = body
    share = max(areas.sum() / MOST_FACES * (len(areas) > MOST_FACES), np.finfo(float).tiny)
    weights = np.maximum(areas, share)
    kept = (areas >= share) | (np.diff(np.cumsum(areas / weights) // 1, prepend=0) > 0)
    return Faces(corners[kept], weights[kept], normals[kept] / (2 * areas[kept, None]))


def _spikes(corners: Floats, areas: Floats) -> Bools:
    """The thin faces that run out to a stray vertex, whose area would outweigh the rest."""
    some = corners[:: len(corners) // MOST_FACES + 1].reshape(-1, 3)
    usual = np.ptp(np.quantile(some, (0.1, 0.9), axis=0), axis=0).max()
    lengths = np.linalg.norm(corners[:, 1:] - corners[:, :1], axis=2).max(axis=1)
    return np.asarray((lengths > SPIKE * usual) & (lengths**2 > SPIKE * 2 * areas))


def quantile(values: Floats, weights: Floats, share: float = 0.5) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))


def proportions_of(faces: Faces) -> Proportions:
    """With the last axis up."""
    lift = np.abs(faces.normals[:, 2])
    walls, flats = faces.only(lift < UPRIGHT), faces.only(lift > LEVEL)
    built = walls.areas.sum() + flats.areas.sum() >= BUILT * faces.areas.sum()
    bare = Proportions(faces.bounds, not built, riser=_riser(flats))
    if not len(walls.areas):
        return bare
    rises = np.ptp(walls.corners[..., 2], axis=1)
    walls = walls.only(rises >= KERB * quantile(rises, walls.areas, 0.9))
    low, high = walls.bounds
    plan = float(np.prod((high - low)[:2]))
    if walls.areas.sum() < WALLED * min(faces.areas.sum(), plan):
        return bare
    away = np.abs(walls.corners.mean(axis=1) - (low + high) / 2) < (0.5 - RIM) * (high - low)
    divided = np.average(away[:, :2].all(axis=1), weights=walls.areas) > DIVIDED
    walled = replace(bare, bounds=walls.bounds, land=False, divided=bool(divided))
    if not built:
        return walled
    depths = np.einsum("ij,ij->i", faces.corners[:, 0] - (low + high) / 2, faces.normals)
    whole = np.ptp([*faces.bounds, low, high], axis=0).prod()
    if not divided and depths @ faces.areas / 3 > SOLID * whole:
        return replace(walled, solid=True)
    return _with_rooms(walled, walls, flats)


def _with_rooms(walled: Proportions, walls: Faces, flats: Faces) -> Proportions:
    """The slabs part the walls into storeys, and the rest is measured from their floors."""
    low, high = walled.bounds
    plan = float(np.prod((high - low)[:2]))
    edges = np.linspace(low[2], high[2], SLICES + 1)
    standing, bottoms = _area_by_slice(walls, edges), walls.corners[..., 2].min(axis=1)
    begun = bottoms <= max(edges[np.argmax(standing >= standing.max() / 2) + 1], bottoms.min())
    foot = quantile(bottoms, walls.areas * begun)
    heights = flats.corners[:, 0, 2]
    lying = np.histogram(np.clip(heights, low[2], high[2]), edges, weights=flats.areas)[0]
    slabs = lying >= max(SLAB * min(lying.max(), plan), LEAST_SLAB * plan)
    storey = np.cumsum(slabs)
    tall = quantile(np.bincount(storey)[storey] * (edges[1] - edges[0]), standing)
    if tall > STOUT * (high - low)[:2].max():
        return walled
    floors = np.sort(np.append(foot, edges[:-1][slabs]))

    def usual(
        z: Floats, weights: Floats, shares: tuple[float, float], least: float
    ) -> float | None:
        """The median height over a floor, of those between two shares of the room's."""
        over = z - floors[np.maximum(np.searchsorted(floors, z, "right") - 1, 0)]
        weights = weights * ((over > shares[0] * tall) & (over < shares[1] * tall))
        return quantile(over, weights) if weights.sum() > least else None

    hanging = np.ptp(walls.corners[..., 2], axis=1) > (1.0 - LINTELS[1]) * tall
    hanging &= np.isin(
        np.digitize(walls.corners[..., 2].max(axis=1), edges[1:-1]), _ceilings(slabs)
    )
    return replace(
        walled,
        foot=foot,
        room_height=tall,
        furniture_height=usual(heights, flats.areas, FURNITURE, FURNISHED * plan),
        door_height=usual(bottoms, walls.areas * hanging, LINTELS, 0.0),
        wall_thickness=_thickness(section(walls.corners, foot + OVERHEAD * tall), tall / 4),
    )


def _ceilings(slabs: Bools) -> Ints:
    """The slices at which walls end: at a slab or at the top, give or take one."""
    return (np.append(np.flatnonzero(slabs), len(slabs) - 1)[:, None] + (-1, 0, 1)).ravel()


def _area_by_slice(walls: Faces, edges: Floats) -> Floats:
    """Each face's area, spread evenly over the slices between `edges` that it reaches."""
    heights = walls.corners[..., 2]
    first = np.searchsorted(edges[1:-1], heights.min(axis=1), "right")
    past = np.maximum(np.searchsorted(edges[1:-1], heights.max(axis=1)), first) + 1
    each = walls.areas / (past - first)
    steps = np.bincount(first, each, len(edges)) - np.bincount(past, each, len(edges))
    return np.maximum(np.cumsum(steps)[:-1], 0.0)


def _riser(flats: Faces) -> float | None:
    """The rise of stairs: four like level faces, each the same way up and along from the last."""
    treads = flats.only(np.argsort(-flats.areas)[:MOST_TREADS])
    if len(treads.areas) < 4:
        return None
    # Faces of unlike area are far apart along a fourth axis.
    sides = np.sqrt(treads.areas)
    points = np.column_stack([treads.corners.mean(axis=1), 30 * sides])
    tree = KDTree(points)
    near = tree.query(points, min(12, len(points)))[1]
    steps = points[near] - points[:, None]
    run, rise = np.hypot(steps[..., 0], steps[..., 1]), steps[..., 2]
    first, k = np.nonzero(
        (run > GOING[0] * rise) & (run < GOING[1] * rise) & (rise < sides[:, None])
    )
    step = steps[first, k] * (1, 1, 1, 0)
    misses = [tree.query(points[first] + count * step)[0] for count in (1, 2, 3)]
    flight = np.max(misses, axis=0, initial=0.0) < 0.2 * step[:, 2]
    rises = step[flight, 2]
    if not len(rises):
        return None
    least = float(np.quantile(rises, 0.25, method="lower"))  # Every second tread is a flight too.
    return least if np.isclose(rises, least, rtol=0.05).sum() >= LEAST_FLIGHTS else None


def _thickness(segments: Floats, most: float) -> float | None:
    """The usual gap between a wall's two sides in a section, if most walls have two."""
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    longest = np.argsort(-lengths)[: min(MOST_SEGMENTS, np.count_nonzero(lengths))]
    if not len(longest):
        return None
    segments, lengths = segments[longest], lengths[longest]
    a, b = (segments[..., 0] + 1j * segments[..., 1]).T
    # Each segment's ends, as seen from the middle of every other: along it, and across it.
    p, q = ((end - (a + b)[:, None] / 2) / ((b - a) / lengths)[:, None] for end in (a, b))
    facing = (p.real * q.real <= 0) & (np.abs((p - q).imag) < 0.1 * lengths)
    gaps = np.abs((p + q).imag) / 2
    gap = quantile(np.where(facing & (gaps > most / 100), gaps, np.inf).min(axis=1), lengths)
    return gap if gap < most else None

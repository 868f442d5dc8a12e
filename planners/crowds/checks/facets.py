"""A world's triangles as seen from above, filed by the cubic metres that they are near."""

from typing import NamedTuple

import numpy as np

from planners.crowds.checks.sweeps import Points, nearest_on, spread
from worlds.arrays import Bools, Floats, Ints
from worlds.footing import MAX_SLOPE
from worlds.solids import triangle_bounds
from worlds.world import World

BLOCK = 16  # m: the side of the square of cubes that is filed when someone first comes to it
STEEPEST = np.tan(MAX_SLOPE + np.radians(2.0))
_CENTRES = (np.arange(BLOCK)[:, None] + 1j * np.arange(BLOCK)).ravel() + (0.5 + 0.5j)


class Facets(NamedTuple):
    """N triangles. `outward` is the conjugate of the unit normal of the edge from each corner."""

    face: Ints  # N, of the world
    corners: Points  # 3×N
    z: Floats  # 3×N
    outward: Points  # 3×N
    rise: Points  # N: the conjugate of the gradient; NaN if it is too steep to be ground

    def of(self, chosen: Bools | Ints) -> "Facets":
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Facets._make(values.take(chosen, axis=-1) for values in self)

    def beyond(self, points: Points) -> Floats:
        """How far points (…×N) are outside each edge (…×3×N). None is nearer to its triangle."""
        return ((points[..., None, :] - self.corners) * self.outward).real

    def height_at(self, points: Points) -> Floats:
        return np.asarray(self.z[0] + ((points - self.corners[0]) * self.rise).real)

    def nearest(self, points: Points) -> Points:
        """The point of each triangle of ground that is nearest to its own of `points` (N)."""
        rims = nearest_on(self.corners, self.corners[[1, 2, 0]], points)
        rim = np.take_along_axis(rims, np.abs(rims - points).argmin(axis=0)[None], 0)[0]
        return np.where(self.beyond(points).max(axis=0) <= 0.0, points, rim)


def facets_of(world: World, faces: Ints) -> Facets:
    x, y, z = world.vertices[world.faces[faces]].T
    corners = x + 1j * y
    edges = corners[[1, 2, 0]] - corners
    area = (edges[0].conj() * edges[1]).imag  # twice, and negative if wound clockwise
    outward = np.where(area < 0, 1j, -1j) * edges / np.maximum(np.abs(edges), 1e-12)
    rise = 1j * ((z[2] - z[1]) * edges[0] - (z[1] - z[0]) * edges[1])
    gentle = np.abs(rise) < STEEPEST * np.abs(area)
    rise = np.where(gentle, rise / np.where(gentle, area, 1.0), np.nan)
    return Facets(faces, corners, z, outward.conj(), rise.conj())


class Cubes:
    """Each cube lists the triangles that may be within `around` of it on the plan, and from
    `below` it to `above` it. What is kept grows with the ground that is visited, not with time."""

    def __init__(self, world: World, around: float, below: float, above: float) -> None:
        self._world, self._margins = world, (around, below, above)
        self._blocks: dict[tuple[float, ...], int] = {}
        self.facets = facets_of(world, np.empty(0, np.int64))
        self.low, self.high = np.empty((2, 3, 0))  # the bounds of `facets`
        self.listed = np.empty(0, np.int64)  # of `facets`, cube after cube
        self.first = np.zeros(1, np.int64)  # in `listed`, of each cube and of the next
        self.roofed = np.empty(0, bool)  # whether anything may be over the cube

    def at(self, points: Points, z: Floats) -> Ints:
        """The number of the cube that holds each point."""
        cubes = np.floor([points.real, points.imag, z]).astype(np.int64)
        blocks, within = np.divmod(cubes, [[BLOCK], [BLOCK], [1]])
        least = blocks.min(axis=1, keepdims=True)
        keys = np.ravel_multi_index(tuple(blocks - least), tuple(np.ptp(blocks, axis=1) + 1))
        _, examples, which = np.unique(keys, return_index=True, return_inverse=True)
        wanted = list(map(tuple, blocks[:, examples].T.tolist()))
        if new := [block for block in wanted if block not in self._blocks]:
            self._file(new)
        numbers = np.array([self._blocks[block] for block in wanted])
        return np.asarray((numbers[which] * BLOCK + within[0]) * BLOCK + within[1])

    def _file(self, blocks: list[tuple[float, ...]]) -> None:
        around, below, above = self._margins
        lows, highs = triangle_bounds(self._world)
        facets, listed, counts, roofed = [self.facets], [self.listed], [], [self.roofed]
        filed = len(self.facets.face)
        for i, j, z in blocks:
            self._blocks[i, j, z] = len(self._blocks)
            corner = BLOCK * np.array([[i], [j]])
            near = (lows[:2] <= corner + BLOCK + around) & (highs[:2] >= corner - around)
            faces = np.flatnonzero(near[0] & near[1] & (highs[2] >= z - below))
            over = faces[highs[2, faces] > z + 1.0]
            under, _ = _squares(lows[:2, over] - corner, highs[:2, over] - corner)
            roofed.append(np.bincount(under, minlength=BLOCK**2) > 0)
            faces = faces[lows[2, faces] <= z + 1.0 + above]
            facets.append(facets_of(self._world, faces))
            low, high = lows[:2, faces] - corner, highs[:2, faces] - corner
            cube, facet = _squares(low - around, high + around)
            close = ((high - low).min(axis=0) < 1.0)[facet]  # Bounds fit a slim one well enough.
            centres = BLOCK * (i + 1j * j) + _CENTRES[cube[~close]]
            beyond = facets[-1].of(facet[~close]).beyond(centres).max(axis=0)
            close[~close] = beyond <= around + 0.5**0.5
            listed.append(filed + facet[close][np.argsort(cube[close], kind="stable")])
            counts.append(np.bincount(cube[close], minlength=BLOCK**2))
            filed += len(faces)
        self.facets = Facets._make(np.concatenate(v, axis=-1) for v in zip(*facets, strict=True))
        self.low, self.high = lows[:, self.facets.face], highs[:, self.facets.face]
        self.listed, self.roofed = np.concatenate(listed), np.concatenate(roofed)
        self.first = np.append(self.first, self.first[-1] + np.cumsum(counts))


def _squares(low: Floats, high: Floats) -> tuple[np.ndarray, Ints]:
    """Each pair of a block's square and a rectangle (2×N) that meet."""
    first, past = (np.floor(at).clip(0, BLOCK).astype(np.int64) for at in (low, high + 1.0))
    owners, i = spread(first[0], past[0] - first[0])
    strip, square = spread(i * BLOCK + first[1, owners], (past[1] - first[1])[owners])
    return square.astype(np.uint16), owners[strip]

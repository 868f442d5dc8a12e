"""Faces with no area, which no viewer draws, but which would stand in the way like wires.

Exporters leave them where strips are stitched together, and where a node is hidden by a scale of 0.
"""

import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.solids import weld_keys
from worlds.world import World

# A sliver is narrower than both of these. Rounding to single precision leaves it some width.
WIDTH, SHARE = 1e-5, 1e-4  # m; of its length
_FACES_AT_ONCE = 8_192  # which stay in the cache


def loose_slivers(world: World) -> Bools:
    """Which faces have no area, and neither lie along a real face nor close a seam of a solid."""
    columns = np.ascontiguousarray(world.vertices.T)
    runs = np.split(world.faces, range(_FACES_AT_ONCE, len(world.faces), _FACES_AT_ONCE))
    thin = np.concatenate([_thin(_sides(columns, faces)) for faces in runs])
    if not thin.any():
        return thin
    keys = weld_keys(world.vertices)
    near = np.isin(keys, keys[world.faces[thin]])[world.faces].any(axis=1)
    corners = np.unique(keys[world.faces[near]], return_inverse=True)[1].reshape(-1, 3)
    real, slivers = corners[~thin[near]], corners[thin[near]]
    edges, count = _edges(slivers, len(keys)), len(slivers)
    longest = np.square(_sides(columns, world.faces[thin])).sum(axis=0).argmax(axis=0)
    real_edges = _edges(real, len(keys))
    real_points = real * (len(keys) + 1)  # as edges of no length
    along = np.isin(edges[np.arange(count), longest], [real_edges, real_points])
    distinct = np.unique(np.sort(edges, axis=1), axis=0)
    listed, uses = np.unique(np.append(distinct, real_edges), return_counts=True)
    seam = np.isin(edges, listed[uses > 1]).all(axis=1)
    seam &= (slivers != np.roll(slivers, 1, axis=1)).all(axis=1)
    thin[thin] = ~(along | seam)
    return thin


def _sides(columns: Floats, faces: Ints) -> Floats:
    """3×3×T, by axis and then in the order of `_edges`, from vertices 3×V."""
    corners = columns.take(faces.T, axis=1)
    return np.asarray(corners - np.roll(corners, 1, axis=1))


def _thin(sides: Floats) -> Bools:
    length = np.sqrt(np.square(sides).sum(axis=0).max(axis=0))
    (x, u, _), (y, v, _), (z, w, _) = sides
    width_by_length = np.sqrt((y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2)
    return np.asarray(width_by_length <= length * np.minimum(WIDTH, SHARE * length))


def _edges(corners: Ints, vertex_count: int) -> Ints:
    """T×3: a number for each side, which is the same in either direction."""
    before = np.roll(corners, 1, axis=1)
    return np.minimum(corners, before) * vertex_count + np.maximum(corners, before)

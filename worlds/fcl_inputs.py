"""What may be given to python-fcl. The verifier's queries and the planner's both pass through here.

FCL takes NaN for free space and ends the process on an empty mesh, and some of its tests go wrong
on a triangle with no area. So numbers that make no sense raise, and what has no size is given a
little, which can only add contacts.
"""

import math

import fcl
import numpy as np

from worlds.arrays import Floats

LEAST = 1e-6  # m: the least length of a shape, and the least height of a triangle


def require_finite(total: float) -> None:
    """`total` is a sum of the numbers that place a shape, so it is finite only if they all are."""
    if not math.isfinite(total):
        raise ValueError("a shape in a collision check has a coordinate that is not finite")


def sized(length: float) -> float:
    """A radius, a side or a length, as FCL may have it."""
    if not 0.0 <= length < math.inf:
        raise ValueError(f"a shape in a collision check has a size of {length:g} m")
    return max(length, LEAST)


def mesh_of(triangles: Floats) -> fcl.CollisionObject:
    """T×3×3 triangles, which keep their numbers."""
    if not len(triangles):
        raise ValueError("a mesh in a collision check has no triangles")
    require_finite(np.abs(triangles).sum())
    vertices, model = _with_area(triangles).reshape(-1, 3), fcl.BVHModel()
    model.beginModel(len(triangles), len(vertices))
    model.addSubModel(vertices, np.arange(len(vertices)).reshape(-1, 3))
    model.endModel()
    return fcl.CollisionObject(model)


def _with_area(triangles: Floats) -> Floats:
    """A line or a point is still an obstacle: it becomes a thin triangle on its longest edge."""
    edges = triangles[:, [1, 2, 0]] - triangles
    lengths = np.linalg.norm(edges, axis=2)
    twice_area = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    thin = np.flatnonzero(twice_area <= LEAST * lengths.max(axis=1))
    if not len(thin):
        return triangles
    longest = lengths[thin].argmax(axis=1)
    start, edge = triangles[thin, longest], edges[thin, longest]
    edge[lengths[thin, longest] < LEAST] = (LEAST, 0.0, 0.0)
    aside = np.cross(edge, np.eye(3)[np.abs(edge).argmin(axis=1)])
    aside *= LEAST / np.linalg.norm(aside, axis=1, keepdims=True)
    widened = triangles.copy()
    widened[thin] = np.stack([start, start + edge, start + edge / 2 + aside], axis=1)
    return widened

"""A few boxes that hold a load, by which it is checked against the world."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

from worlds.arrays import Floats

if TYPE_CHECKING:
    from mannequin.load import Load

COVER_SPLITS = 3  # a mesh is covered by up to 2 to this power boxes


def cover_of(load: Load, origin: Floats | float = 0.0) -> list[Floats]:
    """Boxes (2×3 each) along the load's own axes, measured from an `origin` in its frame."""
    return _cover(load.vertices[load.faces] - origin, 0 if load.size else COVER_SPLITS)


def bounds_of(points: Floats) -> Floats:
    return np.array([points.reshape(-1, 3).min(axis=0), points.reshape(-1, 3).max(axis=0)])


def _cover(triangles: Floats, splits: int) -> list[Floats]:
    """Boxes (2×3 each) that hold all the triangles, split wherever that saves a tenth of one."""
    whole = bounds_of(triangles)
    if splits == 0:
        return [whole]
    centres = triangles.mean(axis=1)
    best, least = None, 0.9 * np.prod(whole[1] - whole[0])
    for axis, share in itertools.product(range(3), np.linspace(0.1, 0.9, 9)):
        below = centres[:, axis] < np.interp(share, (0, 1), whole[:, axis])
        if below.any() and not below.all():
            halves = triangles[below], triangles[~below]
            volume = sum(np.prod(np.ptp(bounds_of(half), axis=0)) for half in halves)
            if volume < least:
                best, least = halves, volume
    return [whole] if best is None else [box for half in best for box in _cover(half, splits - 1)]

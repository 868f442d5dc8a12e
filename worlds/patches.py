"""Areas of a mesh's ground that are of some type: a bog, a sandpit or a stream."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Bools, Floats
from worlds.bounded import bounded_array
from worlds.cover import terrain_factor
from worlds.errors import InputError

MAX_CORNERS = 1000


@dataclass(frozen=True, eq=False, init=False)
class Patch:
    """`outline` (N×2) is a polygon, and `ground` a type of ground or a terrain factor."""

    name: str
    outline: Floats
    ground: str | float

    def __init__(self, name: str, outline: ArrayLike, ground: str | float) -> None:
        corners = bounded_array(outline)
        if corners.shape[1:] != (2,):
            raise InputError("outline must be rows of two finite numbers, x and y")
        if not 3 <= len(corners) <= MAX_CORNERS:
            raise InputError(f"outline has {len(corners)} corners; give 3 to {MAX_CORNERS}")
        terrain_factor(ground)
        for field, value in (("name", name), ("outline", corners), ("ground", ground)):
            object.__setattr__(self, field, value)

    def holds(self, points: Floats) -> Bools:
        """Which of N×2 points are inside, by the even-odd rule."""
        inside = np.zeros(len(points), dtype=np.bool_)
        x, y = points[:, 0], points[:, 1]
        corners = self.outline.tolist()
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            if y0 != y1:
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
        return inside


def factors_at(patches: Sequence[Patch], points: Floats) -> Floats:
    """The terrain factor at N×2 points: that of the last patch that holds each, or else 1."""
    factors = np.ones(len(points))
    for patch in patches:
        factors[patch.holds(points)] = terrain_factor(patch.ground)
    return factors

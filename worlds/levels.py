"""The levels of a mesh at one point, for setting something down there. It builds no index."""

import math

import numpy as np

from worlds.footing import MAX_SLOPE, SILL
from worlds.solids import enclosing_part, triangle_bounds
from worlds.world import World

HEADROOM = 1.3  # m: about what an adult crouches to
ON_EDGE = 1e-9  # of a triangle, by which a point may miss it


def levels_at(world: World, x: float, y: float) -> list[float]:
    """The heights at which someone could stand, lowest first. The top of something that has a
    floor under it, and only sky above, is a roof and does not count."""
    low, high = triangle_bounds(world)
    near = (low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1])
    corners = world.vertices[world.faces[near]] - (x, y, 0.0)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    with np.errstate(all="ignore"):  # Upright faces give NaN or infinity, and drop out.
        shares = np.cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])[..., 2] / normals[:, 2:]
        crossed = (np.isfinite(shares) & (shares >= -ON_EDGE)).all(axis=1)
    rises = corners[crossed, :, 2] - corners[crossed, :1, 2]  # so that a level face is exact
    heights = corners[crossed, 0, 2] + (shares[crossed] * rises).sum(axis=1)
    gentle = np.abs(normals[:, 2]) >= math.cos(MAX_SLOPE) * np.linalg.norm(normals, axis=1)
    order = np.argsort(heights)
    heights, gentle = heights[order], gentle[crossed][order]
    roomy = heights[gentle & (np.diff(heights, append=np.inf) >= HEADROOM)].tolist()
    levels = [z for z in roomy if enclosing_part(world, (x, y, z + SILL)) is None]
    return levels[:-1] if len(levels) > 1 and levels[-1] == heights[-1] else levels

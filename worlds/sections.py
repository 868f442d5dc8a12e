"""A mesh cut by a level plane."""

import numpy as np

from worlds.arrays import Floats


def section(triangles: Floats, height: float) -> Floats:
    """The segments (N×2×2) in which a level plane cuts triangles (T×3×3)."""
    above = triangles[..., 2] > height
    cut = above.any(axis=1) & ~above.all(axis=1)
    crossing, triangles = (above != np.roll(above, -1, axis=1))[cut], triangles[cut]
    a, b = triangles[crossing], np.roll(triangles, -1, axis=1)[crossing]
    points = a + (b - a) * ((height - a[:, 2]) / (b[:, 2] - a[:, 2]))[:, None]
    return points[:, :2].reshape(-1, 2, 2)

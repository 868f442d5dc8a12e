"""Lines through points."""

import numpy as np

from worlds.arrays import Floats
from worlds.series import interpolated


def line_length(points: Floats) -> float:
    """In all of their columns."""
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())


def distances_along(points: Floats) -> Floats:
    """From the first point to each, on the map: by their first two columns."""
    return np.append(0.0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T)))


def evenly(points: Floats, spacing: float) -> Floats:
    """The same line as points at equal distances on the map, of under `spacing`, with its ends."""
    covered = distances_along(points)
    stops = np.linspace(0.0, covered[-1], int(covered[-1] / spacing) + 2)
    return interpolated(stops, covered, points)

"""Lines through points, measured on the map: by their first two columns."""

import numpy as np

from worlds.arrays import Floats


def distances_along(points: Floats) -> Floats:
    """From the first point to each."""
    return np.append(0.0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T)))


def evenly(points: Floats, spacing: float) -> Floats:
    """The same line as points at equal distances, of under `spacing`, with both its ends."""
    covered = distances_along(points)
    stops = np.linspace(0.0, covered[-1], int(covered[-1] / spacing) + 2)
    return np.column_stack([np.interp(stops, covered, values) for values in points.T])

"""Numbers that a caller gives as an array, and how large they may be."""

import numpy as np

from worlds.arrays import Floats

MAX_COORDINATE = 1e8  # m from the origin: past any map projection, and far from overflow


def bounded_array(given: object) -> Floats:
    """A new array of the numbers. It is empty unless they make one, and each is within
    MAX_COORDINATE of 0; so checking its shape checks everything."""
    try:
        if np.asarray(given).dtype.kind in "SU":  # numpy would read "0.4" as a number
            return np.empty(0)
        values = np.array(given, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)
    return values if (np.abs(values) <= MAX_COORDINATE).all() else np.empty(0)

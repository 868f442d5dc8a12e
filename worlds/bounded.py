"""Numbers as a caller gives them, and how large they may be."""

from dataclasses import fields
from typing import Any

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


def make_plain(value: Any) -> None:
    """Turn the numpy scalars among a frozen dataclass's fields into Python's. A float32 would
    spread through the arithmetic, and each kernel that it reached would be compiled again."""
    for field in fields(value):
        given = getattr(value, field.name)
        if isinstance(given, np.generic | np.ndarray) and not given.ndim:
            object.__setattr__(value, field.name, given.item())

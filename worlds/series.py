"""Values in a row: the runs among them, and what lies between them."""

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Bools, Floats, Ints


def runs_in(flags: Bools) -> Ints:
    """R×2: the first place of each run of true flags, and the place after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def stretches_of(numbers: Ints, gap: int = 1) -> list[Ints]:
    """Rising numbers, parted wherever one is over `gap` more than the last."""
    return np.split(numbers, np.flatnonzero(np.diff(numbers) > gap) + 1) if len(numbers) else []


def interpolated(at: ArrayLike, marks: ArrayLike, rows: Floats) -> Floats:
    """The rows (…×C) at some places, in straight lines between those (N×C) at rising `marks`."""
    at, marks = np.asarray(at), np.asarray(marks)
    return np.stack([np.interp(at, marks, column) for column in rows.T], axis=-1)

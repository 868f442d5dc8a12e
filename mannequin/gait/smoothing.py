"""Smoothing over frames."""

import numpy as np

from worlds.arrays import Floats


def smoothed(values: Floats, half: int) -> Floats:
    """Each column under a Hann window that reaches `half` rows each side."""
    window = np.hanning(2 * half + 3)[1:-1]
    padded = np.pad(values - values[0], ((half, half), (0, 0)), "edge")
    columns = [np.convolve(column, window / window.sum(), "valid") for column in padded.T]
    return values[0] + np.column_stack(columns)

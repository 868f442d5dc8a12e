"""Filters over evenly spaced rows, which repeat the first and the last row beyond the ends."""

import numpy as np

from worlds.arrays import Floats


def smoothed(values: Floats, half: int) -> Floats:
    """A series, or each column, under a Hann window that reaches `half` rows each side."""
    window, table = np.hanning(2 * half + 3)[1:-1], values.reshape(len(values), -1)
    padded = np.pad(table - table[0], ((half, half), (0, 0)), "edge")
    columns = [np.convolve(column, window / window.sum(), "valid") for column in padded.T]
    return values[0] + np.column_stack(columns).reshape(values.shape)


def widened(series: Floats, half: int) -> Floats:
    """The greatest value within `half` rows each side."""
    padded = np.pad(series, half, "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1).max(axis=1)

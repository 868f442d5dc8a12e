"""Gentle changes: filters over evenly spaced rows, and curves that ease from 0 to 1."""

import numpy as np

from worlds.arrays import Floats


def smoothed(values: Floats, half: int) -> Floats:
    """A series, or each column, under a Hann window that reaches `half` rows each side. The first
    and the last row are repeated beyond the ends."""
    window, table = np.hanning(2 * half + 3)[1:-1], values.reshape(len(values), -1)
    padded = np.pad(table - table[0], ((half, half), (0, 0)), "edge")
    columns = [np.convolve(column, window / window.sum(), "valid") for column in padded.T]
    return values[0] + np.column_stack(columns).reshape(values.shape)


def widened(series: Floats, half: int) -> Floats:
    """The greatest value within `half` rows each side."""
    padded = np.pad(series, half, "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1).max(axis=1)


def smoothstep(u: Floats) -> Floats:
    """From 0 to 1 by the cubic that is level at both ends, and constant outside."""
    u = np.clip(u, 0.0, 1.0)
    return u * u * (3.0 - 2.0 * u)


def ease(u: Floats) -> Floats:
    """From 0 to 1 with the least jerk (Flash and Hogan 1985), and constant outside."""
    u = np.clip(u, 0.0, 1.0)
    return np.asarray(u**3 * (10.0 - 15.0 * u + 6.0 * u * u))


def hump(u: Floats) -> Floats:
    """From 0 up to 1 and back, and 0 outside."""
    return np.sin(np.pi * np.clip(u, 0.0, 1.0)) ** 2

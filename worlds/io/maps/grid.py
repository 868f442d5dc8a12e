"""A raster as its file gives it, before its units and its place are settled."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from worlds.raster import Transform

STRIP = 1 << 20  # cells worked on at a time, which keeps temporary arrays small
# What programs write for "no value", often without declaring it.
SENTINELS = (-9999999, -999999, -99999, -32768, -32767, -9999, -999, 9999, 32767, 65535, 99999)
SENTINEL_GAP = 500.0  # with another value as near as this, one of them may be a true height
HUGE = 1e9  # the limits of 32-bit numbers, which serve as sentinels too, lie beyond


@dataclass(frozen=True, eq=False)
class Grid:
    """`values` is NaN where the file has none. A height is value × scale + offset, in `unit`."""

    values: NDArray[np.float32]
    transform: Transform | None = None
    crs: str | None = None
    unit: str | None = None
    scale: float = 1.0
    offset: float = 0.0


def strips(shape: tuple[int, ...]) -> Iterator[slice]:
    """The rows of a grid, a few at a time."""
    step = max(1, STRIP // shape[1])
    return (slice(row, min(row + step, shape[0])) for row in range(0, shape[0], step))


def erase(values: NDArray[np.float32], value: float) -> None:
    for rows in strips(values.shape):
        values[rows][values[rows] == np.float32(value)] = np.nan


def span(values: NDArray[np.float32]) -> tuple[float, float]:
    """The least and the greatest value; NaN if there is none."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def erase_sentinels(values: NDArray[np.float32]) -> None:
    """Erase the values that stand for "no value", where they cannot be heights."""
    for rows in strips(values.shape):
        values[rows][np.abs(values[rows]) > HUGE] = np.nan
    low, high = span(values)
    for sentinel in SENTINELS:
        if low <= sentinel <= high and _stands_alone(values, sentinel):
            erase(values, sentinel)


def _stands_alone(values: NDArray[np.float32], sentinel: float) -> bool:
    gaps = (np.abs(values[rows] - sentinel) for rows in strips(values.shape))
    # Sentinels may be next to each other, as −32768 and −32767 are.
    return not any(((gap > 1.0) & (gap < SENTINEL_GAP)).any() for gap in gaps)

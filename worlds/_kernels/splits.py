"""Dividing a run of triangles in two by the binned surface-area heuristic (Wald 2007).

A box is a row of eight float32: its lowest corner, minus its highest, and minus the area of the
largest triangle's box in it. The lesser of two rows is then the box round both. In a triangle's
own row, the last four bytes hold its number.
"""

from typing import Any

import numpy as np

from worlds._kernels.compile import inline, inner
from worlds._kernels.lanes import get_row, lane, lesser, put_row, row_of

LARGEST, NUMBER = 6, 7
BINS = 12
SAMPLES = 16  # a run of n triangles is split as a sample of √(SAMPLES × n) of them suggests
DOMINANT = 0.05  # of a run's area: a triangle so large that no sample may miss it
BY_SIZE = 3  # after the three axes: large triangles apart from small ones, wherever they are


@inline
def area(box: Any) -> float:
    """Half the surface."""
    x, y, z = lane(box, 0) + lane(box, 3), lane(box, 1) + lane(box, 4), lane(box, 2) + lane(box, 5)
    return x * y + y * z + z * x


@inline
def box_round(boxes: np.ndarray, first: int, last: int) -> Any:
    whole = row_of(np.inf)
    for n in range(first, last):
        whole = lesser(whole, get_row(boxes, n))
    return whole


@inline
def _key(boxes: np.ndarray, n: int, axis: int) -> float:
    """Twice the centre along an axis, or else minus the area."""
    row = boxes[np.uintp(n)]
    return row[LARGEST] if axis == BY_SIZE else row[np.uintp(axis)] - row[np.uintp(axis + 3)]


@inline
def _bin(key: float, low: float, scale: float) -> np.uintp:
    return np.uintp(min(max(0.0, (key - low) * scale), BINS - 1.0))


@inline
def _swap(boxes: np.ndarray, one: int, other: int) -> None:
    box = get_row(boxes, one)
    put_row(boxes, one, get_row(boxes, other))
    put_row(boxes, other, box)


@inner
def split(
    boxes: np.ndarray, first: int, last: int, whole: Any, packet: int, bins: np.ndarray, sums: Any
) -> int:
    """Partition the rows from `first` up to `last`, whose box is `whole`, and give the first row of
    the second half. Up to `packet` triangles cost as much to test as one."""
    stride = max(int(np.sqrt((last - first) / SAMPLES)), 1)
    dominated = -lane(whole, LARGEST) > DOMINANT * area(whole)
    large = first  # The rows before this one are all in the sample.
    if dominated and stride > 1:
        for n in range(first, last):
            if _key(boxes, n, BY_SIZE) * BINS < lane(whole, LARGEST):
                _swap(boxes, n, large)
                large += 1
    best, chosen = np.inf, (-1, 0, 0.0, 0.0)
    for axis in range(BY_SIZE + dominated):
        low, high, n = np.inf, -np.inf, first
        while n < last:
            key = _key(boxes, n, axis)
            low, high, n = min(low, key), max(high, key), n + (1 if n < large else stride)
        if not high - low > 1e-9:
            continue
        scale = BINS / (high - low)
        for b in range(BINS):
            put_row(bins, b, row_of(np.inf))
            sums[b] = 0.0
        n = first
        while n < last:
            at, step = _bin(_key(boxes, n, axis), low, scale), 1 if n < large else stride
            put_row(bins, at, lesser(get_row(bins, at), get_row(boxes, n)))
            sums[at] += step / packet
            n += step
        running, count = row_of(np.inf), 0.0
        for b in range(BINS - 1, 0, -1):
            running, count = lesser(running, get_row(bins, b)), count + sums[b]
            sums[BINS + b] = np.ceil(count) * area(running)
        running, count = row_of(np.inf), 0.0
        for b in range(BINS - 1):
            running, count = lesser(running, get_row(bins, b)), count + sums[b]
            cost = np.ceil(count) * area(running) + sums[BINS + b + 1]
            if cost < best:
                best, chosen = cost, (axis, b, low, scale)
    axis, last_bin, low, scale = chosen
    middle = first
    if axis >= 0:
        for n in range(first, last):  # Every row is swapped, since a branch would cost more.
            goes_first = (_key(boxes, n, axis) - low) * scale < last_bin + 1
            _swap(boxes, n, middle)
            middle += goes_first
    return middle if first < middle < last else (first + last) // 2

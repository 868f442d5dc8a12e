"""Long motions are worked through a block of frames at a time, which bounds the memory."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats

BLOCK = 2000  # frames


def blocks(frames: int) -> Iterator[slice]:
    return (slice(first, first + BLOCK) for first in range(0, frames, BLOCK))


def lines(values: Floats, decimals: ArrayLike, separator: str) -> bytes:
    """N×C numbers as N lines of text, with each column's `decimals`, no exponent and no -0."""
    places = np.broadcast_to(decimals, values.shape[1:])
    pattern = separator.join(f"%.{count}f" for count in places) + "\n"
    rounded = np.rint(values * 10.0**places) / 10.0**places + 0.0
    return (pattern.encode() * len(values)) % tuple(rounded.ravel().tolist())

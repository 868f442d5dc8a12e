"""How surely a share of independent runs or people is known."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
Z = NormalDist().inv_cdf(1 - TAIL)


def wilson(share: ArrayLike, runs: ArrayLike) -> tuple[Floats, Floats]:
    """The score interval of Wilson (1927): (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)."""
    p, n = np.asarray(share, dtype=float), np.asarray(runs, dtype=float)
    middle, half = p + Z**2 / (2 * n), Z * np.sqrt(p * (1 - p) / n + (Z / (2 * n)) ** 2)
    low, high = (middle - half) / (1 + Z**2 / n), (middle + half) / (1 + Z**2 / n)
    return np.where(p == 0, 0.0, low), np.where(p == 1, 1.0, high)

"""Random numbers inside kernels, from a one-word state that the caller seeds and owns."""

import math

import numpy as np

from worlds._kernels.compile import inner


def seeded(rng: np.random.Generator) -> np.ndarray:
    """A fresh state, drawn from a generator."""
    return rng.integers(0, 2**64, size=1, dtype=np.uint64)


@inner
def scrambled(z: np.uint64) -> float:
    """From 0 up to 1, by SplitMix64's mixing of a word (Steele, Lea and Flood 2014)."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inner
def uniform(state: np.ndarray) -> float:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return scrambled(state[0])


@inner
def between(state: np.ndarray, low: float, high: float) -> float:
    return low + (high - low) * uniform(state)


@inner
def normal(state: np.ndarray) -> float:
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(state)))
    return radius * math.cos(2.0 * math.pi * uniform(state))

"""Random choices that are the same on every platform and in every version of Python and numpy."""

import random
from collections.abc import Sequence
from typing import TypeVar

Option = TypeVar("Option")


class Draws:
    """Built on `random.random` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._next = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        """To three decimals, so lengths are whole millimetres."""
        return round(low + (high - low) * self._next(), 3)

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int((high - low + 1) * self._next())

    def one_of(self, options: Sequence[Option]) -> Option:
        return options[self.whole(0, len(options) - 1)]

    def chance(self, share: float) -> bool:
        return self._next() < share

    def sign(self) -> int:
        return self.one_of((-1, 1))

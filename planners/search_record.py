"""What one search of Stage I took and gave, apart from what the optimiser then made of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Search:
    """`search_s` is the time to the planner's first path, and `optimise_s` the rest of the time to
    the path that is walked. Their lengths are along the ground, and measured when asked for."""

    search_s: float
    optimise_s: float
    _measure_raw: Callable[[], float] = field(repr=False)
    _measure: Callable[[], float] = field(repr=False)

    @cached_property
    def raw_length_m(self) -> float:
        return self._measure_raw()

    @cached_property
    def length_m(self) -> float:
        return self._measure()

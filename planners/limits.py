"""The most strain that a task allows, and how often its job is done."""

from dataclasses import dataclass

from worlds.bounded import make_plain
from worlds.errors import InputError, check_range

COUPLINGS = ("good", "fair", "poor")
_RANGES = {
    "back_compression": (100.0, 20_000.0, "N, such as NIOSH's 3400"),
    "lifting_index": (0.05, 20.0, "times the recommended weight"),
    "rula": (1, 7, "points"),
    "effort": (0.01, 5.0, "times the median strength"),
    "lifts_per_minute": (0.001, 15.0, "lifts a minute"),
    "hours": (0.01, 8.0, "hours a day"),
}


@dataclass(frozen=True, kw_only=True)
class StrainLimits:
    """A limit that is None is not kept. The last three fields are no limits: they tell the NIOSH
    and Liberty Mutual equations what a motion cannot."""

    back_compression: float | None = None  # N at L5/S1, with the motion's accelerations
    lifting_index: float | None = None  # NIOSH's: the load over the recommended weight
    rula: int | None = None  # the grand score
    effort: float | None = None  # any joint's torque over its median strength
    lifts_per_minute: float = 0.2  # how often the job is done
    hours: float = 1.0  # for how long, without a rest
    coupling: str = "fair"  # how well the hands can grip the load

    def __post_init__(self) -> None:
        make_plain(self)
        for name, allowed in _RANGES.items():
            if (value := getattr(self, name)) is not getattr(StrainLimits, name):
                check_range(name, value, *allowed)
        if self.coupling not in COUPLINGS:
            raise InputError(f"coupling is {self.coupling!r}; use {', '.join(COUPLINGS)}")

    @property
    def given(self) -> dict[str, float]:
        """The limits that are kept, by the names of a `Strain`'s peaks."""
        limits = {
            "back": self.back_compression,
            "lifting_index": self.lifting_index,
            "rula": self.rula,
            "effort": self.effort,
        }
        return {name: limit for name, limit in limits.items() if limit is not None}

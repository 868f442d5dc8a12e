"""The parameters of the walking model. docs/crowd-model.md gives the equations and the fit."""

from dataclasses import dataclass

from worlds.bounded import make_plain
from worlds.errors import check_range

_RANGES = {
    "speed": (0.3, 2.0, "m/s"),
    "spread": (0.0, 0.5, "m/s"),
    "time_gap": (0.1, 3.0, "seconds"),
    "reaction": (0.05, 2.0, "seconds"),
    "horizon": (1.0, 10.0, "metres"),
    "trust": (0.0, 1.0, ""),
    "wariness": (0.0, 0.5, ""),
    "squeeze": (0.01, 1.0, "metres"),
    "jam": (2.0, 20.0, "people a square metre"),
    "caution": (0.1, 100.0, "people a square metre"),
}


@dataclass(frozen=True, kw_only=True)
class Walking:
    """The heuristic model of Moussaïd, Helbing and Theraulaz (2011), under a limit on the speed in
    a throng that has the form of Weidmann's (1993)."""

    speed: float = 1.44  # the mean of people's own speeds on the level
    spread: float = 0.18  # their standard deviation
    time_gap: float = 0.22  # kept to whoever is in the way
    reaction: float = 0.2  # in which a new direction is taken
    horizon: float = 3.0  # how far ahead a way is chosen for
    trust: float = 0.7  # the share of their speed that the one ahead is counted on to keep
    jam: float = 5.47  # the density ahead at which the limit is least
    caution: float = 1.67  # Weidmann's γ: the larger, the denser a throng must be to slow people
    wariness: float = 0.09  # the share of speed given up near someone who goes another way
    squeeze: float = 0.37  # the room to spare in a gap that adds one's whole speed there

    def __post_init__(self) -> None:
        make_plain(self)
        for key, limits in _RANGES.items():
            check_range(key, getattr(self, key), *limits)

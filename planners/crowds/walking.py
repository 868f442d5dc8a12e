"""The parameters of the walking model. docs/crowd-model.md gives the equations and the fit."""

from dataclasses import dataclass

from worlds.errors import check_range

_RANGES = {
    "speed": (0.3, 2.0, "m/s"),
    "spread": (0.0, 0.5, "m/s"),
    "time_gap": (0.2, 3.0, "seconds"),
    "anticipation": (0.0, 3.0, "seconds"),
    "reaction": (0.05, 2.0, "seconds"),
    "repulsion": (0.0, 20.0, ""),
    "range": (0.02, 1.0, "metres"),
    "jam": (2.0, 20.0, "people a square metre"),
    "caution": (0.1, 100.0, "people a square metre"),
}


@dataclass(frozen=True, kw_only=True)
class Walking:
    """The anticipation velocity model (Xu, Chraibi and Seyfried 2021), under a limit on the speed
    in a throng that has the form of Weidmann's (1993)."""

    speed: float = 1.4  # the mean of people's own speeds on the level
    spread: float = 0.18  # their standard deviation
    time_gap: float = 0.45  # kept to whoever is in the way
    anticipation: float = 1.0  # how far ahead others' positions are foreseen
    reaction: float = 0.3  # in which a new direction is taken
    repulsion: float = 3.0  # the turn away from someone who is touched, against 1 toward the goal
    range: float = 0.1  # over which that falls by e
    jam: float = 5.4  # the density ahead at which the limit is least
    caution: float = 1.9  # Weidmann's γ: the larger, the denser a throng must be to slow people

    def __post_init__(self) -> None:
        for key, limits in _RANGES.items():
            check_range(key, getattr(self, key), *limits)

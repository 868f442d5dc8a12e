"""What a body can step over, climb, jump and crawl under, and from where it sets off."""

from typing import Literal, NamedTuple

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin

Kind = Literal["step_over", "climb", "jump"]


class Abilities(NamedTuple):
    """The limits of the manoeuvres, in metres and radians."""

    hurdle: float  # the highest thing to step over
    hurdle_depth: float  # and the deepest
    ledge_up: float
    ledge_down: float
    ledge_depth: float  # of clear ground beyond the edge
    gap: float  # the widest to jump
    jump_rise: float  # the greatest rise or drop across it
    crawl_height: float  # the headroom on all fours
    crawl_radius: float  # half the width
    crawl_ahead: float  # the body's reach ahead of its stance
    crawl_behind: float
    crawl_step: float  # the longest cycle
    crawl_turn: float  # the greatest turn in one


def abilities(mannequin: Mannequin) -> Abilities:
    """The limits for one body."""
    stature = mannequin.stature
    return Abilities(
        hurdle=0.28 * stature,
        hurdle_depth=0.3 * min(stature / 1.5, 1.0),
        ledge_up=0.36 * stature,
        ledge_down=0.36 * stature,
        ledge_depth=0.4 * stature,
        gap=0.65 * stature,
        jump_rise=0.1 * stature,
        crawl_height=0.45 * stature,
        crawl_radius=0.18 * stature,
        crawl_ahead=0.5 * stature,
        crawl_behind=0.4 * stature,
        crawl_step=0.2 * stature,
        crawl_turn=0.35,
    )


def run_up(mannequin: Mannequin, kind: Kind, height: float) -> tuple[float, float]:
    """The metres from the stance to the near edge, and from the far edge to the stance at the end.
    `height` is the hurdle's, or the rise of the ledge or across the gap."""
    size = mannequin.stature / REFERENCE_STATURE
    climb = (0.36, 0.3) if height >= 0.0 else (0.25, 0.45)
    before, beyond = {"step_over": (0.32, 0.3), "climb": climb, "jump": (0.25, 0.16)}[kind]
    return before * size, beyond * size

"""What a body can step over, climb, jump and crawl under, and from where it sets off."""

from typing import Literal, NamedTuple

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.skeleton import CLAVICLE, UPPER_ARM

Kind = Literal["step_over", "climb", "jump"]

LEEWAY = 0.05  # m by which a stance may be nearer or farther than its run-up
WIDEST = 1.15  # m; a longer jump would be faster than the verifier's 3 m/s
ROUNDING = 1e-6  # m or rad


class Abilities(NamedTuple):
    """The limits of the manoeuvres, in metres and radians."""

    hurdle: float  # the highest thing to step over
    hurdle_depth: float  # and the deepest
    hurdle_reach: float  # the deepest to try, which will do only if it is low or round
    ledge_up: float
    ledge_down: float
    ledge_depth: float  # of clear room beyond the edge
    brink: float  # the least from the stance to the edge, to climb down
    gap: float  # the widest to jump
    jump_rise: float  # the greatest rise or drop across it
    crawl_height: float  # the headroom on all fours
    crawl_radius: float  # half the width
    crawl_ahead: float  # the body's reach ahead of its stance, also while getting down or up
    crawl_behind: float
    crawl_step: float  # the longest cycle
    crawl_turn: float  # the greatest turn in one


def abilities(mannequin: Mannequin) -> Abilities:
    """The limits for one body."""
    stature = mannequin.stature
    shoulder = float(mannequin.sizes.offsets[[CLAVICLE[0], UPPER_ARM[0]], 1].sum())
    return Abilities(
        hurdle=0.28 * stature,
        hurdle_depth=0.3 * stature / REFERENCE_STATURE,
        hurdle_reach=0.26 * stature,
        ledge_up=0.36 * stature,
        ledge_down=0.36 * stature,
        ledge_depth=0.45 * stature,
        brink=0.09 * stature,
        gap=min(0.65 * stature, WIDEST),
        jump_rise=0.08,
        crawl_height=0.42 * stature,
        crawl_radius=shoulder + 0.078 * stature,
        crawl_ahead=0.54 * stature,
        crawl_behind=0.39 * stature,
        crawl_step=0.2 * stature,
        crawl_turn=0.25,
    )


def run_up(mannequin: Mannequin, kind: Kind, height: float) -> tuple[float, float]:
    """The metres from the stance to the near edge, and from the far edge to the stance at the end.
    `height` is the hurdle's, or the rise of the ledge or across the gap."""
    size = mannequin.stature / REFERENCE_STATURE
    if kind == "jump":
        return 0.155 * size + LEEWAY, 0.08 * size
    climb = (0.66, 0.2) if height >= 0.0 else (0.48, 0.36)
    before, beyond = climb if kind == "climb" else (0.6, 0.22)
    return before * size, beyond * size


def is_placed(near: float, before: float) -> bool:
    """Whether a stance that is `near` an edge will do for a run-up of `before`."""
    return abs(near - before) <= LEEWAY + ROUNDING

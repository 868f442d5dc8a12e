"""Every manoeuvre. Each begins exactly at a given pose, and gives a clip or None."""

from mannequin.body import Mannequin, upright
from mannequin.manoeuvres.clips import Stance
from mannequin.manoeuvres.crawling import crawl, get_down, get_up
from mannequin.manoeuvres.jumping import jump
from mannequin.manoeuvres.striding import climb, step_over
from mannequin.motion import MIN_FRAME_RATE
from worlds.open_floor import open_floor

__all__ = ["climb", "crawl", "get_down", "get_up", "jump", "rehearse_kernels", "step_over"]


def rehearse_kernels() -> None:
    """Get down and up again, which calls every kernel of the manoeuvres."""
    floor, person, stance = open_floor(), Mannequin(), Stance(0.0, 0.0, 0.0, 0.0)
    pose = upright(person)
    if down := get_down(floor, person, pose, stance, MIN_FRAME_RATE):
        get_up(floor, person, down.q[-1], stance, MIN_FRAME_RATE, pose)

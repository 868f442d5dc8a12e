"""Every manoeuvre. Each begins exactly at a given pose, and gives a clip or None."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.manoeuvres.clips import Stance
from mannequin.manoeuvres.crawling import crawl, get_down, get_up
from mannequin.manoeuvres.jumping import jump
from mannequin.manoeuvres.striding import climb, step_over
from mannequin.motion import MIN_FRAME_RATE
from mannequin.skeleton import DOF_COUNT
from worlds.world import Part, World

__all__ = ["climb", "crawl", "get_down", "get_up", "jump", "rehearse_kernels", "step_over"]


def rehearse_kernels() -> None:
    """Get down and up again, which calls every kernel of the manoeuvres."""
    corners = np.array([[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]])
    floor = World.from_parts([Part("floor", corners, np.array([[0, 1, 2]]))])
    person, pose, stance = Mannequin(), np.zeros(DOF_COUNT), Stance(0.0, 0.0, 0.0, 0.0)
    pose[2] = person.hip_height
    if down := get_down(floor, person, pose, stance, MIN_FRAME_RATE):
        get_up(floor, person, down.q[-1], stance, MIN_FRAME_RATE, pose)

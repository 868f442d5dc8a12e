"""Small worlds for agents, and what to measure on their motions."""

import numpy as np

from mannequin import Mannequin
from mannequin.skeleton import FOOT
from planners import Place, Scenario, Task, simulate
from tests.figures import block
from worlds import Patch, World


def lane(*contents, width=2.4, length=9.0):
    """A walled strip along x, from -1."""
    x, y, up = (-1, length - 1), width / 2, (0, 2.6)
    return World.from_parts(
        [
            block("floor", x, (-y, y), (-0.1, 0)),
            block("south wall", x, (-y - 0.1, -y), up),
            block("north wall", x, (y, y + 0.1), up),
            block("west wall", (-1.1, -1), (-y, y), up),
            block("east wall", (x[1], x[1] + 0.1), (-y, y), up),
            *contents,
        ]
    )


def across(name, x, z):
    return block(name, x, (-9, 9), z)


def strip(ground, x0, x1, y0=-9, y1=9):
    return Patch(str(ground), [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], ground)


def person(stature):
    return Mannequin(stature, 24 * stature**2)


def live(world, mode="planner", goal=(7, 0), stature=1.75, load=None, seed=0, **more):
    task = Task(world, Place((0, 0, 0), 0), Place((*goal, 0)), load, person(stature))
    return simulate(Scenario(task, mode, **more), seed=seed)


def arrives(*given, **more):
    done = live(*given, **more)
    assert done.solved, done.reason
    return done


def track(done):
    return done.motion.q[:, 0, :2]


def heights(done):
    """Of the top of the body, in each frame."""
    capsules = done.motion.capsules[:, 0]
    return (np.maximum(capsules[..., 2], capsules[..., 5]) + capsules[..., 6]).max(axis=1)


def footprints(done):
    """N×2: the least and the greatest x of a planted foot, in each frame that it is so."""
    feet = done.motion.capsules[:, 0, list(FOOT)][done.motion.foot_contact[:, 0]]
    ends = feet[:, [0, 3]]
    return np.column_stack([ends.min(axis=1) - feet[:, 6], ends.max(axis=1) + feet[:, 6]])

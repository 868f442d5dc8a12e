"""When a goal that moves counts as reached."""

import numpy as np

from worlds.arrays import Bools, Floats
from worlds.index import capsule_hits
from worlds.moving import Timetable
from worlds.world import World

CAUGHT, SAME_LEVEL = 0.6, 0.4  # m on the map, and up or down
KNEE_AND_CHEST = (0.5, 1.0)  # m over the ground, at which nothing may stand between the two


def caught(
    path: Timetable, world: World, times: Floats, places: Floats, slack: float = 0.0
) -> Bools:
    """At which of N times someone who stands at N×3 places is with the goal, by `slack` metres."""
    goals = path.at(times)[:, :3]
    apart = goals - places
    near = (np.hypot(*apart[:, :2].T) <= CAUGHT - slack) & (
        np.abs(apart[:, 2]) <= SAME_LEVEL - slack
    )
    for height in KNEE_AND_CHEST:
        lines = np.column_stack([places[near], goals[near], np.full(near.sum(), 1e-4)])
        lines[:, [2, 5]] += height
        near[near] = capsule_hits(world, lines) < 0
    return np.asarray(near)

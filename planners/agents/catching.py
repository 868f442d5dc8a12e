"""When a goal that moves counts as reached."""

import numpy as np

from worlds.arrays import Bools, Floats
from worlds.index import lines_clear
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
        lines = np.stack([places[near], goals[near]], axis=1) + np.array([0.0, 0.0, height])
        near[near] = lines_clear(world, lines)
    return np.asarray(near)

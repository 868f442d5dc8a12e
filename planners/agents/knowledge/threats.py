"""Where an agent believes that observers can see it (the paper's section 3.1.4).

Only what it has seen counts as cover. It remembers where an observer has looked, since one that
scans will look there again.
"""

import math

import numpy as np

from planners.agents._kernels.probing import exposures
from planners.agents.knowledge.atlas import Atlas
from planners.agents.scenario import Observer
from worlds._kernels.bvh import Index
from worlds.arrays import Floats, Ints

UPRIGHT, CROUCHED, CRAWLING, NO_COVER = range(4)  # the tallest posture that is hidden
DISTRESS = np.array([0.0, 0.02, 0.05, 1.0])  # of each
SAME_POST, POSTS = 1.0, 6  # m within which an observer has not moved; places kept for each
FORESIGHT = 2.0  # s for which it is expected to keep moving and turning
SHINS = 0.3  # m: the lowest point of the body that is tried
VISIBILITY = 30.0  # m in which the air takes the danger down to 1/e


class Threats:
    """A cone is an eye, the least and the greatest heading of its gaze, half its field of view
    and its range."""

    def __init__(self, atlas: Atlas, obstacles: Index) -> None:
        build = atlas.build
        crawling = min(build.crawl_height, build.lowest)
        self._heights = np.array([build.height, build.lowest, crawling, SHINS])
        self._atlas, self._obstacles = atlas, obstacles
        self._posts: dict[str, list[Floats]] = {}
        self._coming: dict[str, Floats] = {}
        self.eyes: dict[str, Floats] = {}  # where each was last, and its heading

    def note(self, observer: Observer, pose: Floats, velocity: Floats) -> None:
        heading, soon = pose[3], pose + FORESIGHT * velocity
        sight = (math.radians(observer.field_of_view) / 2, observer.range)
        posts = self._posts.setdefault(observer.name, [])
        if posts and math.dist(posts[-1][:3], pose[:3]) < SAME_POST:
            posts[-1][3:5] = min(posts[-1][3], heading), max(posts[-1][4], heading)
        else:
            posts[:] = [*posts[1 - POSTS :], np.array([*pose, heading, *sight])]
        self._coming[observer.name] = np.array([*soon[:3], *sorted((heading, soon[3])), *sight])
        self.eyes[observer.name] = pose

    def postures(self, places: Floats) -> Ints:
        """At N×3 places, the tallest posture that hides from all those that any posture does, or
        else NO_COVER."""
        seen = np.zeros((len(places), 1), np.int64)
        seen = np.hstack([seen, *(self._seen_by(name, places)[:, None] for name in self.eyes)])
        hidden = np.where(seen < NO_COVER, seen, UPRIGHT).max(axis=1)
        return np.where(hidden > UPRIGHT, hidden, seen.max(axis=1))

    def levels(self, places: Floats, visibility: float = VISIBILITY) -> Floats:
        """The danger at N×3 places: about 1 in plain view of one observer, more with several or
        close to one, and little where crouching or crawling would hide."""
        levels = np.zeros(len(places))
        for name, eye in self.eyes.items():
            away = np.hypot(*(places[:, :2] - eye[:2]).T)
            levels += DISTRESS[self._seen_by(name, places)] * np.exp(-away / visibility)
        return levels

    def reaches(self) -> list[Floats]:
        """For each observer, the corners (2×2) of the ground within its range."""
        return [post[:2] + [[-post[6]], [post[6]]] for post in self._coming.values()]

    def _seen_by(self, name: str, places: Floats) -> Ints:
        cones = np.array([*self._posts[name], self._coming[name]])
        middle, spread = cones[:, 3:5].mean(axis=1), (cones[:, 4] - cones[:, 3]) / 2
        cones = np.column_stack([cones[:, :3], middle, spread + cones[:, 5], cones[:, 6]])
        seen, at = np.empty((len(places), len(cones)), np.int64), np.ascontiguousarray(places)
        exposures(self._obstacles, self._atlas.cells, cones, self._heights, at, seen)
        return np.asarray(seen.max(axis=1))

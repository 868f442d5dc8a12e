"""All that an agent knows. Its sensors read this, and nothing else."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mannequin.manoeuvres.clips import Stance
from planners.agents.knowledge.atlas import Atlas, line_between
from planners.agents.knowledge.threats import Threats
from planners.agents.knowledge.traffic import Sighting
from worlds.arrays import Floats, Ints
from worlds.lines import distances_along

BERTH, HAUNTS = 0.65, 60  # m beside a mover that its traffic takes up; the poses that stand for it
CATCH_UP = 2.5  # m of the way that one move may leave behind


@dataclass(eq=False)
class Memory:
    """`goal` (2) is where it is making for, and `way` (N×2) the line that it means to follow from
    here, with points 0.1 m apart or less. `reach` is the metres that its body and load take up
    round it, and `speed` the m/s that it wants to keep."""

    atlas: Atlas
    threats: Threats
    stance: Stance
    goal: Floats
    reach: float
    speed: float
    time: float = 0.0
    movers: dict[str, Sighting] = field(default_factory=dict)
    way: Floats = field(default_factory=lambda: np.empty((0, 2)))
    goal_moves: bool = False
    errand: Floats | None = None  # a point that a net has put in the goal's place
    dislike: Callable[[Floats], Floats] | None = None  # the stress of N×4 places, for a route
    held_up: float = 0.0  # s for which movers have kept it about where it is
    waiting: bool = False  # for its way to open

    @property
    def here(self) -> Floats:
        return np.array(self.stance[:2])

    @property
    def aim(self) -> str:
        """What it is making for, in words."""
        if self.errand is None:
            return "the goal"
        return "the point ({:g}, {:g}) that a net sent it to".format(*self.errand)

    def advance(self, stance: Stance, time: float) -> None:
        """Move on, and drop the part of the way that is now behind."""
        self.stance, self.time = stance, time
        if len(self.way):
            near = self.way[: np.searchsorted(distances_along(self.way), CATCH_UP) + 1]
            self.way = self.way[np.hypot(*(near - self.here).T).argmin() :]

    def line(self, metres: float) -> Floats:
        """The next metres of where it means to go: the way, or else straight for the goal."""
        if len(self.way) > 1:
            return self.way[: np.searchsorted(distances_along(self.way), metres) + 1]
        away = math.dist(self.here, self.goal)
        share = min(metres / (away + 1e-9), 1.0)
        return line_between(self.here, self.here + share * (self.goal - self.here))

    def grounded(self, points: Floats) -> Floats:
        """N×3: points on the ground; what is unseen is taken to be level with the agent."""
        heights = self.atlas.cells.level[self.atlas.index(points)]
        return np.column_stack([points[:, :2], np.where(np.isnan(heights), self.stance.z, heights)])

    def stance_at(self, point: Floats, heading: float) -> Stance:
        x, y, z = self.grounded(point[None])[0].tolist()
        return Stance(x, y, z, heading)

    def in_the_way(self) -> list[Sighting]:
        """The movers that are level with the body."""
        low, high = self.stance.z, self.stance.z + self.atlas.build.height
        return [mover for mover in self.movers.values() if mover.is_level_with(low, high)]

    def traffic(self) -> tuple[Ints, Ints]:
        """The rows and the columns of the cells near where the restless movers have been."""
        covered, margin = np.zeros(self.atlas.chart.kind.shape, np.bool_), self.reach + BERTH
        for mover in self.in_the_way():
            if mover.restless and mover.haunts is not None:
                for pose in mover.haunts[:: len(mover.haunts) // HAUNTS + 1]:
                    covered[self.atlas.near(mover._replace(pose=pose), margin)] = True
        rows, columns = np.nonzero(covered)
        return rows, columns

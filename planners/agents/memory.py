"""All that an agent knows. Its sensors read this, and nothing else."""

from dataclasses import dataclass, field

import numpy as np

from mannequin.manoeuvres.clips import Stance
from planners.agents.atlas import Atlas
from planners.agents.threats import Threats
from planners.agents.traffic import Sighting
from worlds.arrays import Floats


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

    @property
    def here(self) -> Floats:
        return np.array(self.stance[:2])

    def grounded(self, points: Floats) -> Floats:
        """N×3: points on the ground; what is unseen is taken to be level with the agent."""
        heights = self.atlas.cells.level[self.atlas.index(points)]
        return np.column_stack([points[:, :2], np.where(np.isnan(heights), self.stance.z, heights)])

    def in_the_way(self) -> list[Sighting]:
        """The movers that are level with the body."""
        low, high = self.stance.z, self.stance.z + self.atlas.build.height
        return [mover for mover in self.movers.values() if mover.is_level_with(low, high)]

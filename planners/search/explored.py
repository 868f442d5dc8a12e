"""What a search has seen, and that as the trace of a plan."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from planners._kernels.relief import LEVEL, relief_of
from planners._kernels.steering import SLIDE, STATE
from planners._kernels.timing import lay_grid, pieces_of
from planners.clock import NotFound
from planners.search.system import System
from planners.trace import Trace
from worlds.arrays import Floats, Ints
from worlds.graphs import components

MAX_DRAWN = 3000  # edges; a larger roadmap is thinned evenly
STRIDE = 6  # points of a timing grid in one segment


@dataclass(frozen=True, eq=False)
class Explored:
    """`states` (N×10) and `edges` (E×3) are as in a roadmap, without the edges that lead back.
    `reached` and `nearest` are as in a trace."""

    states: Floats = field(default_factory=lambda: np.empty((0, 3)))
    edges: Ints = field(default_factory=lambda: np.empty((0, 3), np.int64))
    reached: Floats = field(default_factory=lambda: np.empty((0, 3)))
    nearest: Floats = field(default_factory=lambda: np.empty((0, 3)))

    @property
    def components(self) -> Ints:
        """A number for each node, the same for those that are joined."""
        return components(len(self.states), self.edges[:, :2])

    def short_of(self, goal: Floats, start: int) -> "Explored":
        """The same, with the nodes that are joined to the node `start` as what was reached."""
        parts = self.components
        reached = self.states[parts == parts[start], :3]
        nearest = reached[[np.linalg.norm(reached - goal[:3], axis=1).argmin()]]
        return replace(self, reached=reached, nearest=nearest)

    def added_to(self, trace: Trace, system: System) -> Trace:
        return replace(
            trace,
            draw_roadmap=partial(self._segments, system),
            nodes=self.states[:, :3],
            reached=self.reached,
            nearest=self.nearest,
        )

    def _segments(self, system: System) -> Floats:
        segments = [np.empty((0, 2, 3))]
        for edge in self.edges[:: len(self.edges) // MAX_DRAWN + 1]:
            if len(pieces := pieces_of(self.states[edge[:2]], edge[2:].copy())):
                line = relief_of(system.ground, pieces, lay_grid(pieces, system.limits))
                line = np.vstack([line[:-1:STRIDE], line[-1]])[:, : LEVEL + 1]
                segments.append(np.stack([line[:-1], line[1:]], axis=1))
        joined = np.concatenate(segments)
        lengths = np.linalg.norm(joined[:, 1] - joined[:, 0], axis=1)
        return joined[np.isfinite(lengths) & (lengths > 0.0)]


def explored_by(moves: Floats) -> Explored:
    """From straight moves (N×2×10). The states at one place are one node."""
    states = moves.reshape(-1, STATE)
    _, first, nodes = np.unique(states[:, :3].round(6), True, True, axis=0)
    edges = np.column_stack([nodes.reshape(-1, 2), np.full(len(moves), SLIDE)])
    return Explored(states[first], edges)


class DeadEnd(NotFound):
    """A search that ended with something to show."""

    def __init__(self, reason: str, explored: Explored) -> None:
        super().__init__(reason)
        self.explored = explored

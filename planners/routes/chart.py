"""A world as routes see it: a field of open and closed cells, and how that lies in the world."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from planners.results import Blocked
from planners.routes._kernels.field import CLOSED, Field, Spot
from planners.tasks import Place
from planners.walker import Lie
from worlds.arrays import Bools, Floats, Ints
from worlds.raster import Raster

INDOOR_KINDS = ((1.0, False), (1.0, True))  # FLOOR and STAIRS


def cells_of(field: Field, nodes: Ints) -> Floats:
    """The cell coordinates (N×2) of some nodes."""
    cells = field.cell[nodes] if len(field.links) else nodes
    return np.column_stack(np.divmod(cells, field.width)[::-1]).astype(float)


def neighbours_of(field: Field, nodes: Ints) -> Ints:
    """The 3 × 3 nodes round each of some open ones (N×9)."""
    if len(field.links):
        return field.links[nodes]
    return nodes[:, None] + (np.arange(-1, 2) + field.width * np.arange(-1, 2)[:, None]).ravel()


class Chart(ABC):
    """`kinds` has the terrain factor of each kind of ground from 1 on, and whether it is stairs."""

    field: Field
    kinds: Sequence[tuple[float, bool]]

    @abstractmethod
    def to_world(self, points: Floats) -> Floats:
        """From N×3 in the field's cell coordinates and heights to the world's."""

    @abstractmethod
    def spots(self, start: Place, goal: Place) -> tuple[Spot, Spot]:
        """Where the ends are. Raises Blocked if nobody can stand at one."""

    @abstractmethod
    def barrier(self, start: Spot, goal: Spot) -> tuple[bool, str]:
        """For ends that no open cells join: whether that proves there is no way, and the cause."""

    def steepest(self, max_slope: float) -> float:
        """The limit on a route's slope here, in degrees, for the one that a task asks."""
        return max_slope

    def remarks(self, pieces: Floats) -> list[str]:
        """What a user should know of the ground under a traced route."""
        return []

    def lie(self, kinds: Ints, grade: Floats) -> Lie:
        factors, stairs = np.array([(1.0, False), *self.kinds]).T
        return Lie(grade, factors[kinds], stairs[kinds] > 0.0)

    def points(self, nodes: Ints) -> Floats:
        """The centres (N×3) of some nodes, in the world."""
        return self.to_world(
            np.column_stack([cells_of(self.field, nodes), self.field.height[nodes]])
        )

    @property
    def passable(self) -> Bools | None:
        """The open cells, as a raster's rows and columns."""
        return None

    @cached_property
    def open_cells(self) -> int:
        return int(np.count_nonzero(self.field.kind))


class RasterChart(Chart):
    """One storey: a raster's cells in a closed border, so their coordinates are greater by 1."""

    def __init__(
        self, raster: Raster, heights: np.ndarray, kinds: np.ndarray, sheer: float = np.inf
    ) -> None:
        self.raster = raster
        self.field = Field(
            width=heights.shape[1] + 2,
            level=bool(np.fmin.reduce(heights, axis=None) == np.fmax.reduce(heights, axis=None)),
            sheer=sheer,
            height=np.pad(heights, 1, constant_values=np.nan).ravel(),
            kind=np.pad(kinds, 1, constant_values=CLOSED).ravel(),
            sizes=np.pad(raster.cell_sizes, ((1, 1), (0, 0)), mode="edge"),
            links=np.empty((0, 9), np.int32),
            cell=np.empty(0, np.int32),
            ends=np.zeros(2, np.int64),
        )

    def to_world(self, points: Floats) -> Floats:
        return np.column_stack([self.raster.to_world(points[:, :2] - 1.0), points[:, 2]])

    def spots(self, start: Place, goal: Place) -> tuple[Spot, Spot]:
        return self._spot("start", start), self._spot("goal", goal)

    @property
    def passable(self) -> Bools:
        return self.unpadded(self.field.kind) != CLOSED

    def unpadded(self, values: np.ndarray) -> np.ndarray:
        """A value for each node, as the raster's rows and columns."""
        return values.reshape(-1, self.field.width)[1:-1, 1:-1]

    @abstractmethod
    def why_closed(self, column: int, row: int) -> str:
        """What is wrong with a cell of the raster."""

    def why_outside(self, place: Place) -> str:
        corners = self.raster.to_world(self.raster.corners)
        (x0, y0), (x1, y1) = corners.min(axis=0), corners.max(axis=0)
        return f"it is off the map, which spans x {x0:.2f} to {x1:.2f} and y {y0:.2f} to {y1:.2f}"

    def joined(self, passable: Bools, start: Spot, goal: Spot) -> bool:
        """Whether some of the raster's cells join two spots, by their sides."""
        from scipy.ndimage import label

        columns, rows = cells_of(self.field, np.array([start[2], goal[2]])).astype(int).T - 1
        if passable.all():
            return True
        first, last = label(passable)[0][rows, columns]
        return bool(first == last != 0)

    def _spot(self, end: str, place: Place) -> Spot:
        at = self.raster.to_cells(np.array([place.position[:2]]))
        (cell,), (inside,) = self.raster.nearest(at)
        if not inside:
            raise Blocked(end, place, self.why_outside(place))
        column, row = cell.tolist()
        node = (row + 1) * self.field.width + column + 1
        if self.field.kind[node] == CLOSED:
            raise Blocked(end, place, self.why_closed(column, row))
        x, y = (cell + 1.0 + np.clip(at[0] - cell, -0.5 + 1e-7, 0.5 - 1e-7)).tolist()
        return x, y, node

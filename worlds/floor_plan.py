"""One storey as a grid of floor, steps and walls (Mousas, Newbury and Anagnostopoulos, 5.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.raster import Raster
from worlds.shapes import Mesh, box
from worlds.world import DEFAULT_COLOR, FLOOR_COLOR, FLOOR_NAME, Color, Part, World

WALL_HEIGHT = 2.5  # m above the highest floor
SLAB = 0.2  # m below the lowest
MIN_CELL = 0.001  # m; the work of keeping a body off the walls grows with its width in cells
MAX_LEVELS = 1000  # distinct heights, each of which is a part of the world
MAX_BOXES = 400_000  # of wall and step; at 12 triangles each, within a mesh file's limit
STAIR_COLOR: Color = (0.76, 0.58, 0.37)


@dataclass(frozen=True, eq=False)
class FloorPlan(Raster):
    """Each cell is level at its own height, or is a wall (NaN). Coordinates are in metres."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if (cell := self.cell_sizes.min()) < MIN_CELL * (1.0 - 1e-9):
            raise InputError(f"the cells are {cell:g} m wide; give {MIN_CELL:g} m or more")

    @cached_property
    def world(self) -> World:
        """The plan in three dimensions, for the mannequin to walk in."""
        levels = np.unique(self.heights[np.isfinite(self.heights)]).tolist() or [0.0]
        if len(levels) > MAX_LEVELS:
            raise InputError(
                f"the floor plan has {len(levels):,} heights, over the limit of {MAX_LEVELS:,}; "
                "round them, or make it a Terrain"
            )
        whole = np.array([[0, 0, *self.heights.shape[::-1]]])
        raised = [(FLOOR_NAME, whole, levels[0], FLOOR_COLOR)]
        for z in levels[1:]:
            raised.append((f"step at {z:.2f} m", _rectangles(self.heights == z), z, STAIR_COLOR))
        walls = _rectangles(np.isnan(self.heights))
        raised.append(("wall", walls, levels[-1] + WALL_HEIGHT, DEFAULT_COLOR))
        if (count := sum(len(tiles) for _, tiles, _, _ in raised)) > MAX_BOXES:
            raise InputError(
                f"the floor plan's walls and steps make {count:,} boxes, over the limit of "
                f"{MAX_BOXES:,}; remove its specks and hatching, or use larger cells"
            )
        bottom = levels[0] - SLAB
        return World.from_parts(
            [Part(name, *self._boxes(at, bottom, top), color) for name, at, top, color in raised]
        )

    def on_floor(self, position: Sequence[float]) -> tuple[float, ...]:
        """A position's x and y and, unless it is in a wall or off the plan, the floor's z there."""
        cell = np.floor(self.to_cells(np.array([position[:2]]))[0, ::-1] + 0.5)
        inside = ((cell >= 0) & (cell < self.heights.shape)).all()
        z = self.heights[tuple(cell.astype(int))] if inside else np.nan
        return (*position[:2], float(z))[: 2 + bool(np.isfinite(z))]

    def _boxes(
        self, rectangles: np.ndarray, bottom: float, top: float
    ) -> tuple[Floats, np.ndarray]:
        unit: Mesh = box((0.0, 1.0), (0.0, 1.0), (bottom, top))
        first, past = rectangles[:, None, :2], rectangles[:, None, 2:]
        cells = first + unit.vertices[:, :2] * (past - first) - 0.5
        vertices = np.column_stack(
            [self.to_world(cells.reshape(-1, 2)), np.tile(unit.vertices[:, 2], len(rectangles))]
        )
        outward = self.wound(unit.faces)
        faces = outward + len(unit.vertices) * np.arange(len(rectangles))[:, None, None]
        return vertices, faces.reshape(-1, 3)


def _rectangles(mask: np.ndarray) -> np.ndarray:
    """Rectangles that tile a mask (N×4: the first column and row, and those just past the last):
    the runs of each row, joined where they repeat in the next."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    runs = np.column_stack([columns[::2], columns[1::2], rows[::2]])
    runs = runs[np.lexsort(runs.T[::-1])]
    joins = (np.diff(runs, axis=0) == (0, 0, 1)).all(axis=1)
    first, last = (
        runs[np.append(True, ~joins)[: len(runs)]],
        runs[np.append(~joins, True)[: len(runs)]],
    )
    return np.column_stack([first[:, 0], first[:, 2], last[:, 1], last[:, 2] + 1])

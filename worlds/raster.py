"""What a terrain and a floor plan share: heights on a grid of cells, placed in the world."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from worlds.arrays import Bools, Floats, Ints
from worlds.bounded import MAX_COORDINATE, bounded_array
from worlds.errors import InputError, shown

Transform = tuple[float, float, float, float, float, float]

MAX_SHEAR = 1e-3  # the cosine between a grid's axes


@dataclass(frozen=True, eq=False)
class Raster:
    """`heights` is rows × columns, in metres, with NaN where nobody can stand.

    `transform` (a, b, c, d, e, f) is in rasterio's order: the corner where column i and row j
    begin is at x = a i + b j + c, y = d i + e j + f. In *cell coordinates*, (column, row), the
    centres of the cells are whole numbers.
    """

    heights: NDArray[np.floating]  # kept as float32
    transform: Transform

    def __post_init__(self) -> None:
        try:
            with np.errstate(over="ignore"):
                masked = np.ma.asarray(self.heights, np.float32)  # as rasterio gives nodata
            heights = np.ascontiguousarray(masked.filled(np.nan))
        except (TypeError, ValueError, OverflowError):
            raise InputError("heights is no grid of numbers; give rows × columns") from None
        if heights.ndim != 2 or not heights.size:
            raise InputError(f"heights has the shape {heights.shape}; give rows × columns")
        if np.isinf(heights).any():
            heights = np.where(np.isinf(heights), np.float32(np.nan), heights)
        transform = tuple(bounded_array(self.transform).ravel()[:6].tolist())
        if len(transform) < 6:
            fix = f"give six numbers within ±{MAX_COORDINATE:g}"
            raise InputError(f"the grid's transform is {shown(self.transform)}; {fix}")
        a, b, _, d, e, _ = transform
        if not abs(a * b + d * e) < MAX_SHEAR * math.hypot(a, d) * math.hypot(b, e):
            raise InputError("the cells are sheared or have no size; resample them to rectangles")
        object.__setattr__(self, "heights", heights)
        object.__setattr__(self, "transform", transform)
        if (reach := np.abs(Raster.to_world(self, self.corners)).max()) > MAX_COORDINATE:
            raise InputError(
                f"the grid reaches {reach:.3g} from the origin, past any map; correct its place "
                "or the size of its cells"
            )

    def to_world(self, cells: Floats) -> Floats:
        """From N×2 cell coordinates to the world's x and y."""
        matrix = np.reshape(self.transform, (2, 3))
        return (cells + 0.5) @ matrix[:, :2].T + matrix[:, 2]

    def to_cells(self, points: Floats) -> Floats:
        """From the world's N×2 x and y to cell coordinates."""
        matrix = np.reshape(self.transform, (2, 3))
        return (points - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T - 0.5

    def nearest(self, cells: Floats) -> tuple[Ints, Bools]:
        """The column and row nearest to N×2 cell coordinates, and which of them are on the grid."""
        last = np.array(self.heights.shape[::-1]) - 1
        inside = (np.abs(cells - last / 2) <= last / 2 + 0.5 + 1e-6).all(axis=1)
        return np.clip(np.floor(np.nan_to_num(cells) + 0.5), 0, last).astype(np.int64), inside

    def wound(self, faces: Ints) -> Ints:
        """Triangles (T×3) laid out in cell coordinates, reversed if the transform mirrors them."""
        a, b, _, d, e, _ = self.transform
        return faces if a * e > b * d else faces[:, ::-1]

    @property
    def corners(self) -> Floats:
        """The four outer corners (4×2), in cell coordinates."""
        rows, columns = self.heights.shape
        return np.array([[0, 0], [columns, 0], [columns, rows], [0, rows]]) - 0.5

    @property
    def cell_sizes(self) -> Floats:
        """For each row, the metres on the ground from column to column and from row to row."""
        a, b, _, d, e, _ = self.transform
        return np.tile([math.hypot(a, d), math.hypot(b, e)], (len(self.heights), 1))


def north_up(rows: int, cell: float, origin: tuple[float, float] = (0.0, 0.0)) -> Transform:
    """The transform of a picture whose first row is at the top, and whose lower left corner is at
    `origin`."""
    return (cell, 0.0, origin[0], 0.0, -cell, origin[1] + rows * cell)

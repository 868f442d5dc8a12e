"""A landscape as an elevation grid, with its ground cover and its place on the Earth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from worlds import geo
from worlds.arrays import Floats
from worlds.cover import terrain_factor
from worlds.errors import InputError
from worlds.raster import Raster

MAX_GROUND_TYPES = 255
TRUE_TO_SCALE = 0.004  # a projection that is off by less, as UTM is, is taken at its word
PROBE = 0.1  # of a cell, over which its size on the ground is measured


@dataclass(frozen=True, eq=False)
class Terrain(Raster):
    """Heights are those of the cells' centres, and the ground between them is bilinear.

    `crs` is the system of `transform`, or None for plain metres. The world's coordinates are the
    grid's own, but for a grid in degrees, where they are UTM's. `cover` gives each cell's place in
    `ground_types`, which are names or terrain factors; without it, every cell has the first.
    """

    crs: str | None = None
    cover: NDArray[np.uint8] | None = None
    ground_types: Sequence[str | float] = ("paved",)

    def __post_init__(self) -> None:
        if self.crs is not None:  # It may be a code, or rasterio's or pyproj's own value.
            object.__setattr__(self, "crs", str(self.crs))
        super().__post_init__()
        if not 0 < len(self.factors) <= MAX_GROUND_TYPES:
            raise InputError(f"give 1 to {MAX_GROUND_TYPES} ground types")
        if self.cover is not None:
            cover = np.asarray(self.cover)
            if (
                cover.shape != self.heights.shape
                or cover.dtype.kind not in "iub"
                or not 0 <= cover.min() <= cover.max() < len(self.factors)
            ):
                raise InputError("cover must give each cell of heights its place in ground_types")
            object.__setattr__(self, "cover", np.ascontiguousarray(cover, dtype=np.uint8))
        if not (np.isfinite(self.cell_sizes) & (self.cell_sizes > 0.0)).all():
            raise InputError("the grid lies off the Earth in its coordinate system; correct crs")

    @cached_property
    def factors(self) -> tuple[float, ...]:
        """The terrain factor of each type of ground."""
        return tuple(map(terrain_factor, self.ground_types))

    @property
    def in_degrees(self) -> bool:
        return self.crs is not None and geo.system(self.crs).is_geographic

    @cached_property
    def world_crs(self) -> str | None:
        """The system of the world's coordinates."""
        return geo.utm_at(self._middle, str(self.crs)) if self.in_degrees else self.crs

    @property
    def crs_name(self) -> str | None:
        """The same in a few words."""
        if self.world_crs is None or self.world_crs.upper().startswith("EPSG:"):
            return self.world_crs
        return str(geo.system(self.world_crs).name)

    @cached_property
    def cell_sizes(self) -> Floats:
        nominal = super().cell_sizes
        if self.crs is None:
            return nominal
        rows, columns = self.heights.shape
        middles = np.column_stack([np.full(rows, (columns - 1) / 2), np.arange(rows)])
        own = Raster.to_world(self, middles)
        beside = (Raster.to_world(self, middles + PROBE * axis) for axis in np.eye(2))
        true = np.column_stack([geo.distances(own, near, self.crs) for near in beside]) / PROBE
        return nominal if np.abs(true / nominal - 1.0).max() < TRUE_TO_SCALE else true

    def to_world(self, cells: Floats) -> Floats:
        own = super().to_world(cells)
        return geo.convert(own, str(self.crs), str(self.world_crs))

    def to_cells(self, points: Floats) -> Floats:
        own = geo.convert(points, str(self.world_crs), str(self.crs))
        if self.in_degrees:  # A grid may count its longitudes from 0 to 360.
            own[:, 0] += 360.0 * np.round((self._middle[0] - own[:, 0]) / 360.0)
        return super().to_cells(own)

    def locate(self, lat: float, lon: float) -> tuple[float, float]:
        """The world's x and y at a latitude and longitude, in degrees of WGS 84."""
        if not (abs(lat) <= 90.0 and abs(lon) <= 360.0):
            raise InputError(
                f"lat is {lat:g} and lon is {lon:g}; give lat from -90 to 90, and lon from -180 "
                "to 180 (are they swapped?)"
            )
        x, y = geo.convert(np.array([[lon, lat]]), geo.WGS84, self._placed())[0].tolist()
        if not np.isfinite([x, y]).all():
            raise InputError(f"lat {lat:g}, lon {lon:g} is far from the terrain; check their signs")
        return x, y

    def lat_lon(self, points: Floats) -> Floats:
        """The latitudes and longitudes (N×2) of the world's points."""
        return geo.convert(np.asarray(points)[:, :2], self._placed(), geo.WGS84)[:, ::-1]

    def heights_at(self, cells: Floats) -> Floats:
        """The ground at N×2 cell coordinates, from those of the four nearest cells with data."""
        last = np.array(self.heights.shape[::-1]) - 1
        low = np.floor(cells)
        total, weights = np.zeros(len(cells)), np.zeros(len(cells))
        for corner in ((0, 0), (1, 0), (0, 1), (1, 1)):
            column, row = np.clip(low + corner, 0, last).astype(int).T
            weight = np.prod(1.0 - np.abs(cells - low - corner), axis=1)
            height = self.heights[row, column]
            total += np.nan_to_num(height) * weight
            weights += np.isfinite(height) * weight
        return np.divide(total, weights, out=np.full(len(cells), np.nan), where=weights > 0.0)

    def factors_at(self, cells: Floats) -> Floats:
        """The terrain factor at N×2 cell coordinates; infinite off the grid or with no data."""
        nearest, inside = self.nearest(cells)
        column, row = nearest.T
        factors = np.array(self.factors)[0 if self.cover is None else self.cover[row, column]]
        return np.where(inside & np.isfinite(self.heights[row, column]), factors, np.inf)

    @property
    def _middle(self) -> Floats:
        return Raster.to_world(self, self.corners).mean(axis=0)

    def _placed(self) -> str:
        if self.world_crs is None:
            raise InputError(
                "lat and lon need a coordinate system, and the terrain has none; give position in "
                'its own coordinates, or add one to [world], such as crs = "EPSG:32612"'
            )
        return self.world_crs

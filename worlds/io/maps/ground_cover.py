"""The codes of a ground-cover raster, on the cells of an elevation grid."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from worlds import geo
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.maps import checks, esri, geotiff, kinds, systems
from worlds.io.maps.grid import Grid, strips
from worlds.raster import Raster

KNOTS = 256  # along each side of the terrain, converted exactly; the cells between are linear


def read(
    path: Path, band: int | None, terrain: Raster, crs: str | None, stated_crs: str | None
) -> NDArray[np.float32]:
    """The code nearest to each cell of `terrain`, or NaN.

    `terrain` is in its own coordinates, of the system `crs`. A cover is taken to share them if it
    states no system, or the same as the elevation file does (`stated_crs`).
    """
    grid = _read(path, band)
    shape = terrain.heights.shape
    if grid.transform is None:
        if grid.values.shape != shape:
            rows, columns = grid.values.shape
            raise InputError(
                f"has {columns} × {rows} cells and no georeferencing; give it the terrain's "
                f"size, {shape[1]} × {shape[0]}"
            )
        return grid.values
    own = systems.placed(grid.crs)
    own = crs if crs is None or own in (None, stated_crs) else systems.name_of(str(own))
    cover = Raster(grid.values, grid.transform)
    if (own, cover.transform, cover.heights.shape) == (crs, terrain.transform, shape):
        return cover.heights
    return _resample(cover, own, terrain, crs)


def _read(path: Path, band: int | None) -> Grid:
    suffix = path.suffix.lower()
    if suffix in kinds.TIFFS:
        return geotiff.read(path, band, codes=True)
    checks.check_options("a file that is not a GeoTIFF", (), cover_band=band)
    if suffix == ".asc":
        return esri.read(path)
    if suffix not in kinds.PICTURES:
        raise InputError("is not a supported format; use a GeoTIFF, an .asc grid or an image")
    from worlds.io.maps import pictures

    return pictures.codes(pictures.load(path, checks.MAX_TERRAIN_CELLS, exact=True))


def _resample(
    cover: Raster, cover_crs: str | None, terrain: Raster, crs: str | None
) -> NDArray[np.float32]:
    shape = terrain.heights.shape
    down, across = (np.linspace(0, max(n - 1, 1), min(max(n, 2), KNOTS)) for n in shape)
    knots = np.stack(np.meshgrid(across, down), axis=-1)
    points = geo.convert(terrain.to_world(knots.reshape(-1, 2)), str(crs), str(cover_crs))
    if cover_crs is not None and geo.system(cover_crs).is_geographic:
        middle = cover.to_world(cover.corners)[:, 0].mean()  # Longitudes may run from 0 to 360.
        points[:, 0] += 360.0 * np.round((middle - points[:, 0]) / 360.0)
    cells = cover.to_cells(points).reshape(knots.shape)
    cells = _between(cells.swapaxes(0, 1), np.arange(shape[1]) / across[1])
    cells = np.ascontiguousarray(cells.swapaxes(0, 1))

    codes = np.full(shape, np.nan, np.float32)
    height, width = cover.heights.shape
    overlaps = False
    for rows in strips(shape):
        nearest = np.floor(_between(cells, np.arange(rows.start, rows.stop) / down[1]) + 0.5)
        column, row = nearest[..., 0], nearest[..., 1]
        inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
        codes[rows][inside] = cover.heights[row[inside].astype(int), column[inside].astype(int)]
        overlaps |= bool(inside.any())
    if not overlaps:
        raise InputError("does not overlap the terrain; check the place and system of both files")
    return codes


def _between(knots: Floats, at: Floats) -> Floats:
    """Linear interpolation along the first of three axes, at fractional indices."""
    low = np.minimum(at.astype(int), len(knots) - 2)
    return knots[low] + (at - low)[:, None, None] * (knots[low + 1] - knots[low])

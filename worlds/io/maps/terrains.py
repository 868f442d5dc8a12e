"""A terrain from an elevation file: choose the reader, then settle the units and the place."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from worlds.errors import InputError
from worlds.io.maps import checks, esri, geotiff, ground_cover, kinds, legends, srtm, systems
from worlds.io.maps.grid import Grid, erase, erase_sentinels, span
from worlds.io.source import naming
from worlds.raster import Raster, north_up
from worlds.terrain import Terrain

MAX_HEIGHT = 12_000.0  # m from sea level: past the deepest trench

# What each format is called, and the options that it takes besides those of the ground.
_TIFF = ("a GeoTIFF", ("crs", "units", "band", "nodata", "cell", "origin"))
_FORMATS = {
    **dict.fromkeys(kinds.TIFFS, _TIFF),
    ".asc": ("an ESRI ASCII grid", ("crs", "units", "nodata")),
    ".hgt": ("an SRTM tile", ("crs", "nodata")),
    **dict.fromkeys(
        kinds.PICTURES, ("a height image", ("crs", "nodata", "cell", "origin", "height_range"))
    ),
}


def read_terrain(
    path: str | Path,
    *,
    crs: str | None = None,
    units: str | None = None,
    band: int | None = None,
    nodata: float | None = None,
    cell: float | None = None,
    origin: Sequence[float] | None = None,
    height_range: Sequence[float] | None = None,
    ground: str | float | None = None,
    cover: str | Path | None = None,
    cover_band: int | None = None,
    cover_types: Mapping[Any, str | float] | str | None = None,
) -> Terrain:
    """Read a GeoTIFF, an ESRI ASCII grid, an SRTM tile or a height image, whole or not at all.

    The options are the keys of a task's [world], which docs/maps.md describes. GeoTIFF, and any
    grid with a coordinate system, need the extra `geo`.
    """
    path = Path(path)
    with checks.reading(path):
        placing = {"cell": cell, "origin": origin, "height_range": height_range}
        checks.check_options(
            *_format(path), crs=crs, units=units, band=band, nodata=nodata, **placing
        )
        _check_values(crs, units, nodata, cover)
        cover_band = checks.band_number("cover_band", cover_band)
        if cover is None and cover_band is not None:
            cover = path
        if cover is None and cover_types is not None:
            raise InputError("cover_types needs a raster of codes; add cover or cover_band")
        with naming("ground"):
            ground = legends.ground_type("paved" if ground is None else ground)
        legend = legends.parse(cover_types)

        grid = _read(path, checks.band_number("band", band), nodata, cell, height_range)
        system = _system(crs, grid)
        own = _place(grid, system, cell, origin)
        systems.check_coordinates(own, system, trusted=units is not None or cell is not None)
        metres = systems.height_unit(units or grid.unit, crs, grid.crs)
        _convert(replace(grid, values=own.heights), metres)
        stretch = 1.0  # `cell` and `origin` are in metres already.
        if system is None and cell is None:
            stretch = systems.local_unit(crs or grid.crs) or (abs(metres) if units else 1.0)
        a, b, c, d, e, f = (stretch * number for number in own.transform)
        system = system and systems.name_of(system)
        terrain = Terrain(own.heights, (a, b, c, d, e, f), system, None, (ground,))
        if cover is None:
            return terrain
        with naming(f"cover {cover}"):
            codes = ground_cover.read(Path(cover), cover_band, own, system, grid.crs)
            places, types = legends.classify(codes, legend, ground)
        return replace(terrain, cover=places, ground_types=types)


def _format(path: Path) -> tuple[str, Sequence[str]]:
    if path.name.lower().endswith(kinds.PACKED_TILES):
        raise InputError(srtm.UNPACK)
    if path.suffix.lower() == ".txt":
        raise InputError("is named .txt; if it is an ESRI ASCII grid, rename it to end in .asc")
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"{path.suffix or 'a name with no extension'} is not a supported terrain format; "
            f"use {', '.join(_FORMATS)}, or convert it with `gdal_translate FILE terrain.tif`"
        )
    return _FORMATS[path.suffix.lower()]


def _check_values(crs: object, units: object, nodata: object, cover: object) -> None:
    if not isinstance(crs, str | None):
        raise checks.wrong("crs", crs, 'give it as text, such as "EPSG:32612"')
    if units is not None:
        systems.unit_named(str(units))
    if not (nodata is None or isinstance(nodata, float) or checks.is_number(nodata, 1e300)):
        raise checks.wrong("nodata", nodata, "give the number that marks a cell with no height")
    if not isinstance(cover, str | Path | None):
        raise checks.wrong("cover", cover, "give the path of a raster")


def _read(
    path: Path, band: int | None, nodata: float | None, cell: object, height_range: object
) -> Grid:
    suffix = path.suffix.lower()
    if suffix in kinds.PICTURES:
        grid = _height_image(path, cell, height_range)
    elif suffix in kinds.TIFFS:
        grid = geotiff.read(path, band)
    else:
        grid = esri.read(path) if suffix == ".asc" else srtm.read(path)
    if nodata is not None:
        erase(grid.values, nodata)
    if suffix not in kinds.PICTURES:
        erase_sentinels(grid.values)
    return grid


def _height_image(path: Path, cell: object, height_range: object) -> Grid:
    from worlds.io.maps import pictures

    needs = {
        "cell (the metres a pixel)": cell,
        "height_range = [black, white] (their heights in metres)": height_range,
    }
    if missing := [name for name, value in needs.items() if value is None]:
        raise InputError(f"a height image needs {' and '.join(missing)}; add what is missing")
    black, white = checks.pair("height_range", height_range, "[black, white]")
    grid = pictures.greys(pictures.load(path, checks.MAX_TERRAIN_CELLS, exact=True))
    return replace(grid, unit="m", scale=grid.scale * (white - black), offset=black)


def _system(crs: str | None, grid: Grid) -> str | None:
    """The task's system or else the file's, once it is known to be a map's."""
    system = systems.placed(grid.crs if crs is None else crs)
    if system is not None:
        with naming("the file's own" if crs is None else "the given", " "):
            systems.name_of(system)
    return system


def _place(grid: Grid, system: str | None, cell: object, origin: object) -> Raster:
    """The values, in the grid's own coordinates."""
    if grid.transform is not None:
        checks.check_options("a georeferenced TIFF", (), cell=cell, origin=origin)
        return Raster(grid.values, grid.transform)
    if cell is None:
        raise InputError(
            "has no georeferencing; add cell (the metres a pixel), or export it as a GeoTIFF"
        )
    size = checks.length("cell", cell) / systems.map_unit(system)
    return Raster(grid.values, north_up(len(grid.values), size, checks.corner(origin)))


def _convert(grid: Grid, metres: float) -> None:
    """Turn the values into heights in metres, in place."""
    heights = grid.values
    if not (math.isfinite(grid.scale) and math.isfinite(grid.offset)):
        raise InputError("the band's scale or offset is not a number; export it again")
    heights *= np.float64(grid.scale * metres)
    heights += np.float64(grid.offset * metres)
    extreme = max(span(heights), key=abs)
    if math.isnan(extreme):
        raise InputError("has no data in any cell; check nodata and band, or export it again")
    if abs(extreme) > MAX_HEIGHT:
        raise InputError(
            f"has a height of {extreme:.7g} m, past any on the Earth; give nodata if that marks "
            "cells with no height, or correct units or height_range"
        )

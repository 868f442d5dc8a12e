"""The small files that GIS programs keep beside a raster: .prj, a world file and .aux.xml.

GDAL is not left to read them, since it would follow the files and links that they name.
"""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from worlds.errors import InputError
from worlds.io import markup
from worlds.io.maps.checks import wrong
from worlds.io.maps.grid import Grid, erase
from worlds.io.source import MEGABYTE, decode, naming, read_bytes
from worlds.io.spelling import as_on_disk
from worlds.raster import Transform

MAX_BYTES = 20 * MEGABYTE  # an .aux.xml may hold histograms, and a table of every class

_Z_UNITS = re.compile(r"^\s*zunits[ \t]+(?!no\b)(\S+)", re.IGNORECASE | re.MULTILINE)


def completed(grid: Grid, path: Path, band: int = 1) -> Grid:
    """As in GDAL, the .aux.xml overrides the raster, which overrides the other files."""
    if grid.crs is None and (prj := beside(path, ".prj")):
        unit = _Z_UNITS.search(text := _text(prj))  # in ArcInfo's form, which is not WKT
        grid = replace(grid, crs=text or None, unit=grid.unit or (unit[1] if unit else None))
    if grid.transform is None and (world := beside(path, ".tfw", ".tifw", ".tiffw", ".wld")):
        grid = replace(grid, transform=_world_file(world))
    if (aux := beside(path, f"{path.suffix}.aux.xml")) and (text := _text(aux)):
        with naming(aux.name):
            grid = _amended(grid, markup.parse(text, "PAMDataset", "GDAL"), band)
    return grid


def beside(path: Path, *suffixes: str) -> Path | None:
    """The file of the same name with one of these extensions, in any case, as on Windows."""
    files = (as_on_disk(path.with_name(path.stem + suffix)) for suffix in suffixes)
    try:
        return next((file for file in files if file.is_file() and file.stat().st_size), None)
    except OSError:
        return None


def _text(path: Path) -> str:
    with naming(path.name):
        return decode(read_bytes(path, MAX_BYTES)).strip()


def _world_file(path: Path) -> Transform:
    words = _text(path).replace(",", ".").split()
    try:
        a, d, b, e, x, y = map(float, words)
    except ValueError:
        raise InputError(f"{path.name}: does not hold six numbers; export it again") from None
    return (a, b, x - (a + b) / 2, d, e, y - (d + e) / 2)  # from the first cell's centre


def _amended(grid: Grid, root: Element, band: int) -> Grid:
    own = f"PAMRasterBand[@band='{band}']/"
    if numbers := _numbers(root, "GeoTransform", 6):
        x, a, b, y, d, e = numbers
        grid = replace(grid, transform=(a, b, x, d, e, y))
    for nodata in _numbers(root, own + "NoDataValue", 1):
        erase(grid.values, nodata)
    (scale,) = _numbers(root, own + "Scale", 1) or [grid.scale]
    (offset,) = _numbers(root, own + "Offset", 1) or [grid.offset]
    crs, unit = (root.findtext(tag, "").strip() for tag in ("SRS", own + "UnitType"))
    return replace(grid, crs=crs or grid.crs, unit=unit or grid.unit, scale=scale, offset=offset)


def _numbers(root: Element, tag: str, count: int) -> list[float]:
    """No numbers if the element is absent."""
    if not (text := root.findtext(tag, "").strip()):
        return []
    try:
        if len(numbers := list(map(float, text.split(",")))) == count:
            return numbers
    except ValueError:
        pass
    raise wrong(tag.rpartition("/")[2], text, "export the raster again, or remove this file")

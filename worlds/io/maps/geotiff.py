"""One band of a GeoTIFF, through rasterio."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.extras import from_extra
from worlds.io.maps import checks
from worlds.io.maps.grid import Grid, erase, strips, text_beside
from worlds.io.source import naming
from worlds.raster import Transform

_MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# GDAL would open the files beside this one with any driver, and some drivers follow links.
_GDAL = {
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "GDAL_PAM_ENABLED": "NO",
    "GDAL_CACHEMAX": 16_000_000,  # bytes: each block is read once
    "GTIFF_REPORT_COMPD_CS": "YES",
}


def read(path: Path, band: int | None, *, codes: bool = False) -> Grid:
    """The heights in a band, or with `codes` its classes of ground, which may have a palette."""
    with _open(path) as dataset:
        index = _band(dataset, band, codes) - 1
        crs = dataset.crs.to_wkt(version="WKT2_2019") if dataset.crs else None
        return Grid(
            _values(dataset, index + 1, path),
            _world_file(path) if dataset.transform.is_identity else dataset.transform[:6],
            crs or text_beside(path, ".prj"),
            dataset.units[index] or None,
            dataset.scales[index],
            dataset.offsets[index],
        )


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    """This local TIFF and nothing else, with GDAL's failures as InputError."""
    with checks.opened(path) as file:
        if file.read(4) not in _MAGIC:
            raise InputError("is not a TIFF file; export it as a GeoTIFF")
    local = path.resolve()
    if str(local).startswith("/vsi"):
        raise InputError("has a path that GDAL takes for a virtual one; move the file")
    rasterio = from_extra("rasterio")
    failures = (rasterio.errors.RasterioError, from_extra("rasterio._err").CPLE_BaseError)
    try:
        with rasterio.Env(**_GDAL), rasterio.open(local, driver="GTiff") as dataset:
            if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):  # opened to look for masks
                raise InputError("refers to another file for its overviews; export it without them")
            yield dataset
    except InputError:
        raise
    except (*failures, ValueError) as error:
        raise InputError("is cut short or damaged; copy or export it again") from error


def _band(dataset: Any, band: int | None, codes: bool) -> int:
    checks.check_size(dataset.height, dataset.width, checks.MAX_TERRAIN_CELLS)
    rows, columns = dataset.block_shapes[0]
    if rows * columns > checks.MAX_TERRAIN_CELLS:
        raise InputError(f"has tiles of {columns:,} × {rows:,} cells; export it with smaller ones")
    key = "cover_band" if codes else "band"
    if band is not None and band > dataset.count:
        raise InputError(f"{key} is {band}, but the last band is {dataset.count}; choose another")
    colors = {meaning.name for meaning in dataset.colorinterp}
    if band is None and ("red" in colors or ("palette" in colors and not codes)):
        what = "codes as one band" if codes else "heights as one band (a floor plan needs riser)"
        raise InputError(f"is a colour picture; export the {what}")
    if "complex" in dataset.dtypes[0]:
        raise InputError("holds complex numbers; export real ones")
    return band or 1


def _values(dataset: Any, band: int, path: Path) -> NDArray[np.float32]:
    values = dataset.read(band, out=np.empty(dataset.shape, np.float32))
    if (nodata := dataset.nodatavals[band - 1]) is not None:
        erase(values, nodata)
    meanings = [meaning.name for meaning in dataset.colorinterp]
    if "alpha" in meanings:  # GDAL takes it for a mask only in bytes and 16-bit numbers
        _mask(values, dataset.read, meanings.index("alpha") + 1)
    if any(flag.name == "per_dataset" for flag in dataset.mask_flag_enums[band - 1]):
        _mask(values, dataset.read_masks, band)
    if other := checks.beside(path, f"{path.suffix}.msk"):
        with naming(other.name), _open(other) as mask:
            if mask.shape != dataset.shape:
                raise InputError("is the mask of another grid; remove it")
            _mask(values, mask.read, min(band, mask.count))
    return values


def _mask(values: NDArray[np.float32], read: Any, band: int) -> None:
    for rows in strips(values.shape):
        window = ((rows.start, rows.stop), (0, values.shape[1]))
        values[rows][read(band, window=window) == 0] = np.nan


def _world_file(path: Path) -> Transform | None:
    if (text := text_beside(path, ".tfw", ".tifw", ".wld")) is None:
        return None
    try:
        a, d, b, e, x, y = map(float, text.replace(",", ".").split())
    except ValueError:
        raise InputError("its world file does not hold six numbers; export it again") from None
    return (a, b, x - (a + b) / 2, d, e, y - (d + e) / 2)  # from the first cell's centre

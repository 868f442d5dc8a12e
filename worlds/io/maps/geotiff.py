"""One band of a GeoTIFF, through rasterio."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.extras import from_extra
from worlds.io.maps import checks, sidecars
from worlds.io.maps.grid import Grid, erase, strips
from worlds.io.source import MEGABYTE, naming

MAX_BLOCK_BYTES = 1000 * MEGABYTE  # a tile or a strip, which is unpacked whole
MAX_UNPACKED_BYTES = 8000 * MEGABYTE  # all the blocks that hold one band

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
        grid = Grid(
            _values(dataset, index + 1, path),
            None if dataset.transform.is_identity else dataset.transform[:6],
            crs,
            dataset.units[index] or None,
            dataset.scales[index],
            dataset.offsets[index],
        )
    return sidecars.completed(grid, path, index + 1)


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
        with (
            _offline(),
            redirect_stderr(io.StringIO()),  # rasterio prints a traceback for a warning in Latin-1
            rasterio.Env(**_GDAL),
            rasterio.open(local, driver="GTiff") as dataset,
        ):
            if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):  # opened to look for masks
                raise InputError("refers to another file for its overviews; export it without them")
            yield dataset
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            "has a path, a unit or a coordinate system's name that is not UTF-8, which rasterio "
            "needs; take the accents out of it, or export it again"
        ) from error
    except (*failures, ValueError) as error:
        raise InputError("is cut short or damaged; copy or export it again") from error


@contextmanager
def _offline() -> Iterator[None]:
    """GDAL has a PROJ of its own, which would fetch a URL in a file's coordinate system. It reads
    this variable on its first use, and rasterio has no other switch."""
    before = os.environ.get("PROJ_NETWORK")
    os.environ["PROJ_NETWORK"] = "OFF"
    try:
        yield
    finally:
        os.environ.pop("PROJ_NETWORK", None)
        os.environ.update({} if before is None else {"PROJ_NETWORK": before})


def _band(dataset: Any, band: int | None, codes: bool) -> int:
    if "complex" in dataset.dtypes[0]:
        raise InputError("holds complex numbers; export real ones")
    _check_size(dataset)
    key = "cover_band" if codes else "band"
    if band is not None and band > dataset.count:
        raise InputError(f"{key} is {band}, but the last band is {dataset.count}; choose another")
    colors = {meaning.name for meaning in dataset.colorinterp}
    if band is None and ("red" in colors or ("palette" in colors and not codes)):
        what = "codes as one band" if codes else "heights as one band (a floor plan needs riser)"
        raise InputError(f"is a colour picture; export the {what}")
    return band or 1


def _check_size(dataset: Any) -> None:
    checks.check_size(dataset.height, dataset.width, checks.MAX_TERRAIN_CELLS)
    rows, columns = dataset.block_shapes[0]
    together = dataset.count if getattr(dataset.interleaving, "name", "") == "pixel" else 1
    block = rows * columns * together * np.dtype(dataset.dtypes[0]).itemsize
    whole = block * math.ceil(dataset.height / rows) * math.ceil(dataset.width / columns)
    for what, size, limit in (
        ("has tiles that unpack", block, MAX_BLOCK_BYTES),
        ("unpacks", whole, MAX_UNPACKED_BYTES),
    ):
        if size > limit:
            raise InputError(
                f"{what} to {size // MEGABYTE:,} MB, over the limit of {limit // MEGABYTE:,} MB; "
                "export the one band alone, in small tiles"
            )


def _values(dataset: Any, band: int, path: Path) -> NDArray[np.float32]:
    values = dataset.read(band, out=np.empty(dataset.shape, np.float32))
    if (nodata := dataset.nodatavals[band - 1]) is not None:
        erase(values, nodata)
    meanings = [meaning.name for meaning in dataset.colorinterp]
    if "alpha" in meanings:  # GDAL takes it for a mask only in bytes and 16-bit numbers
        _mask(values, dataset.read, meanings.index("alpha") + 1)
    if any(flag.name == "per_dataset" for flag in dataset.mask_flag_enums[band - 1]):
        _mask(values, dataset.read_masks, band)
    if other := sidecars.beside(path, f"{path.suffix}.msk"):
        with naming(other.name), _open(other) as mask:
            if mask.shape != dataset.shape:
                raise InputError("is the mask of another grid; remove it")
            _mask(values, mask.read, min(band, mask.count))
    return values


def _mask(values: NDArray[np.float32], read: Any, band: int) -> None:
    for rows in strips(values.shape):
        window = ((rows.start, rows.stop), (0, values.shape[1]))
        values[rows][read(band, window=window) == 0] = np.nan

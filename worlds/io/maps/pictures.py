"""The pixels of a picture, through Pillow."""

import ctypes
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from worlds.errors import InputError
from worlds.io.maps import checks
from worlds.io.maps.grid import Grid, strips

_FORMATS = ("PNG", "PPM", "BMP", "JPEG", "GIF", "TIFF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, OverflowError, struct.error)


def load(path: Path, limit: int, *, exact: bool = False) -> Image.Image:
    """The picture, the right way up. With `exact`, refuse one that Pillow would cut to 8 bits."""
    with checks.opened(path) as file, _quiet_libtiff():
        try:
            image = Image.open(file, formats=_FORMATS)
            checks.check_size(image.height, image.width, limit)
            if exact and not is_deep(image) and any(";16B" in str(t.args) for t in image.tile):
                raise InputError("has 16-bit colour or alpha; save it as plain 16-bit grey")
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        except InputError:
            raise
        except Image.DecompressionBombError:
            raise InputError(f"is over the limit of {limit:,} cells; crop or shrink it") from None
        except Image.UnidentifiedImageError:
            raise InputError("is not a picture, or is damaged; save it again as PNG") from None
        except _DAMAGE as error:
            raise InputError("is cut short or damaged; copy or save it again") from error
    return image


def is_deep(image: Image.Image) -> bool:
    """Whether the picture is grey, with more than 8 bits a pixel."""
    return image.mode.startswith(("I", "F"))


def rgba(image: Image.Image) -> Image.Image:
    """A picture of any mode as 8-bit colour with alpha."""
    if is_deep(image):
        grid = greys(image)
        values = grid.values * np.float32(255.0 * grid.scale)
        clear = np.isnan(values)
        image = Image.fromarray(np.nan_to_num(values).round().clip(0, 255).astype(np.uint8))
        image.putalpha(Image.fromarray(~clear))
    try:
        return image.convert("RGBA")
    except _DAMAGE as error:
        raise InputError(f"has {image.mode} pixels that cannot be read; save it as RGB") from error


def greys(image: Image.Image) -> Grid:
    """The grey of each pixel, NaN where it is transparent. The scale takes white to 1."""
    if is_deep(image):
        values = np.asarray(image).astype(np.float32)
        if "transparency" in image.info:
            values[values == image.info["transparency"]] = np.nan
        white = 65535.0
        if image.mode == "F":  # has no fixed white
            white = 255.0 if (values > 1.0).any() else 1.0
        return Grid(values, scale=1.0 / white)
    values = np.empty((image.height, image.width), np.float32)
    for rows in strips(values.shape):
        pixels = _strip(image, rows)
        shown = pixels[..., 3] > 0
        if ((pixels[..., 1:3] != pixels[..., :1]).any(axis=2) & shown).any():
            raise InputError("is in colour; save it in greys, with one value a pixel")
        values[rows] = np.where(shown, pixels[..., 0], np.float32(np.nan))
    return Grid(values, scale=1.0 / 255.0)


def codes(image: Image.Image) -> Grid:
    """The place of each pixel in the picture's palette, or else its grey."""
    if image.mode != "P":
        return greys(image)
    values = np.asarray(image).astype(np.float32)
    for rows in strips(values.shape):
        values[rows][_strip(image, rows)[..., 3] == 0] = np.nan
    return Grid(values)


@contextmanager
def _quiet_libtiff() -> Iterator[None]:
    """Pillow lets libtiff print its errors, and raises them too."""
    with ExitStack() as undo:
        with suppress(OSError, AttributeError):  # a build that hides it
            set_handler = ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler
            set_handler.argtypes, set_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
            undo.callback(set_handler, set_handler(None))
        yield


def _strip(image: Image.Image, rows: slice) -> NDArray[np.uint8]:
    return np.asarray(rgba(image.crop((0, rows.start, image.width, rows.stop))))

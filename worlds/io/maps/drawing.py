"""The heights in a picture of a floor plan: pixel by pixel if it is clean, or else by its areas."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from worlds.errors import InputError
from worlds.io.maps import checks, palette, pictures
from worlds.io.maps.areas import inner, sharpen

MAX_THIN_COLORS = 32  # in a clean picture: those that fill no area
MAX_BLENDS = 16  # in a clean picture: pixels that look like the blend of two areas
MAX_TIPS = 0.05  # of the edges' length: such pixels, in the colours of areas
MIN_TREAD = 0.2  # m: a pixel this large may be a step, whatever it looks like


def read(path: Path, cell: float, riser: float, named: palette.Named) -> NDArray[np.float32]:
    image = pictures.load(path, checks.MAX_PLAN_CELLS)
    try:
        if pictures.is_deep(image):
            _check_deep(image)
        pixels = _on_white(image)
        colors = _distinct(pixels)
        if image.format in ("JPEG", "MPO") or _is_soft(pixels, colors, cell, named):
            pixels = sharpen(pixels, cell, named)
            colors = _distinct(pixels)
        return palette.look_up(pixels, colors, palette.heights_of(colors, named, riser))
    except InputError as error:
        if pictures.is_deep(image) and palette.HINT not in str(error):
            raise InputError(f"{error}. {palette.HINT}") from None
        raise


def _check_deep(image: Image.Image) -> None:
    """Refuse a relief that would pass for a few flat steps once it is cut to 8 bits."""
    counts = np.sort(np.unique(np.asarray(image), return_counts=True)[1])
    if counts[: -palette.MAX_LEVELS].sum() > counts.sum() / 4:
        raise InputError(palette.SMOOTH)


def _on_white(image: Image.Image) -> NDArray[np.uint32]:
    page = pictures.rgba(image)
    if image.has_transparency_data or pictures.is_deep(image):
        page = Image.alpha_composite(Image.new("RGBA", image.size, "white"), page)
    packed = np.frombuffer(page.tobytes("raw", "BGRA"), "<u4") & np.uint32(palette.WHITE)
    return packed.reshape(image.height, image.width)


def _is_soft(
    pixels: NDArray[np.uint32], colors: NDArray[np.uint32], cell: float, named: palette.Named
) -> bool:
    """Whether edges were anti-aliased, or blurred by resizing or compression."""
    shade = palette.shades(colors)
    meant = (shade == 0) | (shade == 255) | np.isin(colors, list(named))
    if meant.all():
        return False
    thin = ~meant & ~np.isin(colors, _distinct(pixels[inner(pixels)]))
    if thin.sum() > MAX_THIN_COLORS:
        return True
    if cell >= MIN_TREAD:
        return False
    light = palette.look_up(pixels, colors, palette.channels(colors).sum(axis=1, dtype=np.int16))
    firm = palette.look_up(pixels, colors, meant)
    blends = _blends(light, firm) | _blends(light.T, firm.T).T
    # A blend in a step's own grey may be the tip of that step, unless edges are full of them.
    edges = np.count_nonzero(np.diff(light, axis=0)) + np.count_nonzero(np.diff(light, axis=1))
    strays = np.isin(pixels[blends], colors[thin])
    return bool(strays.sum() > MAX_BLENDS or len(strays) > MAX_BLENDS + MAX_TIPS * edges)


def _blends(light: NDArray[np.int16], meant: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The lone pixels between a lighter and a darker run of their column."""
    same = light[1:] == light[:-1]
    firm = meant.copy(order="K")
    firm[1:] |= same
    firm[:-1] |= same
    above, here, below = light[:-2], light[1:-1], light[2:]
    blends = np.zeros_like(firm)
    blends[1:-1] = ((above < here) == (here < below)) & ~firm[1:-1] & firm[:-2] & firm[2:]
    return blends


def _distinct(pixels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    seen = np.zeros(palette.WHITE + 1, bool)  # several times faster than np.unique
    seen[pixels] = True
    return np.flatnonzero(seen).astype(np.uint32)

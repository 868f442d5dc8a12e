"""What the colours of a floor plan mean (Mousas, Newbury and Anagnostopoulos, 5.1).

A colour is one number, 0xRRGGBB. Its meaning is a height in metres, or NaN for a wall.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor

from worlds.errors import InputError
from worlds.io.maps.checks import is_number, wrong

Named = dict[int, float]

WHITE, BLACK = 0xFFFFFF, 0x000000
NEAR_WHITE, NEAR_BLACK = 245, 40  # the mean of the channels
MAX_TINT = 16  # between the channels of a grey
MAX_LEVELS = 64
MAX_NAMED = 100
MAX_HEIGHT = 1000.0  # m
HINT = "If this is a height image, it needs cell and height_range = [black, white]"
SMOOTH = f"has smooth greys; a floor plan needs flat areas, in at most {MAX_LEVELS} greys. {HINT}"

_WORDS = {"floor": 0.0, "wall": math.nan}


def parse(colors: object) -> Named:
    """The meanings that a task gives."""
    if colors is None:
        return {}
    if not isinstance(colors, Mapping) or len(colors) > MAX_NAMED:
        fix = f'give a table of up to {MAX_NAMED}, such as {{ "#ff0000" = "wall", blue = 0.3 }}'
        raise wrong("colors", colors, fix)
    named = {}
    for name, meaning in colors.items():
        try:
            red, green, blue = (min(n, 255) for n in ImageColor.getrgb(str(name).strip())[:3])
        except ValueError:
            raise wrong("a key of colors", name, 'give "#rrggbb" or a CSS name') from None
        height = _WORDS.get(meaning.strip().lower()) if isinstance(meaning, str) else None
        if height is None and not is_number(meaning, MAX_HEIGHT):
            raise wrong(f"colors.{name}", meaning, 'use "floor", "wall" or a height in metres')
        named[red << 16 | green << 8 | blue] = float(meaning) if height is None else height
    return named


def channels(colors: ArrayLike) -> NDArray[np.int16]:
    """Red, green and blue, along a new last axis."""
    packed = np.asarray(colors, np.uint32)
    return np.stack([(packed >> shift & 255).astype(np.int16) for shift in (16, 8, 0)], axis=-1)


def shades(colors: ArrayLike) -> NDArray[np.float32]:
    """Each grey's lightness, with near white as 255 and near black as 0; NaN for other colours."""
    rgb = channels(colors)
    mean = rgb.mean(axis=-1, dtype=np.float32).round()
    shade = np.select([mean >= NEAR_WHITE, mean <= NEAR_BLACK], [255, 0], mean)
    return np.where(np.ptp(rgb, axis=-1) <= MAX_TINT, shade, np.nan).astype(np.float32)


def heights_of(colors: NDArray[np.uint32], named: Named, riser: float) -> NDArray[np.float32]:
    """The meanings of all the colours in a plan."""
    shade = dict(zip(colors.tolist(), shades(colors).tolist(), strict=True))
    for color in shade:
        if math.isnan(shade[color]) and color not in named:
            raise InputError(
                f"has an area of the colour #{color:06x}, which means nothing yet; add "
                f'colors = {{ "#{color:06x}" = "floor" }}, or "wall" or a height in metres'
            )
    # A grey that was given a height keeps its place in the flight.
    stairs = {s for color, s in shade.items() if 0 < s < 255 and abs(named.get(color, 1.0)) > 0}
    if len(stairs) > MAX_LEVELS:
        raise InputError(SMOOTH)
    if not any(math.isfinite(named[c]) if c in named else s == 255 for c, s in shade.items()):
        raise InputError(f"has no white floor; draw it white, or name its colour in colors. {HINT}")
    levels = {s: n * riser for n, s in enumerate([255.0, *sorted(stairs, reverse=True)])}
    return np.array([named.get(c, levels.get(s, math.nan)) for c, s in shade.items()], np.float32)


def look_up(pixels: NDArray[np.uint32], colors: NDArray[np.uint32], values: NDArray) -> NDArray:
    """For each pixel, the value that goes with its colour."""
    table = np.zeros(WHITE + 1, values.dtype)
    table[colors] = values
    return table[pixels]

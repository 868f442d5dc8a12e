"""Flat colours for a picture with soft edges: find its areas, then share out the fringes."""

import math

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.maps import palette
from worlds.io.maps.fringes import NONE, among, share_out
from worlds.io.maps.palette import BLACK, WHITE, channels

# Differences of colour are in steps of a channel, from 0 to 255.
APART = 6  # two areas that differ by no more are one
NOISE = 14  # how far a pixel may be from its area's colour
TINTED = 24  # how far compression may move an area that is not grey
MIN_PIXELS, MIN_AREA = 8, 0.02  # and m², inside the rim of an area
MAX_STRAY = 0.3  # of what is not wall: pixels off every area's colour
CANDIDATES, MAX_TONES = 1000, 120  # colours tried, and kept, as those of areas


def inner(values: NDArray) -> NDArray[np.bool_]:
    """The cells that equal all their eight neighbours."""
    padded = np.pad(values, 1, mode="edge")
    across = (padded[:, 1:-1] == padded[:, :-2]) & (padded[:, 1:-1] == padded[:, 2:])
    down = (values == padded[:-2, 1:-1]) & (values == padded[2:, 1:-1])
    return down & across[:-2] & across[1:-1] & across[2:]


def sharpen(pixels: NDArray[np.uint32], cell: float, named: palette.Named) -> NDArray[np.uint32]:
    """The picture with each pixel in the colour of an area, or of a wall."""
    colors, counts = np.unique(pixels, return_counts=True)
    tones = _tones(pixels, named)
    is_wall = np.array([math.isnan(named.get(t, math.nan if t == BLACK else 0)) for t in tones])
    nearest, gap = _match(colors, tones, named)
    matched = palette.look_up(pixels, colors, nearest)
    wall = among(matched, is_wall)
    if counts[gap > 1].sum() > MAX_STRAY * np.count_nonzero(~wall):
        raise InputError(palette.SMOOTH)

    meant = np.isin(tones, [WHITE, BLACK, *named])
    areas = _areas(matched, meant, max(MIN_PIXELS, MIN_AREA / cell**2))
    # No fringe or noise passes for a colour that the task names, so a thin line of it counts.
    vivid = among(matched, meant & np.isnan(palette.shades(tones)))
    areas[vivid] = matched[vivid]
    areas[wall] = NONE
    return tones[share_out(pixels, matched, areas, tones, is_wall)]


def _tones(pixels: NDArray[np.uint32], named: palette.Named) -> NDArray[np.uint32]:
    """The colours that areas may have, from dark to light: the peaks among the flat pixels."""
    # A pixel is flat if it shares a bin of 16 steps with its neighbours. Two sets of bins, half a
    # bin apart, catch the areas whose noise lies across an edge.
    eighths = pixels >> 3 & np.uint32(0x1F1F1F)
    flat = inner(eighths & np.uint32(0x3E3E3E))
    flat |= inner((eighths + np.uint32(0x010101)) & np.uint32(0x3E3E3E))
    colors, counts = np.unique(pixels[flat], return_counts=True)
    colors = colors[np.argsort(-counts, kind="stable")[:CANDIDATES]]
    colors = colors[~np.isin(palette.shades(colors), (0, 255))]
    fixed = np.array(list(dict.fromkeys([*named, WHITE, BLACK])), np.uint32)
    close = _gaps(colors, colors) <= APART
    reach = np.where(np.isnan(palette.shades(fixed)), TINTED, APART)
    peaks = colors[~np.tril(close, -1).any(axis=1) & (_gaps(colors, fixed) > reach).all(axis=1)]
    tones = np.append(fixed, peaks[:MAX_TONES])
    return tones[np.argsort(channels(tones).sum(axis=1), kind="stable")]


def _gaps(a: NDArray[np.uint32], b: NDArray[np.uint32]) -> NDArray[np.int16]:
    return np.abs(channels(a)[:, None] - channels(b)).max(axis=2)


def _match(
    colors: NDArray[np.uint32], tones: NDArray[np.uint32], named: palette.Named
) -> tuple[NDArray[np.uint8], NDArray[np.int16]]:
    """The tone of each colour if it has one, and how far off it is."""
    rgb = channels(colors)
    nearest, gap = np.full(len(colors), NONE, np.uint8), np.full(len(colors), NOISE + 1, np.int16)
    for index, tone in enumerate(channels(tones)):
        here = np.abs(rgb - tone).max(axis=1)
        nearest[here < gap] = index
        gap = np.minimum(gap, here)
    shade = palette.shades(colors)
    unnamed = ~among(nearest, np.isin(tones, list(named)))
    for tone, level in ((BLACK, 0), (WHITE, 255)):
        near = (shade == level) & unnamed
        nearest[near], gap[near] = tones.tolist().index(tone), 0
    return nearest, gap


def _areas(matched: NDArray[np.uint8], meant: NDArray[np.bool_], least: float) -> NDArray[np.uint8]:
    """The tones of the insides of areas. A tone that nobody `meant` must fill `least` pixels."""
    from scipy import ndimage

    core = inner(matched)
    doubtful = core & among(matched, ~meant)
    labels = ndimage.label(doubtful, np.ones((3, 3)))[0][doubtful]
    core[doubtful] = np.bincount(labels)[labels] >= least
    return np.where(core, matched, np.uint8(NONE))

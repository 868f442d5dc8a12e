"""Flat colours for a picture with soft edges: find its areas, then share out the fringes."""

import math

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.maps import palette
from worlds.io.maps.grid import STRIP
from worlds.io.maps.palette import BLACK, WHITE, channels

# Differences of colour are in steps of a channel, from 0 to 255.
APART = 6  # two areas that differ by no more are one
NOISE = 14  # how far a pixel may be from its area's colour
MIN_CONTRAST = 24  # of a wall with the area beside it
WALL_SHARE = 0.3  # of a pixel; a wall one pixel wide covers half of some pixel all along its way
MIN_PIXELS, MIN_AREA = 8, 0.02  # and m², inside the rim of an area
REACH = 4  # pixels: the widest fringe
MAX_STRAY = 0.3  # of what is not wall: pixels off every area's colour
CANDIDATES, MAX_TONES = 1000, 120

_NONE = 255  # in place of an index of the tones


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
    wall = np.isin(np.arange(256), np.flatnonzero(is_wall))[matched]
    if counts[gap > 1].sum() > MAX_STRAY * np.count_nonzero(~wall):
        raise InputError(palette.SMOOTH)

    meant = np.isin(tones, [WHITE, BLACK, *named])
    areas = _areas(matched, meant, max(MIN_PIXELS, MIN_AREA / cell**2))
    # No fringe or noise passes for a colour that the task names, so a thin line of it counts.
    vivid = np.isin(matched, np.flatnonzero(meant & np.isnan(palette.shades(tones))))
    areas[vivid] = matched[vivid]
    areas[wall] = _NONE
    fringe = np.flatnonzero((areas == _NONE) & ~wall)
    _grow(areas, fringe)
    areas.flat[fringe[areas.flat[fringe] == _NONE]] = tones.tolist().index(WHITE)
    result = np.where(wall, matched, areas)
    if is_wall.any():
        for part in np.array_split(fringe, len(fringe) * 32 // STRIP + 1):
            beside = areas.flat[_around(part, areas.shape, 2)]
            inked = _inked(channels(pixels.flat[part]), beside, channels(tones), is_wall)
            result.flat[part[inked]] = is_wall.argmax()
    return tones[result]


def _tones(pixels: NDArray[np.uint32], named: palette.Named) -> NDArray[np.uint32]:
    """The colours that areas may have, from dark to light: the peaks among the flat pixels."""
    colors, counts = np.unique(pixels[inner(pixels & np.uint32(0xF0F0F0))], return_counts=True)
    other = np.unique(pixels[inner(_shifted(pixels))], return_counts=True)
    colors, counts = np.append(colors, other[0]), np.append(counts, other[1])
    colors = colors[np.argsort(-counts, kind="stable")[:CANDIDATES]]
    colors = colors[~np.isin(palette.shades(colors), (0, 255))]
    fixed = np.array(list(dict.fromkeys([*named, WHITE, BLACK])), np.uint32)
    close = _gaps(colors, colors) <= APART
    reach = np.where(np.isnan(palette.shades(fixed)), MIN_CONTRAST, APART)
    peaks = colors[~np.tril(close, -1).any(axis=1) & (_gaps(colors, fixed) > reach).all(axis=1)]
    tones = np.append(fixed, peaks[:MAX_TONES])
    return tones[np.argsort(channels(tones).sum(axis=1), kind="stable")]


def _shifted(pixels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Each channel rounded to sixteens, for the areas whose noise straddles a multiple of 16."""
    return ((pixels >> 3 & np.uint32(0x1F1F1F)) + np.uint32(0x010101)) & np.uint32(0x3E3E3E)


def _gaps(a: NDArray[np.uint32], b: NDArray[np.uint32]) -> NDArray[np.int16]:
    return np.abs(channels(a)[:, None] - channels(b)).max(axis=2)


def _match(
    colors: NDArray[np.uint32], tones: NDArray[np.uint32], named: palette.Named
) -> tuple[NDArray[np.uint8], NDArray[np.int16]]:
    """The tone of each colour if it has one, and how far off it is."""
    rgb = channels(colors)
    nearest, gap = np.full(len(colors), _NONE, np.uint8), np.full(len(colors), NOISE + 1, np.int16)
    for index, tone in enumerate(channels(tones)):
        here = np.abs(rgb - tone).max(axis=1)
        nearest[here < gap] = index
        gap = np.minimum(gap, here)
    shade = palette.shades(colors)
    unnamed = ~np.isin(nearest, np.flatnonzero(np.isin(tones, list(named))))
    for tone, level in ((BLACK, 0), (WHITE, 255)):
        near = (shade == level) & unnamed
        nearest[near], gap[near] = tones.tolist().index(tone), 0
    return nearest, gap


def _areas(matched: NDArray[np.uint8], meant: NDArray[np.bool_], least: float) -> NDArray[np.uint8]:
    """The tones of the insides of areas. A tone that nobody `meant` must fill `least` pixels."""
    from scipy import ndimage

    core = inner(matched)
    doubtful = core & np.isin(matched, np.flatnonzero(~meant))
    labels = ndimage.label(doubtful, np.ones((3, 3)))[0][doubtful]
    core[doubtful] = np.bincount(labels)[labels] >= least
    return np.where(core, matched, np.uint8(_NONE))


def _around(places: NDArray[np.intp], shape: tuple[int, ...], radius: int) -> NDArray[np.intp]:
    """The flat indices of the square round each pixel, nearest first: N × its size."""
    steps = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1)
    down, across = steps[:, np.argsort(np.hypot(*steps), kind="stable")]
    row, column = np.divmod(places[:, None], shape[1])
    return (row + down).clip(0, shape[0] - 1) * shape[1] + (column + across).clip(0, shape[1] - 1)


def _grow(areas: NDArray[np.uint8], fringe: NDArray[np.intp]) -> None:
    """Give each pixel of the fringe the tone of the nearest area that it can reach."""
    for _ in range(REACH):
        fringe = fringe[areas.flat[fringe] == _NONE]
        before = areas.copy()
        for part in np.array_split(fringe, len(fringe) * 8 // STRIP + 1):
            beside = before.flat[_around(part, areas.shape, 1)]
            areas.flat[part] = beside[np.arange(len(part)), (beside != _NONE).argmax(axis=1)]


def _inked(
    rgb: NDArray[np.int16],
    beside: NDArray[np.uint8],
    tones: NDArray[np.int16],
    is_wall: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Which pixels a wall runs through: those that no blend of the areas beside them explains."""

    def size(difference: NDArray) -> NDArray:
        return np.sqrt(np.square(difference, dtype=np.float32).mean(axis=-1))

    def from_walls(colors: NDArray) -> NDArray:
        return size(colors[:, None] - tones[is_wall]).min(axis=1)

    dark = tones[beside.min(axis=1)].astype(np.float32)
    light = tones[np.where(beside == _NONE, 0, beside).max(axis=1)]
    step = light - dark
    share = ((rgb - dark) * step).sum(axis=1) / np.maximum((step * step).sum(axis=1), 1.0)
    unexplained = size(rgb - dark - share.clip(0.0, 1.0)[:, None] * step)
    near, far = np.sort([from_walls(dark), from_walls(light)], axis=0)
    return (unexplained >= np.maximum(WALL_SHARE * near, MIN_CONTRAST)) & (from_walls(rgb) < far)

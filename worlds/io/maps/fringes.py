"""Give each pixel of a soft edge to a wall, or else to the area beside it.

A *tone* is the colour of an area or a wall. Pixels hold indices of the tones, from dark to light.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from worlds.io.maps.palette import WHITE, channels

Indices = NDArray[np.uint8]
Places = NDArray[np.intp]  # of pixels, in the flattened picture

NONE = 255  # in place of an index
MIN_CONTRAST = 24  # steps of a channel, between a wall and the area beside it
WALL_SHARE = 0.3  # of a pixel; a wall one pixel wide covers half of some pixel all along its way
REACH = 4  # pixels: the widest fringe
BATCH = 1 << 15  # pixels

# Steps down and across: to the neighbours, nearest first; over a square; and along two lines.
_NEXT = np.array([[0, 0, 1, -1, 1, 1, -1, -1], [1, -1, 0, 0, 1, -1, 1, -1]])
_SQUARE = np.mgrid[-2:3, -2:3].reshape(2, -1)
_CROSS = np.array([[0, 0, 0, 0, -2, -1, 1, 2], [-2, -1, 1, 2, 0, 0, 0, 0]])


def among(indices: Indices, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which pixels have one of the chosen tones."""
    return np.pad(chosen, (0, NONE + 1 - len(chosen)))[indices]


def share_out(
    pixels: NDArray[np.uint32],
    matched: Indices,
    areas: Indices,
    tones: NDArray[np.uint32],
    is_wall: NDArray[np.bool_],
) -> Indices:
    """A tone for every pixel, given the tones that they match and the insides of the areas."""
    wall = among(matched, is_wall)
    fringe = np.flatnonzero((areas == NONE) & ~wall)
    _grow(areas, fringe, matched)
    _grow(areas, fringe, None)
    areas.flat[fringe[areas.flat[fringe] == NONE]] = tones.tolist().index(WHITE)
    result = np.where(wall, matched, areas)
    if not is_wall.any():
        return result

    rgb = channels(tones).astype(np.float32)
    unsure = [fringe[:0]]
    for part, beside in _around(areas, fringe, _SQUARE):
        dark, light = beside.min(axis=1), np.where(beside == NONE, 0, beside).max(axis=1)
        inked = _inked(channels(pixels.flat[part]), rgb[dark], rgb[light], rgb[is_wall])
        wall.flat[part[inked]] = True
        unsure.append(part[~inked & (dark != light)])
    _follow_lines(pixels, wall, np.concatenate(unsure), rgb[is_wall])
    for part, beside in _around(wall, fringe[wall.flat[fringe]], _NEXT):
        wall.flat[part[~beside.any(axis=1)]] = False  # a lone speck is noise
    result[wall] = is_wall.argmax()
    return result


def _around(values: NDArray, places: Places, steps: NDArray) -> Iterator[tuple[Places, NDArray]]:
    """The places in batches, each with the values (N × steps) round them."""
    rows, columns = values.shape
    for first in range(0, len(places), BATCH):
        part = places[first : first + BATCH]
        row, column = np.divmod(part[:, None], columns)
        row, column = (row + steps[0]).clip(0, rows - 1), (column + steps[1]).clip(0, columns - 1)
        yield part, values.ravel()[row * columns + column]


def _grow(areas: Indices, fringe: Places, matched: Indices | None) -> None:
    """Spread the areas over the fringe; with `matched`, only over the pixels of their own tone."""
    if matched is not None:
        fringe = fringe[matched.flat[fringe] != NONE]
    for _ in range(REACH):
        fringe = fringe[areas.flat[fringe] == NONE]
        for part, beside in _around(areas.copy(), fringe, _NEXT):
            if matched is not None:
                beside[beside != matched.flat[part][:, None]] = NONE
            areas.flat[part] = beside[np.arange(len(part)), (beside != NONE).argmax(axis=1)]


def _inked(rgb: NDArray, dark: NDArray, light: NDArray, walls: NDArray) -> NDArray[np.bool_]:
    """Which pixels a wall runs through: those that no blend of the areas beside them explains."""
    step = light - dark
    share = ((rgb - dark) * step).sum(axis=1) / np.maximum((step * step).sum(axis=1), 1.0)
    unexplained = _size(rgb - dark - share.clip(0.0, 1.0)[:, None] * step)
    near, far = np.sort([_from(walls, dark), _from(walls, light)], axis=0)
    return (unexplained >= np.maximum(WALL_SHARE * near, MIN_CONTRAST)) & (_from(walls, rgb) < far)


def _follow_lines(
    pixels: NDArray[np.uint32], wall: NDArray[np.bool_], unsure: Places, walls: NDArray
) -> None:
    """Where a thin wall meets a dark area, it passes for that area's fringe. Carry it on through
    the pixels that are more like a wall than those on both sides of them."""
    lines = [unsure[:0]]
    for part, beside in _around(pixels, unsure, _CROSS):
        sides = _from(walls, channels(beside)).reshape(-1, 2, 2, 2)  # line, side, step
        banks = sides.max(axis=3).min(axis=2).max(axis=1)
        depth = banks - _from(walls, channels(pixels.flat[part]))
        lines.append(part[depth >= np.maximum(WALL_SHARE * banks, MIN_CONTRAST)])
    for _ in range(2 * REACH):
        for part, beside in _around(wall, np.concatenate(lines), _NEXT):
            wall.flat[part[beside.any(axis=1)]] = True


def _from(walls: NDArray, rgb: NDArray) -> NDArray:
    return _size(rgb[..., None, :] - walls).min(axis=-1)


def _size(difference: NDArray) -> NDArray:
    return np.sqrt(np.square(difference).mean(axis=-1))

"""The broad phase: lower bounds on gaps, from how far apart two shapes are along some direction.

Any direction gives a true bound, so a poor choice only sends more to the engines.
"""

from typing import NamedTuple

import numpy as np

from worlds.arrays import Bools, Floats, Ints

BLOCK = 20  # samples that share one box, and one choice of directions
CHUNK = 16  # blocks that share one list of triangles
BATCH = 2000  # pairs of a block and a triangle that are measured at once


class Near(NamedTuple):
    """At each `sample`, `part` is at least `bound` from `other`."""

    sample: Ints
    part: Ints
    other: Ints
    bound: Floats


def near_triangles(points: Floats, radii: Floats, triangles: Floats, reach: float) -> Near:
    """All that may be within `reach`. A part is the hull of its `points` (S×K×M×3), grown by its
    radius (K), and the others are `triangles` (T×3×3)."""
    blocks = _blocks(points)
    low, high = _boxes(blocks, radii + reach)
    rows = _meeting(low, high, triangles)
    found = [(rows[:0], np.empty((0, BLOCK)))]
    for some in np.split(rows, range(BATCH, len(rows), BATCH)):
        corners, middle = triangles[some[:, 2]], blocks[some[:, 0], BLOCK // 2, some[:, 1]]
        onward = corners[:, [1, 2, 0]]
        normal = np.cross(onward[:, :1] - corners[:, :1], onward[:, 1:2] - corners[:, 1:2])
        links = _links(middle[:, None, 0], middle[:, None, -1], corners, onward)
        axes = _unit(np.hstack([normal, links, np.cross(normal, onward - corners)]))
        axes = np.hstack([axes, -axes])
        gaps = np.min(middle @ axes.mT, axis=1) - np.max(corners @ axes.mT, axis=1)
        axis = axes[np.arange(len(some)), gaps.argmax(axis=1)]
        beyond = np.matvec(corners, axis).max(axis=1) + radii[some[:, 1]]
        found.append((some, _least(blocks[some[:, 0], :, some[:, 1]], axis) - beyond[:, None]))
    return _within(*map(np.concatenate, zip(*found, strict=True)), len(points), reach)


def near_capsules(ends: Floats, radii: Floats, pairs: Ints, reach: float) -> Near:
    """The same for `pairs` (N×2) of the capsules with these `ends` (S×K×2×3)."""
    blocks = _blocks(ends)
    low, high = _boxes(blocks, radii + reach / 2)
    one, two = pairs.T
    block, pair = _meet(low[:, one], high[:, one], low[:, two], high[:, two]).nonzero()
    one, two = pairs[pair].T
    first, second = blocks[block, :, one], blocks[block, :, two]
    axis = _unit(
        _links(*first[:, BLOCK // 2].swapaxes(0, 1), *second[:, BLOCK // 2].swapaxes(0, 1))
    )
    bounds = _least(second, axis) + _least(first, -axis) - (radii[one] + radii[two])[:, None]
    return _within(np.column_stack([block, one, two]), bounds, len(ends), reach)


def _blocks(points: Floats) -> Floats:
    """S×K×M×3 as B×BLOCK×K×M×3, with the last sample repeated to fill the last block."""
    padded = np.concatenate([points, points[-1:].repeat(-len(points) % BLOCK, axis=0)])
    return padded.reshape(-1, BLOCK, *points.shape[1:])


def _boxes(blocks: Floats, margins: Floats) -> tuple[Floats, Floats]:
    low, high = blocks.min(axis=1).min(axis=2), blocks.max(axis=1).max(axis=2)
    return low - margins[:, None], high + margins[:, None]


def _meeting(low: Floats, high: Floats, triangles: Floats) -> Ints:
    """The block, the part and the face, wherever a box (B×K×3) meets a triangle's."""
    a, b, c = triangles.swapaxes(0, 1)
    lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    found = []
    for first in range(0, len(low), CHUNK):
        some_low, some_high = low[first : first + CHUNK], high[first : first + CHUNK]
        whole = some_low.min(axis=(0, 1)), some_high.max(axis=(0, 1))
        faces = np.flatnonzero(_meet(*whole, lows, highs))
        meet = _meet(some_low[:, :, None], some_high[:, :, None], lows[faces], highs[faces])
        block, part, face = meet.nonzero()
        found.append(np.column_stack([first + block, part, faces[face]]))
    return np.concatenate(found)


def _meet(low: Floats, high: Floats, lows: Floats, highs: Floats) -> Bools:
    x, y, z = ((low[..., n] <= highs[..., n]) & (high[..., n] >= lows[..., n]) for n in range(3))
    return np.asarray(x & y & z)


def _links(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """From the segment ab to the segment cd, where they are nearest (Ericson 2005, 5.1.9)."""
    u, v, w = b - a, d - c, a - c
    uu, uv, vv, uw, vw = (np.vecdot(*two) for two in ((u, u), (u, v), (v, v), (u, w), (v, w)))
    s = _share(uv * vw - vv * uw, uu * vv - uv**2)
    t = _share(uv * s + vw, vv)
    return t[..., None] * v - _share(uv * t - uw, uu)[..., None] * u - w


def _share(part: Floats, whole: Floats) -> Floats:
    return (part / np.maximum(whole, 1e-100)).clip(0.0, 1.0)


def _unit(vectors: Floats) -> Floats:
    """One of no length stays zero, along which nothing is apart."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-100)[..., None]


def _least(points: Floats, axis: Floats) -> Floats:
    """N×BLOCK: how far along its axis (N×3) the hull of the points (N×BLOCK×M×3) begins."""
    count = points.shape[2]
    along = np.matvec(points.reshape(-1, BLOCK * count, 3), axis)
    return np.asarray(np.min([along[:, n::count] for n in range(count)], axis=0))


def _within(rows: Ints, bounds: Floats, samples: int, reach: float) -> Near:
    sample = rows[:, :1] * BLOCK + np.arange(BLOCK)
    row, column = ((bounds <= reach) & (sample < samples)).nonzero()
    return Near(sample[row, column], rows[row, 1], rows[row, 2], bounds[row, column])

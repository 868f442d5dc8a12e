"""Moving capsules against each other: within one body, or between two people.

Ends move in straight lines, so a direction along which two capsules are apart at both frames of a
step keeps them apart throughout it. That culls the pairs that are plainly clear; FCL gets the rest.
"""

import numpy as np

from planners.verifier.bisection import Contact, Stretches, contacts
from planners.verifier.capsules import Track
from worlds.arrays import Bools, Floats, Ints
from worlds.referee import FREE, Tick, capsules_touch

CULL_GAP = 0.005  # m; a pair that may come closer than this is left to FCL
_ROUNDS = 2  # of the search for a direction; a poor one only culls less
_TINY = 1e-18  # keeps a division by a zero length finite


def pair_contacts(capsules: Floats, pairs: Ints, headings: Floats, tick: Tick) -> list[Contact]:
    """The contacts among F×K×7 capsules. A contact's item is its row of `pairs` (N×2)."""
    values = np.ascontiguousarray(capsules.T)  # 7×K×F, since numpy is slow over short last axes
    items, frames = np.nonzero(~_apart_along_axes(values, pairs, headings, tick))
    tick()
    first, second = pairs[items].T
    near = ~_apart(*(values[:, body, frames + n] for n in (0, 1) for body in (first, second)))
    track = Track(capsules)

    def probe(stretches: Stretches) -> tuple[Ints, Floats]:
        frame, item, begin, end = stretches
        begins, ends = ([track.at(frame, b, s) for b in pairs[item].T] for s in (begin, end))
        moves = [last - first for (first, _), (last, _) in zip(begins, ends, strict=True)]
        # Moving both capsules alike changes nothing, so only the rest needs covering.
        shared = (moves[0] + moves[1]).mean(axis=1, keepdims=True) / 2
        swept, inflation = [], np.zeros(len(frame))
        for (first, r0), (_, r1), move in zip(begins, ends, moves, strict=True):
            radius = np.maximum(r0, r1) + np.linalg.norm(move - shared, axis=2).max(axis=1) / 2
            swept.append(np.column_stack([(first + move / 2).reshape(-1, 6), radius]))
            inflation += radius - np.minimum(r0, r1)
        return np.where(capsules_touch(swept[0], swept[1], tick), item, FREE), inflation

    return contacts(probe, frames[near], items[near])


def _apart_along_axes(values: Floats, pairs: Ints, headings: Floats, tick: Tick) -> Bools:
    """For each pair and step, whether it is apart along the forward, left or upward direction."""
    cos, sin = np.cos(headings[:-1]), np.sin(headings[:-1])
    first, second = pairs.T
    apart = np.ones((3, 2, len(pairs), len(cos)), dtype=bool)
    for frame in (values[..., :-1], values[..., 1:]):
        x, y, z, margin = frame[0:6:3], frame[1:6:3], frame[2:6:3], frame[6] + CULL_GAP / 2
        for axis, ends in enumerate((x * cos + y * sin, y * cos - x * sin, z)):
            tick()
            low, high = np.minimum(*ends) - margin, np.maximum(*ends) + margin
            apart[axis, 0] &= low[first] > high[second]
            apart[axis, 1] &= low[second] > high[first]
    return np.asarray(apart.any(axis=(0, 1)))


def _apart(a0: Floats, b0: Floats, a1: Floats, b1: Floats) -> Bools:
    """Whether capsules a and b (7×N, at two frames) are apart along the line that links them."""
    a, b = (a0 + a1) / 2, (b0 + b1) / 2
    on_b = (b[:3] + b[3:6]) / 2
    for _ in range(_ROUNDS):
        on_a = _nearest(a, on_b)
        on_b = _nearest(b, on_a)
    direction = on_b - on_a
    direction /= np.sqrt(_dot(direction, direction)) + _TINY

    def gap(a: Floats, b: Floats) -> Floats:
        near = np.minimum(_dot(direction, b[:3]), _dot(direction, b[3:6])) - b[6]
        return near - np.maximum(_dot(direction, a[:3]), _dot(direction, a[3:6])) - a[6]

    return np.minimum(gap(a0, b0), gap(a1, b1)) > CULL_GAP


def _nearest(capsule: Floats, point: Floats) -> Floats:
    axis = capsule[3:6] - capsule[:3]
    share = _dot(point - capsule[:3], axis) / (_dot(axis, axis) + _TINY)
    return capsule[:3] + np.clip(share, 0.0, 1.0) * axis


def _dot(a: Floats, b: Floats) -> Floats:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

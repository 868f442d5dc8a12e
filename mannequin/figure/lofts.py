"""Smooth surfaces through rings, from which the figure is made.

Rings are an array R×S×3. They are listed from the bottom, and each runs counter-clockwise from the
front. A ring that has shrunk to a point closes an end.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats
from worlds.world import Color

DOME_STEPS = 3
INSET = 1e-4  # m inside the capsule, so that rounding to single precision leaves a vertex inside


class Piece(NamedTuple):
    """A surface of one colour on one body: its rings, and the normal at each of their points."""

    body: int
    rings: Floats
    normals: Floats
    color: Color

    def band(self, first: int, last: int, color: Color) -> "Piece":
        """The part from one ring to another, in a colour of its own."""
        rows = slice(first, last + 1 or None)
        return Piece(self.body, self.rings[rows], self.normals[rows], color)


def piece(body: int, capsules: Floats, rings: Floats, color: Color) -> Piece:
    """The surface through the rings, pressed into the body's capsule."""
    rings = pressed(rings, capsules[body])
    return Piece(body, rings, normals_of(rings), color)


def segment(
    body: int, capsules: Floats, rings: Floats, below: float, above: float, color: Color
) -> Piece:
    """A piece with domed ends that is shaded as if it went on, so that its joints do not show."""
    part = piece(body, capsules, domed(rings, below, above), color)
    middle = slice(DOME_STEPS, -DOME_STEPS)
    part.normals[middle] = normals_of(part.rings[middle])
    return part


def crossing(gap: float, lower: float, upper: float) -> tuple[float, float]:
    """Where two balls with centres `gap` apart cross: how far above the lower, and the radius."""
    rise = (gap**2 + lower**2 - upper**2) / (2 * gap)
    return rise, math.sqrt(max(lower**2 - rise**2, 0.0)) - 2 * INSET


def ellipses(rows: ArrayLike, sides: int) -> Floats:
    """Level rings, from rows of a centre's x, y and z, a half depth and a half width."""
    x, y, z, depth, width = np.asarray(rows, dtype=float).T[..., None]
    turn = turns(sides)
    rings = np.empty((len(z), sides, 3))
    rings[..., 0], rings[..., 1] = x + depth * np.cos(turn), y + width * np.sin(turn)
    rings[..., 2] = z
    return rings


def turns(sides: int) -> Floats:
    """The angle from the front of each point of a ring."""
    return np.linspace(0.0, 2 * np.pi, sides, endpoint=False)


def domed(rings: Floats, below: float, above: float, steps: int = DOME_STEPS) -> Floats:
    """The rings with both ends closed by domes of these heights."""
    latitude = np.arange(1, steps + 1)[:, None, None] * (np.pi / 2 / steps)

    def dome(ring: Floats, height: float) -> Floats:
        middle = ring.sum(axis=0) / len(ring)
        return middle + (ring - middle) * np.cos(latitude) + np.sin(latitude) * (0, 0, height)

    return np.concatenate([dome(rings[0], -below)[::-1], rings, dome(rings[-1], above)])


def blob(centre: ArrayLike, radii: tuple[float, float, float], sides: int = 8) -> Floats:
    """An ellipsoid."""
    equator = ellipses([(0, 0, 0, radii[0], radii[1])], sides)
    return domed(equator, radii[2], radii[2], 2) + np.asarray(centre)


def refined(rows: ArrayLike) -> Floats:
    """Rows with one more between each two, on the curve of Dyn, Levin and Gregory (1987)."""
    known = np.asarray(rows, dtype=float)
    padded = np.vstack([2 * known[0] - known[1], known, 2 * known[-1] - known[-2]])
    result = known.repeat(2, axis=0)[:-1]
    result[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
    return result


def pressed(points: Floats, capsule: Floats) -> Floats:
    """Each point, or if it is outside the capsule, the nearest that is inside."""
    start, axis, radius = capsule[:3], capsule[3:6] - capsule[:3], capsule[6] - INSET
    feet = start + ((points - start) @ axis / (axis @ axis)).clip(0, 1)[..., None] * axis
    away = points - feet
    return feet + away * (radius / np.maximum(_lengths(away), radius))


def normals_of(rings: Floats) -> Floats:
    """The outward unit normal at each point."""
    after = np.arange(1, rings.shape[1] + 1) % rings.shape[1]
    around = rings[:, after] - rings[:, after - 2]
    steps = rings[1:] - rings[:-1]
    steps /= _lengths(steps).clip(min=1e-12)
    up = np.concatenate([steps[:1], steps[1:] + steps[:-1], steps[-1:]])
    normals = around[..., [1, 2, 0]] * up[..., [2, 0, 1]]
    normals -= around[..., [2, 0, 1]] * up[..., [1, 2, 0]]
    for end, neighbour in ((0, 1), (-1, -2)):
        if np.abs(around[end]).max() < 1e-9:
            normals[end] = normals[neighbour].sum(axis=0)
    return normals / _lengths(normals)


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]

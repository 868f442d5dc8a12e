"""Closed triangle meshes with outward faces, for building worlds in code."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats, Ints

_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], dtype=bool)
_QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
_BOX_FACES = np.concatenate([_QUADS[:, [0, 1, 2]], _QUADS[:, [0, 2, 3]]])


@dataclass(frozen=True, eq=False)
class Mesh:
    """One or more solids: `vertices` is V×3 and `faces` T×3. `a + b` holds the solids of both."""

    vertices: Floats
    faces: Ints

    def __add__(self, other: Mesh) -> Mesh:
        return join([self, other])

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Mesh:
        """This mesh, shifted."""
        return Mesh(self.vertices + np.array([x, y, z]), self.faces)

    def turned(self, degrees: float, axis: str = "z") -> Mesh:
        """This mesh, turned counter-clockwise about the x, y or z axis."""
        i, j = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        rotation = np.eye(3)
        rotation[[i, i, j, j], [i, j, i, j]] = cos, -sin, sin, cos
        return Mesh(self.vertices @ rotation.T, self.faces)

    def scaled(self, x: float, y: float, z: float) -> Mesh:
        """This mesh, stretched by a positive factor along each axis."""
        return Mesh(self.vertices * np.array([x, y, z]), self.faces)


def join(meshes: Iterable[Mesh]) -> Mesh:
    """The solids of all the meshes in one. They may overlap."""
    pieces = list(meshes)
    starts = np.cumsum([0] + [len(piece.vertices) for piece in pieces[:-1]])
    return Mesh(
        np.concatenate([piece.vertices for piece in pieces]),
        np.concatenate([piece.faces + start for piece, start in zip(pieces, starts, strict=True)]),
    )


def box(x: tuple[float, float], y: tuple[float, float], z: tuple[float, float]) -> Mesh:
    """The box that spans an interval on each axis, given in either order."""
    low, high = np.sort(np.array([x, y, z], dtype=float)).T
    return Mesh(_CORNERS * high + ~_CORNERS * low, _BOX_FACES)


def cushion(
    x: tuple[float, float], y: tuple[float, float], z: tuple[float, float], radius: float
) -> Mesh:
    """The same box with its edges and corners rounded."""
    low, high = np.sort(np.array([x, y, z], dtype=float)).T
    # A sphere cut into octants, each moved out to its corner.
    quarter = np.linspace(0.1, math.pi / 2 - 0.1, 4)
    around = np.concatenate([quarter + k * math.pi / 2 for k in range(4)])
    up = np.concatenate([quarter - math.pi / 2, quarter])[:, None]
    x_y_z = np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)
    sphere = np.stack(np.broadcast_arrays(*x_y_z), axis=-1)
    sphere /= sphere.max(axis=(0, 1))
    return _skin(np.where(sphere > 0, high - radius, low + radius) + radius * sphere)


def lathe(profile: ArrayLike, sides: int = 16) -> Mesh:
    """A profile of (radius, z), listed from the bottom, spun about z and closed with flat ends."""
    radius, z = np.asarray(profile, dtype=float).T
    rings = np.empty((len(z), sides, 3))
    rings[..., :2] = radius[:, None, None] * _circle(sides)
    rings[..., 2] = z[:, None]
    return _skin(rings)


def ball(radius: float, sides: int = 12) -> Mesh:
    """A sphere about the origin."""
    latitude = np.linspace(-0.47 * math.pi, 0.47 * math.pi, sides // 2 + 1)
    return lathe(radius * np.column_stack([np.cos(latitude), np.sin(latitude)]), sides)


def tube(points: ArrayLike, radius: float, sides: int = 8) -> Mesh:
    """A round bar along a polyline, mitred at the bends."""
    path = np.asarray(points, dtype=float)
    directions = np.diff(path, axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    ring = path[0] + radius * _circle(sides) @ _across(directions[0])
    rings = [ring]
    following = [*directions[1:], directions[-1]]
    for point, before, after in zip(path[1:], directions, following, strict=True):
        mitre = before + after
        ring = ring + np.outer((point - ring) @ mitre / (before @ mitre), before)
        rings.append(ring)
    return _skin(np.array(rings))


def extrusion(outline: ArrayLike, z: tuple[float, float]) -> Mesh:
    """A counter-clockwise outline of (x, y), which may be concave, filled between two heights."""
    from mapbox_earcut import triangulate_float64

    corners = np.ascontiguousarray(outline, dtype=np.float64)
    count = len(corners)
    rings = np.array([np.column_stack([corners, np.full(count, height)]) for height in z])
    cap = triangulate_float64(corners, np.array([count], dtype=np.uint32))
    return _skin(rings, cap.astype(np.int64).reshape(-1, 3))


def beam(section: ArrayLike, start: ArrayLike, end: ArrayLike) -> Mesh:
    """A straight bar with a counter-clockwise `section` of (sideways, up) about its axis."""
    origin = np.asarray(start, dtype=float)
    span = np.asarray(end, dtype=float) - origin
    length = float(np.linalg.norm(span))
    upright = extrusion(section, (0.0, length))
    axes = np.vstack([_across(span / length), span / length])
    return Mesh(origin + upright.vertices @ axes, upright.faces)


def _circle(sides: int) -> Floats:
    angles = np.arange(sides) * (2 * math.pi / sides)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _across(direction: Floats) -> Floats:
    """2×3: a level axis and one as near up as can be, right-handed with the unit `direction`."""
    x, y, z = direction
    level = math.hypot(x, y)
    a, b = (-y / level, x / level) if level > 1e-9 else (1.0, 0.0)
    return np.array([[a, b, 0.0], [-z * b, z * a, x * b - y * a]])


def _skin(rings: Floats, cap: Ints | None = None) -> Mesh:
    """The solid through R×S×3 rings. `cap` triangulates a ring that is not convex."""
    count, sides = rings.shape[:2]
    if cap is None:
        fan = np.arange(1, sides - 1)
        cap = np.column_stack([np.zeros_like(fan), fan, fan + 1])
    first = sides * np.arange(count - 1)[:, None]
    a = (first + np.arange(sides)).ravel()
    b = (first + np.arange(1, sides + 1) % sides).ravel()
    walls = np.column_stack([a, b, b + sides, a, b + sides, a + sides]).reshape(-1, 3)
    faces = np.concatenate([cap[:, ::-1], walls, cap + sides * (count - 1)])
    return Mesh(rings.reshape(-1, 3), faces)

"""Vectors and rotations as tuples, which the compiler keeps in registers."""

import math

from worlds._kernels.compile import inline
from worlds.arrays import Floats

Vec = tuple[float, float, float]
Rot = tuple[Vec, Vec, Vec]  # by columns: the x, y and z axes of the rotated frame


@inline
def vec(row: Floats, at: int) -> Vec:
    return (row[at], row[at + 1], row[at + 2])


@inline
def put(row: Floats, at: int, v: Vec) -> None:
    row[at], row[at + 1], row[at + 2] = v


@inline
def rot(row: Floats, at: int) -> Rot:
    return (vec(row, at), vec(row, at + 3), vec(row, at + 6))


@inline
def put_rot(row: Floats, at: int, r: Rot) -> None:
    put(row, at, r[0])
    put(row, at + 3, r[1])
    put(row, at + 6, r[2])


@inline
def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


@inline
def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@inline
def scale(a: Vec, k: float) -> Vec:
    return (a[0] * k, a[1] * k, a[2] * k)


@inline
def lerp(a: Vec, b: Vec, t: float) -> Vec:
    return add(a, scale(sub(b, a), t))


@inline
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@inline
def norm(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@inline
def unit(a: Vec) -> Vec:
    return scale(a, 1.0 / max(norm(a), 1e-12))


@inline
def absolute(a: Vec) -> Vec:
    return (abs(a[0]), abs(a[1]), abs(a[2]))


@inline
def least(a: Vec, b: Vec) -> Vec:
    return (min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]))


@inline
def most(a: Vec, b: Vec) -> Vec:
    return (max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]))


@inline
def apply(r: Rot, v: Vec) -> Vec:
    return add(add(scale(r[0], v[0]), scale(r[1], v[1])), scale(r[2], v[2]))


@inline
def unapply(r: Rot, v: Vec) -> Vec:
    """The inverse rotation of `v`."""
    return (dot(r[0], v), dot(r[1], v), dot(r[2], v))


@inline
def compose(a: Rot, b: Rot) -> Rot:
    return (apply(a, b[0]), apply(a, b[1]), apply(a, b[2]))


@inline
def relative(a: Rot, b: Rot) -> Rot:
    """The rotation `b` as seen from the frame `a`."""
    return (unapply(a, b[0]), unapply(a, b[1]), unapply(a, b[2]))


@inline
def turned(r: Rot, axis: int, angle: float) -> Rot:
    """The frame `r` turned about its own x (0), y (1) or z (2) axis."""
    if angle == 0.0:
        return r
    c, s = math.cos(angle), math.sin(angle)
    x, y, z = r
    if axis == 0:
        return (x, add(scale(y, c), scale(z, s)), sub(scale(z, c), scale(y, s)))
    if axis == 1:
        return (sub(scale(x, c), scale(z, s)), y, add(scale(z, c), scale(x, s)))
    return (add(scale(x, c), scale(y, s)), sub(scale(y, c), scale(x, s)), z)


@inline
def yawed(angle: float) -> Rot:
    c, s = math.cos(angle), math.sin(angle)
    return ((c, s, 0.0), (-s, c, 0.0), (0.0, 0.0, 1.0))


@inline
def from_euler(roll: float, pitch: float, yaw: float) -> Rot:
    """Rz(yaw) Ry(pitch) Rx(roll)."""
    return turned(turned(yawed(yaw), 1, pitch), 0, roll)


@inline
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline
def smoothstep(t: float) -> float:
    """From 0 to 1 as t goes from 0 to 1, level at both ends; its greatest slope is 1.5."""
    u = clamp(t, 0.0, 1.0)
    return u * u * (3.0 - 2.0 * u)


@inline
def wrap(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return angle - 2.0 * math.pi * math.floor(angle / (2.0 * math.pi) + 0.5)

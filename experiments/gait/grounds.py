"""Ground to walk over, laid along +x: ramps, stairs, sills and bumps."""

import math
from collections.abc import Sequence

import numpy as np

from experiments.blocks import world_of
from worlds import Part, World
from worlds.shapes import Mesh, box, extrusion, join

BEHIND, BEYOND = 5.0, 60.0  # m of level ground before x = 0, and after the last feature
TREAD = 0.04  # m thick


def profile(corners: Sequence[tuple[float, float]], width: float = 40.0) -> Part:
    """The sheet through corners (x, z), with level ground before the first and after the last."""
    first, last = corners[0], corners[-1]
    line = [(min(first[0], 0.0) - BEHIND, first[1]), *corners, (last[0] + BEYOND, last[1])]
    vertices = np.array([(x, side * width / 2, z) for x, z in line for side in (-1, 1)])
    strips = 2 * np.arange(len(line) - 1)[:, None, None] + np.array([[0, 2, 3], [0, 3, 1]])
    return Part("ground", vertices, strips.reshape(-1, 3))


def ramp(degrees: float, run: float = 4.0, at: float = 1.5, width: float = 40.0) -> World:
    rise = run * math.tan(math.radians(degrees))
    return World.from_parts([profile([(at, 0.0), (at + run, rise)], width)])


def stairs(
    riser: float,
    going: float,
    count: int,
    at: float = 1.5,
    nosing: float = 0.02,
    width: float = 40.0,
) -> World:
    """Down, if the riser is negative. Each tread overhangs the one below by `nosing`."""
    corners, under = [], math.copysign(nosing, riser)
    for n in range(count):
        x, low, high = (
            at + n * going,
            min(n * riser, (n + 1) * riser),
            max(n * riser, (n + 1) * riser),
        )
        corners += [(x + under, low), (x, high)][:: 1 if riser > 0 else -1]
    return World.from_parts([profile(corners, width)])


def open_stairs(riser: float, going: float, count: int, at: float = 1.5) -> World:
    """Treads with no risers, 1.2 m wide, over a floor and up to a landing."""
    slabs = [box((-1.0, at + count * going), (-0.6, 0.6), (-0.2, 0.0))]
    for n in range(count):
        near, depth = at + n * going, going + 0.02 if n < count - 1 else 4.0
        slabs.append(box((near, near + depth), (-0.6, 0.6), (-TREAD, 0.0)).moved(z=(n + 1) * riser))
    return _world(slabs)


def spiral(radius: float, riser: float, count: int) -> World:
    """Open treads that go once round a pole at the origin, anticlockwise from +x, to a landing
    that leads toward +y."""
    slabs = [box((-3.0, 3.0), (-3.0, 0.2), (-0.2, 0.0)), box((-0.05, 0.05), (-0.05, 0.05), (0, 6))]
    for n in range(count):
        edges = np.exp(2j * np.pi * np.array([n - 0.08, n + 1]) / count)
        corners = np.append(0.0, radius * edges)
        outline = np.column_stack([corners.real, corners.imag])
        slabs.append(extrusion(outline, (-TREAD, 0.0)).moved(z=(n + 1) * riser))
    landing = box((0.0, radius + 1.0), (-0.02, 2.5), (-TREAD, 0.0))
    return _world([*slabs, landing.moved(z=(count + 1) * riser)])


def _world(meshes: list[Mesh]) -> World:
    return world_of({"stairs": join(meshes)})


def sill(height: float, depth: float, at: float = 1.5, width: float = 40.0) -> World:
    corners = [(at, 0.0), (at, height), (at + depth, height), (at + depth, 0.0)]
    return World.from_parts([profile(corners, width)])


def bumps(height: float, seed: int = 0, spacing: float = 0.5, cells: int = 30) -> World:
    """A square of triangles, from x = -2, whose corners are up to `height` above or below zero."""
    x, y = np.meshgrid(
        np.arange(cells + 1) * spacing - 2.0, (np.arange(cells + 1) - cells / 2) * spacing
    )
    z = np.random.default_rng(seed).uniform(-height, height, x.shape)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1, 1)
    faces = corner + np.array([[0, 1, cells + 2], [0, cells + 2, cells + 1]])
    vertices = np.column_stack([x.ravel(), y.ravel(), z.ravel()])
    return World.from_parts([Part("ground", vertices, faces.reshape(-1, 3))])

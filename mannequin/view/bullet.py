"""A quiet pybullet client, and a world loaded into it.

pybullet draws in single precision, so a world far from the origin must be moved to it first.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from inspect import isbuiltin
from typing import Any, NamedTuple

import numpy as np

from mannequin.view.backs import two_sided
from worlds.arrays import Floats, Ints
from worlds.world import World

# A mesh reaches pybullet through a buffer of 8 MB, or 1 MB on macOS, and one that overflows it is
# silently not drawn. A flat-shaded triangle shares no vertices, and takes 204 bytes.
MAX_TRIANGLES = 2048 if sys.platform == "darwin" else 32_768
COLOR_LEVELS = 32  # for each channel; parts that round to one colour share a mesh
LIGHT = np.array([0.33, -0.54, 0.77])  # towards the light; a box's sides each get their own shade


class Patch(NamedTuple):
    """A body that is drawn in one colour. `bounds` is 2×3: its lowest and its highest corner."""

    body: int
    color: Floats
    bounds: Floats


class Client:
    """pybullet's functions and constants, bound to one connection."""

    def __init__(self, module: Any, connection: int) -> None:
        self._module, self._connection = module, connection

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._module, name)
        return partial(member, physicsClientId=self._connection) if isbuiltin(member) else member


@contextmanager
def connected(window_options: str | None = None) -> Iterator[Client]:
    """A client with no window; or, given its command-line options, the GUI."""
    with _without_stderr():  # the import prints a banner from C
        import pybullet

    if window_options is None:
        connection = pybullet.connect(pybullet.DIRECT)
    else:
        connection = pybullet.connect(pybullet.GUI, options=window_options)
    try:
        yield Client(pybullet, connection)
    finally:
        with suppress(pybullet.error):  # closing the window has disconnected already
            pybullet.disconnect(connection)


def add_obstacles(client: Client, world: World) -> list[int]:
    """Load the world as concave bodies for contacts and rays, and return their ids."""
    bodies = []
    for triangles in _batches(world.vertices[world.faces]):
        shape = client.createCollisionShape(
            client.GEOM_MESH,
            vertices=_rows(triangles.reshape(-1, 3)),
            indices=list(range(3 * len(triangles))),
            flags=client.GEOM_FORCE_CONCAVE_TRIMESH,
        )
        bodies.append(client.createMultiBody(baseCollisionShapeIndex=shape))
    return bodies


def add_scenery(client: Client, world: World, tile: float) -> list[Patch]:
    """Load the world to be seen, from both sides and in the colours of its parts.

    A patch covers about one square of side `tile`, so that those out of view can be skipped.
    """
    triangles, sources = two_sided(world.vertices[world.faces])
    levels = np.round(world.part_colors * COLOR_LEVELS).astype(np.int64)
    palette, color_of_part = np.unique(levels, axis=0, return_inverse=True)
    colors = color_of_part.ravel()[world.part_of_face[sources]]
    tiles = np.floor(triangles[..., :2].mean(axis=1) / tile + 0.5).astype(np.int64)
    normals, patches = flat_normals(triangles), []
    for group in _groups(np.column_stack([colors, tiles])):
        color = np.append(palette[colors[group[0]]] / COLOR_LEVELS, 1)
        patches += add_surface(client, triangles[group], normals[group], color)
    return patches


def flat_normals(triangles: Floats) -> Floats:
    """The normals that shade T×3×3 triangles flat, at each of their corners."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-30)
    # Light the faces in shadow too, as if from the opposite side, so that they show their form.
    normals[normals @ LIGHT < 0] *= -1
    return np.broadcast_to(normals[:, None], triangles.shape)


def add_surface(client: Client, triangles: Floats, normals: Floats, color: Floats) -> list[Patch]:
    """Draw T×3×3 triangles, seen from the front, in a colour with an opacity."""
    patches = []
    for batch, batch_normals in zip(_batches(triangles), _batches(normals), strict=True):
        corners = batch.reshape(-1, 3)
        shape = client.createVisualShape(
            client.GEOM_MESH,
            vertices=_rows(corners),
            indices=list(range(len(corners))),
            normals=_rows(batch_normals.reshape(-1, 3)),
            uvs=[(0.0, 0.0)] * len(corners),
            rgbaColor=color.tolist(),
            specularColor=[0.0, 0.0, 0.0],
        )
        body = client.createMultiBody(baseVisualShapeIndex=shape, useMaximalCoordinates=True)
        patches.append(Patch(body, color[:3], np.array([corners.min(axis=0), corners.max(axis=0)])))
    return patches


def _rows(array: Floats) -> list[tuple[float, ...]]:
    # Several times quicker than tolist, whose many small lists keep the garbage collector busy.
    return list(zip(*array.T.tolist(), strict=True))


def _batches(triangles: Floats) -> list[Floats]:
    return [triangles[k : k + MAX_TRIANGLES] for k in range(0, len(triangles), MAX_TRIANGLES)]


def _groups(keys: Ints) -> list[Ints]:
    """The indices of the rows of `keys`, gathered by equal rows."""
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1
    return np.split(order, starts) if len(order) else []


@contextmanager
def _without_stderr() -> Iterator[None]:
    sys.stderr.flush()
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)

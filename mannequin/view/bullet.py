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

# A mesh reaches pybullet through a buffer of 8 MB, and one that overflows it is silently not drawn.
# A flat-shaded triangle shares no vertices, and takes 204 bytes.
MAX_TRIANGLES = 32_768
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
    return [
        patch
        for group in _groups(np.column_stack([colors, tiles]))
        for patch in add_surface(client, triangles[group], palette[colors[group[0]]] / COLOR_LEVELS)
    ]


def add_surface(client: Client, triangles: Floats, color: Floats) -> list[Patch]:
    """Draw T×3×3 triangles, flat-shaded and seen from the front."""
    patches = []
    for batch in _batches(triangles):
        normals = np.cross(batch[:, 1] - batch[:, 0], batch[:, 2] - batch[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-30)
        # Light the faces in shadow too, as if from the opposite side, so that they show their form.
        normals[normals @ LIGHT < 0] *= -1
        corners = batch.reshape(-1, 3)
        body = add_mesh(client, corners, np.arange(len(corners)), normals.repeat(3, 0), color)
        patches.append(Patch(body, color, np.array([corners.min(axis=0), corners.max(axis=0)])))
    return patches


def add_mesh(client: Client, vertices: Floats, faces: Ints, normals: Floats, color: Floats) -> int:
    """Draw one mesh with a normal at each vertex, and return its body's id."""
    shape = client.createVisualShape(
        client.GEOM_MESH,
        vertices=_rows(vertices),
        indices=faces.ravel().tolist(),
        normals=_rows(normals),
        uvs=[(0.0, 0.0)] * len(vertices),
        rgbaColor=[*color, 1.0],
        specularColor=[0.0, 0.0, 0.0],
    )
    return client.createMultiBody(baseVisualShapeIndex=shape, useMaximalCoordinates=True)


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

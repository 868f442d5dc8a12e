"""A show set up in a pybullet client, ready to be posed frame by frame."""

from dataclasses import dataclass

import numpy as np

from mannequin.view.backs import two_sided
from mannequin.view.bullet import Client, Patch, add_mesh, add_scenery, add_surface
from mannequin.view.show import Show
from worlds.arrays import Floats
from worlds.shapes import lathe

LOAD_COLOR = np.array([0.95, 0.78, 0.45])
SKY = (0.86, 0.91, 0.96)


@dataclass(frozen=True, eq=False)
class Stage:
    """A client that holds a show, and the bodies that it is made of."""

    client: Client
    show: Show
    scenery: list[Patch]
    capsule_bodies: list[int]
    load: list[Patch]


def set_up(client: Client, show: Show, tile: float) -> Stage:
    """Load the world, in patches `tile` metres across, then the people and the load."""
    scenery = add_scenery(client, show.world, tile)
    dressed = zip(show.capsules[0], show.capsule_colors, strict=True)
    capsules = [_add_capsule(client, capsule, color) for capsule, color in dressed]
    load = add_surface(client, two_sided(show.load_triangles)[0], LOAD_COLOR)
    return Stage(client, show, scenery, capsules, load)


def pose(stage: Stage, frame: int) -> None:
    """Move the people and the load to a frame."""
    from scipy.spatial.transform import Rotation

    place = stage.client.resetBasePositionAndOrientation
    a, b = stage.show.capsules[frame, :, :3], stage.show.capsules[frame, :, 3:6]
    x, y, z = (b - a).T
    angles = np.column_stack([np.arctan2(y, x), np.arctan2(np.hypot(x, y), z)])
    turns = Rotation.from_euler("ZY", angles).as_quat()
    for body, middle, turn in zip(stage.capsule_bodies, (a + b) / 2, turns, strict=True):
        place(body, middle, turn)
    T_world_load = stage.show.T_world_load[frame]
    for patch in stage.load:
        place(patch.body, T_world_load[:3, 3], Rotation.from_matrix(T_world_load[:3, :3]).as_quat())


def _add_capsule(client: Client, capsule: Floats, color: Floats) -> int:
    """A smooth capsule along z; pybullet's own has a few coarse facets in software."""
    half, radius = np.linalg.norm(capsule[3:6] - capsule[:3]) / 2, capsule[6]
    latitude = np.linspace(0, 0.49 * np.pi, 6)
    dome = np.column_stack([radius * np.cos(latitude), half + radius * np.sin(latitude)])
    mesh = lathe(np.vstack([dome[::-1] * (1, -1), dome]))
    normals = (mesh.vertices - mesh.vertices.clip((0, 0, -half), (0, 0, half))) / radius
    return add_mesh(client, mesh.vertices, mesh.faces, normals, color)

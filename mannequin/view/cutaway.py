"""The piece of a world that a viewer shows: near the walk, and with the roof taken off."""

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.world import World


def surroundings(world: World, path: Floats, reach: float, origin: Floats) -> World:
    """The triangles within `reach` of the box round `path` (N×3), measured from `origin`."""
    triangles = world.vertices[world.faces]
    low, high = path.min(axis=0) - reach, path.max(axis=0) + reach
    near = ((triangles.max(axis=1) >= low) & (triangles.min(axis=1) <= high)).all(axis=1)
    return _with_triangles(world, triangles[near] - origin, world.part_of_face[near])


def below(world: World, height: float) -> World:
    """The world cut off at a height. The result may have no triangles."""
    triangles, parts = world.vertices[world.faces], world.part_of_face
    above = triangles[..., 2] > height
    count = above.sum(axis=1)
    crossing = (count == 1) | (count == 2)
    tip_above = count[crossing] == 1
    # Start each crossing triangle at its tip: the corner that is alone on its side of the cut.
    first = (above[crossing] == tip_above[:, None]).argmax(axis=1)
    order = (first[:, None] + np.arange(3)) % 3
    tip, b, c = np.take_along_axis(triangles[crossing], order[..., None], axis=1).swapaxes(0, 1)
    on_b, on_c = (tip + (p - tip) * (height - tip[:, 2:]) / (p - tip)[:, 2:] for p in (b, c))
    pieces = [
        (triangles, parts, count == 0),
        (np.stack([tip, on_b, on_c], axis=1), parts[crossing], ~tip_above),
        (np.stack([on_b, b, c], axis=1), parts[crossing], tip_above),
        (np.stack([on_b, c, on_c], axis=1), parts[crossing], tip_above),
    ]
    return _with_triangles(
        world,
        np.concatenate([corners[kept] for corners, _, kept in pieces]),
        np.concatenate([owners[kept] for _, owners, kept in pieces]),
    )


def _with_triangles(world: World, triangles: Floats, part_of_face: Ints) -> World:
    faces = np.arange(3 * len(triangles)).reshape(-1, 3)
    return World(triangles.reshape(-1, 3), faces, part_of_face, world.part_names, world.part_colors)

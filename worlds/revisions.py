"""What has been measured in a world still holds, away from the triangles that an edit changed."""

import numpy as np

from worlds._kernels.ground import CELL, Surface
from worlds.arrays import Bools, Floats
from worlds.surface import room_of, surface_of
from worlds.world import World

SLACK = 3  # cells beyond a room's limit, for the ground that is looked at round each span


def inherit_room(old: World, new: World, points: Floats, *size: float) -> None:
    """Give `new` the room that a walker of `size` was found to have in `old`, where it is the same.

    `points` are as for `surface_of`. Nothing carries over if the edit moved the surface's grid.
    """
    before, after = surface_of(old, points), surface_of(new, points)
    if before[:4] != after[:4]:
        return
    known, room = room_of(old, before, *size), room_of(new, after, *size)
    near = _columns_near(after, _changed(old, new), room.limit + SLACK * CELL)
    spans = np.flatnonzero(~near[after.column])
    columns = after.column[spans]
    room.spans[spans] = known.spans[spans - after.first[columns] + before.first[columns]]


def _changed(old: World, new: World) -> Floats:
    """The triangles (T×3×3) that only one of the worlds has."""
    first, second = (world.vertices[world.faces].reshape(-1, 9) for world in (old, new))
    count = min(len(first), len(second))
    same = np.append((first[:count] == second[:count]).all(axis=1), False).argmin()
    a, b = (rows[same:].view("V72").ravel() for rows in (first, second))
    return np.setxor1d(a, b).view(np.float64).reshape(-1, 3, 3)


def _columns_near(surface: Surface, triangles: Floats, reach: float) -> Bools:
    corners, shape = triangles[..., :2] - (surface.x0, surface.y0), (surface.nx, surface.ny)
    low = np.clip((corners.min(axis=1) - reach) // CELL, 0, shape).astype(int).T
    high = np.clip((corners.max(axis=1) + reach) // CELL + 1, 0, shape).astype(int).T
    # Summed along both axes, the signed corners of a rectangle fill it.
    marks = np.zeros(np.add(shape, 1), np.int32)
    for i, j, sign in ((low, low, 1), (low, high, -1), (high, low, -1), (high, high, 1)):
        np.add.at(marks, (i[0], j[1]), sign)
    return np.ravel(marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0)

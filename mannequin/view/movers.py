"""Movers as the viewers and the exports pose them."""

from dataclasses import replace

import numpy as np

from mannequin.view import cutaway
from mannequin.view.backs import two_sided
from mannequin.view.props import Prop, solid
from worlds.arrays import Floats
from worlds.io.model import as_color
from worlds.moving import Mover
from worlds.world import World

PIVOT_GRID = 100.0  # m


def mover_poses(mover: Mover, time: Floats) -> Floats:
    """T_world_mover (F×4×4) at F times."""
    *place, heading = mover.timetable.at(time).T
    poses, cos, sin = np.tile(np.eye(4), (len(time), 1, 1)), np.cos(heading), np.sin(heading)
    poses[:, :2, :2] = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    poses[:, :3, 3] = np.transpose(place)
    return poses


def posed(mover: Mover, time: Floats, origin: Floats) -> tuple[World, Floats]:
    """Its shape, and that shape's F×4×4 poses, measured from `origin`. One that is modelled far
    from its own origin gets a nearer one, since players draw in single precision."""
    pivot = PIVOT_GRID * np.trunc(mover.world.bounds.mean(axis=0) / PIVOT_GRID)
    poses = mover_poses(mover, time)
    poses[:, :3, 3] += poses[:, :3, :3] @ pivot - origin
    return replace(mover.world, vertices=mover.world.vertices - pivot), poses


def cut_off(shape: World, poses: Floats, height: float) -> tuple[World, Floats]:
    """Without what never comes below a height, as a door's top in a room whose roof is off."""
    return cutaway.below(shape, height - poses[:, 2, 3].min()), poses


def mover_props(shape: World, poses: Floats) -> list[Prop]:
    """A prop for each colour of the shape."""
    triangles, sources = two_sided(shape.vertices[shape.faces])
    palette, color_of_part = np.unique(shape.part_colors, axis=0, return_inverse=True)
    colors = color_of_part.ravel()[shape.part_of_face[sources]]
    return [solid(triangles[colors == n], as_color(palette[n]), poses) for n in np.unique(colors)]

"""Naming, colouring and placing the pieces of a scene."""

from dataclasses import replace

from worlds.shapes import Mesh, box
from worlds.world import FLOOR_NAME, Color, Part, World, numbered

SLAB = 0.2  # m, the thickness of a floor
WALL = 0.15  # m, the thickness of a wall

BLACK: Color = (0.13, 0.13, 0.15)
WHITE: Color = (0.96, 0.95, 0.92)
RED: Color = (0.76, 0.24, 0.2)
YELLOW: Color = (0.95, 0.75, 0.16)
GREEN: Color = (0.29, 0.55, 0.3)
BLUE: Color = (0.2, 0.42, 0.7)
STEEL: Color = (0.56, 0.6, 0.65)
BRASS: Color = (0.83, 0.66, 0.3)
OAK: Color = (0.76, 0.58, 0.37)
WALNUT: Color = (0.47, 0.31, 0.2)


def part(name: str, color: Color, mesh: Mesh) -> Part:
    """A mesh with a name and a colour."""
    return Part(name, mesh.vertices, mesh.faces, color)


def placed(parts: list[Part], x: float, y: float, heading: float = 0, z: float = 0) -> list[Part]:
    """Parts built about the origin, turned by `heading` degrees and moved to a place."""
    return [
        part(p.name, p.color, Mesh(p.vertices, p.faces).turned(heading).moved(x, y, z))
        for p in parts
    ]


def floor(length: float, width: float, color: Color) -> Part:
    """A slab with its top at z = 0, under a room that has a corner at the origin and its walls."""
    return part(FLOOR_NAME, color, box((-WALL, length + WALL), (-WALL, width + WALL), (-SLAB, 0)))


def walls(length: float, width: float, height: float, color: Color) -> list[Part]:
    """The four walls round that room. North is +y."""
    along, up = (-WALL, length + WALL), (0, height)
    return [
        part("south wall", color, box(along, (-WALL, 0), up)),
        part("north wall", color, box(along, (width, width + WALL), up)),
        part("west wall", color, box((-WALL, 0), (0, width), up)),
        part("east wall", color, box((length, length + WALL), (0, width), up)),
    ]


def assembled(parts: list[Part]) -> World:
    """The world of these parts. Parts that share a name are numbered, so a name finds one part."""
    names = numbered([p.name for p in parts])
    return World.from_parts(replace(p, name=name) for p, name in zip(parts, names, strict=True))

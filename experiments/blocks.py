"""Worlds of a few named meshes and boxes, all of one colour."""

from collections.abc import Mapping

from worlds.shapes import Mesh, box
from worlds.world import Part, World

Span = tuple[float, float]


def block(name: str, x: Span, y: Span, z: Span) -> Part:
    mesh = box(x, y, z)
    return Part(name, mesh.vertices, mesh.faces)


def world_of(meshes: Mapping[str, Mesh]) -> World:
    return World.from_parts(Part(name, mesh.vertices, mesh.faces) for name, mesh in meshes.items())

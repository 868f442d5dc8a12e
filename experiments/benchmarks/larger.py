"""A world with ten times the triangles, in the two ways that real ones come by them."""

from pathlib import Path

import numpy as np
import trimesh

from worlds import Part, World

# A triangle in ten, by the weights of its corners: each side in three, and the first ninth halved.
_POINTS = np.array(
    [(i, j, 6 - i - j) for i in (0, 2, 4, 6) for j in range(0, 7 - i, 2)] + [(1, 1, 4)]
)
_PIECES = np.array(
    [(0, 4, 10), (0, 10, 1), (1, 5, 2), (2, 6, 3), (4, 7, 5), (5, 8, 6), (7, 9, 8)]
    + [(1, 4, 5), (2, 5, 6), (5, 7, 8)]
)
STREET = 2.0  # m between the copies of a building


def finer(world: World, every: int = 1) -> World:
    """The same surfaces, with each triangle, or one in `every`, cut into ten."""

    def cut(part: Part) -> Part:
        chosen = np.arange(len(part.faces)) % every == 0
        points = _POINTS / 6 @ part.vertices[part.faces[chosen]]
        pieces = len(part.vertices) + _PIECES + len(_POINTS) * np.arange(len(points))[:, None, None]
        vertices = np.vstack([part.vertices, points.reshape(-1, 3)])
        return Part(part.name, vertices, np.vstack([part.faces[~chosen], pieces.reshape(-1, 3)]))

    return World.from_parts(World.from_parts(map(cut, world.parts())).parts())


def wider(world: World) -> World:
    """Ten copies side by side, of which the first is where the world was."""
    pitch, parts = np.ptp(world.bounds, axis=0) + STREET, world.parts()
    return World.from_parts(
        Part(f"{part.name} {i} {j}", part.vertices + pitch * (i, j, 0), part.faces, part.color)
        for i in range(5)
        for j in range(2)
        for part in parts
    )


def write_mesh(world: World, path: Path) -> None:
    """In metres with z up, by trimesh. A name such as a.ascii.stl asks for the format's text."""
    mesh = trimesh.Trimesh(world.vertices, world.faces, process=False)
    if path.suffixes == [".ascii", ".stl"]:  # trimesh's 17 digits would pass the limit on a file
        facet = (
            "facet normal 0 0 0\n outer loop\n" + "  vertex %e %e %e\n" * 3 + " endloop\nendfacet"
        )
        frame = {"header": "solid", "footer": "endsolid", "comments": ""}
        np.savetxt(path, mesh.triangles.reshape(-1, 9), facet, **frame)
    else:
        mesh.export(path, **({"encoding": "ascii"} if ".ascii" in path.suffixes else {}))

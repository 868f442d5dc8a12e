"""The pieces of the figure, joined into one mesh."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.figure.head import head
from mannequin.figure.limbs import arm, leg
from mannequin.figure.lofts import Piece
from mannequin.figure.palette import SHIRTS
from mannequin.figure.trunk import trunk
from mannequin.skeleton import BODY_NAMES
from worlds.arrays import Floats, Ints

MIN_EDGE = 1e-9  # m; at a closed end, half of the triangles have no area


@dataclass(frozen=True, eq=False)
class Figure:
    """A mesh of V vertices and T triangles, each of which moves rigidly with one body.

    In the pose q, vertex v is at `person.body_poses(q)[body[v]] @ vertices[v]`.
    """

    vertices: Floats  # V×3, each in the frame of its body and inside that body's capsule
    normals: Floats  # V×3, unit and smooth, in the same frame
    faces: Ints  # T×3, counter-clockwise from outside
    body: Ints  # V, indices into skeleton.BODY_NAMES
    colors: Floats  # V×3, sRGB from 0 to 1, the same at the three corners of a face


def figure_of(person: Mannequin, shirt: int = 0) -> Figure:
    """The person, dressed. `shirt` picks the shirt's colour, and the colours repeat."""
    sizes, scale = person.sizes, person.stature / REFERENCE_STATURE
    color = SHIRTS[shirt % len(SHIRTS)]
    left = arm(sizes, scale, color) + leg(sizes)
    pieces = trunk(sizes, color) + head(sizes.capsules, scale, color) + left
    pieces += [_mirrored(piece) for piece in left]

    counts = [piece.rings.size // 3 for piece in pieces]
    starts = zip(pieces, np.cumsum(counts) - counts, strict=True)
    faces = np.concatenate([_faces(*piece.rings.shape[:2]) + start for piece, start in starts])
    vertices = np.concatenate([piece.rings.reshape(-1, 3) for piece in pieces])
    along_ring = vertices[faces[:, 0]] - vertices[faces[:, 1]]
    return Figure(
        vertices=vertices,
        normals=np.concatenate([piece.normals.reshape(-1, 3) for piece in pieces]),
        faces=faces[np.abs(along_ring).sum(axis=1) > MIN_EDGE],
        body=np.repeat([piece.body for piece in pieces], counts),
        colors=np.repeat([piece.color for piece in pieces], counts, axis=0),
    )


def _mirrored(left: Piece) -> Piece:
    body = BODY_NAMES.index(BODY_NAMES[left.body].replace("left", "right"))
    rings, normals = (array[:, ::-1] * (1, -1, 1) for array in (left.rings, left.normals))
    return Piece(body, rings, normals, left.color)


@cache
def _faces(rings: int, sides: int) -> Ints:
    """Two triangles for each cell of a grid. A triangle's first edge lies along a ring."""
    here = np.arange((rings - 1) * sides).reshape(-1, sides)
    after = np.roll(here, -1, axis=1)
    corners = [here, after, after + sides, after + sides, here + sides, here]
    return np.stack(corners, axis=-1).reshape(-1, 3)

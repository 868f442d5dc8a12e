"""The load: a box or a mesh, and the two places where it is held."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mannequin.grasps import Grasp, box_grasps, given_grasps, mesh_grasps
from worlds import shapes
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.world import Part, World

SIZE_RANGE = (0.001, 6.0)  # m along any axis
MAX_MASS = 100.0  # kg


@dataclass(frozen=True, eq=False)
class Load:
    """What is carried. Build it with `box` or `from_mesh`.

    In its own frame x points away from the carrier, y to their left and z up. `vertices` and
    `faces` give its surface; `size` is the depth, width and height of a box, and None for a mesh.
    A `level` load stays upright (4 degrees of freedom); any other may also roll and pitch (6).
    """

    vertices: Floats
    faces: Ints
    size: tuple[float, float, float] | None
    grasps: tuple[Grasp, Grasp]
    mass: float
    level: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.mass <= MAX_MASS:
            raise InputError(f"mass is {self.mass:g}; give 0 to {MAX_MASS:g}, in kilograms")

    @classmethod
    def box(
        cls,
        size: Sequence[float],
        mass: float,
        *,
        level: bool = False,
        grasps: Sequence[Sequence[float]] | None = None,
    ) -> Load:
        """A box of depth, width and height `size`, centred on its frame.

        `grasps` are the points under the left and the right palm; without them the box is held by
        its sides, or from below if it is too wide for that.
        """
        low, high = SIZE_RANGE
        if len(size) != 3 or not all(low <= side <= high for side in size):
            raise InputError(
                f"box is {list(size)}; give depth, width and height, "
                f"each from {low:g} to {high:g} metres"
            )
        sides = (float(size[0]), float(size[1]), float(size[2]))
        mesh = shapes.box(*((-side / 2, side / 2) for side in sides))
        vertices, faces = mesh.vertices, mesh.faces.copy()
        held = box_grasps(sides) if grasps is None else given_grasps(vertices[faces], grasps)
        return cls(vertices, faces, sides, held, float(mass), level)

    @classmethod
    def from_mesh(
        cls,
        vertices: Floats,
        faces: Ints,
        mass: float,
        *,
        level: bool = False,
        grasps: Sequence[Sequence[float]] | None = None,
    ) -> Load:
        """A mesh in metres, which keeps its own frame. `grasps` are as for `box`."""
        mesh = World.from_parts([Part("load", vertices, faces)])
        extent = float(np.ptp(mesh.bounds, axis=0).max())
        if not 10 * SIZE_RANGE[0] <= extent <= SIZE_RANGE[1]:
            raise InputError(
                f"the load is {extent:g} m across, and one person carries "
                f"{10 * SIZE_RANGE[0]:g} to {SIZE_RANGE[1]:g} m; check its units"
            )
        triangles = mesh.vertices[mesh.faces]
        held = mesh_grasps(triangles) if grasps is None else given_grasps(triangles, grasps)
        return cls(mesh.vertices, mesh.faces, None, held, float(mass), level)

"""The load: a box or a mesh, and the two places where it is held."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mannequin.body import Mannequin
from mannequin.grasps import Grasp, Point, as_point, box_grasps, nearest_grasps, turned
from mannequin.turns import rotation_by
from worlds import shapes
from worlds.arrays import Floats, Ints
from worlds.bounded import bounded_array, make_plain
from worlds.errors import InputError, check_range, shown
from worlds.frames import transform_of
from worlds.selection import keeping
from worlds.world import Part, World

SIZE_RANGE = (0.001, 6.0)  # m along any axis
MIN_AREA = 1e-6  # m²; rounding gives a line less than this
MAX_MASS = 200.0  # kg: more than two people carry
REST_GAP = 0.002  # m between a resting load and its support, so that resting is no collision
UNTURNED: Point = (0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Load:
    """What is carried. Build it with `box` or `from_mesh`.

    `vertices` and `faces` give its surface; `size` is the depth, width and height of a box, and
    None for a mesh. After `turn` (roll, pitch and yaw in degrees), x points away from the carrier,
    y to their left and z up. A `level` load stays upright (4 degrees of freedom); any other may
    also roll and pitch (6). The grasps of a `pinned` load were given, and no others may be taken.
    """

    vertices: Floats
    faces: Ints
    size: tuple[float, float, float] | None
    grasps: tuple[Grasp, Grasp]
    mass: float
    level: bool = False
    turn: Point = UNTURNED
    pinned: bool = False

    def __post_init__(self) -> None:
        make_plain(self)
        check_range("mass", self.mass, 0.0, MAX_MASS, "kilograms")
        object.__setattr__(self, "mass", float(self.mass))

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
        given = bounded_array(size)
        if given.shape != (3,) or not all(low <= side <= high for side in given):
            raise InputError(
                f"box is {given.tolist() or shown(size)}; give depth, width and height, "
                f"each from {low:g} to {high:g} metres"
            )
        sides = (float(size[0]), float(size[1]), float(size[2]))
        mesh = shapes.box(*((-side / 2, side / 2) for side in sides))
        vertices, faces = mesh.vertices, mesh.faces.copy()
        held = (
            box_grasps(sides)
            if grasps is None
            else nearest_grasps(vertices[faces], grasps, np.eye(3))
        )
        return cls(vertices, faces, sides, held, mass, level, pinned=grasps is not None)

    @classmethod
    def from_mesh(
        cls,
        vertices: Floats,
        faces: Ints,
        mass: float,
        *,
        level: bool = False,
        grasps: Sequence[Sequence[float]] | None = None,
        turn: Sequence[float] | None = None,
        carrier: Mannequin | None = None,
        shared: bool = False,
    ) -> Load:
        """A mesh in metres, which keeps its own frame. `turn` is the way it is carried.

        `grasps` are as for `box`, before the turn. Without them, some are found that `carrier`
        (by default, the default person) can hold; and unless `turn` is given, a mesh that
        would be unwieldy, askew or out of reach is turned. Either way the grasps are fitted to
        the hands of `carrier`, so give the person of the task. A `shared` load is for two carriers,
        who find their own grasps, so it may be too large for one.
        """
        if turn is not None and bounded_array(turn).shape != (3,):
            raise InputError(f"turn is {shown(turn)}; give [roll, pitch, yaw], in degrees")
        mesh = World.from_parts([Part("load", vertices, faces)])
        mesh = keeping(mesh, np.ones(len(mesh.faces), bool))  # without the vertices of no face
        extent = float(np.ptp(mesh.bounds, axis=0).max())
        if not 10 * SIZE_RANGE[0] <= extent <= SIZE_RANGE[1]:
            raise InputError(
                f"the load is {extent:g} m across, and people carry "
                f"{10 * SIZE_RANGE[0]:g} to {SIZE_RANGE[1]:g} m; check its units"
            )
        triangles = mesh.vertices[mesh.faces]
        spans = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        if np.linalg.norm(spans, axis=1).sum() / 2 < MIN_AREA:
            raise InputError("the load has no area, only lines; give a mesh of its surface")
        carrier = carrier or Mannequin()
        given = None if turn is None else (float(turn[0]), float(turn[1]), float(turn[2]))
        depth, width, height = np.ptp(mesh.bounds, axis=0).tolist()
        left, right = (  # those of its bounds, which nobody takes
            grasp._replace(point=as_point(mesh.bounds.mean(axis=0) + grasp.point))
            for grasp in box_grasps((depth, width, height))
        )
        load = cls(mesh.vertices, mesh.faces, None, (left, right), mass, level, given or UNTURNED)
        if grasps is None and shared:
            return load
        from mannequin.proposals import fitted, proposed  # which load the kernels

        if grasps is None:
            return proposed(load, given, carrier)
        return replace(load, grasps=fitted(triangles, grasps, load.turn, carrier), pinned=True)

    @cached_property
    def _centre(self) -> Floats:
        """Where its mass is taken to be, in its own frame: the middle of its bounds."""
        return np.asarray((self.vertices.min(axis=0) + self.vertices.max(axis=0)) / 2)

    @cached_property
    def _base(self) -> Floats:
        """The middle of its underside, which is what a place of rest gives."""
        return np.array([*self._centre[:2], self.vertices[:, 2].min()])

    @cached_property
    def _T_carried_load(self) -> Floats:
        return transform_of(rotation_by(self.turn))

    @cached_property
    def _carried(self) -> Load:
        """The load after its turn, which is how the grip and the planner know it."""
        R = self._T_carried_load[:3, :3]
        vertices, grasps = self.vertices @ R.T, turned(self.grasps, R)
        return replace(self, vertices=vertices, grasps=grasps, turn=UNTURNED)

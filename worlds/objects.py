"""Things that are placed in a world: boxes, flights of stairs, and other worlds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from worlds import shapes
from worlds.errors import InputError, check_range
from worlds.floor_plan import STAIR_COLOR
from worlds.world import Color, Part, World

MAX_OBJECTS = 1000
MAX_STEPS = 100
SIZE_RANGE = (0.001, 1000.0)  # m along any side of a box, or of a step
BOX_COLOR: Color = (0.45, 0.56, 0.68)


@dataclass(frozen=True, eq=False)
class Placed:
    """`world` is the object in its own frame, whose origin goes to `position`. `heading` is in
    degrees about z."""

    name: str
    world: World
    position: tuple[float, float, float]
    heading: float = 0.0

    def in_place(self) -> World:
        """The object, turned and moved."""
        mesh = shapes.Mesh(self.world.vertices, self.world.faces).turned(self.heading % 360.0)
        return replace(self.world, vertices=mesh.moved(*self.position).vertices)


def block(name: str, size: Sequence[float]) -> World:
    """A box whose origin is the middle of its underside."""
    low, high = SIZE_RANGE
    if not all(low <= side <= high for side in size):
        raise InputError(f"box is {list(size)}; give sizes from {low:g} to {high:g} metres")
    x, y, z = size
    mesh = shapes.box((-x / 2, x / 2), (-y / 2, y / 2), (0.0, z))
    return World.from_parts([Part(name, mesh.vertices, mesh.faces, BOX_COLOR)])


@dataclass(frozen=True)
class Flight:
    """Steps that rise along x to a landing, which is the last of them, and lead `down` again
    beyond it, as in Mousas, Newbury and Anagnostopoulos. Lengths are in metres."""

    steps: int
    riser: float = 0.17
    tread: float = 0.28
    width: float = 1.0
    landing: float = 1.0
    down: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.steps <= MAX_STEPS:
            raise InputError(f"stairs is {self.steps}; give 1 to {MAX_STEPS} steps")
        for key in ("riser", "tread", "width", "landing"):
            check_range(key, getattr(self, key), *SIZE_RANGE, "metres")

    def world(self, name: str) -> World:
        """One solid, whose origin is the middle of its underside."""
        half = (self.landing + (1 + self.down) * (self.steps - 1) * self.tread) / 2
        rising = [
            (step * self.tread - half, (step + edge) * self.riser)
            for step in range(self.steps)
            for edge in (0, 1)
        ]
        far = [(-x, z) for x, z in rising] if self.down else [(half, 0.0), (half, rising[-1][1])]
        side = shapes.extrusion(far + rising[::-1], (-self.width / 2, self.width / 2))
        upright = side.vertices[:, [0, 2, 1]] * np.array([1.0, -1.0, 1.0])
        return World.from_parts([Part(name, upright, side.faces, STAIR_COLOR)])

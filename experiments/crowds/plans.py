"""Level floors with walls, drawn as plain polygons so that PedPy and JuPedSim can take them too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely

from experiments.blocks import Span
from worlds import World
from worlds.scenes.assembly import part
from worlds.shapes import box, extrusion
from worlds.world import DEFAULT_COLOR, FLOOR_COLOR, FLOOR_NAME

Outline = Sequence[tuple[float, float]]  # counter-clockwise

HEIGHT = 2.5  # m
THICKNESS = 0.2  # m, of the outer walls and the slab


def rectangle(x: Span, y: Span) -> Outline:
    (left, right), (near, far) = sorted(x), sorted(y)
    return ((left, near), (right, near), (right, far), (left, far))


@dataclass(frozen=True, eq=False)
class Plan:
    """The floor `x` by `y`, with a wall all round it, and solid `blocks` on it."""

    x: Span
    y: Span
    blocks: Sequence[Outline] = ()

    @cached_property
    def floor(self) -> shapely.Geometry:
        """What is free to walk on."""
        solid = shapely.union_all([shapely.Polygon(block) for block in self.blocks])
        return shapely.Polygon(rectangle(self.x, self.y)).difference(solid)

    @cached_property
    def world(self) -> World:
        x, y = ((low - THICKNESS, high + THICKNESS) for low, high in (self.x, self.y))
        walls = [rectangle(side, y) for side in zip(x, self.x, strict=True)]
        walls += [rectangle(self.x, side) for side in zip(y, self.y, strict=True)]
        parts = [
            part(f"wall {number}", DEFAULT_COLOR, extrusion(outline, (0.0, HEIGHT)))
            for number, outline in enumerate([*walls, *self.blocks], 1)
        ]
        floor = part(FLOOR_NAME, FLOOR_COLOR, box(x, y, (-THICKNESS, 0.0)))
        return World.from_parts([floor, *parts])

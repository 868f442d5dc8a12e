"""A generated task as plain numbers, and the Task that they describe."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mannequin.body import Mannequin
from mannequin.load import Load
from planners.bench.carrying.carriers import Carry
from planners.bench.carrying.draws import Draws
from planners.tasks import Place, Task
from worlds import shapes
from worlds.scenes.assembly import OAK, STEEL, WALNUT, WHITE, YELLOW, assembled, part
from worlds.world import FLOOR_COLOR, Part

Span = tuple[float, float]

SLAB, WALL, STOREY, DOOR_HEIGHT = 0.25, 0.1, 2.6, 2.05  # m
DECIMALS = 6  # micrometres, which hide the last digits of a platform's sine and cosine
COLORS = {"floor": FLOOR_COLOR, "wall": WHITE, "ceiling": WHITE, "step": OAK, "beam": YELLOW}
COLORS |= {"door": WHITE, "column": STEEL, "rack": STEEL}  # by a name's first word


class Block(NamedTuple):
    """A solid box, `turned` by so many degrees about the upright through its middle."""

    name: str
    x: Span
    y: Span
    z: Span
    turned: int = 0


class Spot(NamedTuple):
    x: float
    y: float
    z: float
    heading: float | None


@dataclass(frozen=True)
class Layout:
    """`about` says what the task asks, or why it is impossible. The whole is `turned` about z."""

    blocks: tuple[Block, ...]
    start: Spot
    goal: Spot
    carry: Carry
    about: str
    turned: int = 0

    def task(self) -> Task:
        box = self.carry.load
        load = Load.box((box.depth, box.width, box.height), box.mass, level=box.level)
        first, *others = (Mannequin(*person) for person in self.carry.people)
        world = assembled([self._part(block) for block in self.blocks])
        ends = self._place(self.start), self._place(self.goal)
        return Task(world, *ends, load, first, partner=others[0] if others else None)

    def _part(self, block: Block) -> Part:
        x, y = sum(block.x) / 2, sum(block.y) / 2
        mesh = shapes.box(block.x, block.y, block.z).moved(-x, -y).turned(block.turned).moved(x, y)
        mesh = shapes.Mesh(mesh.turned(self.turned).vertices.round(DECIMALS) + 0.0, mesh.faces)
        return part(block.name, COLORS.get(block.name.split()[0], WALNUT), mesh)

    def _place(self, spot: Spot) -> Place:
        cos, sin = math.cos(math.radians(self.turned)), math.sin(math.radians(self.turned))
        at = spot.x * cos - spot.y * sin, spot.x * sin + spot.y * cos, spot.z
        heading = None if spot.heading is None else float((spot.heading + self.turned) % 360)
        return Place([round(value, DECIMALS) + 0.0 for value in at], heading)


# A kind of task: from the draws and the metres to spare, which are negative if it is impossible.
Kind = Callable[[Draws, float], Layout]


def mm(metres: float) -> float:
    return round(metres, 3)


def counted(count: int, noun: str) -> str:
    return f"a {noun}" if count == 1 else f"{count} {noun}s"


def shell(x: Span, y: Span, ceiling: float | None = None) -> list[Block]:
    """The floor and the four walls of a hall with that inside, and perhaps a ceiling."""
    along, across = (x[0] - WALL, x[1] + WALL), (y[0] - WALL, y[1] + WALL)
    up = 0.0, ceiling or STOREY
    return [
        Block("floor", along, across, (-SLAB, 0.0)),
        Block("wall south", along, (across[0], y[0]), up),
        Block("wall north", along, (y[1], across[1]), up),
        Block("wall west", (along[0], x[0]), y, up),
        Block("wall east", (x[1], along[1]), y, up),
        *([Block("ceiling", along, across, (ceiling, ceiling + WALL))] if ceiling else []),
    ]


def too_thick(carry: Carry, opening: str, size: float) -> str:
    """The argument of a task whose load is thicker than every way through a closed building."""
    return (
        f"the {carry.load.noun} holds a ball {carry.load.least:.3f} m across, and every way "
        f"through the closed building passes {opening} of at most {size:.3f} m"
    )

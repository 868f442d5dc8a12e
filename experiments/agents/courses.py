"""Seeded random courses that have a way through by construction.

A walled yard, turned by any angle, is cut into bays by barriers. Each barrier has one passage that
this person can manage, at a random place. What stands in a bay keeps AISLE from everything else,
so the bay stays in one piece.
"""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np

from experiments.blocks import Span
from mannequin.body import Mannequin
from mannequin.load import Load
from planners.agents.scenario import Mode, Scenario
from planners.tasks import Place, Task
from worlds import shapes
from worlds.moving import Mover, Timetable
from worlds.objects import block
from worlds.patches import Patch
from worlds.world import Part, World

BAY, BAYS, WIDTH, WALL = 7.0, 4, 10.0, 2.4  # m; how many; m; m high
AISLE, APRON = 1.2, 1.6  # m between things; m kept clear each side of a barrier
CARRIERS = 0.2  # the share of courses with a load
FOR_ANYONE = ("door", "closing door", "beam", "stream")
FOR_FREE_HANDS = ("log", "hurdle", "ledge", "trench", "crawlway", "slit")
FURNITURE = ("dead end", "clutter", "cart", "bog")


@dataclass
class _Yard:
    """Things are laid out along x, and then turned."""

    rng: np.random.Generator
    stature: float
    turn: float
    parts: list[Part] = field(default_factory=list)
    movers: list[Mover] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    trenches: list[Span] = field(default_factory=list)

    def draw(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def place(self, x: float, y: float) -> tuple[float, float]:
        turned = complex(x, y) * cmath.exp(1j * math.radians(self.turn))
        return turned.real, turned.imag

    def add(self, name: str, mesh: shapes.Mesh) -> None:
        mesh = mesh.turned(self.turn)
        self.parts.append(Part(f"{name} {len(self.parts)}", mesh.vertices, mesh.faces))

    def box(self, name: str, x: Span, y: Span, z: Span = (0.0, WALL)) -> None:
        self.add(name, shapes.box(x, y, z))

    def patch(self, ground: str, x: Span, y: Span) -> None:
        corners = [
            self.place(*at) for at in ((x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1]))
        ]
        self.patches.append(Patch(f"{ground} {len(self.patches)}", corners, ground))

    def mover(self, name: str, size: tuple[float, ...], keys: list[tuple[float, ...]]) -> None:
        """`keys` are times and places; those that end where they began repeat."""
        name, rows = (
            f"{name} {len(self.movers)}",
            [(t, *self.place(x, y), 0.0, self.turn) for t, x, y in keys],
        )
        self.movers.append(
            Mover(name, block(name, size), Timetable(rows, keys[0][1:] == keys[-1][1:]))
        )

    def wall(self, x: float, *openings: Span) -> None:
        edges = [0.0, *(edge for opening in sorted(openings) for edge in opening), WIDTH]
        for span in zip(edges[::2], edges[1::2], strict=True):
            self.box("partition", (x - 0.08, x + 0.08), span)

    def opening(self, width: float, low: float = 1.0, high: float = WIDTH - 1.0) -> Span:
        begin = self.draw(low, high - width)
        return begin, begin + width


def course(seed: int, mode: Mode = "planner") -> tuple[Scenario, tuple[str, ...]]:
    """A scenario, and the names of what is in it."""
    rng = np.random.default_rng([6, seed])
    yard = _Yard(rng, float(rng.uniform(1.55, 1.95)), float(rng.uniform(0.0, 360.0)))
    carrying = rng.random() < CARRIERS
    barriers = rng.choice(FOR_ANYONE + (() if carrying else FOR_FREE_HANDS), BAYS - 1).tolist()
    furniture = rng.choice(FURNITURE, BAYS).tolist()
    for n, kind in enumerate(barriers, 1):
        _barrier(yard, kind, n * BAY)
    for n, kind in enumerate(furniture):
        _furnish(yard, kind, (n * BAY + APRON, (n + 1) * BAY - APRON))
    length = BAYS * BAY
    edges = [0.0, *(edge for trench in yard.trenches for edge in trench), length]
    for span in zip(edges[::2], edges[1::2], strict=True):
        yard.box("floor", span, (0.0, WIDTH), (-2.0, 0.0))
    for x in (-0.2, length):
        yard.box("wall", (x, x + 0.2), (0.0, WIDTH))
    for y in (-0.2, WIDTH):
        yard.box("wall", (0.0, length), (y, y + 0.2))
    start, goal = (
        Place((*yard.place(x, yard.draw(1.0, WIDTH - 1.0)), 0.0), yard.turn + yard.draw(-90, 90))
        for x in (0.85, length - 0.85)
    )
    load = Load.box((0.3, 0.45, 0.3), yard.draw(3.0, 12.0)) if carrying else None
    person = Mannequin(stature=yard.stature, mass=24.0 * yard.stature**2)
    task = Task(World.from_parts(yard.parts), start, goal, load, person)
    scenario = Scenario(task, mode, movers=yard.movers, patches=yard.patches)
    return scenario, (*barriers, *furniture, *(["load"] * carrying))


def _barrier(yard: _Yard, kind: str, x: float) -> None:
    across, tall = (0.0, WIDTH), yard.stature
    if kind == "door":
        yard.wall(x, yard.opening(yard.draw(0.85, 1.3)))
    elif kind == "closing door":
        halves = [yard.opening(1.1, 1.5, 4.4), yard.opening(1.1, 5.6, WIDTH - 1.5)]
        yard.wall(x, *halves)
        middle, closes = sum(halves[yard.rng.integers(2)]) / 2, yard.draw(0.5, 1.1) * x
        shares = np.linspace(0.0, 1.0, 9).tolist()  # It starts and stops gently, in three seconds.
        keys = [
            (closes + 3 * s, x - 0.13, middle - 1.25 * (1 - s * s * (3 - 2 * s))) for s in shares
        ]
        yard.mover("door", (0.05, 1.3, 2.1), keys)
    elif kind == "beam":
        yard.box("beam", (x - 0.15, x + 0.15), across, (yard.draw(0.86, 0.97) * tall, WALL))
    elif kind == "stream":
        yard.patch("water", (x, x + yard.draw(0.1, 0.24) * tall), (-0.2, WIDTH + 0.2))
    elif kind == "log":
        yard.box("log", (x, x + yard.draw(0.1, 0.18)), across, (0.0, yard.draw(0.1, 0.22)))
    elif kind == "hurdle":
        top = yard.draw(0.18, 0.26) * tall
        yard.box("hurdle", (x, x + yard.draw(0.05, 0.25)), across, (0.0, top))
    elif kind == "ledge":
        half = yard.draw(0.55, 0.7)
        yard.box("ledge", (x - half, x + half), across, (0.0, yard.draw(0.22, 0.34) * tall))
    elif kind == "trench":
        half = yard.draw(0.2, 0.29) * tall
        yard.trenches.append((x - half, x + half))
    elif kind == "crawlway":
        yard.wall(x, hole := yard.opening(yard.draw(1.1, 1.6)))
        yard.box("lintel", (x - 0.08, x + 0.08), hole, (yard.draw(0.5, 0.68) * tall, WALL))
    else:
        yard.wall(x, yard.opening(yard.draw(0.28, 0.3) * tall))


def _furnish(yard: _Yard, kind: str, x: Span) -> None:
    if kind == "dead end":
        y0, y1 = yard.opening(yard.draw(3.0, 6.0), AISLE, WIDTH - AISLE)
        x0, x1 = x[0] + yard.draw(0.0, 1.2), x[1] - 0.1
        yard.box("pocket", (x1 - 0.15, x1), (y0, y1))
        yard.box("pocket", (x0, x1), (y0, y0 + 0.15))
        yard.box("pocket", (x0, x1), (y1 - 0.15, y1))
    elif kind == "clutter":
        placed: list[tuple[complex, float]] = []
        for _ in range(30):
            radius = yard.draw(0.2, 0.8)
            at = complex(yard.draw(x[0] + radius, x[1] - radius), yard.draw(radius, WIDTH - radius))
            if all(abs(at - other) > radius + size + AISLE for other, size in placed):
                placed.append((at, radius))
                half, top = radius / math.sqrt(2.0), yard.draw(0.3, WALL)
                crate = shapes.box((-half, half), (-half, half), (0.0, top))
                yard.add("crate", crate.turned(yard.draw(0, 90)).moved(at.real, at.imag))
    elif kind == "cart":
        lane, seconds = yard.draw(x[0] + 1.0, x[1] - 1.0), (WIDTH - 2.0) / yard.draw(0.4, 1.1)
        begin, ends = -yard.draw(0.0, 2.0 * seconds), (1.0, WIDTH - 1.0, 1.0)
        keys = [(begin + n * seconds, lane, y) for n, y in enumerate(ends)]
        yard.mover("cart", (0.8, 1.2, yard.draw(0.8, 1.6)), keys)
    else:
        yard.patch("bog", x, yard.opening(yard.draw(3.0, 7.0), 0.0, WIDTH))

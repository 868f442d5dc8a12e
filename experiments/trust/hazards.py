"""Worlds and loads that are made to catch a planner or a verifier out."""

from dataclasses import replace

import numpy as np

from planners import Place, Task
from worlds import Part, World, shapes
from worlds.shapes import Mesh

Draws = np.random.Generator
LENGTH, HALF_WIDTH = 7.0, 1.6  # m of a hall, from its start to its goal; each side of that line
CLEAR = 1.3  # m from each end, in which nothing hangs
_TRIANGLE, _QUAD = np.array([[0, 1, 2]]), np.array([[0, 1, 2], [0, 2, 3]])


def hall(rng: Draws) -> tuple[World, Place, Place]:
    """A corridor with rods, sheets, beams and slivers, on two triangles that may be huge."""
    far = rng.choice([2.0, 2.0, 500.0])
    meshes = {"floor": _sheet((-far, -far, 0), (LENGTH + 2 * far, 0, 0), (0, 2 * far, 0))}
    for side, y in (("south", -HALF_WIDTH), ("north", HALF_WIDTH)):
        meshes[f"{side} wall"] = _sheet((-2, y, 0), (LENGTH + 4, 0, 0), (0, 0, 2.6))
    for side, x in (("west", -2), ("east", LENGTH + 2)):
        meshes[f"{side} wall"] = _sheet((x, -HALF_WIDTH, 0), (0, 2 * HALF_WIDTH, 0), (0, 0, 2.6))
    meshes |= _hazards(rng, int(rng.integers(4, 11)), LENGTH - CLEAR)
    return _world(meshes), _end(rng, 0.0, 0.0), _end(rng, LENGTH, 0.0)


def climb(rng: Draws) -> tuple[World, Place, Place]:
    """Closed stairs, open treads or a ramp, perhaps with a cross slope, and hazards along it."""
    kind, half = rng.choice(["closed", "open", "ramp"]), rng.uniform(0.5, 1.0)
    riser, going, count = rng.uniform(0.1, 0.21), rng.uniform(0.25, 0.36), int(rng.integers(2, 9))
    run, rise, across = count * going, count * riser, (-half, half)
    if kind == "ramp":
        run = rise / np.tan(np.radians(rng.uniform(5, 26)))
        run, rise = np.array([run, rise]) * min(1.0, 4.0 / run)
    meshes = {
        "floor": shapes.box((-3, run), (-2, 2), (-0.1, 0)),
        "landing": shapes.box((run, run + 3), (-2, 2), (rise - 0.05, rise)),
    }
    if kind == "ramp":
        meshes["ramp"] = _sheet((0, -half, 0), (run, 0, rise), (0, 2 * half, 0))
    for n in range(count * (kind != "ramp")):
        top, nosing = (n + 1) * riser, rng.uniform(0, 0.03)
        up = top - (0.004 if kind == "open" else riser), top
        meshes[f"step {n + 1}"] = shapes.box((n * going - nosing, (n + 1) * going), across, up)
    for side in (-half, half):
        rail = [(0, side, 0.9), (run, side, rise + 0.9)]
        meshes[f"rail {side > 0}"] = shapes.tube(rail, rng.uniform(0.001, 0.02), 4)
    x, spare = rng.uniform(0, run), rng.uniform(1.85, 2.3)
    wire = [(x, y, spare + rise * x / run) for y in (-2, 2)]
    meshes["wire"] = shapes.tube(wire, 0.001, 3)
    ends = [_end(rng, -1.8, 0.0), _end(rng, run + 1.6, rise)]
    start, goal = ends if rng.random() < 0.5 else ends[::-1]
    return _world(meshes), start, goal


def mesh_load(rng: Draws) -> Mesh:
    """A concave or a round thing, whose origin may be far from it."""
    depth, width, height = rng.uniform((0.1, 0.16, 0.12), (0.2, 0.26, 0.4))
    corners = [(x, y) for x in (-depth, depth) for y in (-width, width)]
    top = shapes.box((-depth, depth), (-width, width), (height, height + 0.03))
    legs = [
        shapes.tube([(0.9 * x, 0.9 * y, 0), (x / 2, y / 2, height)], 0.008, 4) for x, y in corners
    ]
    outline = np.array([(0, -1), (2, -1), (2, -0.4), (0.8, -0.4), (0.8, 1), (0, 1)])
    mesh = (
        top + shapes.join(legs),
        shapes.extrusion(outline * (depth, width), (0, height)),
        shapes.lathe([(0.8 * width, 0), (width, height / 2), (0.7 * width, height)], 10),
    )[rng.integers(3)]
    return mesh.moved(*rng.choice([0.0, 0.0, 30.0]) * rng.normal(size=3))


def displaced(task: Task, rng: Draws) -> Task:
    """The task turned about z, and perhaps moved to map coordinates."""
    degrees, shift = rng.uniform(0, 360), rng.uniform(-1, 1, 3)
    shift *= ((1, 1, 1), (5e5, 5e6, 2e3))[rng.integers(2)]

    def moved(points: np.ndarray) -> np.ndarray:
        return Mesh(points, _TRIANGLE).turned(degrees).vertices + shift

    def place(old: Place | None) -> Place | None:
        if old is None:
            return None
        position = moved(np.array([[*old.position, 0.0][:3]]))[0, : len(old.position)]
        return Place(position, None if old.heading is None else (old.heading + degrees) % 360)

    parts = [replace(part, vertices=moved(part.vertices)) for part in task.world.parts()]
    places = {name: place(getattr(task, name)) for name in ("start", "goal", "pick", "put")}
    return replace(task, world=World.from_parts(parts), via=list(map(place, task.via)), **places)


def _hazards(rng: Draws, count: int, last: float) -> dict[str, Mesh]:
    makers = (_rod, _spike, _beam, _screen, _sliver, _line, _mat)
    meshes = {}
    for n in range(count):
        make, side = makers[rng.integers(len(makers))], rng.choice([-1.0, 1.0])
        mesh = make(rng).moved(x=rng.uniform(CLEAR, last))
        meshes[f"{make.__name__[1:]} {n + 1}"] = Mesh(mesh.vertices * (1, side, 1), mesh.faces)
    return meshes


def _rod(rng: Draws) -> Mesh:
    x, y = rng.uniform((-0.3, 0.1), (0.3, 1.2))
    return shapes.tube([(0, y, 0), (x, y + rng.uniform(0, 0.4), 2.6)], rng.uniform(5e-4, 5e-3), 3)


def _spike(rng: Draws) -> Mesh:
    """From a wall to about where an elbow, a hand or a load passes."""
    tip = rng.uniform((-0.2, -0.1, 0.1), (0.2, 0.5, 1.8))
    return shapes.tube([(0, HALF_WIDTH, tip[2] + rng.uniform(0, 0.3)), tip], 0.001, 3)


def _beam(rng: Draws) -> Mesh:
    low, tilt = rng.uniform(1.55, 2.0), rng.uniform(-0.1, 0.1)
    ends = [(tilt, -HALF_WIDTH, low - tilt), (-tilt, HALF_WIDTH, low + tilt)]
    return shapes.tube(ends, rng.choice([0.0005, 0.04]), 4)


def _screen(rng: Draws) -> Mesh:
    edge, bottom, height = rng.uniform((0.0, 0.0, 0.05), (0.5, 1.2, 1.4))
    along = rng.uniform(-0.4, 0.4), HALF_WIDTH - edge, 0
    return _sheet((0, edge, bottom), along, (rng.uniform(-0.2, 0.2), 0, height))


def _sliver(rng: Draws, width: float | None = None) -> Mesh:
    tip, root = rng.uniform((-0.3, 0.0, 0.05), (0.3, 0.5, 2.0)), (0, HALF_WIDTH, rng.uniform(0, 2))
    width = 10 ** rng.uniform(-9, -3) if width is None else width
    return Mesh(np.array([tip, root, (tip + root) / 2 + (0, 0, width)]), _TRIANGLE)


def _line(rng: Draws) -> Mesh:
    """A triangle with no area."""
    return _sliver(rng, 0.0)


def _mat(rng: Draws) -> Mesh:
    """Something to step on or to stub a toe on."""
    half, edge = rng.uniform((0.005, -HALF_WIDTH), (0.4, 0.1))
    return shapes.box((-half, half), (edge, HALF_WIDTH), (0, 10 ** rng.uniform(-3.3, -1.1)))


def _sheet(corner: tuple, along: tuple, across: tuple) -> Mesh:
    shares = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return Mesh(corner + shares @ np.array([along, across], float), _QUAD)


def _end(rng: Draws, x: float, z: float) -> Place:
    return Place(
        (x, rng.uniform(-0.3, 0.3), z), rng.uniform(0, 360) if rng.random() < 0.4 else None
    )


def _world(meshes: dict[str, Mesh]) -> World:
    return World.from_parts([Part(name, m.vertices, m.faces) for name, m in meshes.items()])

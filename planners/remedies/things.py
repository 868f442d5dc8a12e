"""A world as the things that could be moved in it, and the world with one moved or gone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from planners.tasks import Task
from worlds.arrays import Bools, Floats, Ints
from worlds.solids import pieces_of
from worlds.wording import coordinates
from worlds.world import World

GROUND = re.compile(r"(?<![a-z])(floor|ground|terrain|slab|storey)(?! ?(lamp|fan))", re.IGNORECASE)
BUILDING = re.compile(
    r"wall|partition|column|pillar|lintel|jamb|(door|window) ?_?frame|beam|truss|roof|ceiling"
    r"|railing|balustrade|stair|step at",
    re.IGNORECASE,
)
WALL_HEIGHT, WALL_THICKNESS = 2.0, 0.35  # m: whatever is as high and as thin is a wall too
UNDERFOOT = 0.15  # m from a given height, within which a face is what is stood on
SPRAWLING, ROOM = 0.6, 3.0  # of the world, and m, both ways: so large a part is many things
TOUCHING = 0.02  # m between two bounds
RESTING = 0.05  # m by which one begins higher, to be on the other
SQUARE = 1.02  # of the least area, within which the world's axes will do
TURNS = np.radians(np.arange(0.0, 90.0, 1.0))  # tried for a thing's own axes


@dataclass(frozen=True, eq=False)
class Thing:
    """Some `faces` of a world, that move as one. A `piece` shares its name with others."""

    world: World
    name: str
    faces: Ints
    piece: bool = False

    @cached_property
    def points(self) -> Floats:
        return np.asarray(self.world.vertices[np.unique(self.world.faces[self.faces])])

    @cached_property
    def bounds(self) -> Floats:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def axes(self) -> Floats:
        """2×3: the level directions of the smallest upright box round it."""
        points = self.points[:: len(self.points) // 2000 + 1]
        turned = (points[:, 0] + 1j * points[:, 1])[:, None] * np.exp(-1j * TURNS)
        areas = np.ptp(turned.real, axis=0) * np.ptp(turned.imag, axis=0)
        angle = TURNS[0 if areas[0] <= SQUARE * areas.min() else areas.argmin()]
        return np.array([[np.cos(angle), np.sin(angle), 0.0], [-np.sin(angle), np.cos(angle), 0.0]])

    @cached_property
    def built_in(self) -> bool:
        """Whether it is part of the building, by its name or its shape."""
        if BUILDING.search(self.name):
            return True
        tall = np.ptp(self.bounds[:, 2]) >= WALL_HEIGHT
        return bool(tall and np.ptp(self.points @ self.axes.T, axis=0).min() <= WALL_THICKNESS)

    @property
    def parts(self) -> list[str]:
        return [self.world.part_names[n] for n in np.unique(self.world.part_of_face[self.faces])]

    @property
    def label(self) -> str:
        at = coordinates(self.bounds.mean(axis=0)[:2])
        return f"the piece of {self.name!r} at {at}" if self.piece else repr(self.name)

    def distance_to(self, point: Sequence[float]) -> float:
        """From its bounds."""
        return float(np.linalg.norm(np.clip(point, *self.bounds) - point))


def things_in(task: Task, in_the_way: Sequence[str]) -> list[Thing]:
    """All but the ground, and what the task's places rest on. Parts that are named `in_the_way` of
    a place are not taken for its ground. Parts named "Press/..." are one thing; one that holds a
    whole building falls into its connected pieces."""
    world, bearing = task.world, _bearing(task, in_the_way)
    names = [name.split("/")[0] or name for name in world.part_names]
    first: dict[str | int, int] = {}
    owner_of_part = [
        first.setdefault(names[n] if "/" in name else n, n)
        for n, name in enumerate(world.part_names)
    ]
    owners, uses = (
        np.array(owner_of_part)[world.part_of_face],
        Counter(names[n] for n in first.values()),
    )
    things = []
    for faces in _grouped(np.arange(len(owners)), owners):
        if GROUND.search(name := names[owners[faces[0]]]):
            continue
        piece, parts = uses[name] > 1, np.unique(world.part_of_face[faces])
        # A part by itself keeps its whole name, as "I/O cabinet" must.
        whole = Thing(world, world.part_names[parts[0]] if len(parts) == 1 else name, faces, piece)
        pieces = _pieces(whole) if _sprawls(whole) else [whole]
        things += [p for p in pieces if not (bearing[p.faces].any() or _sprawls(p))]
    return things


def _grouped(faces: Ints, labels: Ints) -> list[Ints]:
    order = np.argsort(labels, kind="stable")
    return np.split(faces[order], np.flatnonzero(np.diff(labels[order])) + 1)


def _sprawls(thing: Thing) -> bool:
    extent = np.ptp(_built_bounds(thing.world), axis=0)[:2]
    return bool((np.ptp(thing.bounds, axis=0)[:2] > np.maximum(SPRAWLING * extent, ROOM)).all())


def _built_bounds(world: World) -> Floats:
    """Without any floor that was added round the rest."""

    def measured() -> Floats:
        faces = world.faces[world.part_of_face < len(world.part_names) - (world.floor is not None)]
        points = world.vertices[np.unique(faces)] if len(faces) else world.vertices
        return np.array([points.min(axis=0), points.max(axis=0)])

    return world._derive("built bounds", measured)


def _pieces(whole: Thing) -> list[Thing]:
    labels = pieces_of(only(whole.world, whole.faces)).of_face
    return [replace(whole, faces=faces, piece=True) for faces in _grouped(whole.faces, labels)]


def _bearing(task: Task, in_the_way: Sequence[str]) -> Bools:
    """The faces that someone stands on, or the load rests on."""
    world = task.world
    bearing = np.zeros(len(world.faces), bool)
    triangles = world.vertices[world.faces]
    excused = np.isin(world.part_names, list(in_the_way))[world.part_of_face]
    for place in filter(None, (task.start, task.goal, task.pick, task.put, *task.via)):
        faces, heights = _crossed(triangles, place.position[:2])
        if len(place.position) == 3:
            faces = faces[np.abs(heights - place.position[2]) <= UNDERFOOT]
        bearing[faces[~excused[faces]]] = True
    return bearing


def _crossed(triangles: Floats, at: Sequence[float]) -> tuple[Ints, Floats]:
    """The faces that an upright line through a point crosses, and the heights at which it does."""
    x, y, z = (triangles - (*at, 0.0)).T
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
    total = weights.sum(axis=0)
    faces = np.flatnonzero((np.abs(total) > 1e-12) & (weights * np.sign(total) >= 0).all(axis=0))
    return faces, (weights * z).sum(axis=0)[faces] / total[faces]


def with_its_load(thing: Thing, others: Sequence[Thing]) -> Thing:
    """A thing with all that cannot stay behind: what stands on it or in it, and the parts above
    and below that share its first word, as "piano legs" does with "piano case"."""
    members, (low, high) = {thing: None}, np.array([one.bounds for one in others]).swapaxes(0, 1)
    waiting = [thing]
    for member in waiting:
        gaps = np.maximum(low - member.bounds[1], member.bounds[0] - high).max(axis=1)
        for other in (others[n] for n in np.flatnonzero(gaps <= TOUCHING).tolist()):
            if other not in members and _goes_along(other, member):
                members[other] = None
                waiting.append(other)
    return replace(thing, faces=np.concatenate([member.faces for member in members]))


def _goes_along(other: Thing, thing: Thing) -> bool:
    if other.bounds[0, 2] > thing.bounds[0, 2] + RESTING and _over(other, thing):
        return True
    ours, theirs = (re.findall(r"[^\W\d_]+", one.name) for one in (thing, other))
    return (
        ours != theirs and ours[:1] == theirs[:1] and (_over(other, thing) or _over(thing, other))
    )


def _over(upper: Thing, lower: Thing) -> bool:
    middle = upper.bounds.mean(axis=0)[:2]
    return bool(((lower.bounds[0, :2] <= middle) & (middle <= lower.bounds[1, :2])).all())


def only(world: World, faces: Ints | Bools) -> World:
    """The world of some faces, without the parts that have none of them."""
    parts, part_of_face = np.unique(world.part_of_face[faces], return_inverse=True)
    used, corners = np.unique(world.faces[faces], return_inverse=True)
    return World(
        world.vertices[used],
        corners.reshape(-1, 3),
        part_of_face,
        tuple(world.part_names[part] for part in parts),
        world.part_colors[parts],
        world.floor if parts[-1] == len(world.part_names) - 1 else None,
    )


def removed(things: Sequence[Thing]) -> World:
    """Their world without them."""
    stays = np.ones(len(things[0].world.faces), bool)
    stays[np.concatenate([thing.faces for thing in things])] = False
    return only(things[0].world, stays)


def shifted(thing: Thing, by: Floats) -> World:
    """Its world, with it moved."""
    world, faces = thing.world, thing.world.faces.copy()
    used, corners = np.unique(faces[thing.faces], return_inverse=True)
    faces[thing.faces] = len(world.vertices) + corners.reshape(-1, 3)
    vertices = np.vstack([world.vertices, world.vertices[used] + by])
    return only(replace(world, vertices=vertices, faces=faces), np.arange(len(faces)))

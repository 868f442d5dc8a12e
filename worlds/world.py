"""The world as a value: named parts made of triangles, in metres with z up."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError, check_range
from worlds.shapes import Mesh, join

Color = tuple[float, float, float]
Derived = TypeVar("Derived")

DEFAULT_COLOR: Color = (0.72, 0.72, 0.70)
FLOOR_NAME = "floor"
FLOOR_COLOR: Color = (0.82, 0.80, 0.76)
MAX_DERIVED = 16  # cached structures; each size of person adds two
FLOOR_BORDER = 3.0  # m of added ground beyond everything else: room to walk round the outside
FLOOR_MARGIN = 1.5  # m of it, at least, beyond a point that it must cover


@dataclass(frozen=True, eq=False)
class Part:
    """One named piece of a world: `vertices` is V×3, `faces` T×3, `color` RGB from 0 to 1."""

    name: str
    vertices: Floats
    faces: Ints
    color: Color = DEFAULT_COLOR


@dataclass(frozen=True, eq=False)
class World:
    """Everything that a body can touch. Build it with `from_parts`, and keep it to plan again.

    `vertices` is V×3 and `faces` T×3. `part_of_face` (T) indexes `part_names` and the rows of
    `part_colors`. `floor` is the height of the ground that `with_floor` added as the last part.
    """

    vertices: Floats
    faces: Ints
    part_of_face: Ints
    part_names: tuple[str, ...]
    part_colors: Floats
    floor: float | None = None
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_parts(cls, parts: Iterable[Part], floor: float | None = None) -> World:
        """Join parts into one world, checking that each is a finite triangle mesh."""
        kept = [part for part in parts if len(part.faces)]
        if not kept:
            raise InputError("the world has no triangles; give it at least one part with faces")
        whole = join(map(_checked, kept))
        return cls(
            vertices=whole.vertices,
            faces=whole.faces,
            part_of_face=np.repeat(np.arange(len(kept)), [len(part.faces) for part in kept]),
            part_names=tuple(part.name for part in kept),
            part_colors=np.array([part.color for part in kept], dtype=float),
            floor=floor,
        )

    def parts(self) -> list[Part]:
        """The named parts, each with only the vertices that it uses."""
        order = np.argsort(self.part_of_face, kind="stable")
        ends = np.cumsum(np.bincount(self.part_of_face, minlength=len(self.part_names)))
        groups = np.split(self.faces[order], ends[:-1])
        parts = []
        for name, color, faces in zip(self.part_names, self.part_colors, groups, strict=True):
            used, inverse = np.unique(faces, return_inverse=True)
            parts.append(Part(name, self.vertices[used], inverse.reshape(-1, 3), tuple(color)))
        return parts

    def with_floor(self, height: float, covering: Sequence[Sequence[float]] = ()) -> World:
        """This world with level ground at `height`, under all of it and the points `covering`."""
        check_range("floor", height, -MAX_COORDINATE, MAX_COORDINATE, "metres")
        (x0, y0), (x1, y1) = self._floor_extent(covering)
        corners = np.array([[x0, y0, height], [x1, y0, height], [x1, y1, height], [x0, y1, height]])
        ground = Part(FLOOR_NAME, corners, np.array([[0, 1, 2], [0, 2, 3]]), FLOOR_COLOR)
        return World._joined([self, World.from_parts([ground])], height)

    def _floor_extent(self, covering: Sequence[Sequence[float]]) -> Floats:
        """2×2. It grows by whole borders, so that tasks with nearby ends share one world."""
        points = np.array([*self.bounds[:, :2], *(point[:2] for point in covering)])
        beyond = np.abs([points.min(axis=0), points.max(axis=0)] - self.bounds[:, :2])
        borders = np.ceil((beyond + FLOOR_MARGIN) / FLOOR_BORDER)
        return np.asarray(self.bounds[:, :2] + borders * [[-FLOOR_BORDER], [FLOOR_BORDER]])

    @classmethod
    def _joined(cls, worlds: Sequence[World], floor: float | None = None) -> World:
        """The parts of all the worlds, in their order."""
        whole = join(Mesh(world.vertices, world.faces) for world in worlds)
        firsts = np.cumsum([0] + [len(world.part_names) for world in worlds[:-1]])
        return cls(
            whole.vertices,
            whole.faces,
            np.concatenate([w.part_of_face + n for w, n in zip(worlds, firsts, strict=True)]),
            tuple(name for world in worlds for name in world.part_names),
            np.concatenate([world.part_colors for world in worlds]),
            floor,
        )

    def _check_bounds(self) -> None:
        """For a world in metres, before any kernel or FCL sees it."""
        if not (np.abs(self.bounds) <= MAX_COORDINATE).all():
            raise InputError(
                f"the world has a vertex that is not a number within {MAX_COORDINATE:g} m of the "
                "origin; check its units and its place"
            )

    def part_name(self, face: int) -> str:
        """The name of the part that a face belongs to."""
        return self.part_names[self.part_of_face[face]]

    @cached_property
    def bounds(self) -> Floats:
        """2×3: the lowest and the highest corner of the triangles."""
        used = np.zeros(len(self.vertices), dtype=bool)
        used[self.faces] = True
        return np.array([self.vertices[used].min(axis=0), self.vertices[used].max(axis=0)])

    @cached_property
    def digest(self) -> str:
        """A hash of the geometry, which ties stored roadmaps to their world."""
        return hashlib.sha256(self.vertices.tobytes() + self.faces.tobytes()).hexdigest()

    def _derive(self, key: Hashable, build: Callable[[], Derived]) -> Derived:
        """A structure that follows from the geometry and `key`; the last few used are kept."""
        derived = self._derived.pop(key) if key in self._derived else build()
        self._derived[key] = derived
        if len(self._derived) > MAX_DERIVED:
            del self._derived[next(iter(self._derived))]
        return derived


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after those that are shared, so that a name finds one part."""
    totals, seen = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} {seen[name]}" if totals[name] > 1 else name)
    return distinct


def _checked(part: Part) -> Mesh:
    try:
        vertices = np.asarray(part.vertices, dtype=np.float64)
        faces = np.asarray(part.faces, dtype=np.int64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"part {part.name!r}: vertices and faces must be rows of three finite numbers"
        ) from None
    if vertices.ndim != 2 or vertices.shape[1] != 3 or faces.ndim != 2 or faces.shape[1] != 3:
        raise InputError(f"part {part.name!r}: vertices must be V×3 and faces T×3")
    if not np.isfinite(vertices).all():
        raise InputError(f"part {part.name!r} has a vertex that is not a finite number; repair it")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise InputError(f"part {part.name!r} has a face that uses a missing vertex; repair it")
    return Mesh(vertices, faces)

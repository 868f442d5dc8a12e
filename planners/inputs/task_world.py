"""A task's world: the file or scene of its [world] table, its objects, and its added floor."""

import inspect
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from planners.inputs.task_problems import item_label
from planners.inputs.task_sources import (
    Sources,
    beside,
    check_source,
    latest,
    mesh_of,
    once,
    table_named,
)
from planners.inputs.task_tables import ObjectTable, WorldTable, WorldTables
from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io import maps
from worlds.io.meshes import read_world
from worlds.io.model import check_size
from worlds.io.source import naming
from worlds.objects import Flight, Placed, block
from worlds.selection import without
from worlds.terrain import Terrain
from worlds.world import Part, World

Base = World | Terrain | FloorPlan | None

_STAIR_KEYS = {"riser", "tread", "width", "landing", "down"}


def checked_kind(file: WorldTables) -> str:
    """Whether the world is a "mesh", a "terrain" or a "floor plan", if its keys and its objects
    all suit that. No file is read."""
    table = file.world
    with table_named("world"):
        bare = table.floor is not None and table.model_fields_set == {"floor"}
        if not (bare and file.is_furnished()):
            _check_base(table)
        keys = table.model_fields_set - {"file", "scene"}
        kind = maps.kind_of(Path(table.file), keys) if table.file else "mesh"
        known = list(inspect.signature(_reader(kind)).parameters)[1:] + ["floor"] * (kind == "mesh")
        for key in sorted(keys.difference(known)):
            raise InputError(
                f"{key} is not for a {kind}, which takes {', '.join(known)}; remove it"
            )
    for index, item in enumerate(file.object):
        with naming(item_label("[[object]]", index, item.name), " "):
            if kind == "terrain":
                raise InputError("cannot stand on a terrain; remove it, or use a mesh of the site")
            _check_object(item)
    return kind


def pieces_of(
    file: WorldTables, kind: str, folder: Path, sources: Sources
) -> tuple[Base, list[Placed]]:
    """The world without its objects or its added floor, and the objects."""
    with table_named("world"):
        base = _base(file.world, kind, folder, sources)
    objects = []
    for index, (item, name) in enumerate(zip(file.object, _names(file.object), strict=True)):
        with naming(item_label("[[object]]", index, item.name), " "):
            if item.file is None:
                shape = _built(item, name)
            else:
                mesh = mesh_of(item, folder, sources, prefix=f"{name}/")
                shape = replace(mesh, part_names=tuple(f"{name}/{p}" for p in mesh.part_names))
            position = grounded(item.position or [0.0] * 3, file.world.floor, base)
            objects.append(Placed(name, shape, position, item.heading))
    return base, objects


def world_of(
    file: WorldTables, kind: str, folder: Path, sources: Sources, spots: Sequence[list[float]] = ()
) -> World | Terrain | FloorPlan:
    """Everything in one. The same tables give the very same world, with all that it has derived.
    An added floor reaches `spots` too."""
    key = folder, file.world, file.object
    world = latest(sources, "world", key, lambda: _joined(*pieces_of(file, kind, folder, sources)))
    height = file.world.floor
    if height is None:
        return world
    ends = [*file.stood_at(), *spots]
    if world is None:
        return _bare_floor(height, ends)
    extent = world._floor_extent(ends).tolist()
    return latest(sources, "floored", (key, extent), lambda: world.with_floor(height, ends))


def _check_base(table: WorldTable) -> None:
    if table.file is None and table.scene is None:
        raise InputError(
            "has neither file nor scene; give one of them, or floor = 0 and at least one [[object]]"
        )
    check_source(table, "scene")


def _check_object(item: ObjectTable) -> None:
    check_source(item, "box", "stairs")
    if item.stairs is None and (keys := sorted(item.model_fields_set & _STAIR_KEYS)):
        raise InputError(f"{keys[0]} is for stairs; remove it")
    if item.file is None:
        if item.position is None:
            raise InputError("position is missing; give [x, y] or [x, y, z], in metres")
        _built(item, "")


def _reader(kind: str) -> Any:
    """The readers of maps are imported on first use, which a task in a mesh is spared."""
    if kind == "mesh":
        return read_world
    return maps.read_terrain if kind == "terrain" else maps.read_floor_plan


def _base(table: WorldTable, kind: str, folder: Path, sources: Sources) -> Base:
    if table.scene is not None:
        from worlds.scenes import scene

        name, leave_out = table.scene, table.leave_out or ()
        whole = once(sources, ("scene", name), lambda: scene(name))
        return once(sources, ("scene", name, leave_out), lambda: without(whole, leave_out))
    if table.file is None:
        return None
    if kind == "mesh":
        return mesh_of(table, folder, sources)
    path = beside(folder, table.file)
    options = table.model_dump(exclude={"file", "floor"}, exclude_none=True)
    if table.cover is not None:
        options["cover"] = beside(folder, table.cover)
    with naming("file", " "):
        return once(sources, (path, options), lambda: _reader(kind)(path, **options))


def _names(items: Sequence[ObjectTable]) -> list[str]:
    """Objects that would share a name also get their numbers."""
    names = [
        item.name
        or (PureWindowsPath(item.file).stem if item.file else "box" if item.box else "stairs")
        for item in items
    ]
    uses = Counter(names)
    return [f"{name} {n}" if uses[name] > 1 else name for n, name in enumerate(names, 1)]


def _built(item: ObjectTable, name: str) -> World:
    if item.stairs is not None:
        return Flight(item.stairs, **item.model_dump(include=_STAIR_KEYS)).world(name)
    return block(name, item.box or ())


def grounded(given: list[float], floor: float | None, base: Base) -> tuple[float, float, float]:
    """A point with its z, which if it is not given is the floor's, or the one level there."""
    x, y, *heights = given
    if not heights and floor is not None:
        heights = [floor]
    elif not heights and isinstance(base, FloorPlan):
        heights = list(base.on_floor(given)[2:])
    elif not heights and isinstance(base, Terrain):
        cell = base.to_cells(np.array([given]))
        on_grid = ((cell >= -0.5) & (cell <= np.array(base.heights.shape[::-1]) - 0.5)).all()
        heights = [z for z in base.heights_at(cell).tolist() if on_grid and np.isfinite(z)]
    elif not heights and isinstance(base, World):
        from worlds.levels import levels_at

        heights = levels_at(base, x, y)
    if len(heights) != 1:
        levels = " and ".join(f"{z:.3f}" for z in heights)
        found = f"floors at z = {levels}" if heights else "no floor"
        raise InputError(f"position {given} has {found}; give it as [x, y, z]")
    return x, y, heights[0]


def _bare_floor(height: float, ends: list[list[float]]) -> World:
    """The floor that would be added to a world of just these points."""
    corners = np.array([[*end[:2], height] for end in ends])
    faces = np.repeat(np.arange(len(corners))[:, None], 3, axis=1)
    floored = World.from_parts([Part("", corners, faces)]).with_floor(height)
    return World.from_parts(floored.parts()[1:], height)


def _joined(base: Any, objects: list[Placed]) -> Any:
    if not objects:
        return base
    fixed = [] if base is None else [base.world if isinstance(base, FloorPlan) else base]
    sizes = [(len(w.faces), len(w.vertices)) for w in fixed + [item.world for item in objects]]
    triangles, vertices = np.sum(sizes, axis=0)
    with naming("the world with its objects", " "):
        check_size(triangles=triangles, vertices=vertices)
    return World._joined(fixed + [item.in_place() for item in objects])

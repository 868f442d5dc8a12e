"""A task from its TOML file. The whole file is checked before the world is read."""

import inspect
import re
import tomllib
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from mannequin.body import Mannequin
from mannequin.gait.course import Gait
from mannequin.gait.parametric import ATTRIBUTES, ParametricGait
from mannequin.load import Load
from planners.costs import cost_of
from planners.settings import Routing, Settings
from planners.task_tables import (
    GaitSource,
    LoadTable,
    MeshSource,
    PlaceTable,
    WorldTable,
    validated,
)
from planners.tasks import Place, Task
from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io import maps
from worlds.io.meshes import metres_in, read_world, up_axis
from worlds.io.source import MEGABYTE, decode, naming, read_bytes
from worlds.terrain import Terrain
from worlds.world import World

MAX_TASK_BYTES = 1 * MEGABYTE

_QUOTED_PATHS = re.compile(
    r"""\b(?:file|joint_map|cover)\s*=\s*"[^"\n]*"|"""
    r"""\bcaptures\s*=\s*\[(?:"[^"\n]*"|'[^'\n]*'|#.*|[\s,\xa0])*+"""
)
_STRING_OR_NO_BREAK_SPACE = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\xa0""")
_SEPARATOR = re.compile(r"\\\\|\\(?!u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")


def read_task(path: str | Path) -> Task[Any]:
    """Read a task file, with the world and the load that it names."""
    path = Path(path)
    with naming(path):
        file = validated(_parsed(decode(read_bytes(path, MAX_TASK_BYTES))))
        with _table("world"):
            _check_source(file.world, "scene")
            kind = _kind(file.world)
        with _table("mannequin"):
            mannequin = Mannequin(**dict(file.mannequin or ()))
        with _table("planner"):
            settings = Settings(**dict(file.planner or ()))
        with _table("route"):
            given: Any = {k: v.strip().lower() if isinstance(v, str) else v for k, v in file.route}
            cost, routing = given.pop("cost"), Routing(**given)
            cost_of(cost, routing.energy_model)
        for end in ("start", "goal"):
            with _table(end):
                _check_place(getattr(file, end), kind)
        with _table("gait"):
            gait = _gait(file.gait, path.parent)
        with _table("load"):
            load = _load(file.load, path.parent) if file.load else None
        with _table("world"):
            world = _world(file.world, kind, path.parent)
        with _table("start"):
            start = _place(file.start, world)
        with _table("goal"):
            goal = _place(file.goal, world)
        if isinstance(world, World) and file.world.floor is not None:
            world = world.with_floor(file.world.floor, [start.position, goal.position])
        return Task(world, start, goal, load, mannequin, cost, settings, gait, routing)


def _table(name: str) -> AbstractContextManager[None]:
    return naming(f"[{name}]", " ")


def _parsed(text: str) -> dict[str, Any]:
    # In "meshes\table.obj" the writer means a folder, not TOML's escape for a tab.
    text = _QUOTED_PATHS.sub(lambda found: _SEPARATOR.sub("/", found[0]), text)
    # Text pasted from a page or a mail has no-break spaces, which TOML allows only in strings.
    text = _STRING_OR_NO_BREAK_SPACE.sub(lambda found: found[1] or " ", text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().split("\n")[-1]
        raise InputError(
            f"is not valid TOML: {error}; correct {line.strip()[:80]!r} "
            '(TOML writes key = "text", key = 0.5, key = true and key = [1, 2])'
        ) from None


def _check_source(table: MeshSource, other: str) -> None:
    """A shape comes from a file or from the key `other`, and only a file can be converted."""
    if (table.file is None) == (getattr(table, other) is None):
        having = "neither file nor" if table.file is None else "both file and"
        raise InputError(f"has {having} {other}; give one of them")
    for key, check in (("units", metres_in), ("up", up_axis)):
        if getattr(table, key) is None:
            continue
        if table.file is None:
            raise InputError(f"{key} is for a file, and a {other} is in metres, z up; remove it")
        check(getattr(table, key))


def _beside(folder: Path, name: str) -> Path:
    return folder / name.replace("\\", "/")


def _gait(table: GaitSource, folder: Path) -> Gait:
    attributes = table.model_dump(include=set(ATTRIBUTES), exclude_none=True)
    if table.captures is None:
        for key in ("joint_map", "amc_rate"):
            if getattr(table, key) is not None:
                raise InputError(f"has {key} but no captures; give captures, or remove it")
        style = "normal" if table.style is None else table.style.strip().lower()
        return ParametricGait.named(style, **attributes)
    if table.style is not None or attributes:
        other = "style" if table.style is not None else next(iter(attributes))
        raise InputError(
            f"has both captures and {other}; captures have their own style, so give one"
        )
    from mannequin.capture.files import check_rate
    from mannequin.capture.roles import read_map
    from mannequin.gait.captured import CapturedGait

    paths = [_beside(folder, name) for name in table.captures]
    joint_map = None if table.joint_map is None else _beside(folder, table.joint_map)
    check_rate("amc_rate", table.amc_rate)
    if joint_map is not None:
        with naming(f"joint_map {joint_map}"):
            read_map(joint_map)
    with naming("captures", " "):
        return CapturedGait.from_files(paths, joint_map=joint_map, amc_rate=table.amc_rate)


def _mesh(table: MeshSource, folder: Path) -> World:
    with naming("file", " "):
        return read_world(_beside(folder, str(table.file)), table.units, table.up)


def _reader(kind: str) -> Any:
    """The readers of maps are imported on first use, which a task in a mesh is spared."""
    if kind == "mesh":
        return read_world
    return maps.read_terrain if kind == "terrain" else maps.read_floor_plan


def _kind(table: WorldTable) -> str:
    """Whether the world is a "mesh", a "terrain" or a "floor plan", if its keys all suit that."""
    keys = table.model_fields_set - {"file", "scene"}
    kind = maps.kind_of(Path(table.file), keys) if table.file else "mesh"
    known = list(inspect.signature(_reader(kind)).parameters)[1:] + ["floor"] * (kind == "mesh")
    for key in sorted(keys.difference(known)):
        raise InputError(f"{key} is not for a {kind}, which takes {', '.join(known)}; remove it")
    return kind


def _world(table: WorldTable, kind: str, folder: Path) -> World | Terrain | FloorPlan:
    if table.file is None:
        from worlds.scenes import scene

        return scene(str(table.scene))
    options = table.model_dump(exclude={"file", "floor"}, exclude_none=True)
    if table.cover is not None:
        options["cover"] = _beside(folder, table.cover)
    with naming("file", " "):
        return _reader(kind)(_beside(folder, table.file), **options)


def _check_place(table: PlaceTable, kind: str) -> None:
    degrees = sorted(table.model_fields_set & {"lat", "lon"})
    if degrees and kind != "terrain":
        raise InputError(f"lat and lon need terrain, and the world is a {kind}; give position")
    if degrees and table.position is not None:
        raise InputError(f"has both position and {degrees[0]}; give one of them")
    if len(degrees) == 1:
        raise InputError(f"has {degrees[0]} alone; give both lat and lon")
    if not degrees and table.position is None:
        raise InputError("position is missing; give [x, y] or [x, y, z], in metres, or lat and lon")


def _place(table: PlaceTable, world: Any) -> Place:
    return Place(table.position or world.locate(table.lat, table.lon), table.heading)


def _load(table: LoadTable, folder: Path) -> Load:
    _check_source(table, "box")
    if table.box is not None:
        return Load.box(table.box, table.mass, level=table.level, grasps=table.grasps)
    mesh = _mesh(table, folder)
    return Load.from_mesh(
        mesh.vertices, mesh.faces, table.mass, level=table.level, grasps=table.grasps
    )

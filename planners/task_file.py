"""A task from its TOML file. The whole file is checked before any mesh is read."""

import dataclasses
import difflib
import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from mannequin.body import Mannequin
from mannequin.gait.course import Gait
from mannequin.gait.parametric import ATTRIBUTES, STYLES, ParametricGait
from mannequin.load import Load
from planners.costs import COSTS, named_cost
from planners.settings import Settings
from planners.tasks import Place, Task
from worlds.errors import InputError
from worlds.io.meshes import MAX_COORDINATE, metres_in, read_world, up_axis
from worlds.io.source import MEGABYTE, decode, naming, read_bytes
from worlds.world import World

MAX_TASK_BYTES = 1 * MEGABYTE
MAX_REPORTED = 10  # problems in one message

_Metres = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Triple = Annotated[list[_Metres], Field(min_length=3, max_length=3)]
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_TERRAIN_KEYS = ("lat", "lon")
_QUOTED_PATHS = re.compile(
    r"""\b(?:file|joint_map)\s*=\s*"[^"\n]*"|"""
    r"""\bcaptures\s*=\s*\[(?:"[^"\n]*"|'[^'\n]*'|#.*|[\s,\xa0])*+"""
)
_STRING_OR_NO_BREAK_SPACE = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\xa0""")
_SEPARATOR = re.compile(r"\\\\|\\(?!u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")


class _Table(BaseModel):
    """A field's description completes "give …" in the message for a bad value."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class _MeshSource(_Table):
    file: str | None = Field(None, min_length=1, description="a mesh file's path, in quotes")
    units: str | None = Field(None, description='"m", "cm", "mm", "in" or "ft"')
    up: str | None = Field(None, description='"x", "y" or "z"')


class _World(_MeshSource):
    scene: str | None = Field(None, description="a built-in scene's name, in quotes")
    floor: _Metres | None = Field(None, description="the ground's height, in metres")


class _Mannequin(_Table):
    stature: float = Field(Mannequin.stature, description="a number, in metres")
    mass: float = Field(Mannequin.mass, description="a number, in kilograms")


class _Load(_MeshSource):
    box: _Triple | None = Field(None, description="[depth, width, height], in metres")
    mass: float = Field(description="a number, in kilograms")
    level: bool = Field(False, description=_KINDS[bool])
    grasps: list[_Triple] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="[[x, y, z], [x, y, z]] for the left and the right hand, in metres",
    )


class _Place(_Table):
    position: list[_Metres] = Field(
        min_length=2, max_length=3, description="[x, y] or [x, y, z], in metres"
    )
    heading: float | None = Field(None, description="degrees, counter-clockwise from +x")


class _Route(_Table):
    cost: str = Field(default=str(Task.cost), description=" or ".join(map(json.dumps, COSTS)))


def _settings_table() -> type[_Table]:
    kinds, defaults = get_type_hints(Settings), Settings()
    fields: dict[str, Any] = {}
    for name in (field.name for field in dataclasses.fields(Settings)):
        description = _KINDS.get(kinds[name], f"a value like {getattr(defaults, name)!r}")
        fields[name] = (kinds[name], Field(getattr(defaults, name), description=description))
    return create_model("_Planner", __base__=_Table, **fields)


class _GaitSource(_Table):
    style: str | None = Field(None, description=" or ".join(map(json.dumps, STYLES)))
    captures: list[str] | None = Field(
        None, min_length=1, description='a list of BVH or AMC files, as ["walk.bvh", "turn.bvh"]'
    )
    joint_map: str | None = Field(None, min_length=1, description="a map file's path, in quotes")
    amc_rate: float | None = Field(None, description="a number, in hertz")


def _gait_table() -> type[_Table]:
    number: Any = (float | None, Field(None, description=_KINDS[float]))
    return create_model("_Gait", __base__=_GaitSource, **dict.fromkeys(ATTRIBUTES, number))


_Planner: Any = _settings_table()
_Gait: Any = _gait_table()


class _File(_Table):
    world: _World = Field(description='a [world] table with file = "…" or scene = "…"')
    mannequin: _Mannequin | None = Field(None, description="one [mannequin] table")
    load: _Load | None = Field(None, description="one [load] table")
    start: _Place = Field(description="a [start] table with position = [x, y, z]")
    goal: _Place = Field(description="a [goal] table with position = [x, y, z]")
    gait: _Gait | None = Field(None, description="one [gait] table")
    route: _Route | None = Field(None, description="one [route] table")
    planner: _Planner | None = Field(None, description="one [planner] table")


_TABLES: dict[str, type[_Table]] = {
    name: (get_args(field.annotation) or (field.annotation,))[0]
    for name, field in _File.model_fields.items()
}


def read_task(path: str | Path) -> Task:
    """Read a task file, with the world and the load that it names."""
    path = Path(path)
    with naming(path):
        file = _validated(_parsed(decode(read_bytes(path, MAX_TASK_BYTES))))
        with _table("world"):
            _check_source(file.world, "scene")
        with _table("mannequin"):
            mannequin = Mannequin(**dict(file.mannequin or ()))
        with _table("planner"):
            settings = Settings(**dict(file.planner or ()))
        cost = (file.route or _Route()).cost.strip().lower()
        with _table("route"):
            named_cost(cost)
        start, goal = (Place(place.position, place.heading) for place in (file.start, file.goal))
        with _table("gait"):
            gait = _gait(file.gait or _Gait(), path.parent)
        with _table("load"):
            load = _load(file.load, path.parent) if file.load else None
        with _table("world"):
            world = _world(file.world, path.parent)
        if file.world.floor is not None:
            world = world.with_floor(file.world.floor, [start.position, goal.position])
        return Task(world, start, goal, load, mannequin, cost, settings, gait)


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


def _validated(tables: dict[str, Any]) -> _File:
    try:
        return _File.model_validate(tables)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better news.
        found = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        problems = (_problem(tables, item["loc"], item["type"]) for item in found[:MAX_REPORTED])
        raise InputError("\n  ".join(dict.fromkeys(problems))) from None


def _problem(tables: Mapping[str, Any], location: tuple[Any, ...], kind: str) -> str:
    if len(location) == 1:
        table, key, model, given = None, location[0], _File.model_fields, tables
    else:
        table, key = location[:2]
        model, given = _TABLES[table].model_fields, tables[table]
    if kind == "extra_forbidden":
        return _unknown(table, key, list(model))
    name = f"[{table}] {key}" if table else f"[{key}]"
    if kind == "missing":
        return f"{name} is missing; give {model[key].description}"
    value = json.dumps(given[key], default=str, ensure_ascii=False)
    value = value if len(value) <= 60 else f"{value[:60]}…"
    too_far = f", within {MAX_COORDINATE:g} of 0" if kind.endswith("than_equal") else ""
    return f"{name} is {value}; give {model[key].description}{too_far}"


def _unknown(table: str | None, key: str, known: list[str]) -> str:
    if table in ("start", "goal") and key in _TERRAIN_KEYS:
        return f"[{table}] lat and lon need terrain, which is not supported yet; give position"
    if (table, key) == ("gait", "frame_rate"):
        return "[gait] has no frame_rate; captures take amc_rate, and the motion's is in [planner]"
    homes = [f"[{name}]" for name, model in _TABLES.items() if key in model.model_fields]
    opening = f"[{table}] has no key {key!r}" if table else f"{key!r} is not a table of a task"
    close = difflib.get_close_matches(key.lower()[:100], known, n=1)
    if homes:
        return f"{opening}; it belongs under {' or '.join(homes)}"
    if close:
        return f"{opening}; did you mean {close[0]!r}?"
    return f"{opening}; use {', '.join(known)}"


def _check_source(table: _MeshSource, other: str) -> None:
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


def _gait(table: _GaitSource, folder: Path) -> Gait:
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


def _mesh(table: _MeshSource, folder: Path) -> World:
    with naming("file", " "):
        return read_world(_beside(folder, str(table.file)), table.units, table.up)


def _world(table: _World, folder: Path) -> World:
    if table.scene is None:
        return _mesh(table, folder)
    from worlds.scenes import scene

    return scene(table.scene)


def _load(table: _Load, folder: Path) -> Load:
    _check_source(table, "box")
    if table.box is not None:
        return Load.box(table.box, table.mass, level=table.level, grasps=table.grasps)
    mesh = _mesh(table, folder)
    return Load.from_mesh(
        mesh.vertices, mesh.faces, table.mass, level=table.level, grasps=table.grasps
    )

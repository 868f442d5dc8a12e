"""The tables of a task file, and a message that names the fix for each value that does not fit."""

import dataclasses
import difflib
import json
from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from mannequin.body import Mannequin
from mannequin.gait.parametric import ATTRIBUTES, STYLES
from planners.costs import COSTS
from planners.settings import Routing, Settings
from planners.tasks import Task
from worlds.errors import InputError
from worlds.io.meshes import MAX_COORDINATE
from worlds.objects import MAX_OBJECTS, Flight

MAX_REPORTED = 10  # problems in one message

_Metres = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Triple = Annotated[list[_Metres], Field(min_length=3, max_length=3)]
_Pair = Annotated[list[_Metres], Field(min_length=2, max_length=2)]
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class _Table(BaseModel):
    """A field's description completes "give …" in the message for a bad value."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class MeshSource(_Table):
    file: str | None = Field(None, min_length=1, description="a file's path, in quotes")
    units: str | None = Field(None, description='"m", "cm", "mm", "in" or "ft"')
    up: str | None = Field(None, description='"x", "y" or "z"')
    leave_out: list[str] | None = Field(
        None, description='a list of parts\' names or wildcards, as ["Roof*", "Door 2"]'
    )
    doors: str | None = Field(None, description='"open" or "shut"')
    joints: dict[str, float] | None = Field(
        None, description="a table of degrees or metres, such as { elbow = 90, slide = 0.2 }"
    )


class WorldTable(MeshSource):
    scene: str | None = Field(None, description="a built-in scene's name, in quotes")
    floor: _Metres | None = Field(None, description="the ground's height, in metres")
    crs: str | None = Field(None, description='a coordinate system in quotes, as "EPSG:32612"')
    band: int | None = Field(None, description="the number of the band of heights, from 1")
    nodata: float | None = Field(None, description="the value of cells with no height")
    cell: float | None = Field(None, description="the metres that a pixel is wide")
    origin: _Pair | None = Field(None, description="[x, y] of the lower left corner, in metres")
    height_range: _Pair | None = Field(None, description="[black, white], in metres")
    ground: str | float | None = Field(None, description="a ground type or a terrain factor")
    cover: str | None = Field(None, min_length=1, description="a raster's path, in quotes")
    cover_band: int | None = Field(None, description="the number of the band of cover, from 1")
    cover_types: str | dict[str, str | float] | None = Field(
        None, description='a legend\'s name, or a table such as { 11 = "water", 52 = 1.2 }'
    )
    riser: float | None = Field(None, description="the height of one step, in metres")
    colors: dict[str, str | float] | None = Field(
        None, description='a table such as { "#ff0000" = "wall", "#808080" = 0.2 }'
    )


class ObjectTable(MeshSource):
    name: str | None = Field(None, min_length=1, description="a name, in quotes")
    position: list[_Metres] | None = Field(
        None, min_length=2, max_length=3, description="[x, y] or [x, y, z], in metres"
    )
    heading: float = Field(0.0, description="degrees, counter-clockwise from +x")
    box: _Triple | None = Field(None, description="[x, y, z] sizes, in metres")
    stairs: int | None = Field(None, description="a whole number of steps")
    riser: float = Field(Flight.riser, description="the height of one step, in metres")
    tread: float = Field(Flight.tread, description="the depth of one step, in metres")
    width: float = Field(Flight.width, description="a number, in metres")
    landing: float = Field(Flight.landing, description="the length of the top, in metres")
    down: bool = Field(Flight.down, description=_KINDS[bool])


class _Mannequin(_Table):
    stature: float = Field(Mannequin.stature, description="a number, in metres")
    mass: float = Field(Mannequin.mass, description="a number, in kilograms")


class LoadTable(MeshSource):
    box: _Triple | None = Field(None, description="[depth, width, height], in metres")
    mass: float = Field(description="a number, in kilograms")
    level: bool = Field(False, description=_KINDS[bool])
    turn: _Triple | None = Field(None, description="[roll, pitch, yaw], in degrees")
    grasps: list[_Triple] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="[[x, y, z], [x, y, z]] for the left and the right hand, in metres",
    )


class PlaceTable(_Table):
    position: list[_Metres] | None = Field(
        None, min_length=2, max_length=3, description="[x, y] or [x, y, z], in metres"
    )
    lat: float | None = Field(None, description="degrees north, as a number")
    lon: float | None = Field(None, description="degrees east, as a number")
    heading: float | None = Field(None, description="degrees, counter-clockwise from +x")


class _Cost(_Table):
    cost: str = Field(default=str(Task.cost), description=" or ".join(map(json.dumps, COSTS)))


def _table_of(values: type, base: type[_Table]) -> Any:
    """A table with the fields of a dataclass. A field of several types is written as the first."""
    fields: dict[str, Any] = {}
    hints = get_type_hints(values)
    for field in dataclasses.fields(values):
        hint = hints[field.name]
        kind = (get_args(hint) or (hint,))[0]
        fields[field.name] = (kind, Field(field.default, description=_KINDS[kind]))
    return create_model(f"_{values.__name__}", __base__=base, **fields)


class GaitSource(_Table):
    style: str | None = Field(None, description=" or ".join(map(json.dumps, STYLES)))
    captures: list[str] | None = Field(
        None, min_length=1, description='a list of BVH or AMC files, as ["walk.bvh", "turn.bvh"]'
    )
    joint_map: str | None = Field(None, min_length=1, description="a map file's path, in quotes")
    amc_rate: float | None = Field(None, description="a number, in hertz")


def _gait_table() -> type[_Table]:
    number: Any = (float | None, Field(None, description=_KINDS[float]))
    return create_model("_Gait", __base__=GaitSource, **dict.fromkeys(ATTRIBUTES, number))


_Planner: Any = _table_of(Settings, _Table)
_Route: Any = _table_of(Routing, _Cost)
_Gait: Any = _gait_table()


class TaskTables(_Table):
    world: WorldTable = Field(description='a [world] table with file = "…" or scene = "…"')
    object: list[ObjectTable] = Field(
        default_factory=list,
        max_length=MAX_OBJECTS,
        description=f"up to {MAX_OBJECTS:,} tables, each headed [[object]] with double brackets",
    )
    mannequin: _Mannequin | None = Field(None, description="one [mannequin] table")
    load: LoadTable | None = Field(None, description="one [load] table")
    start: PlaceTable = Field(description="a [start] table with position = [x, y, z]")
    goal: PlaceTable = Field(description="a [goal] table with position = [x, y, z]")
    gait: _Gait = Field(default_factory=_Gait, description="one [gait] table")
    route: _Route = Field(default_factory=_Route, description="one [route] table")
    planner: _Planner | None = Field(None, description="one [planner] table")


_TABLES: dict[str, type[_Table]] = {
    name: (get_args(field.annotation) or (field.annotation,))[0]
    for name, field in TaskTables.model_fields.items()
}


def validated(tables: dict[str, Any]) -> TaskTables:
    try:
        return TaskTables.model_validate(tables)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better news.
        found = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        problems = (_problem(tables, item["loc"], item["type"]) for item in found[:MAX_REPORTED])
        raise InputError("\n  ".join(dict.fromkeys(problems))) from None


def object_label(index: int, name: object) -> str:
    """How a message names an object: by its number from 1, and its name if it has one."""
    return f"[[object]] {index + 1}" + (f" ({name[:60]!r})" if name and type(name) is str else "")


def _problem(tables: Mapping[str, Any], location: tuple[Any, ...], kind: str) -> str:
    if len(location) <= 1 + (location[0] == "object"):
        table, label, key, model, given = None, "", location[0], TaskTables.model_fields, tables
    elif location[0] == "object":
        table, index, key = location[:3]
        model, given = ObjectTable.model_fields, tables[table][index]
        label = object_label(index, given.get("name"))
    else:
        table, key = location[:2]
        label = f"[{table}]"
        model, given = _TABLES[table].model_fields, tables[table]
    if kind == "extra_forbidden":
        return _unknown(label, key, list(model))
    name = f"{label} {key}" if table else f"[{key}]"
    if kind == "missing":
        return f"{name} is missing; give {model[key].description}"
    value = json.dumps(given[key], default=str, ensure_ascii=False)
    value = value if len(value) <= 60 else f"{value[:60]}…"
    too_far = f", within {MAX_COORDINATE:g} of 0" if kind.endswith("than_equal") else ""
    return f"{name} is {value}; give {model[key].description}{too_far}"


def _unknown(label: str, key: str, known: list[str]) -> str:
    if (label, key) == ("[gait]", "frame_rate"):
        return "[gait] has no frame_rate; captures take amc_rate, and the motion's is in [planner]"
    homes = [
        "[[object]]" if name == "object" else f"[{name}]"
        for name, model in _TABLES.items()
        if key in model.model_fields
    ]
    opening = f"{label} has no key {key!r}" if label else f"{key!r} is not a table of a task"
    close = difflib.get_close_matches(key.lower()[:100], known, n=1)
    if homes:
        return f"{opening}; it belongs under {' or '.join(homes)}"
    if close:
        return f"{opening}; did you mean {close[0]!r}?"
    return f"{opening}; use {', '.join(known)}"

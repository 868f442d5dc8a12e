"""The tables of a task file."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from mannequin.body import SEXES, Mannequin
from mannequin.gait.parametric import ATTRIBUTES, STYLES
from planners.costs import COSTS
from planners.inputs.toml_text import VERSION
from planners.limits import StrainLimits
from planners.settings import Routing, Settings
from planners.tasks import MAX_WAYPOINTS, Task
from worlds.bounded import MAX_COORDINATE
from worlds.objects import MAX_OBJECTS, Flight

Metres = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Triple = Annotated[list[Metres], Field(min_length=3, max_length=3)]
Pair = Annotated[list[Metres], Field(min_length=2, max_length=2)]
Point = Annotated[list[Metres], Field(min_length=2, max_length=3)]
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")]
A_POINT, A_NAME = "[x, y] or [x, y, z], in metres", "a name in quotes, of up to 100 characters"
A_HEADING, A_LENGTH = "degrees, counter-clockwise from +x", "a number, in metres"
A_SPAN = "the shut leaf's two ends, as [[4, 0], [4, 0.9]]"
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class Table(BaseModel):
    """A field's description completes "give …" in the message for a bad value."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


def listed(heading: str, most: int) -> Any:
    """The field of a list of tables."""
    wanted = f"up to {most:,} tables, each headed [[{heading}]] with double brackets"
    return Field(default_factory=list, max_length=most, description=wanted)


class MeshSource(Table):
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
    floor: Metres | None = Field(None, description="the ground's height, in metres")
    crs: str | None = Field(None, description='a coordinate system in quotes, as "EPSG:32612"')
    band: int | None = Field(None, description="the number of the band of heights, from 1")
    nodata: float | None = Field(None, description="the value of cells with no height")
    cell: float | None = Field(None, description="the metres that a pixel is wide")
    origin: Pair | None = Field(None, description="[x, y] of the lower left corner, in metres")
    height_range: Pair | None = Field(None, description="[black, white], in metres")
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
    position: Point | None = Field(None, description=A_POINT)
    heading: float = Field(0.0, description=A_HEADING)
    box: Triple | None = Field(None, description="[x, y, z] sizes, in metres")
    stairs: int | None = Field(None, description="a whole number of steps")
    riser: float = Field(Flight.riser, description="the height of one step, in metres")
    tread: float = Field(Flight.tread, description="the depth of one step, in metres")
    width: float = Field(Flight.width, description=A_LENGTH)
    landing: float = Field(Flight.landing, description="the length of the top, in metres")
    down: bool = Field(Flight.down, description=KINDS[bool])


class MannequinTable(Table):
    stature: float = Field(Mannequin.stature, description=A_LENGTH)
    mass: float = Field(Mannequin.mass, description="a number, in kilograms")
    sex: str | None = Field(None, description=" or ".join(map(json.dumps, SEXES)))
    percentile: float | None = Field(None, description="a number, such as 5, 50 or 95")


class LoadTable(MeshSource):
    box: Triple | None = Field(None, description="[depth, width, height], in metres")
    mass: float = Field(description="a number, in kilograms")
    level: bool = Field(False, description=KINDS[bool])
    turn: Triple | None = Field(None, description="[roll, pitch, yaw], in degrees")
    grasps: list[Triple] | None = Field(
        None,
        min_length=2,
        max_length=2,
        description="[[x, y, z], [x, y, z]] for the left and the right hand, in metres",
    )


class PlaceTable(Table):
    position: Point | None = Field(None, description=A_POINT)
    lat: float | None = Field(None, description="degrees north, as a number")
    lon: float | None = Field(None, description="degrees east, as a number")
    heading: float | None = Field(None, description=A_HEADING)


class SpotTable(Table):
    position: Point = Field(description=A_POINT)
    heading: float | None = Field(None, description=A_HEADING)


def _one_of(names: Iterable[str]) -> str:
    return " or ".join([*map(json.dumps, names), "a plug-in's name"])


class _Cost(Table):
    cost: str = Field(default=str(Task.cost), description=_one_of(COSTS))


def table_of(values: type, base: type[Table]) -> Any:
    """A table with the fields of a dataclass. A field of several types is written as the first."""
    fields: dict[str, Any] = {}
    hints = get_type_hints(values)
    for field in dataclasses.fields(values):
        hint = hints[field.name]
        kind = (get_args(hint) or (hint,))[0]
        fields[field.name] = (kind, Field(field.default, description=KINDS[kind]))
    return create_model(f"_{values.__name__}", __base__=base, **fields)


class GaitSource(Table):
    style: str | None = Field(None, description=_one_of(STYLES))
    captures: list[str] | None = Field(
        None, min_length=1, description='a list of BVH or AMC files, as ["walk.bvh", "turn.bvh"]'
    )
    joint_map: str | None = Field(None, min_length=1, description="a map file's path, in quotes")
    amc_rate: float | None = Field(None, description="a number, in hertz")


def _gait_table() -> type[Table]:
    number: Any = (float | None, Field(None, description=KINDS[float]))
    return create_model("_Gait", __base__=GaitSource, **dict.fromkeys(ATTRIBUTES, number))


_Planner: Any = table_of(Settings, Table)
RouteTable: Any = table_of(Routing, _Cost)
_Limits: Any = table_of(StrainLimits, Table)
_Gait: Any = _gait_table()


class FileTables(Table):
    """A whole file, of the kind that messages call `noun`."""

    noun: ClassVar[str]

    version: int = VERSION  # which is checked as the text is read


class WorldTables(FileTables):
    """What tasks, scenarios and crowds share."""

    world: WorldTable = Field(description='a [world] table with file = "…" or scene = "…"')
    object: list[ObjectTable] = listed("object", MAX_OBJECTS)

    def stood_at(self) -> list[list[float]]:
        """The points that an added floor must reach."""
        return []

    def is_furnished(self) -> bool:
        """Whether a bare floor would have anything on it."""
        return bool(self.object)


class WalkTables(WorldTables):
    """What tasks and scenarios share."""

    mannequin: MannequinTable | None = Field(None, description="one [mannequin] table")
    load: LoadTable | None = Field(None, description="one [load] table")
    start: PlaceTable = Field(description="a [start] table with position = [x, y, z]")
    goal: PlaceTable = Field(description="a [goal] table with position = [x, y, z]")
    gait: _Gait = Field(default_factory=_Gait, description="one [gait] table")
    route: RouteTable = Field(default_factory=RouteTable, description="one [route] table")
    planner: _Planner | None = Field(None, description="one [planner] table")

    def stood_at(self) -> list[list[float]]:
        return [end.position for end in (self.start, self.goal) if end.position]


class TaskTables(WalkTables):
    noun: ClassVar[str] = "task"

    pick: SpotTable | None = Field(None, description="one [pick] table")
    via: list[SpotTable] = listed("via", MAX_WAYPOINTS)
    put: SpotTable | None = Field(None, description="one [put] table")
    partner: MannequinTable | None = Field(None, description="one [partner] table")
    limits: _Limits | None = Field(None, description="one [limits] table")

    def stood_at(self) -> list[list[float]]:
        spots = filter(None, (self.pick, *self.via, self.put))
        return super().stood_at() + [spot.position for spot in spots]

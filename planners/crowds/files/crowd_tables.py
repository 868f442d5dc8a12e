"""The tables of a crowd file. Times take several forms, and are checked as they are read."""

import unicodedata
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, create_model

from planners.crowds.crowd import MAX_DOORS, MAX_PEOPLE, Crowd, Habits
from planners.crowds.files.written_times import A_DURATION, A_TIME
from planners.crowds.venues import VENUE_KINDS, Venue
from planners.crowds.walking import Walking
from planners.inputs.task_tables import (
    A_HEADING,
    A_LENGTH,
    A_NAME,
    A_SPAN,
    KINDS,
    LoadTable,
    Name,
    PlaceTable,
    Point,
    RouteTable,
    Table,
    WorldTables,
    listed,
    table_of,
)

MAX_TABLES = 10_000  # of one kind
MAX_ROSTERS = 100
TRAITS = ("character", "strength", "rank", "speed", "width", "stature", "mass")

_LISTED = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
# Names must match those of a roster, whose cells have plain spaces, and "é" as one character.
_COMPOSED = AfterValidator(lambda name: " ".join(unicodedata.normalize("NFC", name).split()))
_Name = Annotated[Name, _COMPOSED]
_Names = Annotated[list[Annotated[str, _COMPOSED]], _LISTED]
_PEOPLE, _PLACES = (f"a {kind}'s name in quotes, or a list of them" for kind in ("person", "place"))
_RANGE = ", or [least, most]"


def _spelled_out(visits: object) -> object:
    if not isinstance(visits, list):
        return visits
    return [{"place": visit} if isinstance(visit, str) else visit for visit in visits]


class CrowdTable(Table):
    begins: Any = Field(Crowd.begins, description=A_TIME)
    time_limit: Any = Field(Crowd.time_limit, description=A_DURATION)
    frame_rate: int = Field(Crowd.frame_rate, description="a whole number of frames a second")
    filmed: list[Any] | None = Field(
        None, min_length=2, max_length=2, description='two times, as ["9:00", "9:01"]'
    )
    roster: Annotated[list[str], _LISTED] = Field(
        [], max_length=MAX_ROSTERS, description="a CSV file's path in quotes, or a list of them"
    )
    seed: int = Field(0, ge=0, description="a whole number from 0 up")


class VenueTable(PlaceTable):
    name: _Name = Field(description=A_NAME)
    kind: str = Field(Venue.kind, description=" or ".join(f'"{kind}"' for kind in VENUE_KINDS))
    width: float = Field(Venue.width, description=A_LENGTH)
    depth: float | None = Field(None, description=A_LENGTH)
    capacity: int | None = Field(None, description="a whole number of people")
    service: Any = Field(Venue.service, description=A_DURATION)


class DoorTable(Table):
    name: _Name | None = Field(None, description=A_NAME)
    span: list[Point] = Field(min_length=2, max_length=2, description=A_SPAN)
    closes: Any = Field([], description=f"{A_TIME}, or a list of them")
    opens: Any = Field([], description=f"{A_TIME}, or a list of them")
    period: Any = Field(None, description=A_DURATION)


class VisitTable(Table):
    place: _Names = Field(description=_PLACES)
    at: Any = Field(None, description=A_TIME)
    until: Any = Field(None, description=A_TIME)
    stay: Any = Field(None, description=A_DURATION)


class Someone(Table):
    """What a person and a group share."""

    name: _Name = Field(description=A_NAME)
    heading: float | None = Field(None, description=A_HEADING)
    enters: Any = Field(None, description=A_TIME)
    friends: _Names = Field([], description=_PEOPLE)
    dislikes: _Names = Field([], description=_PEOPLE)
    leisure: _Names = Field([], description=_PLACES)
    load: LoadTable | None = Field(None, description="{ box = [0.3, 0.5, 0.3], mass = 8 }")
    schedule: Annotated[list[VisitTable], BeforeValidator(_spelled_out)] = Field(
        [], description='a list of visits, as [{ place = "hall", at = "9:00" }, "gate"]'
    )


class _Person(Someone):
    start: _Name | Point = Field(description="a place's name in quotes, or [x, y] or [x, y, z]")
    whole_body: bool = Field(False, description=KINDS[bool])


class _Group(Someone):
    count: int = Field(description=f"a whole number of people, up to {MAX_PEOPLE:,}")
    start: Point | Annotated[_Names, Field(min_length=1)] = Field(
        description=f"{_PLACES}, or [x, y] or [x, y, z]"
    )
    party: int | Annotated[list[int], Field(min_length=2, max_length=2)] = Field(
        1, description=f"a whole number of friends{_RANGE}"
    )
    whole_body: bool | int = Field(False, description="true, false, or how many of the first")


def _with_traits(base: type[Table], kind: Any, wanted: str) -> Any:
    field: Any = (kind | None, Field(None, description=wanted))
    return create_model(base.__name__, __base__=base, **dict.fromkeys(TRAITS, field))


_Drawn = float | Annotated[list[float], Field(min_length=2, max_length=2)] | dict[str, float]
PersonTable: Any = _with_traits(_Person, float, KINDS[float])
GroupTable: Any = _with_traits(_Group, _Drawn, f"a number{_RANGE}, or {{ mean = 1, sd = 0.1 }}")
_Habits: Any = table_of(Habits, Table)
_Walking: Any = table_of(Walking, Table)


class CrowdTables(WorldTables):
    noun: ClassVar[str] = "crowd"

    crowd: CrowdTable = Field(CrowdTable.model_construct(), description="one [crowd] table")
    route: RouteTable = Field(default_factory=RouteTable, description="one [route] table")
    habits: _Habits | None = Field(None, description="one [habits] table")
    walking: _Walking | None = Field(None, description="one [walking] table")
    place: list[VenueTable] = listed("place", MAX_TABLES)
    door: list[DoorTable] = listed("door", MAX_DOORS)
    person: list[PersonTable] = listed("person", MAX_TABLES)
    group: list[GroupTable] = listed("group", MAX_TABLES)

    def stood_at(self) -> list[list[float]]:
        points = [place.position for place in self.place if place.position]
        return points + [end for door in self.door for end in door.span]

    def is_furnished(self) -> bool:
        return True  # An open field will do for a crowd.

"""People from CSV files: a row for each visit, with a person's traits on their first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from mannequin.load import Load
from planners.crowds.files.crowd_tables import TRAITS
from planners.crowds.files.written_people import TIMES, check_size, person_of, visit_of
from planners.crowds.files.written_times import UNITS
from planners.crowds.people import Person, Visit
from planners.inputs.sheets import Sheet, is_number
from worlds.errors import InputError
from worlds.io.source import naming

_VISIT = ("place", "at", "until", "stay")
_SPOT = ("x", "y", "z")
_LOAD = ("load_depth", "load_width", "load_height", "load_mass")
_CLOCK = ("s", "h:mm", "hh:mm", "h:mm:ss", "hh:mm:ss")
# With the units that a heading may name.
COLUMNS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("name", "start", "enters", *_VISIT, *TRAITS), ()),
    **dict.fromkeys(("friends", "dislikes", "leisure", "whole_body"), ()),
    **dict.fromkeys((*_SPOT, *_LOAD, "stature", "width"), ("m",)),
    **dict.fromkeys(("mass", "load_mass"), ("kg",)),
    **dict.fromkeys(("enters", "at", "until"), _CLOCK),
    "stay": (*UNITS, "h:mm", "hh:mm", "h:mm:ss", "hh:mm:ss"),
    "speed": ("m/s",),
    "heading": ("degrees", "deg", "°"),
}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "wahr", "vrai"), True),
    **dict.fromkeys(("no", "n", "false", "0", "falsch", "faux"), False),
}
_box = lru_cache(maxsize=256)(Load.box)


@dataclass
class _Rows:
    """One person's cells, each trait with its line."""

    sheet: Sheet
    line: int
    traits: dict[str, tuple[int, str]] = field(default_factory=dict)
    visits: list[tuple[int, dict[str, str]]] = field(default_factory=list)


def read_rosters(
    paths: Sequence[Path], places: Collection[str], others: Sequence[Person]
) -> list[Person]:
    """`places` and `others` are the rest of the crowd, whose names a cell may hold."""
    found: list[tuple[str, _Rows]] = []
    visits = sum(len(person.schedule) for person in others)
    for path in paths:
        people = _gathered(Sheet(path, COLUMNS), len(others) + len(found), visits)
        found += people.items()
        visits += sum(len(rows.visits) for rows in people.values())
    names = {name for name, _ in found} | {person.name for person in others}
    return [_person(name, rows, places, names) for name, rows in found]


def _gathered(sheet: Sheet, earlier: int, visits: int) -> dict[str, _Rows]:
    if "name" not in sheet.units:
        raise InputError(f"{sheet.path}: has no column name; add it, with each person's own")
    people: dict[str, _Rows] = {}
    name = ""
    for line, row in sheet.rows():
        with naming(sheet.origin(line)):
            visit = {key: row.pop(key) for key in _VISIT if key in row}
            if "name" not in row and (row or not name):
                raise InputError(
                    "name is empty; only a further visit of the person above may omit it"
                )
            name = row.pop("name", name)
            rows = people.setdefault(name, _Rows(sheet, line))
            for key, cell in row.items():
                first, before = rows.traits.setdefault(key, (line, cell))
                if cell != before:
                    raise InputError(
                        f"{name}: {key} is {cell!r}, but {before!r} on line {first}; give it "
                        "once, or give two people two names"
                    )
            rows.visits += [(line, visit)] * bool(visit)
            visits += bool(visit)
            check_size(earlier + len(people), visits)
    if not people:
        raise InputError(f"{sheet.path}: has nobody under its header; add a row for each visit")
    return people


def _person(name: str, rows: _Rows, places: Collection[str], people: Collection[str]) -> Person:
    sheet, given, schedule = rows.sheet, dict[str, Any](name=name), list[Visit]()
    for key, (line, cell) in rows.traits.items():
        with naming(f"{sheet.origin(line)}: {name}"):
            given[key] = _value(sheet, key, cell, places if key == "leisure" else people)
    for line, cells in rows.visits:
        with naming(f"{sheet.origin(line)}: {name}"):
            visit = {key: _value(sheet, key, cell, places) for key, cell in cells.items()}
            schedule.append(visit_of({"place": ()} | visit, sheet.origin(line)))
    with naming(f"{sheet.origin(rows.line)}: {name}"):
        spot = {key: given.pop(key) for key in _SPOT if key in given}
        if "start" in given and spot:
            raise InputError(f"has both start and {next(iter(spot))}; give one of them")
        if "start" not in given and not {"x", "y"} <= spot.keys():
            raise InputError(
                "start is missing; give a place, or x and y, or else spell the name as on the "
                "person's first row"
            )
        if load := {key: given.pop(key) for key in _LOAD if key in given}:
            if missing := [key for key in _LOAD if key not in load]:
                raise InputError(f"{missing[0]} is missing; a load needs {', '.join(_LOAD)}")
            with naming("the load's", " "):
                given["load"] = _box(tuple(load.values())[:3], load["load_mass"])
        return person_of({"start": list(spot.values())} | given, schedule, sheet.origin(rows.line))


def _value(sheet: Sheet, key: str, cell: str, known: Collection[str]) -> Any:
    if key == "start":
        return cell
    if key in ("place", "friends", "dislikes", "leisure"):
        return _names(cell, known)
    if key == "whole_body":
        if cell.lower() not in _ANSWERS:
            raise InputError(f"whole_body is {cell[:60]!r}; give yes or no")
        return _ANSWERS[cell.lower()]
    if key in TIMES:
        return TIMES[key](key, _time(sheet, key, cell))
    return sheet.number(key, cell, large=key in _SPOT)


def _time(sheet: Sheet, key: str, cell: str) -> float | str:
    unit = sheet.units[key]
    if not is_number(cell):
        return (
            f"{cell}:00" if key == "stay" and unit.endswith("mm") and cell.count(":") == 1 else cell
        )
    seconds = sheet.number(key, cell, large=True) * UNITS.get(unit, 1.0)
    if unit not in UNITS and (unit or 0.0 < seconds < 1.0):
        raise InputError(
            f"{key} is {cell!r}, which may be a spreadsheet's fraction of a day; format the column "
            f'as a time, or head it "{key} (s)"'
        )
    return seconds


def _names(cell: str, known: Collection[str]) -> list[str]:
    """A name may itself hold a comma."""
    mark = next((mark for mark in "|;," if mark in cell), "|")
    return [cell] if cell in known else [name.strip() for name in cell.split(mark) if name.strip()]

"""Which columns of a table of people hold their stature and mass, and in what units."""

import re
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from planners.inputs.sheets import Sheet, plain
from worlds.errors import InputError

INCH, POUND = 0.0254, 0.45359237  # m, kg
TENTHS = "tenths of a kg"
MAX_CELL = 100  # characters in which a unit is looked for
UNITS = {
    "stature": {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": INCH, "ft": 12 * INCH},
    "mass": {"kg": 1.0, "lb": POUND, TENTHS: 0.1, "g": 0.001},
}
# Where the median of any group of adults lies. A unit that no heading gives must put it there.
USUAL_STATURE, USUAL_INDEX = (1.2, 2.2), (15.0, 42.0)  # m; kg/m²

_SPELLINGS = {
    spelling: unit
    for unit, spellings in {
        "m": "m metre metres meter meters",
        "cm": "cm cms centimetres centimeters",
        "mm": "mm millimetres millimeters",
        "in": 'in ins inch inches "',
        "ft": "ft feet",
        "kg": "kg kgs kilo kilos kilograms",
        "lb": "lb lbs pound pounds",
        "g": "g grams",
        TENTHS: "hg kg*10 0.1kg",
    }.items()
    for spelling in spellings.split()
}
# The likeliest first: ANSUR II has a measured `stature`, and a `Heightin` that people reported.
_NAMES = {
    "stature": "stature body_height bodyheight standing_height height ht bmxht",
    "mass": "mass body_mass body_weight bodyweight weight wt bmxwt",
}
NAME = (
    *("name", "full_name", "id", "subjectid", "subject_id", "subject_number", "subject", "seqn"),
    *("person", "employee", "worker", "employee_id", "participant"),
)
SEX = ("sex", "gender", "riagendr")
# Each heading's measure, and the unit in it.
_HEADINGS = {
    f"{name}{suffix}": (measure, unit)
    for measure, names in _NAMES.items()
    for name in names.split()
    for suffix, unit in [("", "")]
    + [(joint + s, u) for s, u in _SPELLINGS.items() for joint in ("", "_", ".", "_in_")]
    if not unit or unit in UNITS[measure]
}
COLUMNS: Mapping[str, tuple[str, ...]] = dict.fromkeys((*_HEADINGS, *NAME, *SEX), ())

_WITH_UNIT = re.compile(r"(.*?) ?([a-z]+|\")\.?")
_FEET_AND_INCHES = re.compile(r"(\d) ?(?:['’′]|ft) ?(\d[\d.,]*)? ?(?:[\"”″]|''|in)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,' ]\d{3}")
_SMALL_UNITS = ("mm", TENTHS, "g")  # in which 1.750 can only be 1750


class Cell(NamedTuple):
    """A number, what it would be if its mark parted thousands, and the unit written beside it."""

    number: float
    grouped: float
    unit: str = ""

    def converted(self, measure: str, unit: str) -> float:
        unit = self.unit or unit
        return (self.grouped if unit in _SMALL_UNITS else self.number) * UNITS[measure][unit]


def column_of(sheet: Sheet, measure: str) -> str:
    """Of several that would do, the one in metric units, or else with the likeliest name."""
    found = [key for key in sheet.units if _HEADINGS.get(key, ("",))[0] == measure]
    if not found:
        other = "height" if measure == "stature" else "weight"
        raise InputError(f"has no column for the {measure}; head one {measure} or {other}")
    names = _NAMES[measure].split()

    def rank(key: str) -> tuple[bool, int]:
        imperial = _unit_in(sheet, key) in ("in", "ft", "lb")
        return imperial, next(n for n, name in enumerate(names) if key.startswith(name))

    best, *rest = sorted(found, key=rank)
    if rest and rank(rest[0]) == rank(best):
        raise InputError(
            f"both {best} and {rest[0]} may be the {measure}; begin one heading with # to skip it"
        )
    return best


def cell_of(sheet: Sheet, key: str, text: str) -> Cell:
    measure, lowered, unit = _HEADINGS[key][0], plain(text) * (len(text) <= MAX_CELL), ""
    if measure == "stature" and (feet := _FEET_AND_INCHES.fullmatch(lowered)):
        inches = 12 * int(feet[1]) + sheet.number(key, feet[2] or "0")
        return Cell(inches, inches, "in")
    if (parts := _WITH_UNIT.fullmatch(lowered)) and _SPELLINGS.get(parts[2]) in UNITS[measure]:
        text, unit = parts[1], _SPELLINGS[parts[2]]
    if _THOUSANDS.fullmatch(text):
        whole = float(text[:-4] + text[-3:])
        return Cell(whole / 1000, whole, unit)
    number = sheet.number(key, text)
    return Cell(number, number, unit)


def unit_of(sheet: Sheet, key: str, cells: Sequence[Cell], statures: Sequence[float] = ()) -> str:
    """The unit of a column's bare numbers. A mass is judged by the people's `statures`."""
    measure, headed = _HEADINGS[key][0], _unit_in(sheet, key)
    if headed and headed not in UNITS[measure]:
        raise InputError(f"the column {key} is in {headed[:60]!r}; use {', '.join(UNITS[measure])}")
    # ANSUR II's weightkg is in tenths.
    units = ["kg", TENTHS] if key == "weightkg" else [headed] if headed else list(UNITS[measure])
    bare = [cell for cell in cells if not cell.unit]
    if not bare:
        return cells[0].unit
    square = median(statures) ** 2 if statures else 1.0
    low, high = USUAL_INDEX if statures else USUAL_STATURE
    middles = {unit: median(cell.converted(measure, unit) for cell in bare) for unit in units}
    fitting = [unit for unit in units if low * square <= middles[unit] <= high * square]
    # 5.10 may be five feet ten, so feet are never guessed. 1.750 is the same in m and in mm.
    fitting = [unit for unit in fitting if unit != "ft"]
    if len(units) == 1 or len({round(middles[unit], 6) for unit in fitting}) == 1:
        return (fitting or units)[0]
    middle, example = median(cell.number for cell in bare), "kg" if statures else "cm"
    doubt = f"may be in {' or '.join(fitting)}" if fitting else f"is no adult's {measure}"
    raise InputError(
        f"the column {key} has a median of {middle:g}, which {doubt}; "
        f'put its unit in its heading, as "{measure} ({example})"'
    )


def is_unit(text: str) -> bool:
    return any(_spelled(text) in units for units in UNITS.values())


def _unit_in(sheet: Sheet, key: str) -> str:
    return _spelled(sheet.units[key]) or _HEADINGS[key][1]


def _spelled(text: str) -> str:
    written = plain(text).strip("()[]").removeprefix("in ")
    return _SPELLINGS.get(written.replace(" ", "").rstrip("."), written)

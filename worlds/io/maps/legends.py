"""From the codes of a ground-cover raster to types of ground."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.cover import terrain_factor
from worlds.errors import InputError
from worlds.io.maps.checks import is_number, wrong
from worlds.io.maps.grid import HUGE, SENTINELS, strips
from worlds.io.source import naming
from worlds.terrain import MAX_GROUND_TYPES

Ground = str | float
Legend = list[tuple[int, int, Ground | None]]  # the first and last code; None is "no value"

MAX_LISTED = 30

# The classes are their publishers'. The type of ground for each is our own judgement.
LEGENDS: dict[str, dict[Ground | None, str]] = {
    "nlcd": {
        None: "0 250",
        "water": "11",
        "packed snow": "12",
        "paved": "22-24",  # developed
        "dirt road": "21 31",  # developed open space, barren land
        "light brush": "51 71-74 81-82",  # dwarf scrub, herbs, pasture, crops
        "heavy brush": "41-43 52",  # forest, shrub
        "bog": "90 95",  # wetland
    },
    "worldcover": {
        None: "0",
        "heavy brush": "10 20",  # trees, shrub
        "light brush": "30 40 100",  # grass, crops, moss
        "paved": "50",
        "dirt road": "60",  # bare
        "packed snow": "70",
        "water": "80",
        "bog": "90 95",  # wetland, mangroves
    },
    "fbfm40": {
        None: "0",
        "paved": "91",
        "packed snow": "92",
        "water": "98",
        "dirt road": "99",  # bare
        "light brush": "93 101-109 121-124 181-189",  # crops, grass, grass-shrub, timber litter
        "heavy brush": "141-149 161-165 201-204",  # shrub, timber understory, slash
    },
}

_CODES = re.compile(r"\s*(-?\d{1,9})\s*(?:[-–]\s*(-?\d{1,9})\s*)?")


def ground_type(ground: Any) -> Ground:
    """A valid name or terrain factor."""
    if not (isinstance(ground, str | float) or is_number(ground)):
        raise wrong("the ground type", ground, 'give a name such as "dirt road", or a factor')
    terrain_factor(ground)
    return ground if isinstance(ground, str) else float(ground)


def parse(cover_types: object) -> Legend:
    """A built-in legend or a task's own, with its narrowest ranges first."""
    if isinstance(cover_types, str) and (named := LEGENDS.get(cover_types.strip().lower())):
        return [(*_range(key), ground) for ground, keys in named.items() for key in keys.split()]
    if not isinstance(cover_types, Mapping | None):
        fix = f'use {", ".join(LEGENDS)}, or a table such as {{ 11 = "water", 41-43 = 1.5 }}'
        raise wrong("cover_types", cover_types, fix)
    legend: Legend = []
    for key, ground in (cover_types or {}).items():
        codes = _range(key)
        with naming(f"cover_types.{key}"):
            legend.append((*codes, ground_type(ground)))
    return sorted(legend, key=lambda entry: entry[1] - entry[0])


def classify(
    codes: NDArray[np.float32], legend: Legend, default: Ground
) -> tuple[NDArray[np.uint8], tuple[Ground, ...]]:
    """Each cell's place among the types of ground, and those types, of which `default` is first."""
    found = _distinct(codes)
    grounds, unknown = [], []
    for code in found.tolist():
        matches = [ground for first, last, ground in legend if first <= code <= last]
        if not (matches or code in SENTINELS or abs(code) > HUGE):
            unknown.append(f"{code:.8g}")
        grounds.append(matches[0] or default if matches else default)
    if unknown:
        more = f" and {len(unknown) - MAX_LISTED:,} more" if len(unknown) > MAX_LISTED else ""
        raise InputError(
            f"cover_types has no type of ground for the codes {', '.join(unknown[:MAX_LISTED])}"
            f"{more}; give each one a type, or name a legend: {', '.join(LEGENDS)}"
        )
    types = tuple(dict.fromkeys([default, *grounds]))
    if len(types) > MAX_GROUND_TYPES:
        raise InputError(f"cover_types gives over {MAX_GROUND_TYPES} types of ground; merge some")
    table = np.array([*map(types.index, grounds), 0], np.uint8)  # NaN sorts last
    places = np.empty(codes.shape, np.uint8)
    for rows in strips(codes.shape):
        places[rows] = table[np.searchsorted(found, codes[rows])]
    return places, types


def _distinct(codes: NDArray[np.float32]) -> NDArray[np.float32]:
    found = np.empty(0, np.float32)
    for rows in strips(codes.shape):
        found = np.union1d(found, codes[rows][~np.isnan(codes[rows])])
        if len(found) > 1 << 16:
            raise InputError("holds measurements, not codes; check cover and cover_band")
    if not len(found):
        raise InputError("has no value anywhere on the terrain; give one that covers it")
    return found


def _range(key: object) -> tuple[int, int]:
    found = _CODES.fullmatch(str(key))
    if found is None or int(found[1]) > int(found[2] or found[1]):
        raise wrong("a key of cover_types", key, 'give a code, or a range such as "101-109"')
    return int(found[1]), int(found[2] or found[1])

"""The index's samples and failures as CSV, with a column for each number."""

from collections.abc import Mapping, Sequence
from typing import Any

from planners.datasets.reading import VERSION
from planners.storage.sheets import sheet_bytes

DECIMALS = 6

_DRAW = ("source", "difficulty", "draw", "seed")
_TASK = (
    *("stature_m", "mass_kg", "partner_stature_m", "partner_mass_kg"),
    *("load_kg", "load_depth_m", "load_width_m", "load_height_m"),
    *(f"{end}_{part}" for end in ("start", "goal") for part in ("x", "y", "z", "heading")),
    "about",
)


def samples(index: Mapping[str, Any]) -> bytes:
    figures = ("frames", "duration_s", "length_m", "energy_kcal")
    return _sheet(index["samples"], ("id", "split", "scene", *_DRAW, *figures, *_TASK))


def failures(index: Mapping[str, Any]) -> bytes:
    return _sheet(index["failures"], ("id", *_DRAW, "status", "reason", *_TASK))


def flat(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row of the index by the names of the columns, less those that do not apply."""
    cells = dict(row)
    for who, person in zip(("", "partner_"), row.get("people", ()), strict=False):
        cells |= {f"{who}stature_m": person["stature"], f"{who}mass_kg": person["mass"]}
    if load := row.get("load"):
        sides = zip(("depth", "width", "height"), load["box"] or (), strict=False)
        cells |= {"load_kg": load["mass"], **{f"load_{side}_m": size for side, size in sides}}
    for end in filter(row.__contains__, ("start", "goal")):
        cells |= {f"{end}_{a}": at for a, at in zip("xyz", row[end]["position"], strict=False)}
        cells[f"{end}_heading"] = row[end]["heading"]
    return cells


def _sheet(rows: Sequence[Mapping[str, Any]], header: Sequence[str]) -> bytes:
    cells = ([*map(flat(row).get, header), VERSION] for row in rows)
    return sheet_bytes([*header, "version"], cells, DECIMALS)

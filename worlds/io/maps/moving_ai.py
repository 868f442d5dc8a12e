"""The grid maps of Sturtevant's Moving AI benchmarks."""

import re
from pathlib import Path

import numpy as np

from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io.maps import checks
from worlds.io.source import MEGABYTE, decode, read_bytes

MAX_BYTES = 100 * MEGABYTE
FLOOR, WALL = ".GS", "@OTW"

_HEADER = re.compile(r"(.{0,1000}?)^[^\S\n]*map[^\S\n]*$", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_UNKNOWN = re.compile(f"[^{FLOOR}{WALL}]")


def read(path: Path, cell: float) -> FloorPlan:
    """x is the column and y the row, and the centres of the cells are whole numbers of `cell`."""
    text = decode(read_bytes(path, MAX_BYTES))
    if (header := _HEADER.match(text)) is None:
        raise InputError("is not a Moving AI map; it must open with type, height, width and map")
    rows, columns = _count(header[1], "height"), _count(header[1], "width")
    checks.check_size(rows, columns, checks.MAX_PLAN_CELLS)
    lines = text[header.end() :].split(maxsplit=rows)
    for y, line in enumerate(lines[:rows]):
        if unknown := _UNKNOWN.search(line):
            fix = f"use {' '.join(FLOOR)} for floor, and {' '.join(WALL)} for walls"
            raise checks.wrong(f"the cell at x = {unknown.start()}, y = {y}", unknown[0], fix)
        if len(line) != columns:
            raise InputError(
                f"the row at y = {y} has {len(line)} cells, but width is {columns}; "
                "correct it, or copy the file again"
            )
    if len(lines) != rows:
        found = len(lines) if len(lines) < rows else "more"
        raise InputError(f"height is {rows}, but the map has {found} rows; correct it")
    table = np.full(256, np.nan, np.float32)
    table[list(FLOOR.encode())] = 0.0
    heights = table[np.frombuffer("".join(lines).encode(), np.uint8)].reshape(rows, columns)
    return FloorPlan(heights, (cell, 0.0, -cell / 2, 0.0, cell, -cell / 2))


def _count(header: str, key: str) -> int:
    found = re.search(rf"\b{key}\s+0*([1-9]\d*)\s", header, re.IGNORECASE)
    if found is None:
        raise InputError(f"the header has no {key}; give it as a positive whole number")
    return int(found[1])

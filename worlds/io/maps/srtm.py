"""SRTM tiles: a square degree of big-endian 16-bit heights, placed by the file's name."""

import math
import re
from pathlib import Path

import numpy as np

from worlds.errors import InputError
from worlds.geo import WGS84
from worlds.io.maps import checks
from worlds.io.maps.grid import Grid, erase, strips

VOID = -32768
UNPACK = "is a packed SRTM tile; unzip it, and give the .hgt file inside"

_NAME = re.compile(r"([NS])(\d\d)([EW])(\d\d\d)(?!\d)")


def read(path: Path) -> Grid:
    with checks.opened(path) as file:
        if file.read(4).startswith((b"PK\3\4", b"\x1f\x8b\x08\0", b"\x1f\x8b\x08\x08")):
            raise InputError(UNPACK)
        south, west = _corner(path.stem)
        size = path.stat().st_size
        side = math.isqrt(size // 2)
        if side < 2 or 2 * side * side != size:
            raise InputError(
                f"has {size:,} bytes, which is no square of 16-bit heights; download it again"
            )
        checks.check_size(side, side, checks.MAX_TERRAIN_CELLS)
        file.seek(0)
        values = np.empty((side, side), np.float32)
        for rows in strips(values.shape):
            values[rows] = np.fromfile(file, ">i2", values[rows].size).reshape(-1, side)
    erase(values, VOID)
    step = 1.0 / (side - 1)  # The outer samples lie on the tile's edges.
    return Grid(values, (step, 0.0, west - step / 2, 0.0, -step, south + 1 + step / 2), WGS84, "m")


def _corner(name: str) -> tuple[int, int]:
    if found := _NAME.search(name.upper()):
        south = int(found[2]) * (1 if found[1] == "N" else -1)
        west = int(found[4]) * (1 if found[3] == "E" else -1)
        if -90 <= south < 90 and -180 <= west <= 180:
            return south, west
    raise InputError(
        "has a name that gives no place; rename it after its south-west corner, as in N43W114.hgt"
    )

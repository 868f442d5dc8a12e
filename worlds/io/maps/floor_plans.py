"""A floor plan from a picture, a Moving AI map or a ROS map: choose the reader."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io.maps import checks, kinds, moving_ai
from worlds.raster import north_up

RISER = 0.17  # m


def read_floor_plan(
    path: str | Path,
    *,
    cell: float | None = None,
    origin: Sequence[float] | None = None,
    riser: float | None = None,
    colors: Mapping[str, str | float] | None = None,
) -> FloorPlan:
    """Read a picture, a Moving AI .map or a ROS map_server .yaml, whole or not at all.

    The options are the keys of a task's [world], which docs/maps.md describes.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    options = {"cell": cell, "origin": origin, "riser": riser, "colors": colors}
    with checks.reading(path):
        if suffix not in kinds.FLOOR_PLANS:
            raise InputError(
                f"{path.suffix or 'a name with no extension'} is not a supported floor plan "
                f"format; use {', '.join(kinds.FLOOR_PLANS)}"
            )
        if suffix == ".map":
            checks.check_options("a Moving AI map", ("cell",), **options)
            plan = moving_ai.read(path, 1.0 if cell is None else checks.length("cell", cell))
        elif suffix in kinds.ROS_MAPS:
            from worlds.io.maps import ros

            checks.check_options("a ROS map", (), **options)
            plan = ros.read(path)
        else:
            plan = _picture(path, cell, origin, RISER if riser is None else riser, colors)
        if np.isnan(plan.heights).all():
            raise InputError("has no floor, only walls; check what marks a free cell in it")
        return plan


def _picture(path: Path, cell: object, origin: object, riser: object, colors: object) -> FloorPlan:
    from worlds.io.maps import drawing, palette

    if cell is None:
        raise InputError(f"a floor plan needs cell (the metres a pixel); add it. {palette.HINT}")
    size, corner = checks.length("cell", cell), checks.corner(origin)
    heights = drawing.read(path, size, checks.length("riser", riser), palette.parse(colors))
    return FloorPlan(heights, north_up(len(heights), size, corner))

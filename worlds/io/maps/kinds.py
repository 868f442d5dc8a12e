"""Which kind of world a file holds, from its name and the keys given with it."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

TIFFS = (".tif", ".tiff")
PICTURES = (".png", ".pgm", ".bmp", ".jpg", ".jpeg", ".gif")
ROS_MAPS = (".yaml", ".yml")
TERRAINS = (*TIFFS, ".asc", ".hgt", *PICTURES)
FLOOR_PLANS = (*PICTURES, *TIFFS, ".map", *ROS_MAPS)
# These are not read. They go to the reader of their kind, which says what to do instead.
PACKED_TILES = (".hgt.zip", ".hgt.gz")
_OTHER_GRIDS = (
    *(".adf", ".bil", ".dem", ".dt0", ".dt1", ".dt2", ".flt"),
    *(".grd", ".img", ".jp2", ".nc", ".sdat", ".txt", ".vrt"),
)
_OTHER_DRAWINGS = (".heic", ".pdf", ".svg", ".webp")

_TERRAIN_KEYS = frozenset(
    ("crs", "units", "band", "nodata", "height_range")
    + ("ground", "cover", "cover_band", "cover_types")
)
_PLAN_KEYS = frozenset(("colors", "riser"))


def kind_of(path: str | Path, keys: Collection[str]) -> Literal["mesh", "terrain", "floor plan"]:
    """The kind of world in a file, given the keys of a task's [world]. The file is not read."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in PICTURES:
        return "floor plan" if _TERRAIN_KEYS.isdisjoint(keys) else "terrain"
    if suffix in TIFFS:
        return "terrain" if _PLAN_KEYS.isdisjoint(keys) else "floor plan"
    if suffix in (*TERRAINS, *_OTHER_GRIDS) or path.name.lower().endswith(PACKED_TILES):
        return "terrain"
    return "floor plan" if suffix in (*FLOOR_PLANS, *_OTHER_DRAWINGS) else "mesh"

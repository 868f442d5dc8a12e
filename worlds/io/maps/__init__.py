"""Reading terrains from elevation grids, and floor plans from pictures and grid maps."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports
from worlds.io.maps.kinds import kind_of

if TYPE_CHECKING:
    from worlds.io.maps.floor_plans import read_floor_plan
    from worlds.io.maps.terrains import read_terrain

__all__ = ["kind_of", "read_floor_plan", "read_terrain"]
__getattr__ = lazy_exports(__name__, floor_plans="read_floor_plan", terrains="read_terrain")

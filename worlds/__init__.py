"""What is out there: meshes, terrains, floor plans and scenes. Knows nothing of people."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from worlds.errors import InputError
    from worlds.floor_plan import FloorPlan
    from worlds.io.maps import read_floor_plan, read_terrain
    from worlds.io.meshes import read_world
    from worlds.moving import Mover, Timetable
    from worlds.patches import Patch
    from worlds.scenes import scene
    from worlds.terrain import Terrain
    from worlds.world import Part, World

__all__ = [
    "FloorPlan",
    "InputError",
    "Mover",
    "Part",
    "Patch",
    "Terrain",
    "Timetable",
    "World",
    "read_floor_plan",
    "read_terrain",
    "read_world",
    "scene",
]
__getattr__ = lazy_exports(
    __name__,
    errors="InputError",
    floor_plan="FloorPlan",
    io="read_world",
    moving="Mover Timetable",
    patches="Patch",
    scenes="scene",
    terrain="Terrain",
    world="Part World",
    **{"io.maps": "read_floor_plan read_terrain"},
)

"""What is out there: meshes, scenes and the surface to walk on. Knows nothing of people."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from worlds.errors import InputError
    from worlds.io.meshes import read_world
    from worlds.scenes import scene
    from worlds.world import Part, World

__all__ = ["InputError", "Part", "World", "read_world", "scene"]
__getattr__ = lazy_exports(
    __name__, errors="InputError", io="read_world", scenes="scene", world="Part World"
)

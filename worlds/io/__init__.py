"""Reading worlds from mesh files, and the safe reading and writing that stored formats share."""

from worlds.io.meshes import read_world

__all__ = ["read_world"]

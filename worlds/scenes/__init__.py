"""The scenes of Arechavaleta, Esteves and Laumond (2004), and a campus, built in code."""

import re

from worlds.errors import InputError
from worlds.scenes import campus, factory, living_room, monkey_bars
from worlds.world import World

__all__ = ["SCENE_NAMES", "scene"]

_SCENES = {
    "factory": factory,
    "living_room": living_room,
    "monkey_bars": monkey_bars,
    "campus": campus,
}
SCENE_NAMES = tuple(_SCENES)


def scene(name: str) -> World:
    """The scene called `name`, in any case, with spaces, hyphens or underscores between words."""
    key = re.sub(r"[\s_-]+", "_", name.strip().lower())
    if key not in _SCENES:
        raise InputError(f"scene is {name!r}; use {', '.join(SCENE_NAMES)}")
    return _SCENES[key].build()

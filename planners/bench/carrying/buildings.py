"""The real scenes: 20 starts and goals in four public buildings, whose files are not shipped."""

import functools
import json
import os
from pathlib import Path
from typing import NamedTuple

from mannequin.load import Load
from planners.tasks import Place, Task
from worlds import World, read_world
from worlds.errors import InputError

BOX = Load.box((0.3, 0.5, 0.3), mass=8)
QUERIES = "queries.json"
FLOORLESS = {"office.dae"}  # walls alone


class Query(NamedTuple):
    name: str
    scene: str
    start: Place
    goal: Place
    reference_length: float

    def task(self, world: World | None = None) -> Task:
        return Task(world or building(self.scene), self.start, self.goal, BOX)


def data_folder() -> Path | None:
    """The public data: MANNEQUIN_DATA, or ../shared beside the checkout."""
    root = Path(os.environ.get("MANNEQUIN_DATA") or Path(__file__).parents[4] / "shared")
    return next((folder for folder in (root / "data", root) if (folder / "scenes").is_dir()), None)


def queries() -> list[Query]:
    """The tasks, or none where the data is absent."""
    if (folder := data_folder()) is None or not (path := folder / "scenes" / QUERIES).is_file():
        return []
    try:
        return [
            Query(**row | {end: Place(**row[end]) for end in ("start", "goal")})
            for row in json.loads(path.read_bytes())
        ]
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(
            f"{path} is not a list of tasks, each with {', '.join(Query._fields)} ({error}); "
            "restore it, or unset MANNEQUIN_DATA"
        ) from error


def scene_file(scene: str) -> Path:
    if (folder := data_folder()) is None or not (path := folder / "scenes" / scene).is_file():
        raise InputError(f"scenes/{scene} is absent; set MANNEQUIN_DATA to the folder that has it")
    return path


def read_building(scene: str) -> World:
    world = read_world(scene_file(scene))
    return world.with_floor(0.0) if scene in FLOORLESS else world


building = functools.cache(read_building)

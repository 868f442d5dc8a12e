"""The reference tasks: 20 starts and goals in four public buildings, with a box to carry."""

import functools
import json
import os
from pathlib import Path
from typing import NamedTuple

from mannequin import Load
from planners import Place, Task
from worlds import World, read_world

BOX = Load.box((0.3, 0.5, 0.3), mass=8)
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
    root = Path(os.environ.get("MANNEQUIN_DATA") or Path(__file__).parents[3] / "shared")
    return next((folder for folder in (root / "data", root) if (folder / "scenes").is_dir()), None)


def queries() -> list[Query]:
    """The tasks, or none where the data is absent."""
    if (folder := data_folder()) is None:
        return []
    return [
        Query(**row | {end: Place(**row[end]) for end in ("start", "goal")})
        for row in json.loads((folder / "scenes" / "queries.json").read_text())
    ]


def read_building(scene: str) -> World:
    world = read_world(data_folder() / "scenes" / scene)
    return world.with_floor(0.0) if scene in FLOORLESS else world


building = functools.cache(read_building)

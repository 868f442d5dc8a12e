"""A task as it was read: what a worker is sent, and what a trial's hash covers."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from planners.storage.stored import json_in, json_text, reading
from planners.storage.stored_tasks import stored_task, task_arrays
from planners.tasks import Task, in_a_mesh
from worlds.io.archive import pack, unpack
from worlds.io.atomic import write_atomically
from worlds.terrain import Terrain
from worlds.world import Part, World

DIGITS = 16  # of the hash that names a file
_OF_THE_WORLD = ("world_", "part_", "terrain")


def save_snapshot(task: Task[Any], folder: Path) -> dict[str, Path]:
    """The files of the "world" and of the rest of the "task". Each is named by its content, so
    tasks in one world share that."""
    if isinstance(land := task.world, Terrain):
        # A stored task has a mesh, so one triangle stands in for the terrain.
        mesh = World.from_parts([Part("terrain", np.eye(3), np.array([[0, 1, 2]]))])
        arrays: dict[str, Any] = task_arrays(replace(task, world=mesh)) | {
            "terrain": json_text([land.transform, land.crs, land.ground_types]),
            "terrain_heights": land.heights,
        }
        arrays |= {} if land.cover is None else {"terrain_cover": land.cover}
    else:
        arrays = task_arrays(in_a_mesh(task))
    world = {name: arrays.pop(name) for name in list(arrays) if name.startswith(_OF_THE_WORLD)}
    paths = {}
    for name, content in (("task", pack(arrays)), ("world", pack(world))):
        paths[name] = folder / f"{name}-{hashlib.sha256(content).hexdigest()[:DIGITS]}.npz"
        write_atomically({paths[name]: content})
    return paths


def load_snapshot(path: Path, world: Path) -> Task[Any]:
    arrays = unpack(path) | unpack(world)
    with reading(path, "run the suite"):
        task: Task[Any] = stored_task(arrays)
        if "terrain" not in arrays:
            return task
        transform, crs, ground_types = json_in(arrays, "terrain")
        heights, cover = arrays["terrain_heights"], arrays.get("terrain_cover")
        return replace(task, world=Terrain(heights, transform, crs, cover, tuple(ground_types)))

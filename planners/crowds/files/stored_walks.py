"""A crowd's walks as files: motion.npz, which has them all on one time, and walks.npz, which says
where in it each one is, and what it was verified against."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mannequin.motion import MIN_FRAME_RATE, Motion
from mannequin.skeleton import BODY_COUNT, DOF_COUNT
from planners.crowds.crowd import Crowd
from planners.crowds.result import CrowdResult, Walk
from planners.crowds.venues import Door
from planners.settings import Settings
from planners.storage.names import MOTION_FILE, WALKS_FILE
from planners.storage.stored import (
    VERSION,
    Arrays,
    array_in,
    check_version,
    json_in,
    json_text,
    reading,
)
from planners.storage.stored_tasks import motion_arrays, stored_motion, stored_world, world_arrays
from planners.tasks import Place, Task
from worlds.floor_plan import FloorPlan
from worlds.io.archive import pack, unpack
from worlds.terrain import Terrain

_COMMAND = "simulate"


def walk_files(result: CrowdResult) -> dict[str, bytes]:
    """By their names. There are none without walks, and no motion.npz without a motion."""
    if not result.walks:
        return {}
    crowd, described = result.crowd, [_described(walk) for walk in result.walks]
    strips: dict[str, Any] = {}
    for number, walk in enumerate(result.walks if isinstance(crowd.world, Terrain) else ()):
        strips |= world_arrays(walk.task.world, f"{number}_")
        described[number]["part_names"] = walk.task.world.part_names
    files = {WALKS_FILE: pack({"version": VERSION, "walks": json_text(described), **strips})}
    if moving := [(walk, walk.motion) for walk in result.walks if walk.motion is not None]:
        files[MOTION_FILE] = pack(_together(crowd, moving))
    return files


def load_walks(folder: Path, crowd: Crowd) -> tuple[Walk, ...]:
    """Those that `walk_files` wrote for this crowd. Each motion is cut out of motion.npz, so that
    what is verified again is what other tools read."""
    if not (folder / WALKS_FILE).exists():
        return ()
    arrays = unpack(folder / WALKS_FILE)
    with reading(folder / WALKS_FILE, _COMMAND):
        check_version(arrays["version"].item())
        described = json_in(arrays, "walks")
        walks = [_walk(crowd, arrays, number, each) for number, each in enumerate(described)]
        frames = [int(each["frames"]) for each in described]
    if not any(frames):
        return tuple(walks)
    arrays = unpack(folder / MOTION_FILE)
    with reading(folder / MOTION_FILE, _COMMAND):
        together = stored_motion(arrays, carrying="T_world_load" in arrays)
        return tuple(
            walk._replace(motion=_cut(arrays, together, walk, count)) if count else walk
            for walk, count in zip(walks, frames, strict=True)
        )


def _described(walk: Walk) -> dict[str, Any]:
    return {
        "person": walk.person,
        "begins": walk.begins,
        "frames": 0 if walk.motion is None else len(walk.motion.time),
        "reason": walk.reason,
        **{key: dataclasses.asdict(getattr(walk.task, key)) for key in ("start", "goal")},
        "shut": [dataclasses.asdict(door) for door in walk.shut],
        "strays_m": walk.strays_m,
        "speed": walk.task.settings.speed,
    }


def _walk(crowd: Crowd, arrays: Arrays, number: int, stored: Mapping[str, Any]) -> Walk:
    """Without its motion."""
    if (who := int(stored["person"])) not in range(len(crowd.people)):
        raise ValueError(f"a walk is of person {who}, whom the crowd does not have")
    if isinstance(crowd.world, Terrain):
        world = stored_world(arrays, stored["part_names"], prefix=f"{number}_")
    else:
        world = crowd.world.world if isinstance(crowd.world, FloorPlan) else crowd.world
    task = Task(
        world,
        Place(**stored["start"]),
        Place(**stored["goal"]),
        crowd.people[who].load,
        crowd.people[who].mannequin,
        settings=Settings(speed=stored["speed"]),
        routing=crowd.routing,
    )
    shut = tuple(Door(**door) for door in stored["shut"])
    if not all(len(end) == 3 and door.shut for door in shut for end in door.span):
        raise ValueError("a door has no height, or no time at which it is shut")
    begins, strays = float(stored["begins"]), float(stored["strays_m"])
    return Walk(who, begins, task, None, str(stored["reason"]), shut, strays)


def _together(crowd: Crowd, moving: Sequence[tuple[Walk, Motion]]) -> dict[str, Any]:
    """Someone who is not `present` keeps the last pose that they had, or their first."""
    begins, people = min(walk.begins for walk, _ in moving), sorted({w.person for w, _ in moving})
    count = max(_frame(walk, begins) + len(motion.time) for walk, motion in moving)
    shape, present = (count, len(people)), np.zeros((count, len(people)), bool)
    q, capsules = np.zeros((*shape, DOF_COUNT)), np.zeros((*shape, BODY_COUNT, 7))
    contact, loads = np.zeros((*shape, 2), bool), np.tile(np.eye(4), (*shape, 1, 1))
    for walk, motion in sorted(moving, key=lambda pair: pair[0].begins):
        first, column = _frame(walk, begins), people.index(walk.person)
        since = first if present[:, column].any() else 0
        rows = np.clip(np.arange(since, count) - first, 0, len(motion.time) - 1)
        q[since:, column], capsules[since:, column] = motion.q[rows, 0], motion.capsules[rows, 0]
        contact[since:, column] = motion.foot_contact[rows, 0]
        if motion.T_world_load is not None:
            loads[since:, column] = motion.T_world_load[rows]
        present[first : first + len(motion.time), column] = True
    carrying = np.array([crowd.people[person].load is not None for person in people])
    load = loads[:, carrying.argmax()] if carrying.any() else None
    return {
        **motion_arrays(Motion(np.arange(count) / MIN_FRAME_RATE, q, capsules, contact, load)),
        "begins": begins,
        "people": people,
        "names": [crowd.people[person].name for person in people],
        "present": present,
        "carrying": carrying,
        **({"T_world_loads": loads} if carrying.any() else {}),
    }


def _cut(arrays: Arrays, together: Motion, walk: Walk, frames: int) -> Motion:
    count, people = together.q.shape[:2]
    column = array_in(arrays, "people", "integers", people).tolist().index(walk.person)
    first = _frame(walk, array_in(arrays, "begins", "numbers").item())
    if not 0 <= first < first + frames <= count:
        raise ValueError(f"it has {count} frames, and a walk is at {first} to {first + frames}")
    rows, load = slice(first, first + frames), None
    if walk.task.load is not None:
        load = array_in(arrays, "T_world_loads", "floats", count, people, 4, 4)[rows, column].copy()
    # Its own times, unless the file's are other than they should be, which the verifier must see.
    time, stored = np.arange(frames) / MIN_FRAME_RATE, together.time[rows] - together.time[first]
    return dataclasses.replace(
        together,
        time=time if np.allclose(time, stored, rtol=0.0, atol=1e-9) else stored,
        q=together.q[rows, [column]],
        capsules=together.capsules[rows, [column]],
        foot_contact=together.foot_contact[rows, [column]],
        T_world_load=load,
    )


def _frame(walk: Walk, begins: float) -> int:
    return round((walk.begins - begins) * MIN_FRAME_RATE)

"""One sample, in a worker: tasks are drawn until the verifier passes the motion of one.

A search ends by its effort and never by the time, so a busy machine makes the same sample.
"""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mannequin.rotations import quaternions
from mannequin.skeleton import BODIES, PARENT
from planners.batches import Call
from planners.bench.carrying.draws import Draws
from planners.bench.cases import fresh_case
from planners.bench.snapshots import load_snapshot
from planners.clock import Clock
from planners.datasets.drawing import varied
from planners.datasets.reading import FRAMES_FILE, VERSION
from planners.folders.plans import summary_of
from planners.pipeline import answer
from planners.remedies.probing import effort_for
from planners.results import Result
from planners.storage.names import MOTION_FILE, TASK_FILE
from planners.storage.stored_tasks import motion_arrays, task_arrays
from planners.storage.summaries import summarised
from planners.tasks import Task
from worlds.errors import InputError
from worlds.io.archive import pack, unpack

MOST_SEED = 2**48  # which JSON keeps exactly in every language

_task_in = functools.lru_cache(maxsize=1)(load_snapshot)  # Their names are hashes of their content.


def make_sample(call: Call) -> dict[str, Any]:
    """Writes the sample's files, if any draw is solved. Gives its row of the index as `sample`,
    and the draws that came before it as `failures`."""
    given, failures = call.arguments, []
    key = f"dataset {call.seed} {given['number']}"
    # One grade for all its draws, or the easy ones would take the place of the hard.
    grade = Draws(key).one_of(given["difficulties"]) if "family" in given else None
    for draw in range(given["draws"]):
        draws = Draws(f"{key} {draw}")
        seed = draws.whole(0, MOST_SEED)
        row: dict[str, Any] = {"draw": draw, "seed": seed, "difficulty": grade, "about": None}
        try:
            if grade is None:
                task = _varied(given, call.inputs, draws)
            else:
                case = fresh_case(given["family"], grade, seed)
                task, row["about"] = case.task(), case.about
        except InputError as error:
            failures.append(row | {"status": "invalid_task", "reason": str(error)})
            continue
        clock = Clock()
        clock.effort = given["effort"] * effort_for(task)
        result = answer(task, seed, clock)
        row |= _described(task)
        if result.solved:
            return {"sample": row | _saved(result, call.folder), "failures": failures}
        failures.append(row | {"status": result.status, "reason": _reason(result)})
    return {"sample": None, "failures": failures}


def _varied(given: Mapping[str, Any], inputs: Mapping[str, Path], draws: Draws) -> Task[Any]:
    places = unpack(inputs["places"])["places"] if "places" in inputs else None
    return varied(
        _task_in(inputs["task"], inputs["world"]), places, given["keep"], given["distance"], draws
    )


def _reason(result: Result) -> str:
    """The planner has one word for both ends of a search, and this one had no deadline."""
    return result.reason.replace("the time ran out", "the search used up its --effort")


def _described(task: Task[Any]) -> dict[str, Any]:
    load = task.load
    return {
        "people": [{"stature": each.stature, "mass": each.mass} for each in task.people],
        "load": load and {"box": load.size, "mass": load.mass, "level": load.level},
        "start": vars(task.start),
        "goal": vars(task.goal),
    }


def _saved(result: Result, folder: Path) -> dict[str, Any]:
    assert result.motion is not None
    files = {
        MOTION_FILE: pack(motion_arrays(result.motion)),
        TASK_FILE: pack(task_arrays(result.task), compress=True),
        FRAMES_FILE: pack(_frames(result)),
    }
    files = summarised(files, summary_of(replace(result, timings={})))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return {
        "scene": result.task.world.digest,
        "frames": len(result.motion.time),
        **{name: getattr(result, name) for name in ("duration_s", "length_m", "energy_kcal")},
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }


def _frames(result: Result) -> dict[str, Any]:
    motion = result.motion
    assert motion is not None
    people = enumerate(result.task.people)
    T_world_body = np.stack([body.body_poses(motion.q[:, n]) for n, body in people], axis=1)
    return {
        "version": VERSION,
        "joint_names": [body.joint for body in BODIES],
        "joint_parents": PARENT.astype(np.int32),
        "joint_positions": T_world_body[..., :3, 3],
        "joint_rotations": quaternions(T_world_body[..., :3, :3]).astype(np.float32),
        "foot_contact": motion.foot_contact,
        "hand_contact": motion.holding,
        "load_resting": motion.resting,
    }

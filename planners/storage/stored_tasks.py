"""A task and its motion as the arrays of task.npz and motion.npz."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mannequin.body import Mannequin
from mannequin.gait.stored import gait_arrays, stored_gait
from mannequin.grasps import Grasp
from mannequin.load import SIZE_RANGE, UNTURNED, Load
from mannequin.motion import Motion
from mannequin.skeleton import DOF_COUNT
from planners.limits import StrainLimits
from planners.plugins.stored import (
    gait_description,
    gait_in,
    name_in,
    settings_in,
    stored_plugins,
    stored_settings,
)
from planners.settings import Routing
from planners.storage.stored import (
    MAX_NUMBER,
    VERSION,
    Arrays,
    array_in,
    check_version,
    figure,
    json_in,
    json_text,
)
from planners.tasks import Place, Task
from worlds.arrays import Bools, Floats, Ints
from worlds.world import World


def motion_arrays(motion: Motion) -> dict[str, Any]:
    arrays = {field.name: getattr(motion, field.name) for field in dataclasses.fields(motion)}
    return {"version": VERSION} | {name: a for name, a in arrays.items() if a is not None}


def stored_motion(arrays: Arrays, carrying: bool) -> Motion:
    if "version" in arrays:
        check_version(arrays["version"].item())
    q = array_in(arrays, "q", "floats", "F", "P", DOF_COUNT)
    frames, people = q.shape[:2]
    capsules = array_in(arrays, "capsules", "floats", frames, people, "K", 7)
    contact = _flags(arrays, "foot_contact", frames, people, 2)
    handled = "hand_contact" in arrays or "load_resting" in arrays
    if "T_world_load" in arrays and not carrying:
        raise ValueError("it has T_world_load, but its task has no load")
    return Motion(
        time=array_in(arrays, "time", "floats", frames),
        q=q,
        capsules=capsules,
        foot_contact=contact,
        T_world_load=array_in(arrays, "T_world_load", "floats", frames, 4, 4) if carrying else None,
        dof_names=tuple(array_in(arrays, "dof_names", "text", DOF_COUNT).tolist()),
        capsule_names=tuple(array_in(arrays, "capsule_names", "text", capsules.shape[2]).tolist()),
        hand_contact=_flags(arrays, "hand_contact", frames, people, 2) if handled else None,
        load_resting=_flags(arrays, "load_resting", frames) if handled else None,
    )


def _flags(arrays: Arrays, name: str, *shape: int) -> Bools:
    flags = array_in(arrays, name, "booleans", *shape)
    if not np.isin(flags, (0, 1)).all():
        raise ValueError(f"{name} holds more than true and false")
    return flags.astype(bool)


def stored_routing(routing: Routing) -> dict[str, Any]:
    """Code is never stored, so a model of the user's own is None."""
    return vars(routing) | {"model": routing.model if isinstance(routing.model, str) else None}


def routing_in(stored: Mapping[str, Any]) -> Routing:
    return Routing(**{key: value for key, value in stored.items() if value is not None})


def task_arrays(task: Task) -> dict[str, Any]:
    world, load = task.world, task.load
    description = {
        "part_names": world.part_names,
        "floor": world.floor,
        "mannequin": dataclasses.asdict(task.mannequin),
        "load": load and load_description(load),
        "start": dataclasses.asdict(task.start),
        "goal": dataclasses.asdict(task.goal),
        "cost": task.cost if isinstance(task.cost, str) else None,  # code is never stored
        "settings": stored_settings(task.settings),
        "gait": gait_description(task.gait),
        "plugins": stored_plugins(task),
        "routing": stored_routing(task.routing),
        "pick": task.pick and dataclasses.asdict(task.pick),
        "via": [dataclasses.asdict(place) for place in task.via],
        "put": task.put and dataclasses.asdict(task.put),
        "partner": task.partner and dataclasses.asdict(task.partner),
        "limits": dataclasses.asdict(task.limits),
    }
    arrays = {
        **gait_arrays(task.gait),
        "version": VERSION,
        "description": json_text(description),
        **world_arrays(world),
    }
    return arrays if load is None else arrays | load_arrays(load)


def stored_task(arrays: Arrays) -> Task:
    check_version(arrays["version"].item())
    description = json_in(arrays, "description")
    plugins = description.get("plugins", ())
    return Task(
        world=stored_world(arrays, description["part_names"], figure(description["floor"])),
        start=Place(**description["start"]),
        goal=Place(**description["goal"]),
        load=stored_load(arrays, description["load"]) if description["load"] else None,
        mannequin=Mannequin(**description["mannequin"]),
        cost=name_in("cost", description["cost"] or "distance", plugins),
        settings=settings_in(description["settings"], plugins),
        gait=gait_in(stored_gait(arrays), description.get("gait"), plugins),
        routing=routing_in(description.get("routing", {})),
        pick=Place(**description["pick"]) if description.get("pick") else None,
        via=[Place(**place) for place in description.get("via", ())],
        put=Place(**description["put"]) if description.get("put") else None,
        partner=Mannequin(**description["partner"]) if description.get("partner") else None,
        limits=StrainLimits(**description.get("limits", {})),
    )


def world_arrays(world: World, prefix: str = "") -> dict[str, Any]:
    """All but the parts' names and the floor."""
    return {
        f"{prefix}world_vertices": world.vertices,
        f"{prefix}world_faces": world.faces.astype(np.int32),
        f"{prefix}part_of_face": world.part_of_face.astype(np.int32),
        f"{prefix}part_colors": world.part_colors,
    }


def stored_world(
    arrays: Arrays, part_names: Iterable[Any], floor: float | None = None, prefix: str = ""
) -> World:
    vertices, faces = _mesh(arrays, f"{prefix}world")
    names = tuple(map(str, part_names))
    part_of_face = array_in(arrays, f"{prefix}part_of_face", "integers", len(faces))
    if part_of_face.min() < 0 or part_of_face.max() >= len(names):
        raise ValueError(f"{prefix}part_of_face points to a part that has no name")
    colors = array_in(arrays, f"{prefix}part_colors", "numbers", len(names), 3)
    return World(vertices, faces, part_of_face, names, colors, floor)


def load_description(load: Load) -> dict[str, Any]:
    names = ("size", "grasps", "mass", "level", "turn", "pinned")
    return {name: getattr(load, name) for name in names}


def load_arrays(load: Load, name: str = "load") -> dict[str, Any]:
    return {f"{name}_vertices": load.vertices, f"{name}_faces": load.faces.astype(np.int32)}


def stored_load(arrays: Arrays, stored: Mapping[str, Any], name: str = "load") -> Load:
    grasps = np.array(stored["grasps"], dtype=float).reshape(2, len(Grasp._fields), 3)
    if not (np.abs(grasps) <= MAX_NUMBER).all():
        raise ValueError("a grasp is not finite")
    left, right = (Grasp(*map(tuple, grasp)) for grasp in grasps.tolist())
    size = None
    if stored["size"] is not None:
        depth, width, height = map(float, stored["size"])
        size = (depth, width, height)
    vertices, faces = _mesh(arrays, name)
    if (extent := np.ptp(vertices, axis=0).max()) > SIZE_RANGE[1]:
        raise ValueError(f"the load is {extent:g} m across")
    roll, pitch, yaw = map(float, stored.get("turn", UNTURNED))
    if not (np.abs([roll, pitch, yaw]) <= MAX_NUMBER).all():
        raise ValueError("the load's turn is not finite")
    mass, level, pinned = float(stored["mass"]), bool(stored["level"]), bool(stored.get("pinned"))
    return Load(vertices, faces, size, (left, right), mass, level, (roll, pitch, yaw), pinned)


def _mesh(arrays: Arrays, name: str) -> tuple[Floats, Ints]:
    vertices = array_in(arrays, f"{name}_vertices", "numbers", "V", 3)
    faces = array_in(arrays, f"{name}_faces", "integers", "T", 3)
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"the {name} has a vertex that is missing")
    return vertices, faces

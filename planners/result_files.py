"""A result as a folder that can be moved, and verified alone: result.json, motion.npz, task.npz."""

import dataclasses
import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from mannequin.body import Mannequin
from mannequin.gait.stored import gait_arrays, stored_gait
from mannequin.grasps import Grasp
from mannequin.load import UNTURNED, Load
from mannequin.motion import Motion
from mannequin.skeleton import DOF_COUNT
from planners.results import Repair, Result, Status
from planners.settings import Routing, Settings
from planners.tasks import Place, Task
from planners.trace import stored_trace, trace_arrays
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.io.archive import pack, unpack
from worlds.io.atomic import remove_stale, write_atomically
from worlds.io.source import MEGABYTE, decode, naming, read_bytes
from worlds.world import World

VERSION = 1
RESULT_FILE, MOTION_FILE, TASK_FILE = "result.json", "motion.npz", "task.npz"
TRACE_FILE, REPORT_FILE = "trace.npz", "report.html"
PLAN_FILES = (MOTION_FILE, TASK_FILE, TRACE_FILE, REPORT_FILE)  # beside result.json
MAX_RESULT_BYTES = 100 * MEGABYTE

Arrays = Mapping[str, NDArray[Any]]

_FIGURES = ("length_m", "duration_s", "energy_kcal")
_KINDS = {"numbers": "fiu", "integers": "iu", "booleans": "bfiu", "text": "US"}


class NotSolvedError(InputError):
    """The folder is sound, but its plan found no motion."""


def save_result(result: Result, folder: str | Path, *, report: bool = True) -> None:
    """Write result.json, report.html and, with a motion, motion.npz, task.npz and trace.npz."""
    folder = Path(folder)
    files = {}
    if result.solved and result.motion is not None:
        files[folder / TASK_FILE] = pack(_task_arrays(result.task))
        files[folder / MOTION_FILE] = pack(_motion_arrays(result.motion))
        if result.trace is not None:
            files[folder / TRACE_FILE] = pack({"version": VERSION} | trace_arrays(result.trace))
    if report:
        from planners.report import plan_report

        files[folder / REPORT_FILE] = plan_report(result)
    # Last, so that a reader who sees "solved" finds the motion too.
    files[folder / RESULT_FILE] = (json_text(_summary(result), indent=2) + "\n").encode()
    write_atomically(files)
    remove_stale({folder / name for name in PLAN_FILES} - files.keys())


def load_result(folder: str | Path) -> Result:
    """Read a solved result. The motion's shapes are checked; its values are the verifier's job."""
    folder = Path(folder)
    summary = _solved_summary(folder, "motion")
    if "path" in summary:
        raise InputError(
            f"{folder}: holds a route and no motion; `mannequin plan TASK.toml --along {folder}` "
            "walks it"
        )
    stored_task, stored_motion = unpack(folder / TASK_FILE), unpack(folder / MOTION_FILE)
    with _reading(folder / TASK_FILE):
        task = _task(stored_task)
    with _reading(folder / MOTION_FILE):
        motion = _motion(stored_motion, carrying=task.load is not None)
    trace = None
    if (folder / TRACE_FILE).exists():
        stored = unpack(folder / TRACE_FILE)
        with _reading(folder / TRACE_FILE):
            _check_version(stored["version"].item())
            trace = stored_trace(stored, len(motion.time))
    with _reading(folder / RESULT_FILE):
        length, duration, energy = (_figure(summary[name]) for name in _FIGURES)
        return Result(
            task=task,
            status="solved",
            reason=str(summary["reason"]),
            seed=int(summary["seed"]),
            timings={stage: float(seconds) for stage, seconds in summary["timings"].items()},
            motion=motion,
            length_m=length,
            duration_s=duration,
            energy_kcal=energy,
            repairs=tuple(Repair(**repair) for repair in summary.get("repairs", ())),
            attempts=int(summary.get("attempts", 0)),
            trace=trace,
        )


def load_path(folder: Path) -> Floats:
    """The path (N×3) of a solved route's folder."""
    summary = _solved_summary(folder, "route")
    if "path" not in summary:
        raise InputError(f"{folder}: holds a motion and no route; give a folder that `route` wrote")
    with _reading(folder / RESULT_FILE):
        return np.array(summary["path"], dtype=np.float64)


def _solved_summary(folder: Path, wanted: str) -> dict[str, Any]:
    """The content of a folder's result.json. Raises NotSolvedError, naming what is `wanted`."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file; give the folder that holds {RESULT_FILE}")
    with _reading(folder / RESULT_FILE):
        summary = json.loads(decode(read_bytes(folder / RESULT_FILE, MAX_RESULT_BYTES)))
        _check_version(summary["version"])
        status, reason = summary["status"], str(summary["reason"])
        if status not in get_args(Status):
            raise ValueError(f"its status is {status!r}")
    if status != "solved":
        raise NotSolvedError(f"{folder} holds no {wanted}: its plan ended as {status}: {reason}")
    return summary


def stored_routing(routing: Routing) -> dict[str, Any]:
    """Code is never stored, so a model of the user's own is None."""
    return vars(routing) | {"model": routing.model if isinstance(routing.model, str) else None}


def _summary(result: Result) -> dict[str, Any]:
    return {
        "version": VERSION,
        "status": result.status,
        "reason": result.reason,
        "seed": result.seed,
        "timings": dict(result.timings),
        **{name: _figure(getattr(result, name)) if result.solved else None for name in _FIGURES},
        "attempts": result.attempts,
        "repairs": [repair._asdict() for repair in result.repairs],
        "settings": dataclasses.asdict(result.task.settings),
    }


def _figure(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def json_text(value: Any, indent: int | None = None) -> str:
    """Strict JSON, from values that may be numpy's."""
    return json.dumps(value, indent=indent, allow_nan=False, default=lambda array: array.tolist())


def _motion_arrays(motion: Motion) -> dict[str, Any]:
    arrays = {field.name: getattr(motion, field.name) for field in dataclasses.fields(motion)}
    return {"version": VERSION} | {name: a for name, a in arrays.items() if a is not None}


def _motion(arrays: Arrays, carrying: bool) -> Motion:
    if "version" in arrays:
        _check_version(arrays["version"].item())
    q = _array(arrays, "q", "numbers", "F", "P", DOF_COUNT)
    frames, people = q.shape[:2]
    capsules = _array(arrays, "capsules", "numbers", frames, people, "K", 7)
    contact = _array(arrays, "foot_contact", "booleans", frames, people, 2)
    if not np.isin(contact, (0, 1)).all():
        raise ValueError("foot_contact holds more than true and false")
    if "T_world_load" in arrays and not carrying:
        raise ValueError("it has T_world_load, but its task has no load")
    return Motion(
        time=_array(arrays, "time", "numbers", frames),
        q=q,
        capsules=capsules,
        foot_contact=contact.astype(bool),
        T_world_load=_array(arrays, "T_world_load", "numbers", frames, 4, 4) if carrying else None,
        dof_names=tuple(_array(arrays, "dof_names", "text", DOF_COUNT).tolist()),
        capsule_names=tuple(_array(arrays, "capsule_names", "text", capsules.shape[2]).tolist()),
    )


def _task_arrays(task: Task) -> dict[str, Any]:
    world, load = task.world, task.load
    description = {
        "part_names": world.part_names,
        "floor": world.floor,
        "mannequin": dataclasses.asdict(task.mannequin),
        "load": load and {n: getattr(load, n) for n in ("size", "grasps", "mass", "level", "turn")},
        "start": dataclasses.asdict(task.start),
        "goal": dataclasses.asdict(task.goal),
        "cost": task.cost if isinstance(task.cost, str) else None,  # code is never stored
        "settings": dataclasses.asdict(task.settings),
        "routing": stored_routing(task.routing),
    }
    arrays = {
        **gait_arrays(task.gait),
        "version": VERSION,
        "description": json_text(description),
        "world_vertices": world.vertices,
        "world_faces": world.faces.astype(np.int32),
        "part_of_face": world.part_of_face.astype(np.int32),
        "part_colors": world.part_colors,
    }
    if load is not None:
        arrays |= {"load_vertices": load.vertices, "load_faces": load.faces.astype(np.int32)}
    return arrays


def _task(arrays: Arrays) -> Task:
    _check_version(arrays["version"].item())
    description = json.loads(_array(arrays, "description", "text").item())
    vertices, faces = _mesh(arrays, "world")
    names = tuple(map(str, description["part_names"]))
    part_of_face = _array(arrays, "part_of_face", "integers", len(faces))
    if part_of_face.min() < 0 or part_of_face.max() >= len(names):
        raise ValueError("part_of_face points to a part that has no name")
    colors = _array(arrays, "part_colors", "numbers", len(names), 3)
    return Task(
        world=World(vertices, faces, part_of_face, names, colors, _figure(description["floor"])),
        start=Place(**description["start"]),
        goal=Place(**description["goal"]),
        load=_load(arrays, description["load"]) if description["load"] else None,
        mannequin=Mannequin(**description["mannequin"]),
        cost=str(description["cost"] or "distance"),
        settings=Settings(**description["settings"]),
        gait=stored_gait(arrays),
        routing=Routing(
            **{k: v for k, v in description.get("routing", {}).items() if v is not None}
        ),
    )


def _load(arrays: Arrays, stored: Mapping[str, Any]) -> Load:
    grasps = np.array(stored["grasps"], dtype=float).reshape(2, len(Grasp._fields), 3)
    if not np.isfinite(grasps).all():
        raise ValueError("a grasp is not finite")
    left, right = (Grasp(*map(tuple, grasp)) for grasp in grasps.tolist())
    size = None
    if stored["size"] is not None:
        depth, width, height = map(float, stored["size"])
        size = (depth, width, height)
    vertices, faces = _mesh(arrays, "load")
    roll, pitch, yaw = map(float, stored.get("turn", UNTURNED))
    if not np.isfinite([roll, pitch, yaw]).all():
        raise ValueError("the load's turn is not finite")
    mass, level = float(stored["mass"]), bool(stored["level"])
    return Load(vertices, faces, size, (left, right), mass, level, (roll, pitch, yaw))


def _mesh(arrays: Arrays, name: str) -> tuple[Floats, Ints]:
    vertices = _array(arrays, f"{name}_vertices", "numbers", "V", 3)
    faces = _array(arrays, f"{name}_faces", "integers", "T", 3)
    if not np.isfinite(vertices).all() or faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"the {name} has a vertex that is missing or not finite")
    return vertices, faces


def _array(arrays: Arrays, name: str, kind: str, *shape: int | str) -> NDArray[Any]:
    """A stored array in its working type. A letter in `shape` stands for any length but 0."""
    array = arrays[name]
    if array.ndim != len(shape) or not all(
        length > 0 if isinstance(wanted, str) else length == wanted
        for length, wanted in zip(array.shape, shape, strict=True)
    ):
        found, wanted = ("×".join(map(str, sizes)) or "one value" for sizes in (array.shape, shape))
        raise ValueError(f"{name} is {found}, and should be {wanted}")
    if array.dtype.kind not in _KINDS[kind]:
        raise ValueError(f"{name} holds {array.dtype}, and should hold {kind}")
    return array.astype({"integers": np.int64, "text": str}.get(kind, np.float64), order="C")


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise ValueError(f"its version is {version!r}")
    if version > VERSION:
        raise InputError(
            f"has version {version}, and this release reads up to {VERSION}; "
            "upgrade mannequin-planner, or plan again"
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Any value in a stored file may be absent or of the wrong type."""
    with naming(path):
        try:
            yield
        except InputError:
            raise
        except KeyError as error:
            raise InputError(f"is damaged: {error} is missing; plan again") from error
        except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"is damaged: {error}; plan again") from error

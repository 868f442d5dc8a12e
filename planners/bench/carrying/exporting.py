"""A benchmark's task as files that any planner can read: a task file and a mesh."""

import json
from pathlib import Path
from typing import Any

from planners.tasks import Place, Task
from worlds.io.atomic import write_atomically
from worlds.world import World

TASK_FILE, CASE_FILE = "task.toml", "case.json"
MESH_FILE, COLOR_FILE = "world.obj", "world.mtl"


def write_task(task: Task, folder: Path, facts: dict[str, Any], scene: Path | None = None) -> Path:
    """Its load must be a box. A world that was read from the file `scene` is copied."""
    import tomlkit

    assert task.load is not None and task.load.size is not None
    meshes = _meshes(task.world) if scene is None else {scene.name: scene.read_bytes()}
    floor = {} if task.world.floor is None else {"floor": task.world.floor}
    tables: dict[str, Any] = {"world": {"file": next(iter(meshes)), **floor}}
    for table, person in zip(("mannequin", "partner"), task.people, strict=False):
        tables[table] = {"stature": person.stature, "mass": person.mass}
    tables["load"] = {"box": list(task.load.size), "mass": task.load.mass, "level": task.load.level}
    tables |= {"start": _table(task.start), "goal": _table(task.goal)}
    remark = " ".join(f"# {facts['name']}: {facts['about']}.".split())
    texts = {
        TASK_FILE: f"{remark}\n{tomlkit.dumps(tables)}",
        CASE_FILE: json.dumps(facts, indent=2),
    }
    files = meshes | {name: f"{text.rstrip()}\n".encode() for name, text in texts.items()}
    write_atomically({folder / name: content for name, content in files.items()})
    return folder / TASK_FILE


def _table(place: Place) -> dict[str, Any]:
    heading = {} if place.heading is None else {"heading": place.heading}
    return {"position": list(place.position), **heading}


def _meshes(world: World) -> dict[str, bytes]:
    """A Wavefront file in metres with z up, which keeps every digit, and its colours."""
    lines, first = [f"mtllib {COLOR_FILE}"], 1
    colors: dict[tuple[float, ...], int] = {}
    for part in world.parts():
        lines += [f"o {part.name}", f"usemtl color{colors.setdefault(part.color, len(colors))}"]
        lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in part.vertices.tolist()]
        lines += [f"f {a} {b} {c}" for a, b, c in (part.faces + first).tolist()]
        first += len(part.vertices)
    library = [f"newmtl color{n}\nKd {r:g} {g:g} {b:g}" for (r, g, b), n in colors.items()]
    texts = {MESH_FILE: lines, COLOR_FILE: library}
    return {name: "\n".join([*rows, ""]).encode() for name, rows in texts.items()}

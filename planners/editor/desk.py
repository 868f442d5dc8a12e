"""One task file that is open for editing, and the answers to what its page asks."""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mannequin.body import SEXES, Mannequin
from planners.clock import Progress
from planners.costs import COSTS
from planners.editor.drafts import Tables, applied, draft_of, files_in
from planners.editor.rewriting import rewritten
from planners.extensions.registry import installed
from planners.handling.rests import rest_of
from planners.inputs.task_file import objects_of, task_of
from planners.inputs.task_sources import Sources
from planners.inputs.toml_text import MAX_TOML_BYTES, read_tables, toml_text
from planners.limits import COUPLINGS, StrainLimits
from planners.pipeline import plan
from planners.report.jobs import places_of
from planners.report.packing import Document
from planners.report.people import body_of, stood
from planners.report.plans import search_of
from planners.report.scenery import ground_point, mesh_of, scenery_of
from planners.report.walks import planned_walk, ways_of
from planners.results import Blocked
from planners.routes.routing import Route, route
from planners.search.cylinder import cylinder_of
from planners.strain.analysis import strain_of
from planners.tasks import Task, in_a_mesh
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.atomic import write_atomically
from worlds.io.source import encode_like, naming, read_bytes
from worlds.objects import Flight
from worlds.raster import Raster
from worlds.revisions import inherit_room
from worlds.terrain import Terrain
from worlds.world import World

WALK_TIMEOUT = 60.0  # s; any edit ends the search sooner
FLOOR_ROOM = 20.0  # m of an added floor that are drawn beyond the world


class Desk:
    """Each answer follows from the request's own draft, so two pages do not disturb each other.
    One thread may use it at a time, since plans share the world."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sources: Sources = {}
        self._files: set[str] = set()
        self._shown = False
        task = self._read()
        self._world = task.world  # of the last draft
        self._origin = np.round(ground_point(task.world, task.start))

    def opened(self) -> Document:
        """The task as its file has it now, and the scenery that edits do not change."""
        if self._shown:
            self._sources.clear()  # A reload takes in the meshes again too.
        revision = self._revision()  # First, so that a change while reading counts as one.
        task, self._shown = self._read(), True
        base = objects_of(self._tables, self.path.parent, self._sources)[0]
        spots = filter(None, (task.pick, *task.via, task.put))
        focus = ends = np.vstack([self._ends(task), *(ground_point(task.world, s) for s in spots)])
        if isinstance(base, Raster):  # An end may be put anywhere on it.
            focus = np.pad(base.to_world(base.corners), ((0, 0), (0, 1)))
        floor = self._tables["world"].get("floor")
        if floor is not None:
            room = [(*(end[:2] + side * FLOOR_ROOM), 0.0) for end in ends for side in (-1, 1)]
            ground = task.world.with_floor(floor, room).parts()[-1]
            base = World.from_parts([*(base.parts() if isinstance(base, World) else ()), ground])
        assert base is not None  # A world has a file, a scene or a floor.
        costs = [p.name for p in installed() if p.kind == "cost" and p.name not in COSTS]
        return {
            "file": self.path.name,
            "revision": revision,
            "draft": draft_of(self._tables),
            "origin": self._origin.tolist(),
            "scenery": scenery_of(base, focus, self._origin),
            "terrain": isinstance(base, Terrain),
            "choices": {"cost": [*COSTS, *costs], "sex": SEXES, "coupling": COUPLINGS},
            "defaults": {
                "mannequin": dataclasses.asdict(Mannequin()),
                "stairs": {f.name: f.default for f in dataclasses.fields(Flight)[1:]},
                "route": {"cost": Task.cost},
                "limits": dataclasses.asdict(StrainLimits()),
            },
        }

    def routed(self, request: Document, progress: Progress) -> Document:
        """The ways for a draft, with its objects and its person. `have` lists the keys of the
        shapes that the page holds already. A job, or a task for two, has places and no ways."""
        began = time.perf_counter()
        tables, task = self._drafted(request)
        found, have = _routed(task, progress), request.get("have")
        line = found.way.path if found and found.solved else self._ends(task)
        shapes: Document = {}

        def shape(key: object, build: Callable[[], Document]) -> str:
            name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
            if name not in shapes and not (isinstance(have, list) and name in have):
                shapes[name] = build()
            return name

        objects = [
            {
                "name": item.name,
                "position": item.position,
                "heading": item.heading,
                "shape": shape(
                    (item.world.digest, item.world.part_names),
                    lambda item=item: mesh_of(item.world, np.zeros(3)),  # type: ignore[misc]
                ),
            }
            for item in objects_of(tables, self.path.parent, self._sources)[1]
        ]
        return {
            "status": found and found.status,
            "reason": found.reason if found else _obstruction(task),
            "warnings": found.way.warnings if found and found.solved else [],
            "ways": ways_of(found.ways, self._origin) if found else [],
            "places": places_of(task, None, self._origin),
            "ends": line[[0, -1]] - self._origin,
            "objects": objects,
            "body": shape(
                (task.people, tables.get("load")),
                lambda: body_of(task.mannequin, task.load, task.partner),
            ),
            "standing": stood(
                task.mannequin, line[0], line[1], self._origin, task.start.heading, task.partner
            ),
            "shapes": shapes,
            "seconds": time.perf_counter() - began,
        }

    def walked(self, request: Document, progress: Progress) -> Document:
        """The whole motion for a draft, along the `way` of that name."""
        task = self._drafted(request)[1]
        found = _routed(task, progress)
        way = found.ways.get(str(request.get("way"))) if found else None
        along = None if way is None else way.path
        result = plan(task, timeout=WALK_TIMEOUT, along=along, progress=progress)
        return {
            "status": result.status,
            "reason": result.reason,
            **{name: getattr(result, name) for name in ("length_m", "duration_s", "energy_kcal")},
            "body": body_of(task.mannequin, task.load, task.partner),
            "places": result.motion and places_of(task, result.motion, self._origin),
            "worst": result.motion and str(strain_of(result).worst),
            "walk": result.motion and planned_walk(result, result.motion, self._origin),
            "search": search_of(result.trace or Trace(), self._origin),
        }

    def saved(self, request: Document, _: Progress) -> Document:
        """Write a draft into the task file, unless that has changed since the page's `revision`."""
        self._check_unchanged(request)
        target = self.path.resolve()
        if not target.is_relative_to(self.path.parent.resolve()):
            raise InputError(f"{self.path.name} is a link out of its folder; edit a copy of it")
        self._read()
        tables = self._drafted(request)[0]
        text = rewritten(toml_text(self.path), tables)
        old = self._content()
        with naming(self.path.name, " "):
            content = encode_like(text, old)
        if len(content) > MAX_TOML_BYTES:
            raise InputError("the task would be too large to read again; shorten its names")
        self._check_unchanged(request)
        write_atomically({target: content})
        return {"revision": hashlib.sha256(content).hexdigest()}

    def _check_unchanged(self, request: Document) -> None:
        if request.get("revision") != self._revision():
            raise InputError(
                f"{self.path.name} has changed since this page read it, so nothing was saved; "
                "reload the page to take the file's version"
            )

    def _read(self) -> Task[Any]:
        tables = read_tables(self.path)
        with naming(self.path):
            task = task_of(tables, self.path.parent, self._sources)
        self._tables = tables
        self._files |= files_in(tables)
        return task

    def _content(self) -> bytes:
        with naming(self.path):
            return read_bytes(self.path, MAX_TOML_BYTES)

    def _revision(self) -> str:
        return hashlib.sha256(self._content()).hexdigest()

    def _drafted(self, request: Document) -> tuple[Tables, Task[Any]]:
        tables = applied(request.get("draft"), self._tables, self._files)
        task = task_of(tables, self.path.parent, self._sources)
        old, new = self._world, task.world
        if old is not new and isinstance(old, World) and isinstance(new, World):
            ends = np.array([task.start.position[:2], task.goal.position[:2]])
            with contextlib.suppress(InputError):  # The old world may be one that was too large.
                inherit_room(old, new, ends, *cylinder_of(task))
        self._world = new
        return tables, task

    def _ends(self, task: Task[Any]) -> Floats:
        return np.array([ground_point(task.world, place) for place in (task.start, task.goal)])


def _routed(task: Task[Any], progress: Progress) -> Route | None:
    return None if task.is_job or task.partner else route(task, progress=progress)


def _obstruction(task: Task[Any]) -> str:
    """Why the load cannot rest at the pick or the put, if it cannot."""
    if isinstance(task.world, Terrain):
        return ""
    task = in_a_mesh(task)
    try:
        for end, place in (("pick", task.pick), ("put", task.put)):
            if place is not None:
                rest_of(task, end, place)
    except (Blocked, InputError) as problem:
        return str(problem)
    return ""

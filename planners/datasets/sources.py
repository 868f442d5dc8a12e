"""From the names that a user gives to the sources of a dataset's tasks."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from planners.bench.cases import FAMILIES
from planners.clock import Clock
from planners.datasets import places
from planners.datasets.recipes import Recipe
from planners.inputs.task_file import task_of
from planners.inputs.task_problems import choices
from planners.inputs.task_sources import beside
from planners.inputs.toml_text import is_toml, read_tables
from planners.inspection.ends import pairs_in_mesh, pairs_on_map
from planners.inspection.findings import examine
from planners.inspection.storeys import Layout
from planners.plugins.usage import ready
from planners.tasks import Place, Task, in_a_mesh
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.source import naming
from worlds.scenes import SCENE_NAMES, scene
from worlds.terrain import Terrain
from worlds.world import World

_NOWHERE = Place((0.0, 0.0))
_OWN_KEYS = "To say how a file is read, give the task that `mannequin init` writes for it"


@dataclass(frozen=True, eq=False)
class Source:
    """A family, or else a `task` with the `places` where its ends are drawn. Two sources that
    share any of their `marks` are the same scene. `notes` say what was guessed of a file."""

    name: str
    task: Task[Any] | None = None
    places: Floats | None = None
    marks: frozenset[str] = field(default_factory=frozenset)
    notes: tuple[str, ...] = ()


def names_of(recipe: Recipe) -> dict[str, str]:
    """What the index calls each source, which is never a whole path. A wrong one is refused here,
    before any is read."""
    given = list(dict.fromkeys(map(str, recipe.sources or FAMILIES)))
    for name in given:
        if _is_named(name):
            continue
        if os.path.isdir(name):  # noqa: PTH112 (a Path raises if the name is too long)
            raise InputError(f"{name}: is a folder; give its files, as {Path(name) / '*.toml'}")
        if not os.path.isfile(name):  # noqa: PTH113
            raise InputError(
                f"{name!r} is no family, built-in scene or file; "
                + choices(name, (*FAMILIES, *SCENE_NAMES))
            )
    if recipe.keep and all(name in FAMILIES for name in given):
        raise InputError("keep is for task files; a family draws all of its tasks, so leave it out")
    short = [name if _is_named(name) else Path(name).name for name in given]
    uses = Counter(short)
    return {
        name: f"{brief} ({number})" if uses[brief] > 1 and not _is_named(name) else brief
        for number, (name, brief) in enumerate(zip(given, short, strict=True), 1)
    }


def source_of(given: str, name: str, recipe: Recipe, clock: Clock) -> Source:
    if given in FAMILIES:
        return Source(name)
    layout, path = None, Path(given)
    if given not in SCENE_NAMES and is_toml(path):
        source = _of_task(name, path)
    elif "ends" in recipe.keep:
        raise InputError(f"{given}: has no start or goal to keep; give a task file")
    else:
        source, layout = _of_scene(name, given, clock)
    assert source.task is not None
    with naming(given):
        ready(source.task)
        task = in_a_mesh(source.task)
        source = replace(source, task=task, marks=source.marks | {_geometry(task.world)})
        if "ends" in recipe.keep:
            return source
        if isinstance(task.world, Terrain):
            found = places.places_on(task.world)
        else:
            found = places.places_of(task, layout or places.survey(task, clock))
        return replace(source, places=places.paired(task, found, recipe.distance))


def _is_named(name: str) -> bool:
    return name in FAMILIES or name in SCENE_NAMES


def _of_task(name: str, path: Path) -> Source:
    """Its scene is its [world], whatever the task adds to that or leaves out."""
    tables = read_tables(path)
    with naming(path):
        task, world = task_of(tables, path.parent), tables["world"]
    marks = set()
    if "file" in world:
        marks.add(_content(beside(path.parent, world["file"])))
    if "scene" in world:
        marks.add(scene(world["scene"]).digest)
    return Source(name, task, marks=frozenset(marks))


def _of_scene(name: str, given: str, clock: Clock) -> tuple[Source, Layout | None]:
    """With the ends that `mannequin init` would try first."""
    task: Task[Any]
    if given in SCENE_NAMES:
        task = Task(scene(given), _NOWHERE, _NOWHERE)
        source, layout, chart = Source(name), places.survey(task, clock), None
    else:
        try:
            found = examine(Path(given), {}, clock)
        except InputError as error:
            raise InputError(f"{error}. {_OWN_KEYS}") from None
        source = Source(name, marks=frozenset([_content(Path(given))]), notes=found.warnings)
        task, layout, chart = found.task, found.layout, found.chart  # type: ignore[assignment]
    pairs = pairs_on_map(chart) if chart else pairs_in_mesh(layout) if layout else iter(())
    if (pair := next(pairs, None)) is None:
        why = "; ".join(source.notes) or "`mannequin inspect` shows how it is read"
        raise InputError(f"{given}: has no ground with room to walk; {why}")
    return replace(source, task=replace(task, start=Place(pair[0]), goal=Place(pair[1]))), layout


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _geometry(world: World | Terrain) -> str:
    """Without an added floor, whose size depends on the task."""
    if isinstance(world, Terrain):
        return hashlib.sha256(world.heights.tobytes()).hexdigest()
    return (world if world.floor is None else World.from_parts(world.parts()[:-1])).digest

"""What there is to say of a mesh, a map or a task: how it was read, what looks wrong, and where
one can walk."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from planners.clock import Clock
from planners.inputs.doubts import coarse_vertices
from planners.inputs.task_file import task_of
from planners.inputs.task_sources import beside
from planners.inputs.toml_text import is_toml, read_tables
from planners.inspection.guesses import (
    SMALLEST_PART,
    THOUSANDFOLD,
    UNIT_HANDICAPS,
    UP_HANDICAPS,
    Guess,
    guesses,
)
from planners.inspection.proportions import faces_of, proportions_of
from planners.inspection.storeys import Layout, lacks_floor, layout_of
from planners.inspection.wording import number, size_of
from planners.routes.chart import RasterChart
from planners.routes.terrain_chart import FLAT_FOOT, TerrainChart
from planners.search.cylinder import cylinder_of
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io import maps
from worlds.io.maps import ros
from worlds.io.maps.kinds import ROS_MAPS
from worlds.io.meshes import AXES, Reading, metres_in, read_mesh
from worlds.io.source import naming
from worlds.surface import WHOLE_AREA
from worlds.terrain import Terrain
from worlds.world import World

FAR = 1000.0  # m from the origin, past which coordinates are easily mistyped

_NOWHERE = Place((0.0, 0.0))
_MAP_KEYS = re.compile(r"\b(add|give|needs) .*\b(cell|crs|units|nodata|height_range|colors)\b")
_OPTIONS = {
    "mesh": ("units", "up", "floor"),
    "terrain": ("units", "crs", "cell"),
    "floor plan": ("cell",),
}


@dataclass(frozen=True, eq=False)
class Findings:
    """`task` has the world as it is described, and real ends only if `path` is a task file.

    `given` are the keys of [world] that the user set, and `guessed` those that were set for them.
    `reading` is the mesh with the given keys alone, and `mesh` the world without an added floor.
    A mesh that is no load has a `layout`, and a terrain or a floor plan has a `chart`.
    """

    path: Path
    task: Task[Any]
    given: dict[str, Any]
    guessed: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    reading: Reading | None = None
    mesh: World | None = None
    layout: Layout | None = None
    chart: RasterChart | None = None
    focus: Floats | None = None  # 2×3, round the walls
    doubted: bool = False  # whether it is described with units or an up axis that look wrong

    @property
    def is_task(self) -> bool:
        return is_toml(self.path)

    @property
    def is_load(self) -> bool:
        return self.layout is None and self.chart is None

    @property
    def is_too_small(self) -> bool:
        """To be carried, let alone walked in."""
        mesh = self.mesh if self.is_load else None
        return mesh is not None and bool(np.ptp(mesh.bounds, axis=0).max() < SMALLEST_PART)

    @property
    def sources(self) -> list[Path]:
        """The files that a task's [world] names, and a ROS map's picture."""
        names = (self.given[key] for key in ("file", "cover") if key in self.given)
        paths = [self.path, *(beside(self.path.parent, name) for name in names)]
        described = (path for path in paths if path.suffix.lower() in ROS_MAPS)
        return paths + [ros.picture_of(path) for path in described]


def examine(path: Path, given: dict[str, Any], clock: Clock) -> Findings:
    """`given` has keys of [world]. Where one is missing and clearly needed, it is guessed."""
    if is_toml(path):
        for key in given:
            raise InputError(f"{path}: --{key} is not for a task; set {key} in its [world]")
        return _of_task(path, clock)
    kind = maps.kind_of(path, given)
    for key in sorted(set(given).difference(_OPTIONS[kind])):
        options = ", ".join(f"--{name}" for name in _OPTIONS[kind])
        raise InputError(f"{path}: --{key} is not for a {kind}, which takes {options}; remove it")
    if kind == "mesh":
        return _of_mesh(path, given, clock)
    read: Any = maps.read_terrain if kind == "terrain" else maps.read_floor_plan
    try:
        world = read(path, **given)
    except InputError as error:
        if not _MAP_KEYS.search(str(error).removeprefix(str(path))):
            raise
        hint = "The options are --cell, --crs and --units; for other keys, write a task's [world]"
        raise InputError(f"{error}. {hint}") from None
    return _charted(Findings(path, Task(world, _NOWHERE, _NOWHERE), given))


def _of_mesh(path: Path, given: dict[str, Any], clock: Clock) -> Findings:
    if not abs(given.get("floor", 0.0)) <= MAX_COORDINATE:
        raise InputError(f"--floor is {given['floor']:g}; give the ground's height, in metres")
    reading = read_mesh(path, given.get("units"), given.get("up"))
    taken, warnings = _doubts(reading, "units" in given)
    better = {"units": taken.units, "up": taken.up}
    guessed = {key: value for key, value in better.items() if value and key not in given}
    keys = given | guessed
    mesh = read_mesh(path, keys.get("units"), keys.get("up")).world if guessed else reading.world
    task = Task(mesh.with_floor(given["floor"]) if "floor" in given else mesh, _NOWHERE, _NOWHERE)
    found = Findings(path, task, given, guessed, warnings, reading, mesh)
    if taken.is_load and "floor" not in given:
        return found
    doubted = len(warnings) > len(guessed)  # Each is about a key, which was guessed or else kept.
    return _surveyed(replace(found, doubted=doubted), mesh, clock)


def _of_task(path: Path, clock: Clock) -> Findings:
    tables = read_tables(path)
    with naming(path):
        task = task_of(tables, path.parent)
    found = Findings(path, task, tables["world"])
    if not isinstance(task.world, World):
        return _charted(found)
    world, keys = task.world, found.given
    # An added floor is the last part, and would hide the model's own size.
    mesh = world if world.floor is None else World.from_parts(world.parts()[:-1])
    if "file" in keys and maps.kind_of(keys["file"], keys) == "mesh":
        options = {key: value for key, value in keys.items() if key not in ("file", "floor")}
        reading = read_mesh(beside(path.parent, keys["file"]), **options)
        found = replace(found, reading=reading, warnings=_doubts(reading, given=True)[1])
    return _surveyed(replace(found, mesh=mesh, doubted=bool(found.warnings)), mesh, clock)


def _charted(found: Findings) -> Findings:
    world = found.task.world
    if isinstance(world, Terrain):
        return replace(found, chart=TerrainChart(world, FLAT_FOOT, walkable=True))
    from planners.routes.plan_chart import PlanChart

    assert isinstance(world, FloorPlan)
    cylinder = cylinder_of(found.task)
    return replace(found, chart=PlanChart(world, cylinder.radius, cylinder.step))


def _doubts(reading: Reading, given: bool) -> tuple[Guess, tuple[str, ...]]:
    """The way to take a mesh, whose unit may be `given`, and a warning if its scale looks wrong,
    and one if its up axis does."""
    order, signs = AXES[reading.up]
    towards = {"xyz"[axis]: np.eye(3)[n] * signs[n] for n, axis in enumerate(order)}
    ups = {up: towards[up] for up in UP_HANDICAPS if up != reading.up}
    scales = {units: metres_in(units) / reading.metres for units in UNIT_HANDICAPS}
    if reading.stated:
        known = list(scales.values())
        scales |= {way: s for way, s in THOUSANDFOLD.items() if not np.isclose(known, s).any()}
    others = {units: scale for units, scale in scales.items() if scale != 1.0}
    likely, taken = guesses(faces_of(reading.world), others, ups, reading.stated, given)
    size, warnings = np.ptp(reading.world.bounds, axis=0), []
    if likely.units in THOUSANDFOLD:
        warnings.append(
            f"the scale looks wrong: the model is {size_of(size)}. If it should be 1,000 times "
            f"{likely.units}, {size_of(size * scales[likely.units])}, export it again at that size"
        )
    elif likely.units:
        rivals = "".join(
            f'; or else "{units}", {size_of(size * scales[units])}'
            for units in likely.rivals
            if units not in THOUSANDFOLD
        )
        warnings.append(
            f'the scale looks wrong: the model is {size_of(size)}. units = "{likely.units}" would '
            f"fit, and make it {size_of(size * scales[likely.units])}{rivals}"
        )
    if taken.up:
        warnings.append(
            f"the up axis looks wrong: with {reading.up} up, the model lies on its side. "
            f'up = "{taken.up}" would fit'
        )
    return taken, tuple(warnings)


def _surveyed(found: Findings, mesh: World, clock: Clock) -> Findings:
    """A mesh with a `doubted` scale or up axis gets a brief survey, and no advice on a floor."""
    shape = proportions_of(faces_of(mesh))
    vast = np.ptp(shape.bounds[:, :2], axis=0).prod() > WHOLE_AREA
    layout = layout_of(
        found.task, shape, clock, brief=found.doubted or (vast and bool(found.guessed))
    )
    if not found.doubted and found.task.world.floor is None and lacks_floor(layout, shape):
        floor = round(float(mesh.bounds[0, 2]) if shape.foot is None else shape.foot, 3) + 0.0
        warning = f"there is no floor for it to stand on. floor = {number(floor)} would fit"
        found = replace(found, warnings=(*found.warnings, warning))
        if not found.is_task:
            task = replace(found.task, world=mesh.with_floor(floor))
            found = replace(found, task=task, guessed=found.guessed | {"floor": floor})
            layout = layout_of(task, shape, clock)
    if np.abs(np.clip(0.0, *mesh.bounds)).max() > FAR:
        x, y, z = (number(value, 0) for value in shape.bounds.mean(axis=0))
        warning = (
            f"the model is far from the origin, round ({x}, {y}, {z}). It can be planned in there, "
            "with positions in those coordinates, but other programs may draw it coarsely"
        )
        found = replace(found, warnings=(*found.warnings, warning, *coarse_vertices(mesh)))
    return replace(found, layout=layout, focus=shape.bounds)

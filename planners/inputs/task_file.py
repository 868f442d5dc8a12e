"""A task from its TOML file. The whole file is checked before the world is read."""

from pathlib import Path
from typing import Any

import numpy as np

from mannequin.body import Mannequin
from mannequin.gait.course import Gait
from mannequin.gait.parametric import ATTRIBUTES
from mannequin.load import Load
from planners.costs import cost_of
from planners.extensions.gaits import gait_named
from planners.inputs.task_problems import refuse_scenario, refuse_suite, validated
from planners.inputs.task_sources import (
    Sources,
    beside,
    check_source,
    latest,
    mesh_of,
    once,
    table_named,
)
from planners.inputs.task_tables import (
    GaitSource,
    LoadTable,
    MannequinTable,
    PlaceTable,
    TaskTables,
    WalkTables,
)
from planners.inputs.task_world import Base, checked_kind, pieces_of, world_of
from planners.inputs.toml_text import read_tables
from planners.limits import StrainLimits
from planners.settings import Routing, Settings
from planners.tasks import Place, Task
from worlds.errors import InputError
from worlds.io.source import naming
from worlds.objects import Placed


def read_task(path: str | Path) -> Task[Any]:
    """Read a task file, with the world and the load that it names."""
    path = Path(path)
    tables = read_tables(path)
    with naming(path):
        return task_of(tables, path.parent)


def task_of(tables: dict[str, Any], folder: Path, sources: Sources | None = None) -> Task[Any]:
    """The task in parsed tables, whose paths are relative to `folder`.

    `sources` is the caller's cache. Given the same one, no file is read twice, and a table that
    has not changed gives the very same world or load, so that planning again is quick.
    """
    file = _validated(tables)
    return task_in(file, folder, {} if sources is None else sources, **_job_in(file))


def _validated(tables: dict[str, Any]) -> TaskTables:
    """With [put] and no [goal], the goal is where the load is put."""
    refuse_suite(tables)
    refuse_scenario(tables)
    if "goal" in tables or "put" not in tables:
        return validated(tables, TaskTables)
    file = validated(tables | {"goal": {}}, TaskTables)
    goal = PlaceTable.model_validate({"position": tables["put"]["position"]})
    return file.model_copy(update={"goal": goal})


def _job_in(file: TaskTables) -> dict[str, Any]:
    """The fields of a task that a scenario does not have."""
    for name in ("pick", "put", "partner"):
        if getattr(file, name) is not None and file.load is None:
            raise InputError(f"has [{name}] but no [load]; give one, or remove [{name}]")
    with table_named("partner"):
        partner = file.partner and person_of(file.partner)
    with table_named("limits"):
        limits = StrainLimits(**_lowered(file.limits or ()))
    pick, put, *via = (at and Place(**dict(at)) for at in (file.pick, file.put, *file.via))
    return {"pick": pick, "via": via, "put": put, "partner": partner, "limits": limits}


def person_of(table: MannequinTable | None) -> Mannequin:
    if table is None:
        return Mannequin()
    given = _lowered(table)
    if (percentile := given.pop("percentile")) is None:
        return Mannequin(**given)
    for key in sorted(table.model_fields_set & {"stature", "mass"}):
        raise InputError(f"has both percentile and {key}; give one of them")
    if table.sex is None:
        raise InputError('has percentile but no sex; give sex = "female" or "male"')
    from mannequin.populations import person_at

    return person_at(given["sex"], percentile)


def _lowered(table: Any) -> dict[str, Any]:
    return {key: v.strip().lower() if isinstance(v, str) else v for key, v in table}


def task_in(file: WalkTables, folder: Path, sources: Sources, **job: Any) -> Task[Any]:
    """The task in validated tables, which may be a scenario's. `job` has its further fields."""
    kind = checked_kind(file)
    with table_named("mannequin"):
        mannequin = person_of(file.mannequin)
    with table_named("planner"):
        settings = Settings(**dict(file.planner or ()))
    cost, routing = routing_of(file.route)
    for end in ("start", "goal"):
        with table_named(end):
            check_place(getattr(file, end), kind)
    with table_named("gait"):
        gait = _gait(file.gait, folder, sources)
    with table_named("load"):
        shared = job.get("partner") is not None
        key = file.load, mannequin, folder
        load = latest(sources, "load", (key, shared), lambda: load_of(*key, sources, shared))
    # An added floor must bear a partner too, on whichever side they stand.
    span = float(np.ptp(load.vertices, axis=0).max()) if load and shared else 0.0
    spots = [[x + way, y + way] for x, y, *_ in file.stood_at() for way in (-span, span)]
    world = world_of(file, kind, folder, sources, spots)
    with table_named("start"):
        start = place_of(file.start, world)
    with table_named("goal"):
        goal = place_of(file.goal, world)
    return Task(world, start, goal, load, mannequin, cost, settings, gait, routing, **job)


def routing_of(table: Any) -> tuple[str, Routing]:
    """The cost and the rest of a [route] table."""
    with table_named("route"):
        given = _lowered(table)
        cost, routing = given.pop("cost"), Routing(**given)
        cost_of(cost, routing.energy_model)
    return cost, routing


def objects_of(
    tables: dict[str, Any], folder: Path, sources: Sources | None = None
) -> tuple[Base, list[Placed]]:
    """The world without its objects or its added floor (None if that is all), and the objects."""
    file = _validated(tables)
    return pieces_of(file, checked_kind(file), folder, {} if sources is None else sources)


def _gait(table: GaitSource, folder: Path, sources: Sources) -> Gait:
    attributes = table.model_dump(include=set(ATTRIBUTES), exclude_none=True)
    if table.captures is None:
        for key in ("joint_map", "amc_rate"):
            if getattr(table, key) is not None:
                raise InputError(f"has {key} but no captures; give captures, or remove it")
        style = "normal" if table.style is None else table.style.strip().lower()
        return gait_named(style, "style", **attributes)
    if table.style is not None or attributes:
        other = "style" if table.style is not None else next(iter(attributes))
        raise InputError(
            f"has both captures and {other}; captures have their own style, so give one"
        )
    from mannequin.capture.files import check_rate
    from mannequin.capture.roles import read_map
    from mannequin.gait.captured import CapturedGait

    paths = [beside(folder, name) for name in table.captures]
    joint_map = None if table.joint_map is None else beside(folder, table.joint_map)
    check_rate("amc_rate", table.amc_rate)

    def read() -> Gait:
        if joint_map is not None:
            with naming(f"joint_map {joint_map}"):
                read_map(joint_map)
        with naming("captures", " "):
            return CapturedGait.from_files(paths, joint_map=joint_map, amc_rate=table.amc_rate)

    return once(sources, (paths, joint_map, table.amc_rate), read)


def check_place(table: PlaceTable, kind: str) -> None:
    degrees = sorted(table.model_fields_set & {"lat", "lon"})
    if degrees and kind != "terrain":
        raise InputError(f"lat and lon need terrain, and the world is a {kind}; give position")
    if degrees and table.position is not None:
        raise InputError(f"has both position and {degrees[0]}; give one of them")
    if len(degrees) == 1:
        raise InputError(f"has {degrees[0]} alone; give both lat and lon")
    if not degrees and table.position is None:
        raise InputError("position is missing; give [x, y] or [x, y, z], in metres, or lat and lon")


def place_of(table: PlaceTable, world: Any) -> Place:
    return Place(table.position or world.locate(table.lat, table.lon), table.heading)


def load_of(
    table: LoadTable | None,
    carrier: Mannequin,
    folder: Path,
    sources: Sources,
    shared: bool = False,
) -> Load | None:
    if table is None:
        return None
    check_source(table, "box")
    options = table.model_dump(include={"mass", "level", "grasps"})
    if table.box is None:
        mesh = mesh_of(table, folder, sources)
        load = Load.from_mesh(
            mesh.vertices, mesh.faces, turn=table.turn, carrier=carrier, shared=shared, **options
        )
    elif table.turn is not None:
        raise InputError("turn is for a file; reorder the sizes of the box instead")
    else:
        load = Load.box(table.box, **options)
    if table.grasps is not None and not shared:
        from mannequin.grip import grip_of  # which loads the arms' kernels

        grip_of(carrier, load)  # Refused here, the grasps are named with their file and table.
    return load

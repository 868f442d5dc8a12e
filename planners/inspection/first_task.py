"""A first task for a file: ends that have been tried, and the other tables as examples."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from planners.clock import Clock
from planners.inputs.task_file import task_of
from planners.inputs.toml_text import tables_in
from planners.inspection.ends import pairs_in_mesh, pairs_on_map
from planners.inspection.findings import Findings
from planners.inspection.regions import sample
from planners.inspection.summary import storey_rows
from planners.inspection.wording import as_toml, size_of, spans_of
from planners.pipeline import plan
from planners.routes.routing import route
from planners.tasks import Place
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.terrain import Terrain

TRIAL = 10.0  # s for the plan of one pair of ends
CLEAR = 1.2  # m between the walk and the example of an object
LOAD_MASS = 5.0  # kg: a mesh does not tell
CARRY = 4.0  # m each way from the obstacle, in the task for a load

_HEADING = """\
# Units are metres, kilograms and degrees, with z up. To use an example, remove the "# " before
# its lines. `mannequin inspect` draws this task on a top view from which to read coordinates.
"""
_LOAD = """
# Something to carry in both hands: a box of depth, width and height, or file = "part.stl".
# [load]
# box = [0.25, 0.35, 0.25]
# mass = 5
# level = false  # true keeps it upright, like a tray
"""
_PERSON = """
# The person.
# [mannequin]
# stature = 1.7
# mass = 68

# How they walk. Other styles are "tired", "sneak", "march" and "crouch".
# [gait]
# style = "normal"

# What the way minimises: "energy", "distance", "time" or "strain".
# [route]
# cost = "distance"

# The search and the pace.
# [planner]
# speed = 1.1  # m/s on the level
# max_step = 0.25  # 0.1 keeps the way off stairs
"""
_OBJECT = """
# Something to add to the world, with a table for each: a box, stairs = 5, or a mesh file.
# [[object]]
# name = "crate"
# box = [0.5, 0.5, 0.6]
# position = {position}
"""


@dataclass(frozen=True)
class FirstTask:
    """`outcome` is how its trial went, and `command` the one that runs it."""

    text: str
    command: str
    solved: bool
    outcome: str


def first_task(found: Findings, folder: Path, clock: Clock) -> FirstTask:
    """For a task file in `folder`. Raises InputError if there is nowhere to walk and nothing
    to carry."""
    source = _source(found, _relative(found.path, folder))
    if found.is_too_small:
        causes = "; ".join(found.warnings) or "check its units"
        raise InputError(f"{found.path}: is too small to walk in or to carry; {causes}")
    if found.is_load:
        return _carrying(found, source, clock)
    trials = _routed(found, source, clock) if found.chart else _planned(found, source, clock)
    first = None
    for trial in trials:
        if trial.solved:
            return trial
        first = first or trial
    if first is None:
        causes = "; ".join(found.warnings) or "`mannequin inspect` shows how it was read"
        raise InputError(f"{found.path}: has no ground with room to walk; {causes}")
    return first


def _planned(found: Findings, source: str, clock: Clock) -> Iterator[FirstTask]:
    layout, world = found.layout, found.task.world
    assert layout is not None and found.mesh is not None
    storeys = "".join(f"# {label.capitalize()}: {text}\n" for label, text in storey_rows(layout))
    head = f"{_HEADING}\n[world]\n{source}\n# Bounds: {spans_of(found.mesh.bounds, 2)}\n{storeys}"
    for pair in pairs_in_mesh(layout):
        ends = np.column_stack([pair[:, :2].round(2), pair[:, 2].round(3)])
        if world.floor is not None:
            world = found.mesh.with_floor(world.floor, ends.tolist())
        clock.say("trying a start and a goal")
        task = replace(found.task, world=world, start=Place(ends[0]), goal=Place(ends[1]))
        result = plan(task, timeout=TRIAL)
        walked = ends if result.motion is None else result.motion.q[:, 0, :3]
        crate = _OBJECT.format(position=as_toml(_aside(found, walked, ends[0]).round(3).tolist()))
        text = head + _places([{"position": end} for end in ends.tolist()]) + _LOAD + _PERSON
        outcome = f"{result.length_m:.1f} m" if result.solved else result.reason
        yield FirstTask(text + crate, "plan", result.solved, outcome)


def _routed(found: Findings, source: str, clock: Clock) -> Iterator[FirstTask]:
    world = found.task.world
    assert found.chart is not None
    for pair in pairs_on_map(found.chart):
        ends = pair.round(2)
        keys: list[dict[str, Any]] = [{"position": end} for end in ends.tolist()]
        if isinstance(world, Terrain) and world.in_degrees:
            keys = [{"lat": a, "lon": b} for a, b in world.lat_lon(pair).round(6).tolist()]
            ends = np.array([world.locate(**end) for end in keys])
        clock.say("trying a start and a goal")
        task = replace(found.task, start=Place(ends[0]), goal=Place(ends[1]))
        result = route(task, compare=False)
        text = f"{_HEADING}\n[world]\n{source}{_places(keys)}{_LOAD}{_PERSON}"
        outcome = f"{result.way.length_m:,.1f} m" if result.solved else result.reason
        yield FirstTask(text, "route", result.solved, outcome)


def _carrying(found: Findings, source: str, clock: Clock) -> FirstTask:
    """Round a box on a bare floor."""
    assert found.mesh is not None
    size = np.ptp(found.mesh.bounds, axis=0)
    reach = round(CARRY + float(size.max()))

    def text(source: str) -> str:
        return (
            f'{_HEADING}\n[world]\nfloor = 0  # add file = "…" to walk in a mesh\n\n'
            f'[[object]]\nname = "crate"\nbox = [1, 1, 1]\nposition = [0, 0, 0]\n'
            f"{_places([{'position': [x, 0, 0]} for x in (-reach, reach)])}\n"
            f"# The file is {size_of(size)}, so it was taken for a load.\n"
            f"[load]\n{source}mass = {LOAD_MASS:g}  # a guess\n{_PERSON}"
        )

    clock.say("trying to carry it")
    try:
        here = text(_source(found, found.path.name))
        result = plan(task_of(tables_in(here), found.path.parent), timeout=TRIAL)
    except InputError as error:
        return FirstTask(text(source), "plan", False, str(error))
    outcome = f"{result.length_m:.1f} m" if result.solved else result.reason
    return FirstTask(text(source), "plan", result.solved, outcome)


def _source(found: Findings, file: str) -> str:
    """The file's keys in [world] or [load]."""
    lines = [f"{key} = {as_toml(value)}\n" for key, value in ({"file": file} | found.given).items()]
    lines += [f"{key} = {as_toml(value)}  # a guess\n" for key, value in found.guessed.items()]
    return "".join(lines)


def _places(ends: list[dict[str, Any]]) -> str:
    return "".join(
        f"\n[{name}]\n"
        + "".join(f"{key} = {as_toml(value)}\n" for key, value in end.items())
        + "# heading = 90  # counter-clockwise from +x; free if it is left out\n"
        for name, end in zip(("start", "goal"), ends, strict=True)
    )


def _aside(found: Findings, walked: Floats, start: Floats) -> Floats:
    """Level ground near the start that is clear of the walk, or else a place beside the mesh."""
    assert found.layout is not None and found.mesh is not None
    region = found.layout.ground[0]
    points = sample(region.points[region.level], 2000)
    points = points[KDTree(walked[:, :2]).query(points[:, :2])[0] > CLEAR]
    if not len(points):
        return np.append(found.mesh.bounds[0, :2] - CLEAR, start[2])
    room = np.minimum(KDTree(region.rim).query(points)[0], CLEAR / 3)
    nearest = points[np.lexsort([np.linalg.norm(points - start, axis=1), -room])[0]]
    return np.append(nearest[:2].round(1), nearest[2])


def _relative(path: Path, folder: Path) -> str:
    """From real folders, since the system follows a link before it takes the ".." after it."""
    real = path.parent.resolve() / path.name
    try:
        name = Path(os.path.relpath(real, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        name = real.as_posix()
    if "\\" in name:
        raise InputError(f"{path}: a task takes a backslash for a folder's separator; rename it")
    if any(0xD800 <= ord(letter) <= 0xDFFF for letter in name):
        raise InputError(f"{path}: its name is not UTF-8, which a task file must be; rename it")
    return name

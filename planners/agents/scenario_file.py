"""A scenario from its TOML file, which is a task file with more tables."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from planners.agents.declared_actions import FREE_GAZE, known
from planners.agents.declared_nets import nets_of
from planners.agents.mind.behaviours import Attract, Avoid, Behaviour, BehaviouralNet, Sensor
from planners.agents.mind.escaping import Escape
from planners.agents.mind.following import FollowRoute
from planners.agents.mind.hiding import Hide
from planners.agents.mind.sensors import BEHAVIOURS, SENSORS
from planners.agents.scenario import MAX_TIME_LIMIT, Observer, Scenario, Senses
from planners.agents.scenario_courses import (
    Grounding,
    check_course,
    door_of,
    gaze_of,
    timetable_of,
)
from planners.agents.scenario_tables import (
    SENSOR_KINDS,
    GroundTable,
    MoverTable,
    ObserverTable,
    ScenarioTables,
)
from planners.inputs.task_file import task_in
from planners.inputs.task_problems import item_label, refuse_suite, validated
from planners.inputs.task_sources import Sources, check_source, mesh_of, table_named
from planners.inputs.task_world import checked_kind, grounded, pieces_of
from worlds.errors import InputError, check_range
from worlds.io.source import naming
from worlds.moving import Mover
from worlds.objects import block
from worlds.patches import Patch
from worlds.world import World

Value = TypeVar("Value")
THINGS = ("mover", "door", "observer")  # which share one set of names


def scenario_of(tables: dict[str, Any], path: Path) -> Scenario:
    """The scenario in the tables of the file at `path`, which may be a task file."""
    with naming(path):
        refuse_suite(tables)
        return _scenario(validated(tables, ScenarioTables), path.parent)


def _scenario(file: ScenarioTables, folder: Path) -> Scenario:
    agent, goal, sources = file.agent, file.goal, Sources()
    with table_named("agent"):
        senses = Senses(agent.sight, agent.field_of_view, agent.hearing)
        check_range("time_limit", agent.time_limit, 1.0, MAX_TIME_LIMIT, "seconds")
    things = _names(file, THINGS, taken=("goal", FREE_GAZE))
    for key in ("sensor", "behaviour", "semaphore"):
        _names(file, [key])
    _names(file, ["net"], taken=[kind.__name__ for kind in (Escape, FollowRoute, Hide)])
    sensors = dict(_each(file, "sensor", lambda table, name: (name, _sensor(table, things))))
    wiring = BehaviouralNet(SENSORS | sensors, BEHAVIOURS)
    behaviours = _each(file, "behaviour", lambda table, _: _behaviour(table, wiring))
    nets = nets_of(file, wiring, things)
    patches = _each(file, "ground", _patch)
    for key in ("mover", "observer"):
        _each(file, key, lambda table, _: check_course(table))
    with table_named("goal"):
        check_course(goal)
    moves = goal.path or [key[1:4] for key in goal.keys or ()]
    if moves and goal.position is None:
        file = file.model_copy(update={"goal": goal.model_copy(update={"position": moves[0]})})

    task = task_in(file, folder, sources)
    under, upon = _groundings(file, task.world, folder, sources)
    movers = _each(file, "mover", lambda table, name: _mover(table, name, under, folder, sources))
    movers += _each(file, "door", lambda table, name: door_of(table, name, under))
    observers = _each(file, "observer", lambda t, name: _observer(t, name, upon, agent.time_limit))
    with table_named("goal"):
        # A goal has no front to turn, so it does not stop at corners.
        steady = goal.model_copy(update={"heading": goal.heading or 0.0})
        goal_path = timetable_of(steady, upon) if moves else None
    return Scenario(
        task,
        mode=agent.mode,
        movers=tuple(movers),
        observers=tuple(observers),
        patches=tuple(patches),
        goal_path=goal_path,
        senses=senses,
        sensors=sensors,
        behaviours=tuple(behaviours),
        nets=tuple(nets),
        time_limit=agent.time_limit,
    )


def _each(file: ScenarioTables, key: str, read: Callable[[Any, str], Value]) -> list[Value]:
    """What `read` makes of each table of a list, given its name or else one like "door 2"."""
    values, tables = [], getattr(file, key)
    for index, table in enumerate(tables):
        with naming(item_label(f"[[{key}]]", index, table.name), " "):
            values.append(read(table, table.name or (f"{key} {index + 1}" if tables[1:] else key)))
    return values


def _names(file: ScenarioTables, keys: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    names: list[str] = []

    def add(_: object, name: str) -> None:
        if name in taken:
            raise InputError(f"has a built-in name; use one that is not {' or '.join(taken)}")
        if name in names:
            raise InputError("has a name that is taken; rename it")
        names.append(name)

    for key in keys:
        _each(file, key, add)
    return names


def _groundings(
    file: ScenarioTables, world: Any, folder: Path, sources: Sources
) -> tuple[Grounding, Grounding]:
    """A mover is set down as an object is. A goal or an observer may stand on an object."""
    floor = file.world.floor
    base = (
        pieces_of(file, checked_kind(file), folder, sources)[0] if file.mover or file.door else None
    )

    def upon(point: list[float]) -> tuple[float, float, float]:
        try:
            return grounded(point, None, world)
        except InputError:
            return grounded(point, floor, world)

    return lambda point: grounded(point, floor, base), upon


def _mover(
    table: MoverTable, name: str, ground: Grounding, folder: Path, sources: Sources
) -> Mover:
    check_source(table, "box")
    shape: World = mesh_of(table, folder, sources) if table.box is None else block(name, table.box)
    return Mover(name, shape, timetable_of(table, ground, backs=True))


def _observer(table: ObserverTable, name: str, ground: Grounding, until: float) -> Observer:
    gaze = gaze_of(table, ground, until)
    return Observer(name, gaze, table.field_of_view, table.range, table.known)


def _patch(table: GroundTable, name: str) -> Patch:
    if (table.outline is None) == (table.rectangle is None):
        both = "neither outline nor" if table.outline is None else "both outline and"
        raise InputError(f"has {both} rectangle; give one of them")
    if table.rectangle is None:
        return Patch(name, table.outline or (), table.type)
    (x0, y0), (x1, y1) = table.rectangle
    if x0 == x1 or y0 == y1:
        raise InputError(f"rectangle {table.rectangle} has no area; give two opposite corners")
    return Patch(name, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], table.type)


def _sensor(table: Any, things: Sequence[str]) -> Sensor:
    given = table.model_dump(exclude={"name", "kind"}, exclude_none=True)
    old: Any = SENSORS.get(table.name)
    if table.kind is None and old is None:
        raise InputError(
            f"kind is missing; give {', '.join(SENSOR_KINDS)}, or name a built-in sensor: "
            + ", ".join(SENSORS)
        )
    kind: Any = type(old)
    if table.kind is not None:
        kind = SENSOR_KINDS[known("has", "kind", table.kind, SENSOR_KINDS)]
    keys = {field.name: field.default for field in fields(kind)}
    for key in given:
        if key not in keys:
            takes = ", ".join(keys) or "no keys"
            raise InputError(f"{key} is not for this kind, which takes {takes}; remove it")
    if isinstance(target := given.get("target"), str):
        known("target is", "mover or observer", target, [*things, "goal"])
    elif target is not None:
        given["target"] = tuple(target)
    if type(old) is kind:
        return replace(old, **given)
    if needed := [key for key, default in keys.items() if default is MISSING and key not in given]:
        wanted = type(table).model_fields[needed[0]].description
        raise InputError(f"{needed[0]} is missing; give {wanted}")
    return kind(**given)


def _behaviour(table: Any, wiring: BehaviouralNet) -> Behaviour:
    """It is connected too, so that the nets can name it."""
    given = table.model_dump(exclude={"kind"}, exclude_none=True)
    old = wiring.behaviours.get(table.name)
    if old is None and (table.kind is None or table.sensor is None):
        raise InputError(
            "is new, and needs both kind and sensor; give them, or name a built-in behaviour: "
            + ", ".join(each.name for each in BEHAVIOURS)
        )
    if table.sensor is not None:
        known("reads", "sensor", table.sensor, wiring.sensors)
    kind: Any = {"attract": Attract, "avoid": Avoid}.get(table.kind, type(old))
    behaviour = kind(**(vars(old) if old else {}) | given)
    wiring.connect(behaviour)
    return behaviour

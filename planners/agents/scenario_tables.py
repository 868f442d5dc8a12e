"""The tables that a scenario file adds to a task file."""

from dataclasses import fields
from typing import Annotated, Any, ClassVar, Literal, get_type_hints

from pydantic import BeforeValidator, Field, create_model

from planners.agents.mind import sensors
from planners.agents.mind.agent import Posture
from planners.agents.mind.behaviours import Behaviour
from planners.agents.scenario import Mode, Observer, Scenario, Senses
from planners.inputs.task_tables import (
    A_HEADING,
    A_LENGTH,
    A_NAME,
    A_POINT,
    A_SPAN,
    KINDS,
    MeshSource,
    Metres,
    Name,
    Pair,
    PlaceTable,
    Point,
    Table,
    Triple,
    WalkTables,
    listed,
)
from worlds.moving import MAX_KEYS

MAX_TABLES = 200  # of one kind
MAX_POINTS = 1000  # of a path, and times of a door
SENSOR_KINDS: dict[str, type] = {
    "object": sensors.ObjectSensor,
    "range": sensors.RangeSensor,
    "proximity": sensors.ProximitySensor,
    "terrain": sensors.TerrainSensor,
    "hostile": sensors.HostileSensor,
    "way": sensors.WaySensor,
    "encounter": sensors.EncounterSensor,
}

_Key = Annotated[list[Metres], Field(min_length=3, max_length=5)]
_Times = Annotated[list[Metres], Field(max_length=MAX_POINTS)]
_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_SECONDS, _DEGREES = "a number, in seconds", "a number, in degrees"
_CONDITION = 'a condition in quotes, as "goal.distance < 2"'
_STATE = 'a state\'s name in quotes, or "end"'


def _actions() -> Any:
    wanted = 'a list of actions, as [{ posture = "crouch" }, { wait = 2 }]'
    return Field(default_factory=list, max_length=MAX_TABLES, description=wanted)


def _numbers(*kinds: type) -> dict[str, Any]:
    """The numeric fields of dataclasses, as keys that may be left out."""
    hints = {f.name: get_type_hints(kind)[f.name] for kind in kinds for f in fields(kind)}
    return {
        name: (hint | None, Field(None, description=KINDS[hint]))
        for name, hint in hints.items()
        if hint in (int, float)
    }


class AgentTable(Table):
    mode: Annotated[Mode, _ANY_CASE] = Field(
        Scenario.mode, description='"nets", "patnets" or "planner"'
    )
    sight: float = Field(Senses.sight, description=A_LENGTH)
    field_of_view: float = Field(Senses.field_of_view, description=_DEGREES)
    hearing: float = Field(Senses.hearing, description=A_LENGTH)
    time_limit: float = Field(Scenario.time_limit, description=_SECONDS)


class Course(Table):
    """Where something is, and when."""

    position: Point | None = Field(None, description=A_POINT)
    heading: Metres | None = Field(None, description=A_HEADING)
    path: list[Point] | None = Field(
        None,
        min_length=1,
        max_length=MAX_POINTS,
        description=f"up to {MAX_POINTS:,} points, as [[0, 0], [4, 0]], each [x, y] or [x, y, z]",
    )
    speed: float = Field(1.0, description="a number, in metres a second")
    turn_rate: float = Field(90.0, description="a number, in degrees a second")
    pause: float = Field(0.0, description=_SECONDS)
    delay: float = Field(0.0, description=_SECONDS)
    keys: list[_Key] | None = Field(
        None,
        min_length=1,
        max_length=MAX_KEYS,
        description=f"up to {MAX_KEYS:,} rows, each [time, x, y], [time, x, y, z] or "
        "[time, x, y, z, heading]",
    )
    repeat: bool = Field(False, description=KINDS[bool])


class GoalTable(Course, PlaceTable):
    pass


class MoverTable(Course, MeshSource):
    name: Name | None = Field(None, description=A_NAME)
    box: Triple | None = Field(None, description="[x, y, z] sizes, in metres")


class ObserverTable(Course):
    name: Name | None = Field(None, description=A_NAME)
    eye_height: float = Field(1.65, description=A_LENGTH)
    sweep: float = Field(0.0, description=_DEGREES)
    period: float = Field(8.0, description=_SECONDS)
    field_of_view: float = Field(Observer.field_of_view, description=_DEGREES)
    range: float = Field(Observer.range, description=A_LENGTH)
    known: bool = Field(Observer.known, description=KINDS[bool])


class DoorTable(Table):
    name: Name | None = Field(None, description=A_NAME)
    span: list[Point] = Field(min_length=2, max_length=2, description=A_SPAN)
    kind: Annotated[Literal["hinged", "sliding"], _ANY_CASE] = Field(
        "hinged", description='"hinged" or "sliding"'
    )
    swing: float = Field(90.0, description=_DEGREES)
    height: float = Field(2.1, description=A_LENGTH)
    thickness: float = Field(0.04, description=A_LENGTH)
    closes: Metres | _Times = Field([], description="a time in seconds, or a list of them")
    opens: Metres | _Times = Field([], description="a time in seconds, or a list of them")
    duration: float = Field(1.5, description=_SECONDS)
    period: float | None = Field(None, description=_SECONDS)


class GroundTable(Table):
    name: Name | None = Field(None, description=A_NAME)
    type: str | float = Field(description='a type of ground, as "water", or a terrain factor')
    outline: list[Pair] | None = Field(None, description="corners, as [[0, 0], [4, 0], [2, 3]]")
    rectangle: list[Pair] | None = Field(
        None, min_length=2, max_length=2, description="opposite corners, as [[2, -5], [2.6, 5]]"
    )


class _Sensor(Table):
    name: Name = Field(description=A_NAME)
    kind: Annotated[str | None, _ANY_CASE] = Field(
        None, description=" or ".join(f'"{k}"' for k in SENSOR_KINDS)
    )
    target: str | Pair | None = Field(
        None, description="\"goal\", a mover's or an observer's name, or [x, y]"
    )
    of: Annotated[str | None, _ANY_CASE] = Field(None, description='"movers" or "observers"')


class _Behaviour(Table):
    name: Name = Field(description=A_NAME)
    kind: Annotated[Literal["attract", "avoid"] | None, _ANY_CASE] = Field(
        None, description='"attract" or "avoid"'
    )
    sensor: str | None = Field(None, description="a sensor's name, in quotes")


SensorTable: Any = create_model("SensorTable", __base__=_Sensor, **_numbers(*SENSOR_KINDS.values()))
BehaviourTable: Any = create_model("BehaviourTable", __base__=_Behaviour, **_numbers(Behaviour))


class PutTable(Table):
    queue: Name = Field(description=A_NAME)
    place: Pair = Field(description="[x, y], in metres")
    priority: float = Field(0.0, description=KINDS[float])


class ActionTable(Table):
    speed: float | None = Field(None, description="a number, in metres a second")
    posture: Annotated[Posture | None, _ANY_CASE] = Field(
        None, description='"auto", "upright", "crouch" or "crawl"'
    )
    halted: bool | None = Field(None, description=KINDS[bool])
    head_for: Literal["goal"] | Pair | None = Field(None, description='[x, y] or "goal"')
    look_at: str | None = Field(None, description='a name in quotes, or "auto"')
    weigh: dict[str, float] | None = Field(None, description="weights, as { terrain = 2 }")
    rewire: dict[str, str] | None = Field(None, description='sensors, as { attract = "beacon" }')
    give_up: str | None = Field(None, min_length=1, description="a reason, in quotes")
    spawn: str | None = Field(None, description="a net's name, in quotes")
    kill: str | None = Field(None, description="a net's name, in quotes")
    call: str | None = Field(None, description="a net's name, in quotes")
    join: str | None = Field(None, description="a net's name, in quotes")
    wait: float | None = Field(None, description=_SECONDS)
    until: str | None = Field(None, description=_CONDITION)
    acquire: Name | None = Field(None, description="a semaphore's name, in quotes")
    release: Name | None = Field(None, description="a semaphore's name, in quotes")
    put: PutTable | None = Field(
        None, description='a table such as { queue = "stops", place = [4, 2], priority = 1 }'
    )
    take: Name | None = Field(None, description="a queue's name, in quotes")


class ArcTable(Table):
    to: str = Field(description=_STATE)
    when: str | None = Field(None, description=_CONDITION)
    after: float = Field(0.0, description=_SECONDS)
    chance: float | None = Field(None, description="a number from 0 to 1")


class StateTable(Table):
    name: Name = Field(description=A_NAME)
    do: list[ActionTable] = _actions()
    arcs: list[ArcTable] = Field(
        default_factory=list,
        max_length=MAX_TABLES,
        description='a list of arcs, as [{ to = "hide", when = "seen" }]',
    )


class MonitorTable(Table):
    when: str = Field(description=_CONDITION)
    do: list[ActionTable] = _actions()
    to: str | None = Field(None, description=_STATE)


class NetTable(Table):
    name: Name = Field(description=A_NAME)
    extends: str | None = Field(None, description="an earlier net's name, in quotes")
    start: str | None = Field(None, description="a state's name, in quotes")
    running: bool | None = Field(None, description=KINDS[bool])
    state: list[StateTable] = listed("net.state", MAX_TABLES)
    monitor: list[MonitorTable] = listed("net.monitor", MAX_TABLES)


class SemaphoreTable(Table):
    name: Name = Field(description=A_NAME)
    count: int = Field(description=KINDS[int])


class ScenarioTables(WalkTables):
    noun: ClassVar[str] = "scenario"

    goal: GoalTable = Field(description="a [goal] table with position = [x, y, z]")
    agent: AgentTable = Field(AgentTable.model_construct(), description="one [agent] table")
    mover: list[MoverTable] = listed("mover", MAX_TABLES)
    door: list[DoorTable] = listed("door", MAX_TABLES)
    observer: list[ObserverTable] = listed("observer", MAX_TABLES)
    ground: list[GroundTable] = listed("ground", MAX_TABLES)
    sensor: list[SensorTable] = listed("sensor", MAX_TABLES)
    behaviour: list[BehaviourTable] = listed("behaviour", MAX_TABLES)
    net: list[NetTable] = listed("net", MAX_TABLES)
    semaphore: list[SemaphoreTable] = listed("semaphore", MAX_TABLES)

    def stood_at(self) -> list[list[float]]:
        points = super().stood_at()
        for course in (self.goal, *self.observer):
            points += [course.position] if course.position else []
            points += [*(course.path or ()), *(key[1:4] for key in course.keys or ())]
        return points

    def is_furnished(self) -> bool:
        return True  # An open field will do for an agent.

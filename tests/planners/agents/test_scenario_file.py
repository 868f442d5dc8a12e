import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from planners import Place, read_scenario, read_task
from planners.agents import Attract, Avoid, ObjectSensor, RangeSensor, Senses, TerrainSensor
from planners.agents import scenario_tables as tables
from planners.agents.mind.sensors import BEHAVIOURS, SENSORS
from planners.inputs.task_tables import TaskTables
from tests.manual.pages import blocks, text_of
from tests.worlds.io.samples import obj, save
from worlds.errors import InputError

PAGE = text_of("docs/scenario-file.md")
FIELD = "[world]\nfloor = 0\n[start]\nposition = [0, 0]\n[goal]\n"
TASK = f"{FIELD}position = [9, 0]\n"
CART = "[[mover]]\nname = 'cart'\nbox = [1, 0.5, 0.8]\n"
DOOR = "[[door]]\nspan = [[5, 0], [5, 1]]\n"
GUARD = "[[observer]]\nname = 'guard'\n"
TOWER = "[[object]]\nbox = [2, 2, 3]\nposition = [4, 4]\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, task=TASK: read_scenario(save(tmp_path, "scenario.toml", task + text))


def at(thing, *times):
    """Rows of x, y, z and the heading in degrees."""
    return getattr(thing, "timetable", thing).at(times) * (1, 1, 1, 180 / np.pi)


def rows(*values):
    return approx(np.array(values, dtype=float), abs=1e-6)


def test_a_task_file_is_a_scenario_with_the_defaults(read, tmp_path):
    scenario = read(f"{TOWER}[mannequin]\nstature = 1.6\n")
    task = read_task(tmp_path / "scenario.toml")
    assert scenario.task.world.digest == task.world.digest
    assert (scenario.task.goal, scenario.task.mannequin) == (task.goal, task.mannequin)
    assert (scenario.mode, scenario.senses, scenario.goal_path) == ("planner", Senses(), None)
    assert not (scenario.movers or scenario.observers or scenario.nets or scenario.behaviours)


@pytest.mark.parametrize(
    "text",
    [
        f"[[{key}]]"
        for key in tables.ScenarioTables.model_fields
        if key not in TaskTables.model_fields
    ]
    + ["path = [[1, 1]]"],
)
def test_a_scenario_that_is_read_as_a_task_is_sent_to_simulate(tmp_path, text):
    with pytest.raises(InputError, match=r"s\.toml: has .* run it with `mannequin simulate`"):
        read_task(save(tmp_path, "s.toml", TASK + text))


def test_the_agents_table_reaches_the_scenario(read):
    given = "mode = 'Nets'\nsight = 5\nfield_of_view = 120\nhearing = 0\ntime_limit = 30"
    scenario = read(f"[agent]\n{given}")
    assert (scenario.mode, scenario.senses, scenario.time_limit) == ("nets", Senses(5, 120, 0), 30)


def test_a_mover_stops_at_a_corner_to_pause_and_turn_and_stays_at_the_end(read):
    path = "path = [[0, 2], [4, 2], [4, -2]]\nspeed = 2\ndelay = 1\npause = 3\nturn_rate = 45"
    (cart,) = read(CART + path).movers
    assert cart.world.bounds == rows([-0.5, -0.25, 0], [0.5, 0.25, 0.8])
    assert at(cart, 0, 2, 6, 7, 9, 99) == rows(
        [0, 2, 0, 0], [2, 2, 0, 0], [4, 2, 0, 0], [4, 2, 0, -45], [4, 0, 0, -90], [4, -2, 0, -90]
    )


def test_on_an_open_path_a_mover_backs_and_an_observer_turns_round(read):
    path = "path = [[0, 2], [4, 2]]\nrepeat = true\n"
    scenario = read(f"{CART}{path}{GUARD}{path}eye_height = 1.5")
    assert at(scenario.movers[0], 5, 9) == rows([3, 2, 0, 0], [1, 2, 0, 0])
    assert at(scenario.observers[0], 5, 7, 13) == rows(
        [4, 2, 1.5, 90], [3, 2, 1.5, 180], [1, 2, 1.5, 360]
    )


def test_a_closed_path_is_a_loop_and_a_negative_delay_is_a_head_start(read):
    square = "path = [[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]\nrepeat = true\ndelay = -1"
    assert at(read(CART + square).movers[0], 0, 3, 12) == rows(
        [1, 0, 0, 0], [2, 1, 0, 90], [1, 0, 0, 360]
    )


def test_a_hook_keeps_its_heading_while_it_is_lowered(read):
    (hook,) = read(f"{CART}position = [0, 0, 3]\npath = [[0, 2, 3], [0, 2, 1]]").movers
    assert at(hook, 1, 3) == rows([0, 1, 3, 90], [0, 2, 2, 90])


def test_a_mesh_keeps_to_keys_of_any_length(read, tmp_path):
    save(tmp_path, "crane.obj", obj())
    keys = "keys = [[0, 1, 1], [2, 3, 1, 2], [4, 3, 1, 2, 390]]\nheading = 30"
    (crane,) = read(f"[[mover]]\nfile = 'crane.obj'\nunits = 'cm'\nup = 'z'\n{keys}").movers
    assert crane.name == "mover" and crane.world.bounds[1] == approx([0.01, 0.02, 0.03])
    assert at(crane, 1, 3) == rows([2, 1, 1, 30], [3, 1, 2, 210])


@pytest.mark.parametrize(
    ("keys", "tip"), [("", (4, 0)), ("swing = -90", (6, 0)), ("kind = 'sliding'", (5, 0))]
)
def test_a_door_that_first_closes_begins_open(read, keys, tip):
    (door,) = read(f"{DOOR}closes = 3\nopens = 9\nduration = 2\n{keys}").movers
    assert door.world.bounds == rows([0, -0.02, 0], [1, 0.02, 2.1])
    x, y, _, heading = door.timetable.at([0, 3, 5, 9, 11]).T
    tips = np.column_stack([x + np.cos(heading), y + np.sin(heading)])
    assert tips == rows(tip, tip, (5, 1), (5, 1), tip)


def test_a_door_with_a_period_does_it_all_again(read):
    (door,) = read(f"{DOOR}opens = [2, 6]\ncloses = [3, 8]\nduration = 1\nperiod = 7").movers
    assert at(door, 0, 3, 4, 7.5, 9, 10, 11)[:, 3] == approx([90, 180, 90, 180, 90, 180, 90])


def test_an_observer_sweeps_about_its_heading_from_the_top_of_a_tower(read):
    keys = "position = [4, 4]\nheading = -90\nsweep = 60\nperiod = 4\nrange = 20\nknown = true"
    (guard,) = read(TOWER + GUARD + keys).observers
    assert at(guard, 0, 1, 3, 401) == rows(*([4, 4, 4.65, h] for h in (-90, -60, -120, -60)))
    assert (guard.range, guard.known, guard.field_of_view) == (20, True, 90)


def test_an_observer_sweeps_as_it_walks_and_after_it_has_arrived(read):
    walk = f"{GUARD}path = [[0, 5], [4, 5]]\nheading = 0\nsweep = 60\nperiod = 4.2\n"
    once, again = (read(walk + more).observers[0] for more in ("", "repeat = true"))
    assert at(once, 1.05, 421.05) == rows([1.05, 5, 1.65, 30], [4, 5, 1.65, 30])
    assert at(again, 1, 15) == rows([1, 5, 1.65, 30], [1, 5, 1.65, -30])  # two sweeps in 8 s


@pytest.mark.parametrize(
    "keys",
    [
        "path = [[8, 0], [8, 30], [0, 30]]\nspeed = 2",
        "position = [8, 0]\npath = [[8, 30], [0, 30]]\nspeed = 2",
        "keys = [[0, 8, 0], [15, 8, 30], [19, 0, 30]]",
    ],
)
def test_a_goal_moves_without_stopping_and_the_floor_reaches_it(read, keys):
    scenario = read(keys, FIELD)
    assert scenario.task.goal == Place((8, 0))
    assert at(scenario.goal_path, 5, 16)[:, :3] == rows([8, 10, 0], [6, 30, 0])
    assert scenario.task.world.bounds == rows([-3, -3, 0], [11, 33, 0])


def test_on_a_terrain_things_stand_on_the_ground(read, tmp_path):
    header = "ncols 4\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
    save(tmp_path, "hill.asc", header + "0 1 2 3\n" * 2)
    hill = "[world]\nfile = 'hill.asc'\n[start]\nposition = [5, 5]\n[goal]\nposition = [9, 5]\n"
    scenario = read(f"{GUARD}position = [30, 10]\n{CART}position = [15, 10]", hill)
    assert at(scenario.observers[0], 0) == rows([30, 10, 2.5 + 1.65, 0])
    assert at(scenario.movers[0], 0) == rows([15, 10, 1, 0])
    with pytest.raises(InputError, match="has no floor"):
        read(f"{GUARD}position = [10, 30]", hill)


def test_ground_is_a_rectangle_or_an_outline(read):
    stream, bog = read(
        "[[ground]]\ntype = 'Water'\nrectangle = [[4, 5], [3, -5]]\n"
        "[[ground]]\nname = 'bog'\ntype = 2\noutline = [[0, 0], [2, 0], [0, 2]]"
    ).patches
    points = np.array([[3.5, 0], [0.5, 0.5], [1.5, 1.5]])
    assert (stream.name, stream.holds(points).tolist()) == ("ground 1", [True, False, False])
    assert (bog.ground, bog.holds(points).tolist()) == (2, [False, True, False])


def test_sensors_and_behaviours_are_added_or_changed_in_part(read):
    scenario = read(
        "[[sensor]]\nname = 'beacon'\nkind = 'object'\ntarget = [6, 2]\n"
        "[[sensor]]\nname = 'movers'\nrange = 7\n[[sensor]]\nname = 'terrain'\nsteps = 2\n"
        "[[behaviour]]\nname = 'shun'\nkind = 'avoid'\nsensor = 'beacon'\nthreshold = 2\n"
        "[[behaviour]]\nname = 'attract'\nweight = 3"
    )
    assert scenario.sensors == {
        "beacon": ObjectSensor((6, 2)),
        "movers": replace(SENSORS["movers"], range=7),
        "terrain": replace(SENSORS["terrain"], steps=2),
    }
    assert [type(sensor) for sensor in scenario.sensors.values()][1:] == [
        RangeSensor,
        TerrainSensor,
    ]
    shun, attract = scenario.behaviours
    assert shun == Avoid("shun", "beacon", threshold=2) and type(attract) is Attract
    assert attract == replace(BEHAVIOURS[0], weight=3) and attract.angle_weight


STILL = f"{CART}position = [1, 1]\n"
SENSOR, BEHAVIOUR = "[[sensor]]\nname = 's'\n", "[[behaviour]]\nname = 'b'\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[agnet]", "'agnet' is not a table of a scenario; did you mean 'agent'?"),
        ("[agent]\nmode = 'net'", '[agent] mode is "net"; give "nets", "patnets" or "planner"'),
        ("[agent]\nsight = 99", "[agent] sight is 99; give 3 to 30"),
        ("[agent]\ntime_limit = 0", "[agent] time_limit is 0; give 1 to 3600"),
        ("[agent]\nspeed = 1", "[agent] has no key 'speed'; it belongs under [planner]"),
        ("[mover]\nbox = [1, 1, 1]", "each headed [[mover]] with double brackets"),
        ("speed = 2", "[goal] speed is for a path"),
        ("path = [[1, 1]]\nturn_rate = 9", "[goal] has turn_rate, but its heading does not"),
        ("path = [[1, 1]]\nlat = 9", "[goal] has lat or lon, which are for a goal that stays"),
        (CART, "[[mover]] 1 ('cart') has no position, path or keys"),
        ("[[mover]]\nposition = [1, 1]", "[[mover]] 1 has neither file nor box"),
        ("[[mover]]\nfile = 'no.obj'\nposition = [1, 1]", "no.obj: no such file"),
        (f"{STILL}keys = [[0, 1, 1]]", "has both keys and position"),
        (f"{STILL}repeat = true", "repeat is for a path or keys"),
        (f"{STILL}path = [[1, 1]]", "path goes nowhere"),
        (f"{STILL}path = [2, 2]", "path is [2, 2]; give up to 1,000 points"),
        (f"{STILL}path = [[2, 2]]\nspeed = 0", "speed is 0; give 0.01 to 30"),
        (f"{STILL}path = [[2, nan]]", "path is [[2, NaN]]"),
        (f"{CART}keys = [[1, 0, 0], [1, 2, 0]]", "key 2 is not later"),
        (f"{CART}keys = [[0, 0, 0], [1, 2, 0]]\nrepeat = true", "to repeat, the last key"),
        (f"{STILL}{DOOR}name = 'cart'", "[[door]] 1 ('cart') has a name that is taken"),
        ("[[observer]]\nname = 'goal'", "has a built-in name"),
        (DOOR, "[[door]] 1 neither closes nor opens"),
        (f"{DOOR}closes = [1, 5]", "closes at 1 s and again at 5 s; give opens a time"),
        (f"{DOOR}closes = 1\nperiod = 9", "closes at 1 s and again at 10 s"),
        (f"{DOOR}closes = 1\nopens = 2", "opens at 2 s, while it still closes"),
        (f"{DOOR}closes = 1\nopens = 4\nperiod = 4", "period is 4; give 4.5 to 3600"),
        (f"{DOOR}closes = 1\nkind = 'sliding'\nswing = 9", "swing is for a hinged door"),
        ("[[door]]\nspan = [[1, 1], [1, 1]]\ncloses = 1", "the length of span is 0"),
        (f"{GUARD}position = [1, 1]\nperiod = 3", "period is for a sweep"),
        (f"{GUARD}position = [1, 1]\nrange = 0", "[[observer]] 1 ('guard') range is 0"),
        (f"{GUARD}keys = [[0, 1, 1], [9e7, 2, 2]]\nsweep = 9", "give a longer period"),
        ("[[ground]]\ntype = 'bog'", "has neither outline nor rectangle"),
        ("[[ground]]\ntype = 'lava'\nrectangle = [[0, 0], [1, 1]]", "type is 'lava'; use paved"),
        ("[[ground]]\ntype = 'bog'\nrectangle = [[0, 0], [0, 1]]", "has no area"),
        (SENSOR, "[[sensor]] 1 ('s') kind is missing; give object, range"),
        (f"{SENSOR}kind = 'sonar'", "has the unknown kind 'sonar'; use object, range"),
        (f"{SENSOR}kind = 'range'", 'of is missing; give "movers" or "observers"'),
        (f"{SENSOR}kind = 'terrain'\nrange = 3", "range is not for this kind, which takes steps"),
        (f"{STILL}{SENSOR}kind = 'object'\ntarget = 'kart'", "'kart'; did you mean 'cart'?"),
        (f"{SENSOR}kind = 'way'\n" * 2, "[[sensor]] 2 ('s') has a name that is taken"),
        (f"{BEHAVIOUR}weight = 2", "is new, and needs both kind and sensor"),
        (f"{BEHAVIOUR}kind = 'avoid'\nsensor = 'sonar'", "reads the unknown sensor 'sonar'; use"),
        ("[[behaviour]]\nname = 'terrain'\nweight = -1", "weight of the behaviour 'terrain' is -1"),
    ],
)
def test_a_fault_names_the_file_the_table_and_the_fix(read, text, message):
    with pytest.raises(InputError, match=rf"scenario\.toml: .*{re.escape(message)}"):
        read(text)


def test_the_pages_examples_are_one_scenario(read):
    first, goal, *others = blocks("docs/scenario-file.md", "toml")
    scenario = read("".join(others), re.sub(r"\[goal\]\n.*\n", goal, first))
    assert [mover.name for mover in scenario.movers] == ["cart", "gate"]
    assert scenario.goal_path and scenario.nets[0].diagram().states == ("walk", "freeze", "dash")


def test_every_key_and_every_built_in_is_on_the_page():
    models = [model for name, model in vars(tables).items() if name.endswith("Table")]
    keys = {key for model in models for key in model.model_fields}
    keys -= {*tables.MeshSource.model_fields, *tables.PlaceTable.model_fields}
    keys |= {*SENSORS, *(behaviour.name for behaviour in BEHAVIOURS)}
    assert [key for key in keys if not re.search(rf"[`. ]{key}(`| =|\]\])", PAGE)] == []
    assert {type(sensor) for sensor in SENSORS.values()} == set(tables.SENSOR_KINDS.values())

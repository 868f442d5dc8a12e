"""Every number that the public values and functions take is checked where it is given."""

import dataclasses
import math
from functools import partial

import numpy as np
import pytest

from mannequin import Load, Mannequin, ParametricGait, walk
from planners import (
    Place,
    Routing,
    Scenario,
    Settings,
    StrainLimits,
    Task,
    assess,
    plan,
    simulate,
    strain_of,
)
from planners.agents import Attract, ObjectSensor, Observer, RangeSensor, Senses, TerrainSensor
from planners.crowds import Crowd, Door, Person, Venue, Visit, Walking
from planners.datasets import Recipe, make_dataset
from planners.plugins import problem_of
from worlds import InputError, Mover, Part, Patch, Terrain, Timetable, World
from worlds.objects import block

BOX = block("box", (1, 1, 1))
YARD = BOX.with_floor(0, [(500, 0)])
HERE = Place((2, 0, 0))
TASK = Task(YARD, HERE, Place((3, 1, 0)))
STILL = Timetable([[0, 4, 4, 0, 0]])
PERSON = Person("a", HERE)
VALUES = (
    *(Mannequin(), ParametricGait(), Load.box((0.3, 0.4, 0.2), 3), HERE, Scenario(TASK)),
    *(Settings(), Routing(), StrainLimits(), Senses(), Observer("eye", STILL), Attract("a", "b")),
    *(RangeSensor("movers"), TerrainSensor(), Crowd(YARD, [PERSON]), PERSON, Walking()),
    *(Visit("a"), Venue("a", (0, 0))),
)


def _with(value, name, number):
    return dataclasses.replace(value, **{name: number})


TAKERS = {
    f"{type(value).__name__}.{field.name}": partial(_with, value, field.name)
    for value in VALUES
    for field in dataclasses.fields(value)
    if field.type in (float, int, float | None, int | None, "float", "int")
} | {
    "position": lambda x: Place((x, 0)),
    "box": lambda x: Load.box((x, 0.4, 0.2), 3),
    "grasps": lambda x: Load.box((0.3, 0.4, 0.2), 3, grasps=[[x, 0.2, 0], [0, -0.2, 0]]),
    "turn": lambda x: Load.from_mesh(BOX.vertices, BOX.faces, 3, turn=(0, 0, x)),
    "keys": lambda x: Timetable([[0, x, 0, 0, 0]]),
    "outline": lambda x: Patch("a", [[x, 0], [1, 0], [1, 1]], 1.5),
    "transform": lambda x: Terrain(np.zeros((2, 2)), (1, 0, x, 0, 1, 0)),
    "target": lambda x: ObjectSensor((x, 0)),
    "shut": lambda x: Door("a", ((0, 0), (1, 0)), [(x, 9)]),
    "filmed": lambda x: Crowd(YARD, [PERSON], filmed=(0, x)),
    "height": lambda x: walk(YARD, [[0, 2, 0, 0]], height=x),
    "floor": BOX.with_floor,
    "seed": lambda x: plan(TASK, seed=x),
    "along": lambda x: plan(TASK, along=[[2, 0, 0], [x, 0, 0], [3, 1, 0]]),
    "people": lambda x: assess(TASK, [x]),
    "threads": lambda x: simulate(Crowd(YARD, [PERSON]), threads=x),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", TAKERS)
def test_what_is_no_usable_number_is_refused(name):
    for bad in (math.nan, math.inf, -math.inf, 1e308, -1e308, 10**400, "many"):
        with pytest.raises(InputError):
            TAKERS[name](bad)


@pytest.mark.parametrize("bad", [math.nan, 0, -1, 10**400, "1", None])
@pytest.mark.parametrize("function", [plan, assess, problem_of])
def test_a_timeout_is_a_positive_number(function, bad):
    with pytest.raises(InputError, match="timeout is"):
        function(TASK, timeout=bad)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 10**400, "many", None])
def test_a_mesh_and_a_dataset_refuse_what_no_float_holds(bad, tmp_path):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    for named, make in (
        ("part 'a'", lambda: World.from_parts([Part("a", [*corners, [bad, 0, 0]], [[0, 1, 2]])])),
        ("part 'a'", lambda: World.from_parts([Part("a", corners, [[0, 1, bad]])])),
        ("effort is", lambda: Recipe(effort=bad)),
        ("distance is", lambda: Recipe(distance=(1, bad))),
        ("timeout is", lambda: make_dataset(Recipe(), tmp_path, timeout=bad)),
    ):
        with pytest.raises(InputError, match=named):
            make()


def test_a_motion_with_nan_has_no_strain():
    result = plan(TASK)
    q = result.motion.q.copy()
    q[7, 0, 10] = math.nan
    with pytest.raises(InputError, match=r"cannot measure this motion: .*not finite"):
        strain_of(dataclasses.replace(result, motion=dataclasses.replace(result.motion, q=q)))


def test_a_count_is_whole_and_numpys_numbers_will_do():
    with pytest.raises(InputError, match=r"optimisation_rounds is 1\.5; give a whole number"):
        Settings(optimisation_rounds=1.5)
    assert Settings(retries=np.int64(2), speed=np.float32(1)).retries == 2


@pytest.mark.parametrize("name", ["world", "start", "load", "mannequin", "settings", "pick", "via"])
def test_a_tasks_field_of_another_kind_is_named(name):
    with pytest.raises(InputError, match=f"{name} is of the type"):
        dataclasses.replace(TASK, **{name: (2, 0, 0)})


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e300])
def test_a_world_that_was_made_without_its_checks_gets_no_further(bad):
    world = World(BOX.vertices + bad, BOX.faces, BOX.part_of_face, ("box",), BOX.part_colors)
    for make in (
        lambda: Task(world, HERE, HERE),
        lambda: Crowd(world, [PERSON]),
        lambda: Mover("cart", world, STILL),
    ):
        with pytest.raises(InputError, match="has a vertex that is not a number within"):
            make()


def test_a_motion_that_would_fill_the_memory_is_refused_before_it_is_made():
    slow = Settings(speed=0.2, frame_rate=240)
    far = Task(YARD, HERE, Place((402, 0, 0)), settings=slow)  # 2,000 s
    for make in (
        lambda: plan(far),
        lambda: Scenario(far, time_limit=2000),
        lambda: walk(YARD, [[0, 2, 0, 0], [2000, 402, 0, 0]], frame_rate=240),
    ):
        with pytest.raises(InputError, match=r"at least 48\d,\d{3} frames, over the limit of 400"):
            make()

import dataclasses
import json
import re

import pytest
from pytest import approx

from mannequin import CapturedGait, ParametricGait
from planners.inputs.task_file import read_task
from planners.settings import Routing, Settings
from planners.tasks import Place
from tests.planners.plugins.packages import on_the_path, write_examples
from tests.worlds.io.samples import obj, save
from worlds.errors import InputError

WORLD = '[world]\nfile = "room.obj"\n'
ENDS = "[start]\nposition = [0, 0]\n[goal]\nposition = [60, 2.5, 0]\nheading = 90\n"
BOX = "[load]\nbox = [0.3, 0.5, 0.2]\nmass = 8\n"


@pytest.fixture
def read(tmp_path):
    save(tmp_path, "room.obj", obj())
    return lambda content: read_task(save(tmp_path, "task.toml", content))


def test_every_table_reaches_the_task(read):
    task = read(
        f'{WORLD}units = "cm"\nup = "y"\n{ENDS}{BOX}level = true\n'
        '[mannequin]\nstature = 1.6\nmass = 60\n[route]\ncost = "energy"\n'
        '[planner]\nplanner = "prm"\nspeed = 1\nmove_load = false\n'
    )
    assert task.world.bounds.ravel() == approx([0, -0.03, 0, 0.01, 0, 0.02])
    assert (task.start, task.goal) == (Place((0, 0)), Place((60, 2.5, 0), 90))
    assert (task.load.size, task.load.mass, task.load.level) == ((0.3, 0.5, 0.2), 8, True)
    assert (task.mannequin.stature, task.mannequin.mass, task.cost) == (1.6, 60, "energy")
    assert task.settings == Settings(planner="prm", speed=1.0, move_load=False)


def test_optional_tables_have_defaults(read):
    task = read(WORLD + ENDS)
    assert (task.load, task.mannequin.stature, task.cost) == (None, 1.75, "energy")


def test_every_setting_can_be_given(read, tmp_path):
    with on_the_path(write_examples(tmp_path)):
        _give_every_setting(read)


def _give_every_setting(read):
    settings = Settings(speed=1.0, repair="bow")
    routing = Routing(pace="tobler", max_ground_slope=40.0)
    planner, route = (
        "".join(f"{k} = {json.dumps(v)}\n" for k, v in dataclasses.asdict(values).items())
        for values in (settings, routing)
    )
    task = read(f"{WORLD}{ENDS}[planner]\n{planner}[route]\n{route}")
    assert (task.settings, task.routing) == (settings, routing)


def test_the_floor_reaches_under_a_distant_goal(read):
    world = read(f"{WORLD}floor = 0\n{ENDS}").world
    assert (world.floor, world.part_names) == (0, ("room", "floor"))
    assert world.bounds[1, 0] > 60


def test_a_scene_is_built_by_name(read):
    world = read(f'[world]\nscene = "living_room"\n{ENDS}').world
    assert any("piano" in name for name in world.part_names)


def test_a_mesh_load_has_its_own_units_and_grasps(read):
    load = read(
        f'{WORLD}{ENDS}[load]\nfile = "room.obj"\nunits = "ft"\nmass = 2\n'
        "grasps = [[0.1, 0.6096, 0.4], [0.1, 0, 0.4]]\n"
    ).load
    assert load.vertices.max(axis=0) == approx([0.3048, 0.6096, 0.9144])
    assert load.grasps[0].point == approx((0.1, 0.6096, 0.4))


def test_capitals_in_a_cost_are_accepted(read):
    assert read(f'{WORLD}{ENDS}[route]\ncost = "Energy"').cost == "energy"


REFUSALS = {
    "[world] is missing": ENDS,
    "[goal] is missing; give a [goal] table": f"{WORLD}[start]\nposition = [0, 0]\n",
    "'manequin' is not a table of a task; did you mean 'mannequin'?": f"{WORLD}{ENDS}[manequin]",
    "[world] has no key 'unit'; did you mean 'units'?": f'{WORLD}unit = "m"\n{ENDS}',
    "[goal] has no key 'floor'; it belongs under [world]": f"{WORLD}{ENDS}floor = 0",
    "[planner] has no key 'sped'; did you mean 'speed'?": f"{WORLD}{ENDS}[planner]\nsped = 1",
    "[world] has both file and scene": f'{WORLD}scene = "factory"\n{ENDS}',
    "[world] has neither file nor scene": f"[world]\n{ENDS}",
    "[world] units is for a file": f'[world]\nscene = "factory"\nunits = "mm"\n{ENDS}',
    "[world] scene is 'attic'; use factory": f'[world]\nscene = "attic"\n{ENDS}',
    "[world] units is 'yd'; use m, cm": f'{WORLD}units = "yd"\n{ENDS}',
    "[world] floor is true; give the ground's height": f"{WORLD}floor = true\n{ENDS}",
    "[world] floor is NaN": f"{WORLD}floor = nan\n{ENDS}",
    '[world] is "room.obj"; give a [world] table': f'world = "room.obj"\n{ENDS}',
    "[goal] heading is Infinity; give degrees": WORLD + ENDS.replace("90", "inf"),
    "[start] position is [0]; give [x, y]": WORLD + ENDS.replace("[0, 0]", "[0]"),
    '[start] position is [0, "1"]': WORLD + ENDS.replace("[0, 0]", '[0, "1"]'),
    "within 1e+08 of 0": WORLD + ENDS.replace("60", "1e300"),
    "[goal] lat and lon need terrain": f"{WORLD}{ENDS}lat = 43.4\nlon = -113.0",
    "[load] mass is missing": f"{WORLD}{ENDS}[load]\nbox = [1, 1, 1]",
    "[load] mass is -8; give 0 to": WORLD + ENDS + BOX.replace("8", "-8"),
    "[load] box is [300.0, 0.5, 0.2]": WORLD + ENDS + BOX.replace("0.3", "300"),
    "[load] level is 1; give true or false": f"{WORLD}{ENDS}{BOX}level = 1",
    "[load] grasps is [[0, 0, 0]]": f"{WORLD}{ENDS}{BOX}grasps = [[0, 0, 0]]",
    "[load] has both file and box": f'{WORLD}{ENDS}{BOX}file = "room.obj"',
    "[mannequin] stature is 175; give 1.2": f"{WORLD}{ENDS}[mannequin]\nstature = 175",
    "[route] cost is ''; use distance": f'{WORLD}{ENDS}[route]\ncost = ""',
    "[planner] speed is 9; give": f"{WORLD}{ENDS}[planner]\nspeed = 9",
    "[planner] move_load is 0; give true": f"{WORLD}{ENDS}[planner]\nmove_load = 0",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_mistake_is_named_with_its_file_and_fix_before_the_mesh_is_read(tmp_path, message):
    with pytest.raises(InputError, match=rf"(?s)task\.toml: .*{re.escape(message)}"):
        read_task(save(tmp_path, "task.toml", REFUSALS[message]))


def test_a_missing_mesh_is_named_with_its_field(tmp_path):
    with pytest.raises(InputError, match=r"task\.toml: \[world\] file .*room\.obj: no such file"):
        read_task(save(tmp_path, "task.toml", WORLD + ENDS))


def test_a_gait_is_a_style_with_any_attribute_replaced(read):
    gait = read(
        f'{WORLD}{ENDS}[gait]\nstyle = "Crouch"\nhip_height = -0.1\nankle_height = 0\n'
    ).gait
    assert gait == ParametricGait(hip_height=-0.1, torso_flexion_displacement=15)
    assert read(WORLD + ENDS).gait == ParametricGait()


def test_captures_are_found_beside_the_task_even_with_backslashes(read, data, tmp_path):
    (tmp_path / "takes").mkdir()
    (tmp_path / "takes" / "new.bvh").write_bytes((data / "mocap" / "02_01.bvh").read_bytes())
    gait = read(f'{WORLD}{ENDS}[gait]\ncaptures = [\n  "takes\\new.bvh",\n]\n').gait
    assert isinstance(gait, CapturedGait) and gait.cycles.speed == approx([1.28], abs=0.05)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('[gait]\nstyle = "moonwalk"', r"\[gait\] style is 'moonwalk'; use normal, crouch"),
        ("[gait]\nankle_height = 20", r"ankle_height is 20; give -0.01 to 0.3, in metres"),
        ("[gait]\nhip_hieght = 0", "did you mean 'hip_height'"),
        ('[gait]\ncaptures = ["a.bvh"]\nstyle = "march"', "both captures and style"),
        ('[gait]\ncaptures = ["a.bvh"]', r"\[gait\] captures .*a.bvh: no such file"),
        ('[gait]\ncaptures = "a.bvh"', "give a list of BVH or AMC files"),
        ('[gait]\ncaptures = ["a [1]\\new.bvh"]', r"a \[1\]/new.bvh: no such file"),
        ('[gait]\ncaptures = ["a.bvh"]\njoint_map = "m"', r"\[gait\] joint_map .*m: no such file"),
        ('[gait]\ncaptures = ["a.amc"]\namc_rate = 1', r"\[gait\] amc_rate is 1; give 10 to"),
        ("[gait]\nframe_rate = 60", "captures take amc_rate"),
        ('[gait]\nstyle = ""', "style is ''; use normal"),
        ('[gait]\njoint_map = "map.toml"', "joint_map but no captures"),
        ("[planner]\nspeed = 13", "speed is 13; give 0.2 to 5, in m/s"),
        ("[planner]\nmax_step = 0.9", "max_step is 0.9; give 0.1 to 0.25, in metres"),
    ],
)
def test_a_bad_gait_or_an_inhuman_pace_names_the_field_and_the_limit(read, table, message):
    with pytest.raises(InputError, match=message):
        read(f"{WORLD}{ENDS}{table}\n")

"""`mannequin inspect` and `mannequin init` from end to end."""

import io
import math
import re
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from experiments.routes.scenes import hills
from planners import read_task, route
from tests.commands import mannequin
from tests.figures import block
from tests.planners.inspection import buildings as b
from tests.planners.inspection.buildings import LENGTH, STOREY, WIDTH, saved
from tests.rooms import solved
from tests.worlds.io.maps.samples import tiff
from worlds import read_world

WALKABLE, START = (0xB5, 0xE0, 0xB0), (0x1A, 0x96, 0x41)
HOSTILE = ["</script>", "=1+1", r"$\x{$", 'the "café" 桌']


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pixels_of(path, color):
    image = np.asarray(Image.open(io.BytesIO(Path(path).read_bytes())).convert("RGB"))
    return np.argwhere((image == color).all(axis=2))


def ends_of(task):
    return np.array([task.start.position, task.goal.position])


def uncommented(path):
    path.write_text(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", path.read_text("utf-8")), "utf-8")
    return path


def floor_plan(folder):
    """Two rooms from (2, 1.5) to (10, 6.5), in a white margin."""
    pixels = np.full((160, 240), 255, np.uint8)
    pixels[30:130, 40:200], pixels[33:127, 43:197] = 0, 255
    pixels[33:70, 118:121] = pixels[92:127, 118:121] = 0
    Image.fromarray(pixels).save(folder / "plan.png")
    return folder / "plan.png"


def test_a_job_is_inspected_like_any_task(capsys):
    job = Path(__file__).parents[3] / "planners/examples/jobs/bench_to_pallet.toml"
    assert mannequin("inspect", job) == 0
    assert "walkable" in capsys.readouterr().out


def test_inspect_prints_the_size_the_storeys_and_where_the_units_came_from(tmp_path, capsys):
    assert (
        mannequin("inspect", saved(tmp_path, b.two_storeys(True), units="cm"), "--units", "cm") == 0
    )
    out, err = capsys.readouterr()
    rows = dict(re.findall(r"(?m)^(\S+(?: \d)?)  +(.*)", out))
    assert (rows["format"], rows["size"]) == ("OBJ", "9.3 × 6.3 × 6.2 m")
    assert rows["mesh"] == f"{28 * 12} triangles in {len(read_world('model.obj').part_names)} parts"
    assert (rows["units"], rows["up"]) == ("cm, from --units", "z, the format's default")
    assert rows["bounds"] == "x -0.15 to 9.15, y -0.15 to 6.15, z -0.2 to 6"
    assert re.fullmatch(r"z = 3, [\d.]+ m²; joined to storey 1 by stairs", rows["storey 2"])
    assert "warning" not in err and len(pixels_of("model-top.png", WALKABLE)) > 10_000


def test_the_top_view_is_to_scale_with_y_up(tmp_path):
    corner = block("cupboard", (0, 4), (3, WIDTH), (0, 2))
    assert (
        mannequin("inspect", saved(tmp_path, [b.slab(0), *b.walls(), corner]), "--out", "a/b.png")
        == 0
    )
    rows, columns = pixels_of("a/b.png", WALKABLE).T
    counts = np.bincount(rows)
    in_plot = counts[rows] > counts.max() / 4  # and not in the key
    rows, columns = rows[in_plot], columns[in_plot]
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx((LENGTH - 0.56) / (WIDTH - 0.56), 0.03)
    top_left = columns[rows == rows.min()].min()
    assert (top_left - columns.min()) / np.ptp(columns) == pytest.approx(4 / (LENGTH - 0.56), 0.05)


def test_every_part_is_listed_as_leave_out_takes_it(tmp_path, capsys):
    things = [block(n, (5.2, 5.9), (1 + k, 1.6 + k), (0, 1)) for k, n in enumerate(HOSTILE)]
    path = saved(tmp_path, [b.slab(0), *b.walls(), *things], name="$a^$.obj")
    assert mannequin("inspect", path, "--parts") == 0
    lines = re.findall(r'(?m)^(".*"): (.*)', capsys.readouterr().out)
    listed = {tomllib.loads(f"name = {name}")["name"]: bounds for name, bounds in lines}
    assert listed["=1+1"] == "x 5.2 to 5.9, y 2 to 2.6, z 0 to 1" and set(HOSTILE) < set(listed)
    assert read_world(path, leave_out=list(listed)[1:]).part_names == (next(iter(listed)),)


def test_a_task_shows_its_objects_and_its_ends(tmp_path, capsys):
    Path("yard.toml").write_text(
        "world.floor = 0\nstart.position = [-2, 0]\ngoal.position = [2, 0, 0]\n"
        '[[object]]\nname = "crate"\nbox = [1, 2, 1]\nposition = [0, 0]\n'
    )
    assert mannequin("inspect", "yard.toml", "--parts") == 0
    assert '"crate": x -0.5 to 0.5, y -1 to 1, z 0 to 1' in capsys.readouterr().out
    assert len(pixels_of("yard-top.png", START)) > 50


def test_a_task_with_the_wrong_scale_gets_the_warning_and_no_refusal(tmp_path, capsys):
    saved(tmp_path, b.flat(), units="mm")
    ends = "start.position = [1, 1, 0]\ngoal.position = [8000, 5000, 0]\n"
    Path("task.toml").write_text(f'world.file = "model.obj"\n{ends}')
    assert mannequin("inspect", "task.toml") == 0
    assert 'units = "mm" would fit' in capsys.readouterr().err


def test_a_terrain_is_described_and_gets_a_task_that_routes(tmp_path, capsys):
    heights = hills((50, 60), 60.0, seed=4)
    tiff(tmp_path / "hills.tif", heights, transform=(30, 0, 499_700, 0, -30, 4_800_000))
    assert mannequin("inspect", "hills.tif") == mannequin("init", "hills.tif") == 0
    out = capsys.readouterr().out
    assert "60 × 50, each 30 × 30 m" in out and "1800 × 1500 m" in out and "EPSG:32612" in out
    assert route(read_task("task.toml")).way.length_m > 1000
    assert route(read_task(uncommented(Path("task.toml")))).solved


def test_a_floor_plan_gets_ends_in_its_two_rooms_and_not_in_its_margin(tmp_path):
    assert mannequin("init", floor_plan(tmp_path), "--cell", 0.05) == 0
    task = read_task("task.toml")
    (west, east), y = np.sort(ends_of(task)[:, 0]), ends_of(task)[:, 1]
    assert 2 < west < 6 < east < 10 and (abs(y - 4) < 2.5).all() and route(task).solved


@pytest.mark.parametrize(("units", "up"), [("m", "z"), ("mm", "y"), ("in", "z")])
def test_the_written_task_plans_upstairs_whatever_the_files_units(tmp_path, units, up, capsys):
    assert mannequin("init", saved(tmp_path, b.two_storeys(True), units=units, up=up)) == 0
    task = read_task("task.toml")
    assert sorted(ends_of(task)[:, 2]) == [0, STOREY] and solved(task).length_m > 8
    text = Path("task.toml").read_text("utf-8")
    assert "# Storey 2: z = 3, " in text
    assert (f'units = "{units}"  # a guess' in text) == (units != "m")
    assert ("guessed" in capsys.readouterr().out) == (units != "m")


def test_every_example_in_the_written_task_works_when_it_is_uncommented(tmp_path):
    assert mannequin("init", saved(tmp_path, b.flat())) == 0
    path = uncommented(Path("task.toml"))
    tables = {"mannequin", "load", "route", "gait", "planner", "object"}
    assert tables < set(tomllib.loads(path.read_text("utf-8")))
    assert solved(read_task(path)).motion.T_world_load is not None


@pytest.mark.parametrize("door", [0.9, 0.0])
def test_the_ends_are_indoors_far_apart_roomy_and_on_one_side_of_a_shut_door(tmp_path, door):
    assert mannequin("init", saved(tmp_path, [*b.walls(), *b.divider(door)]), "--floor", 0) == 0
    task = read_task("task.toml")
    start, goal = ends = ends_of(task)[:, :2]
    assert (ends > 0.6).all() and (ends < (LENGTH - 0.6, WIDTH - 0.6)).all()
    assert ((start[0] < 4.5) == (goal[0] < 4.5)) == (door == 0.0)
    assert math.dist(start, goal) > (7 if door else 4) and solved(task)


@pytest.mark.parametrize("name", ['my plant\'s "hall" é #1.obj', "new\nline\t\xa0.obj"])
def test_the_path_is_relative_to_the_task_and_survives_any_name(tmp_path, name):
    (tmp_path / "real" / "deep").mkdir(parents=True)
    Path("link").symlink_to(tmp_path / "real" / "deep")
    assert mannequin("init", saved(tmp_path, b.flat(), name).name, "--out", "link/new/t.toml") == 0
    assert tomllib.loads(Path("link/new/t.toml").read_text("utf-8"))["world"] == {
        "file": f"../../../{name}"
    }
    assert solved(read_task("link/new/t.toml"))


def test_a_small_object_gets_a_task_that_carries_it(tmp_path):
    assert mannequin("init", saved(tmp_path, [block("crate", (0, 0.3), (0, 0.4), (0, 0.25))])) == 0
    task = read_task("task.toml")
    assert np.ptp(task.load.vertices, axis=0) == pytest.approx((0.3, 0.4, 0.25)) and solved(task)


def test_init_overwrites_only_with_force(tmp_path, capsys):
    Path("task.toml").write_text("mine")
    assert mannequin("init", saved(tmp_path, b.flat())) == 2
    assert Path("task.toml").read_text() == "mine" and "--force" in capsys.readouterr().err
    assert mannequin("init", "model.obj", "--force") == 0 and read_task("task.toml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect plan.png --cell 0.05 --out ./plan.png", "it is the input"),
        ("inspect t.toml --out plan.png", "it is the input"),
        ("inspect map.yaml --out plan.png", "it is the input"),
        ("inspect model.obj --out model.obj", "ends in .png"),
        ("init model.obj --out model.obj --force", "ends in .toml"),
        ("init t.toml", "is a task already"),
        ("inspect t.toml --units mm", "set units in its [world]"),
        ("inspect plan.png", "--cell"),
        ("inspect plan.png --cell 0.05 --up y", "--up is not for a floor plan"),
        ("inspect plan.png --cell 0.05 --parts", "--parts is for a mesh"),
        ("inspect model.obj --units furlong", "use m, cm, mm, in or ft"),
        ("inspect model.obj --floor nan", "--floor is nan"),
        ("init absent.obj", "absent.obj: no such file"),
        ("init model.obj --units mm", 'units = "m" would fit'),
        ("init back\\slash.obj", "rename it"),
    ],
)
def test_bad_input_names_the_fix_and_changes_no_file(tmp_path, capsys, arguments, message):
    for name in ("model.obj", "back\\slash.obj"):
        saved(tmp_path, b.flat(), name)
    floor_plan(tmp_path)
    ends = "start.position = [3, 3]\ngoal.position = [8, 3]\n"
    Path("t.toml").write_text(f'world = {{file = "plan.png", cell = 0.05}}\n{ends}')
    Path("map.yaml").write_text("image: plan.png\nresolution: 0.05\norigin: [0, 0, 0]\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert mannequin(*arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["house.glb", "warehouse.obj", "office.dae", "lab_stairs.stl"])
def test_the_task_for_a_public_scene_plans(data, name):
    assert mannequin("init", data / "scenes" / name) == 0
    task = read_task("task.toml")
    assert solved(task).length_m > 0.5 * np.ptp(task.world.bounds, axis=0).max()


def test_letters_that_the_font_lacks_raise_no_warning(tmp_path, capsys, caplog):
    names = ["会议桌", "テーブル", "मेज़", "โต๊ะ"]
    things = [block(n, (1 + 2 * k, 2 + 2 * k), (2, 3), (0, 1)) for k, n in enumerate(names)]
    path = saved(tmp_path, [b.slab(0), *b.walls(), *things], name="办公室.obj")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert mannequin("inspect", path) == 0
    assert not caught and not caplog.records and "warning" not in capsys.readouterr().err.lower()


@pytest.mark.parametrize(("units", "warned"), [("", True), ('units = "m"', False)])
def test_a_plan_warns_of_a_building_whose_units_were_forgotten(tmp_path, capsys, units, warned):
    saved(tmp_path, b.flat(), units="mm")
    ends = "[start]\nposition = [1000, 700, 0]\n[goal]\nposition = [8000, 1000, 0]\n"
    Path("task.toml").write_text(f'[world]\nfile = "model.obj"\n{units}\n{ends}')
    assert mannequin("plan", "task.toml", "--out", "out") == 2  # and 7 km is too far to plan
    assert ("9,300 × 6,300 × 3,200 m. Give its units" in capsys.readouterr().err) == warned

"""CAD files as a task's world, objects and load."""

import json
from importlib.util import find_spec

import numpy as np
import pytest
from pytest import approx

from planners import load_result, plan, read_task, save_result, verify
from tests.worlds.io.ifc_samples import Building
from tests.worlds.io.samples import save
from tests.worlds.io.step_samples import crate
from worlds import InputError

ENDS = "[start]\nposition = [-3, 1]\n[goal]\nposition = [3, -1]\n"
# A wall with a doorway 1 m wide and 2.1 m high.
DOORWAY = "[world]\nfloor = 0\n" + "".join(
    f"[[object]]\nbox = [0.1, {width}, 3]\nposition = [0, {y}, {z}]\n"
    for width, y, z in ((20, 10.5, 0), (20, -10.5, 0), (1, 0, 2.1))
)
CASE = """<robot name="case">
<link name="case"><collision><geometry><box size="0.3 0.4 0.2"/></geometry></collision></link>
<link name="aerial"><visual><geometry><sphere radius="0.01"/></geometry></visual></link>
<joint name="lift" type="prismatic">
<parent link="case"/><child link="aerial"/><axis xyz="0 0 1"/></joint></robot>"""


def ifc_case():
    building = Building("mm")
    building.solid("IFCFURNISHINGELEMENT", "Case", (20, 20.3), (7, 7.4), (3, 3.2))
    return building.text()


@pytest.mark.parametrize(
    ("name", "library", "content"),
    [
        ("case.urdf", "numpy", lambda: CASE),
        ("case.step", "cascadio", lambda: crate(size=(0.3, 0.4, 0.2)).text()),
        ("case.ifc", "ifcopenshell", ifc_case),
    ],
)
def test_a_cad_file_is_carried_through_a_door(tmp_path, name, library, content):
    if find_spec(library) is None:
        pytest.skip(f"{library} is absent; install the extra cad")
    save(tmp_path, name, content())
    task = read_task(save(tmp_path, "t.toml", f'{DOORWAY}{ENDS}[load]\nfile = "{name}"\nmass = 5'))
    assert np.ptp(task.load.vertices, axis=0) == approx([0.3, 0.4, 0.2], abs=1e-6)
    assert plan(task).status == "solved"


@pytest.mark.parametrize("name", ["plank", "cardboard_box", "cafe_table"])
def test_a_real_object_is_carried_through_a_door_by_grasps_of_our_choosing(tmp_path, data, name):
    path = json.dumps(str(data / "objects" / f"{name}.dae"))
    task = read_task(save(tmp_path, "t.toml", f"{DOORWAY}{ENDS}[load]\nfile = {path}\nmass = 5"))
    assert plan(task).status == "solved"


def test_a_two_sided_table_is_carried_by_grasps_given_under_its_top(tmp_path, data):
    path = json.dumps(str(data / "objects" / "cafe_table.dae"))
    load = f"[load]\nfile = {path}\nmass = 5\n"
    load += "grasps = [[-0.39, 0.22, 0.735], [-0.39, -0.22, 0.735]]"
    task = read_task(save(tmp_path, "t.toml", DOORWAY + ENDS + load))
    assert [grasp.normal for grasp in task.load.grasps] == [(0, 0, -1)] * 2
    assert plan(task).status == "solved"


@pytest.mark.parametrize("source", ['file = "case.urdf"', "box = [2, 0.4, 0.2]"])
@pytest.mark.parametrize(("y", "message"), [(0.2, "cannot hold"), (0.5, "from the load's surface")])
def test_refused_grasps_are_named_with_their_file_and_table(tmp_path, source, y, message):
    save(tmp_path, "case.urdf", CASE.replace("0.3 0.4", "2 0.4"))
    load = f"[load]\n{source}\nmass = 5\ngrasps = [[0.5, {y}, 0], [0.5, {-y}, 0]]"
    with pytest.raises(InputError, match=rf"t\.toml: \[load\] .*{message}"):
        read_task(save(tmp_path, "t.toml", DOORWAY + ENDS + load))


def test_the_stored_pose_of_a_turned_load_places_the_mesh_of_its_file(tmp_path):
    save(tmp_path, "case.urdf", CASE)
    load = '[load]\nfile = "case.urdf"\nmass = 5\nturn = [90, 0, 0]\nlevel = true'
    save_result(plan(read_task(save(tmp_path, "t.toml", DOORWAY + ENDS + load))), tmp_path / "out")
    stored = load_result(tmp_path / "out")
    assert np.ptp(stored.task.load.vertices, axis=0) == approx([0.3, 0.4, 0.2])
    assert stored.motion.T_world_load[:, 2, 1] == approx(1, abs=1e-3)  # Its y is up.
    assert verify(stored.task, stored.motion).passed


def test_the_keys_of_a_file_serve_the_world_the_objects_and_the_load(tmp_path):
    save(tmp_path, "case.urdf", CASE)
    text = (
        f'[world]\nscene = "living_room"\nleave_out = ["* WALL"]\n{ENDS}'
        '[[object]]\nfile = "case.urdf"\njoints = { lift = 5 }\nleave_out = ["case"]\n'
        '[load]\nfile = "case.urdf"\nmass = 1\nleave_out = ["aerial"]\nturn = [90, 0, 0]\n'
    )
    task = read_task(save(tmp_path, "t.toml", text))
    assert "north wall" not in task.world.part_names and task.world.part_names[-1] == "case/aerial"
    assert task.world.bounds[1, 2] == approx(5.01, abs=1e-3)
    assert len(task.load.faces) == 12
    assert task.load.turn == (90, 0, 0)
    with pytest.raises(InputError, match=r"\[world\] leave_out has 'nort wall'.*'north wall'"):
        read_task(save(tmp_path, "t.toml", text.replace("* WALL", "nort wall")))

import dataclasses
import json
import shutil

import numpy as np
import pytest

from mannequin import CapturedGait, ParametricGait
from mannequin.body import Mannequin
from mannequin.capture import Cycle, Cycles
from mannequin.load import Load
from mannequin.motion import Motion
from planners.folders.plans import load_result, save_result
from planners.results import Repair, Result
from planners.settings import Settings
from planners.storage.summaries import NotSolvedError
from planners.tasks import Place, Task
from tests.stored.uses import STORED
from tests.worlds.io.samples import CORNERS, TRIANGLES
from worlds.errors import InputError
from worlds.world import Part, World

CONTRACT = {"time", "q", "dof_names", "capsules", "capsule_names", "foot_contact", "T_world_load"}


def solved():
    world = World.from_parts([Part("Tür [a]", CORNERS, TRIANGLES, (1, 0, 0))]).with_floor(0.0)
    task = Task(
        world,
        Place((0, -1)),
        Place((2, -1, 0), 90),
        Load.box((0.3, 0.5, 0.2), 8, level=True),
        Mannequin(1.6, 60),
        "energy",
        Settings(speed=1.0),
    )
    random = np.random.default_rng(0).random
    motion = Motion(
        np.arange(2) / 30,
        random((2, 1, 53)),
        random((2, 1, 20, 7)),
        random((2, 1, 2)) > 0.5,
        random((2, 4, 4)),
    )
    repairs = (Repair("spine", np.int64(0), 1),)
    return Result(task, "solved", "", 7, {"path": 0.5}, motion, 2.0, 3.0, 0.25, repairs, 2)


def plain(value):
    if not dataclasses.is_dataclass(value):
        return value
    return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value) if f.init}


def edit(path, **changes):
    arrays = dict(np.load(path, allow_pickle=False)) | changes
    np.savez_compressed(path, **{name: a for name, a in arrays.items() if a is not None})


@pytest.fixture
def folder(tmp_path):
    save_result(solved(), tmp_path / "out")
    return tmp_path / "out"


def test_a_moved_folder_gives_back_the_whole_result(folder, tmp_path):
    result = load_result(shutil.move(folder, tmp_path / "elsewhere"))
    np.testing.assert_equal(plain(result), plain(solved()))
    assert result.task.world.digest == solved().task.world.digest


def test_the_files_hold_the_contracts_fields(folder):
    summary = json.loads((folder / "result.json").read_text())
    expected = {"version": 1, "status": "solved", "reason": "", "seed": 7, "timings": {"path": 0.5}}
    expected |= {"length_m": 2, "duration_s": 3, "energy_kcal": 0.25}
    assert {name: summary[name] for name in expected} == expected
    assert set(np.load(folder / "motion.npz", allow_pickle=False)) == CONTRACT | {"version"}


def test_a_walk_with_no_load_and_a_custom_cost_is_stored(tmp_path):
    result = solved()
    task = dataclasses.replace(result.task, load=None, cost=lambda going: going.speed)
    motion = dataclasses.replace(result.motion, T_world_load=None)
    save_result(dataclasses.replace(result, task=task, motion=motion), tmp_path)
    stored = load_result(tmp_path)
    assert (stored.task.load, stored.motion.T_world_load) == (None, None)


def test_an_unsolved_result_removes_the_old_motion(folder):
    save_result(Result(solved().task, "not_found", "the time ran out", 0), folder)
    assert {path.name for path in folder.iterdir()} == {"result.json", "report.html"}
    assert json.loads((folder / "result.json").read_text())["length_m"] is None
    with pytest.raises(NotSolvedError, match="not_found: the time ran out"):
        load_result(folder)


def test_an_edited_motion_passes_through_with_its_wrong_values(folder):
    nans = np.full((2, 1, 53), np.nan, dtype=np.float32)
    edit(folder / "motion.npz", version=None, q=nans, time=[5, 1], foot_contact=np.ones((2, 1, 2)))
    motion = load_result(folder).motion
    assert np.isnan(motion.q).all()
    assert (motion.time.tolist(), motion.foot_contact.dtype) == ([5, 1], bool)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("motion.npz", {"q": np.zeros((2, 53))}, "q is 2×53, and should be F×P×53"),
        ("motion.npz", {"time": np.zeros(3)}, "time is 3, and should be 2"),
        ("motion.npz", {"time": ["a", "b"]}, "should hold numbers"),
        ("motion.npz", {"T_world_load": None}, "'T_world_load' is missing"),
        ("motion.npz", {"version": 2}, "version 2.*upgrade"),
        ("task.npz", {"version": 2}, "version 2.*upgrade"),
        ("task.npz", {"world_faces": [[0, 1, 99]]}, "vertex that is missing"),
        ("task.npz", {"description": "[]"}, "is damaged"),
    ],
)
def test_a_damaged_archive_is_named(folder, name, changes, message):
    edit(folder / name, **changes)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_result(folder)


@pytest.mark.parametrize("name", ["result.json", "motion.npz", "task.npz"])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(InputError, match=f"{name}: is damaged"):
        load_result(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"{name}: no such file"):
        load_result(folder)


def stored_with(gait, folder):
    result = solved()
    save_result(
        dataclasses.replace(result, task=dataclasses.replace(result.task, gait=gait)), folder
    )
    return load_result(folder).task.gait


def test_a_style_and_captured_cycles_are_stored_with_their_task(tmp_path):
    style = ParametricGait.named("sneak", pelvis_yaw_amplitude=3)
    assert stored_with(style, tmp_path) == style
    series = np.random.default_rng(0).random((9, 53)) * 1j
    cycles = Cycles.of([Cycle(1.2, 0.4, 1.1, 0.6, series)])
    for name, values in stored_with(CapturedGait(cycles), tmp_path).cycles.arrays().items():
        assert np.array_equal(values, getattr(cycles, name))


@pytest.mark.parametrize("name", ["result.json", "report.html", "motion.npz", "strain.csv"])
def test_a_users_file_of_one_of_our_names_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"version": 1, "status": "mine"}')
    with pytest.raises(InputError, match=f"{name}: it is not an earlier result"):
        save_result(solved(), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"version": 1, "status": "mine"}']


def test_a_users_files_outlast_the_runs_that_do_not_need_their_names(tmp_path):
    mine = ("report.html", "motion.npz", "route.gpx", "route-map.png", "patnet-01-a.svg")
    for name in mine:
        (tmp_path / name).write_text("mine")
    for _ in range(2):
        save_result(Result(solved().task, "not_found", "no way", 0), tmp_path, report=False)
    assert {path.name for path in tmp_path.iterdir()} == {*mine, "result.json"}


def test_a_plan_removes_the_files_of_another_kind_of_result(tmp_path):
    for kind in ("route", "crowd", "agent", "explanation", "assessment", "comparison"):
        folder = shutil.copytree(STORED / kind, tmp_path / kind)
        save_result(Result(solved().task, "not_found", "no way", 0), folder, report=False)
        assert [path.name for path in folder.iterdir()] == ["result.json"]


@pytest.mark.parametrize("left", [b"", b"\0" * 100, None])
def test_a_result_whose_summary_is_ruined_can_be_planned_again(folder, left):
    (folder / "result.json").unlink()
    if left is not None:
        (folder / "result.json").write_bytes(left)
    save_result(solved(), folder)
    assert load_result(folder).seed == 7

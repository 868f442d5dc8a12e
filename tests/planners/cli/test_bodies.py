"""A crowd's walks in its folder: motion.npz, and `verify`, `view` and `export`."""

import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from experiments.crowds import doorways, landscapes
from mannequin import Load, Mannequin
from planners import Place, export, load_simulation, save_simulation
from planners.cli import main
from planners.crowds import Crowd, Door, Person, Venue, Visit
from planners.crowds.bodies.leaves import verify_walk
from planners.crowds.run import simulate_crowd
from worlds import InputError
from worlds.io.archive import pack, unpack


@pytest.fixture(scope="module")
def result():
    venues = [Venue("shop", (-2, 3), "entrance", heading=-90), Venue("exit", (2, 0), "entrance")]
    errand, box = [Visit("shop", stay=6), Visit("exit")], Load.box((0.3, 0.4, 0.2), 5)
    people = [
        Person("passer-by", Place((-4, -2)), [Visit("exit")]),
        Person("shopper", Place((-2, 0)), errand, mannequin=Mannequin(1.6, 55), whole_body=True),
        Person("porter", Place((-2, -1)), [Visit("exit")], load=box, whole_body=True),
    ]
    door = Door("door", ((0, -0.45), (0, 0.45)), [(0, 3)])
    found = simulate_crowd(Crowd(doorways.ROOMS.world, people, venues, [door], time_limit=60))
    assert found.solved, found.reason
    return found


@pytest.fixture(scope="module")
def saved(result, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    save_simulation(result, folder, report=False)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "crowd")


def edit(path, change):
    arrays = unpack(path)
    change(arrays)
    path.write_bytes(pack(arrays))


def edit_walks(folder, number, **values):
    def change(arrays):
        walks = json.loads(arrays["walks"].item())
        walks[number] |= values
        arrays["walks"] = json.dumps(walks)

    edit(folder / "walks.npz", change)


def test_motion_npz_has_everyone_on_one_time(result, saved):
    with np.load(saved / "motion.npz", allow_pickle=False) as file:
        arrays = dict(file)
    time, present = arrays["time"], arrays["present"]
    assert arrays["names"].tolist() == ["shopper", "porter"] and arrays["people"].tolist() == [1, 2]
    assert np.diff(time) == pytest.approx(1 / 30)
    assert arrays["q"].shape == (len(time), 2, 53) and (arrays["capsules"][..., 6] > 0).all()
    assert np.array_equal(arrays["T_world_load"], arrays["T_world_loads"][:, 1])
    assert present.sum() == sum(len(walk.motion.time) for walk in result.walks) < present.size
    for walk in result.walks:
        first = np.abs(arrays["begins"] + time - walk.begins).argmin()
        rows = slice(first, first + len(walk.motion.time)), walk.person - 1
        assert present[rows].all() and np.array_equal(arrays["q"][rows], walk.motion.q[:, 0])


def test_walks_come_back_whole(result, saved):
    walks = load_simulation(saved).walks
    assert [walk.person for walk in walks] == [1, 1, 2] and walks[2].shut
    for back, walk in zip(walks, result.walks, strict=True):
        assert back._replace(task=None, motion=None) == walk._replace(task=None, motion=None)
        for key in ("start", "goal", "mannequin", "settings"):
            assert getattr(back.task, key) == getattr(walk.task, key)
        for key, array in vars(walk.motion).items():
            assert np.array_equal(getattr(back.motion, key), array)


def test_a_walk_on_terrain_keeps_its_strip(tmp_path):
    hill = landscapes.example("hill")
    hiker = replace(hill.people[0], whole_body=True, friends=())
    found = simulate_crowd(replace(hill, people=[hiker], time_limit=5))
    save_simulation(found, tmp_path, report=False)
    (walk,) = load_simulation(tmp_path).walks
    assert walk.task.world.digest == found.walks[0].task.world.digest
    assert verify_walk(walk).passed


def test_verify_checks_each_walk_in_motion_npz(folder, capsys):
    assert main(["verify", str(folder)]) == 0
    assert capsys.readouterr().out.count("passed: walk") == 3

    def sink(arrays):
        arrays["capsules"][40, 1, :, [2, 5]] -= 0.05

    edit(folder / "motion.npz", sink)
    assert main(["verify", str(folder), "--person", "shopper"]) == 0
    assert main(["verify", str(folder)]) == 1
    assert "failed: walk 1 of porter" in capsys.readouterr().out


def test_verify_checks_the_doors(folder, capsys):
    door = {"name": "gate", "span": [[0, -0.45, 0], [0, 0.45, 0]], "shut": [[0, 60]]}
    edit_walks(folder, 2, shut=[door])
    assert main(["verify", str(folder), "--person", "porter"]) == 1
    assert "collision, load and gate" in capsys.readouterr().out


def test_a_walk_with_no_motion_fails_with_its_reason(result, tmp_path, capsys):
    failed = result.walks[2]._replace(motion=None, reason="it is stuck")
    save_simulation(replace(result, walks=(failed,)), tmp_path, report=False)
    assert not (tmp_path / "motion.npz").exists()
    for command in (["verify"], ["view"], ["export", "--format", "bvh"]):
        assert main([*command, str(tmp_path)]) == 1
        assert "walk 1 of porter has no motion: it is stuck" in capsys.readouterr().out


@pytest.mark.parametrize(
    "values",
    [{"person": 9}, {"person": 0}, {"frames": 10**6}, {"begins": -99}, {"start": 3}, {"shut": [1]}],
)
def test_damaged_walks_are_refused(folder, values):
    edit_walks(folder, 0, **values)
    with pytest.raises(InputError, match=r"npz: is damaged.*simulate again"):
        load_simulation(folder)


def test_export_writes_the_chosen_walk(result, folder, tmp_path):
    out = tmp_path / "walk.csv"
    assert (
        main(["export", str(folder), "--person", "shopper", "--walk", "2", "--out", str(out)]) == 0
    )
    assert len(list(csv.DictReader(out.read_text().splitlines()))) == len(result.walks[1].motion.q)
    export(result.walks[1], tmp_path / "same.csv")
    assert (tmp_path / "same.csv").read_bytes() == out.read_bytes()
    with pytest.raises(InputError, match="export one of those"):
        export(result, out)


def test_view_plays_the_chosen_walk(result, folder, monkeypatch):
    played = []
    monkeypatch.setattr("mannequin.view.has_display", lambda: True)
    monkeypatch.setattr("mannequin.view.play", lambda *scene, **_: played.append(scene))
    assert main(["view", str(folder), "--person", "porter"]) == 0
    ((_, motion, load),) = played
    assert load.mass == 5 and np.array_equal(motion.q, result.walks[2].motion.q)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give --person one of 'shopper', 'porter'"),
        ("--person passer-by", "who has no whole-body motion"),
        ("--person nobody", "nobody has that name"),
        ("--person shopper --walk 3", "give 1 to 2"),
        ("--person shopper --walk 0", "give 1 to 2"),
        ("--person porter --force --out FOLDER/people.csv", "the result's own people.csv"),
    ],
)
def test_a_wrong_choice_is_told_the_right_ones(folder, capsys, options, message):
    words = [word.replace("FOLDER", str(folder)) for word in options.split()]
    assert main(["export", str(folder), "--format", "csv", *words]) == 2
    assert message in capsys.readouterr().err

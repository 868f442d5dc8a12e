"""The nearest changes that work."""

import json
from dataclasses import replace

import numpy as np
import pytest

from experiments.planks import Corner
from mannequin import Load
from planners import Explanation, Place, explain, load_result, plan, save_explanation, verify
from planners.cli import main
from planners.folders.plans import save_result
from planners.remedies import explaining, loads, obstacles, probing
from planners.remedies.leeway import pushes
from planners.remedies.things import removed, things_in, with_its_load
from planners.strain.limiting import overload
from tests.figures import block
from tests.rooms import crossing, hall, partition
from worlds import InputError, World

PRESS = [
    block("Press/bed", (-0.4, 0.4), (-0.35, 0.35), (0, 0.5)),
    block("Press/ram", (-0.2, 0.2), (-0.3, 0.3), (0.5, 1.5)),
]


@pytest.fixture(autouse=True)
def soon_given_up(monkeypatch):
    monkeypatch.setattr(probing, "EFFORT", 1000)
    monkeypatch.setattr(explaining, "FIRST_EFFORT", 1.0)


def by_kind(explanation):
    for remedy in explanation.remedies:
        assert verify(remedy.task, remedy.result.motion).passed
    return {remedy.kind: remedy for remedy in explanation.remedies}


def test_the_longest_plank_is_within_a_twentieth_of_what_geometry_gives(monkeypatch):
    monkeypatch.setattr(probing, "EFFORT", 10_000)
    monkeypatch.setattr(probing, "RESOLUTION", 0.012)
    monkeypatch.setattr(obstacles, "moved", lambda *_: iter(()))
    monkeypatch.setattr(loads, "partnered", lambda *_: iter(()))
    bound = 2 * (2**0.5 * 1.2 - 0.2)
    cut = by_kind(explain(Corner(1.2, 1.2, 0.2).task(1.1)))["shorter-load"]
    depth, length, height = cut.task.load.size
    assert 0.95 * bound <= length < bound and (depth, height) == (0.2, 0.04) and cut.task.load.level


def test_a_cube_is_cut_to_a_door_or_the_door_is_widened_to_the_cube():
    task = crossing(hall(*partition(0.9)), Load.box((1, 1, 1), 6), (-2, 0, 0), (1.5, 0, 0))
    explanation = explain(task)
    remedies = by_kind(explanation)
    assert explanation.result.status == "impossible"
    assert 0.8 <= remedies["smaller-load"].change["scale"] < 0.9
    depth, width, height = remedies["shorter-load"].task.load.size
    assert 0.8 <= width < 0.9 and depth == height == 1
    wall = remedies["moved-obstacle"]
    assert wall.change["built_in"] and "part of the building" in wall.text
    assert (
        wall.change["object"].startswith("partition") and 0.1 < abs(wall.change["shift"][1]) < 0.3
    )


def test_a_machine_in_a_doorway_is_moved_whole_and_no_wall_is():
    task = crossing(hall(*partition(0.9), *PRESS), None)
    remedy = by_kind(explain(task))["moved-obstacle"]
    assert remedy.change["parts"] == ["Press/bed", "Press/ram"] and not remedy.change["built_in"]
    before, after = (
        {p.name: p.vertices for p in w.parts()} for w in (task.world, remedy.task.world)
    )
    for name, vertices in before.items():
        assert np.allclose(after[name] - vertices, np.multiply(remedy.change["shift"], "/" in name))
    assert abs(remedy.change["shift"][0]) > 0.46  # Any less, and it is still between the jambs.
    assert np.array_equal(plan(remedy.task).motion.q, remedy.result.motion.q)


@pytest.mark.parametrize("start", [(-3, -1), (-3, -1, 0)])
def test_a_bin_on_the_start_is_moved_off_it(start):
    world = hall(block("in/out bin", (-3.2, -2.8), (-1.2, -0.8), (0, 1)))
    explanation = explain(crossing(world, None, start=start, goal=(-1, -1)))
    remedy = by_kind(explanation)["moved-obstacle"]
    assert explanation.result.status == "invalid_start" and "'in/out bin'" in remedy.text
    assert 0.4 < np.linalg.norm(remedy.change["shift"]) < 0.6


def test_the_ground_is_never_the_obstacle_and_the_report_says_that_nothing_helps(tmp_path):
    banks = [block(name, x, (-2, 2), (-0.1, 0)) for name, x in (("a", (-4, 0)), ("b", (1, 4)))]
    explanation = explain(crossing(World.from_parts(banks), None))
    assert not explanation.remedies and explanation.notes[-1] == "no remedy was found"
    unpictured = replace(explanation.result, bottleneck=None)
    save_explanation(Explanation(unpictured, notes=(*explanation.notes, "<b>")), tmp_path)
    assert "<li>no remedy was found</li><li>&lt;b&gt;" in (tmp_path / "report.html").read_text()


def test_what_stands_on_a_thing_goes_with_it_and_what_bears_the_load_stays():
    furniture = [
        block("pallet", (0, 1), (0, 1), (0, 0.15)),
        block("drum", (0.2, 0.8), (0.2, 0.8), (0.15, 1)),
        block("crate", (1, 2), (0, 1), (0, 1)),
        block("table", (3, 4), (0, 1), (0, 0.75)),
    ]
    task = crossing(hall(*furniture), pick=Place((3.5, 0.5)))
    movable = [thing for thing in things_in(task, ()) if not thing.built_in]
    assert [thing.name for thing in movable] == ["pallet", "drum", "crate"]
    pallet = with_its_load(movable[0], movable)
    assert pallet.parts == ["pallet", "drum"]
    free = {
        tuple(way.round()): steps for way, steps in pushes(pallet, removed([pallet]), (0, 0, 1))
    }
    assert (1, 0, 0) not in free and free[0, 1, 0] == 150  # The crate; 1.5 m to the north wall.


def test_a_mesh_is_scaled_as_it_is_carried():
    box = Load.box((0.8, 0.3, 0.2), 3)
    task = crossing(hall(), Load.from_mesh(box.vertices + 7, box.faces, 3, turn=(0, 0, 90)))
    load = loads.resized(task, np.array([1, 0.5, 1])).load
    assert np.allclose(np.ptp(load.vertices, axis=0), (0.4, 0.3, 0.2)) and load.mass == 3


@pytest.fixture(scope="module")
def too_heavy():
    return explain(crossing(hall(), Load.box((0.4, 0.5, 0.3), 100), (-1, 0, 0), (0, 0, 0)))


def test_a_load_beyond_strength_is_lightened_to_the_limit(too_heavy):
    most = overload(too_heavy.result.task).most
    assert most - 0.11 < by_kind(too_heavy)["lighter-load"].task.load.mass <= most


def test_a_load_too_heavy_and_too_large_gets_both_changes_and_a_warning(monkeypatch):
    monkeypatch.setattr(probing, "RESOLUTION", 1.0)
    for module, search in ((obstacles, "moved"), (loads, "partnered"), (loads, "lighter")):
        monkeypatch.setattr(module, search, lambda *_: iter(()))
    task = crossing(hall(*partition(0.9)), Load.box((1, 1, 1), 100), (-2, 0, 0), (1.5, 0, 0))
    explanation = explain(task)
    load = by_kind(explanation)["smaller-load"].task.load
    assert load.mass <= overload(task).most and max(load.size) < 0.9
    assert "lighten" in explanation.remedies[0].text and "safe" in explanation.notes[-1]


def test_a_solved_task_needs_no_remedy():
    explanation = explain(crossing(hall(), goal=(-2, -1, 0)))
    assert explanation.result.solved and not explanation.remedies
    assert "solved as it is" in explanation.notes[0]


def test_a_task_whose_first_try_ran_out_of_time_gets_the_time_that_is_left(monkeypatch):
    monkeypatch.setattr(explaining, "FIRST_SHARE", 0.0)
    explanation = explain(crossing(hall(), None, goal=(-2, -1, 0)))
    assert explanation.result.solved and not explanation.remedies


def test_it_is_said_when_the_time_runs_out():
    explanation = explain(crossing(hall(*partition(0.9), *PRESS)), timeout=1e-9)
    assert not explanation.remedies and "the time ran out" in explanation.notes[0]


def test_each_remedy_is_a_result_folder_until_a_later_run_has_none(too_heavy, tmp_path):
    save_explanation(too_heavy, tmp_path, report=False)
    listed = json.loads((tmp_path / "result.json").read_text())["remedies"]
    assert [each["folder"] for each in listed] == [remedy.kind for remedy in too_heavy.remedies]
    stored = load_result(tmp_path / "lighter-load")
    assert stored.task.load.mass == listed[0]["change"]["mass"]
    (tmp_path / "lighter-load" / "notes.txt").write_text("mine")
    save_explanation(Explanation(too_heavy.result), tmp_path, report=False)
    left = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*"))
    assert left == ["lighter-load", "lighter-load/notes.txt", "result.json"]


def test_a_users_own_result_is_not_replaced_by_a_remedy(too_heavy, tmp_path):
    save_result(too_heavy.result, tmp_path / "lighter-load", report=False)
    with pytest.raises(InputError, match="not an earlier result"):
        save_explanation(too_heavy, tmp_path, report=False)


def test_the_command_prints_the_remedy_and_links_it_in_the_report(tmp_path, capsys):
    (tmp_path / "task.toml").write_text(
        '[world]\nfloor = 0\n[[object]]\nname = "<b>bin"\nbox = [0.4, 0.4, 1]\nposition = [0, 0]\n'
        "[start]\nposition = [0, 0]\n[goal]\nposition = [1.5, 0]\n"
    )
    out = tmp_path / "out"
    assert main(["explain", str(tmp_path / "task.toml"), "--out", str(out)]) == 1
    assert "move '<b>bin' 0." in capsys.readouterr().out
    page = (out / "report.html").read_text()
    assert "moved-obstacle/report.html" in page and "move &#x27;&lt;b&gt;bin" in page
    assert main(["verify", str(out / "moved-obstacle")]) == 0

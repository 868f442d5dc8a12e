"""`verify`, `view` and `export` on a simulation's folder."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from planners.cli import main
from planners.folders.simulations import save_simulation
from tests.mannequin.io.player import Player
from tests.planners.agents.shuffles import HOSTILE, cart, never_started, shuffle, stopped_short
from worlds.moving import Timetable

ARRAYS = ("time", "q", "capsules", "foot_contact")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mannequin.view.has_display", lambda: False)

    def on(simulation, command):
        save_simulation(simulation, "out", report=False)
        name, *options = command.split()
        return main([name, "out", *options])

    return on


def test_verify_checks_the_stored_movers_whatever_the_status_says(run, capsys):
    assert run(shuffle(), "verify") == 0
    assert capsys.readouterr().out == "passed: 41 frames, against 2 movers\n"
    assert run(shuffle(cart_x=0.2), "verify") == 1
    assert "and cart: they touch" in capsys.readouterr().out


def test_a_motion_that_stops_short_fails_verification_and_can_be_exported(run, capsys, tmp_path):
    assert run(stopped_short(), "verify") == 1
    out, err = capsys.readouterr()
    assert "incomplete, body and goal" in out and "the goal is sealed off" in err
    assert run(stopped_short(), "export --format bvh") == 0
    assert "Frames: 41" in (tmp_path / "out" / "motion.bvh").read_text()


@pytest.mark.parametrize("command", ["verify", "view", "export --format csv"])
def test_a_simulation_with_no_motion_exits_with_1(run, capsys, command):
    assert run(never_started(), command) == 1
    assert "holds no motion: its simulation ended as invalid_start" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["view", "export --format gif"])
def test_the_cart_moves_in_a_gif(run, tmp_path, command):
    whole = shuffle()
    two = replace(whole.motion, **{name: getattr(whole.motion, name)[:2] for name in ARRAYS})
    darting = replace(cart(0), timetable=Timetable([(0, 1, -1, 0, 0), (0.03, 1, 1, 0, 0)]))
    scenario = replace(whole.scenario, movers=[darting])
    assert run(replace(whole, scenario=scenario, motion=two, exposed=None), command) == 0
    assert (tmp_path / "out" / "report.html").exists() == (command == "view")
    middles = []
    with Image.open(tmp_path / "out" / "motion.gif") as gif:
        for picture in range(2):
            gif.seek(picture)
            red, _, blue = np.moveaxis(np.asarray(gif.convert("RGB"), float), -1, 0)
            middles.append(np.argwhere(blue > 4 * red + 100).mean(axis=0))
    assert np.linalg.norm(middles[1] - middles[0]) > 50


def test_the_window_gets_the_movers_and_the_markers(run, monkeypatch, capsys):
    given = {}
    monkeypatch.setattr("mannequin.view.has_display", lambda: True)
    monkeypatch.setattr("mannequin.view.play", lambda *_, **keywords: given.update(keywords))
    assert run(shuffle(), "view --show roadmap") == 0
    names = [mover.name for mover in given["movers"]]
    assert names == ["cart", HOSTILE, "guard", "goal", "pond", "mud"]
    assert "a simulation has no roadmap to show" in capsys.readouterr().err


def test_a_glb_animates_the_movers_and_its_scene_has_the_markers(run, tmp_path):
    assert run(shuffle(), "export --out a.glb") == run(shuffle(), "export --out b.glb --scene") == 0
    alone, scene = Player(tmp_path / "a.glb"), Player(tmp_path / "b.glb")
    assert "guard" not in [node["name"] for node in alone.nodes]
    np.testing.assert_allclose(
        scene.poses()[scene.node("guard"), 0, :3, 3], (-1, 1.6, -1), atol=1e-6
    )
    # The mast's far top corner is at (0.3, 0, 1.4) on the cart. The file has y up.
    mast = alone.nodes[alone.node("cart")]["children"][1]
    corner = alone.poses()[mast, [0, 40]] @ (0.3, 1.4, 0, 1)
    np.testing.assert_allclose(corner[:, :3], [(1.6, 1.4, 1), (1.3, 1.4, -1.3)], atol=1e-6)


def test_a_csv_has_each_movers_place_under_a_number(run, tmp_path):
    assert run(shuffle(), "export --out a.csv") == 0
    with (tmp_path / "a.csv").open() as file:
        halfway = list(csv.DictReader(file))[20]
    names = [f"mover_{n}_{name}" for n in (1, 2) for name in ("x_m", "y_m", "z_m", "heading_deg")]
    assert [float(halfway[name]) for name in names] == [1.3, 0, 0, 45, 9, 0, 0, 45]

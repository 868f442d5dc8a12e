"""`mannequin simulate`, on a few steps across a field."""

import shutil

import numpy as np
import pytest

from planners.cli import main
from planners.folders.simulations import load_simulation
from tests.commands import summary

FIELD = """
[world]
floor = 0
[start]
position = [0, 0]
[goal]
position = [4, 0]
[[mover]]
name = "cart"
box = [0.6, 0.6, 1.0]
path = [[2, 3], [2, 6]]
"""
NET = """
[[net]]
name = "Sulk"
[[net.state]]
name = "walk"
arcs = [{{ to = "stop", after = 1 }}]
[[net.state]]
name = "stop"
do = [{}]
"""


def simulate(folder, text, *options):
    (folder / "scenario.toml").write_text(text)
    return main(["simulate", str(folder / "scenario.toml"), "--out", str(folder / "out"), *options])


@pytest.fixture(scope="module")
def arrived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    assert simulate(folder, FIELD, "--seed", "3") == 0
    return folder


def test_an_agent_arrives_and_its_folder_verifies_from_another_place(arrived, tmp_path, capsys):
    found = summary(arrived / "out")
    assert (found["status"], found["seed"], found["mode"]) == ("solved", 3, "planner")
    assert found["length_m"] == pytest.approx(4, abs=0.5) and "read" in found["timings"]
    moved = shutil.copytree(arrived / "out", tmp_path / "moved")
    assert main(["verify", str(moved)]) == 0
    assert "against 1 mover\n" in capsys.readouterr().out
    assert len(load_simulation(moved).decisions) > 4


def test_a_cart_that_is_put_in_the_way_afterwards_fails_verification(arrived, tmp_path, capsys):
    moved = shutil.copytree(arrived / "out", tmp_path / "moved")
    arrays = dict(np.load(moved / "scenario.npz"))
    arrays["mover_0_keys"][:, 2] = 0
    np.savez(moved / "scenario.npz", **arrays)
    assert main(["verify", str(moved)]) == 1
    assert "and cart: they touch" in capsys.readouterr().out


def test_the_same_seed_gives_the_same_bytes(arrived, tmp_path, capsys):
    assert simulate(tmp_path, FIELD, "--seed", "3") == 0
    assert capsys.readouterr().out.startswith("solved: ")
    for name in ("motion.npz", "record.npz"):
        assert (tmp_path / "out" / name).read_bytes() == (arrived / "out" / name).read_bytes()


def test_an_agent_that_gives_up_exits_with_1_and_keeps_its_steps_and_nets(tmp_path, capsys):
    assert simulate(tmp_path, FIELD + NET.format('{ give_up = "too far" }'), "--mode", "nets") == 1
    assert "too far" in capsys.readouterr().out
    found, out = summary(tmp_path / "out"), tmp_path / "out"
    assert (found["status"], found["mode"]) == ("not_found", "nets")
    assert found["frames"] == len(np.load(out / "motion.npz")["time"]) > 30
    assert "Sulk" in (out / "patnets.txt").read_text() and any(out.glob("patnet-*-Sulk.svg"))


def test_a_blocked_start_exits_with_1_and_has_no_motion(tmp_path):
    assert simulate(tmp_path, FIELD + "[[object]]\nbox = [1, 1, 3]\nposition = [0.6, 0]\n") == 1
    assert summary(tmp_path / "out")["status"] == "invalid_start"
    assert not (tmp_path / "out" / "motion.npz").exists()


@pytest.mark.parametrize(
    ("more", "options", "words"),
    [
        ("", "--mode dream", ["--mode", "patnets"]),
        ("", "--seed -1", ["whole number"]),
        ("[agent]\nsight = 99", "", ["scenario.toml", "sight"]),
        (
            NET.format('{ acquire = "legs" }, { acquire = "legs" }'),
            "",
            ["scenario.toml", "Sulk", "legs"],
        ),
    ],
    ids=["mode", "seed", "value", "deadlock"],
)
def test_bad_input_exits_with_2_and_writes_nothing(tmp_path, capsys, more, options, words):
    assert simulate(tmp_path, FIELD + more, *options.split()) == 2
    out, err = capsys.readouterr()
    assert all(word in err for word in words), err
    assert not out and not (tmp_path / "out").exists()

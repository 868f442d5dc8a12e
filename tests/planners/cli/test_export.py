"""`mannequin export`: which files it writes, and what it refuses."""

from dataclasses import replace
from pathlib import Path

import pytest

from planners import save_result
from planners.cli import main
from tests.mannequin.io.carries import carry, distant, pair
from tests.mannequin.io.player import Player


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Run the command on a result in the folder "r", and give its status and the new files."""
    monkeypatch.chdir(tmp_path)
    Path("v1.2").mkdir()

    def files():
        return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def run(arguments, result=None):
        save_result(result or carry(), "r")
        before = files()
        status, after = main(["export", *arguments.split()]), files()
        assert before.items() <= after.items()
        return status, " ".join(sorted(after.keys() - before.keys()))

    return run


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ("r --out a.bvh --out new/b.CSV --out ./a.bvh", "a.bvh new/b.CSV"),
        ("--out a.urdf r", "a.urdf"),
        ("r --format bvh,URDF --format csv", "r/mannequin.urdf r/motion.bvh r/motion.csv"),
        ("r --format bvh --out new --out v1.2", "new/motion.bvh v1.2/motion.bvh"),
        ("r --format bvh --out a.bvh", "a.bvh"),
    ],
)
def test_the_options_name_the_files(export, capsys, arguments, written):
    assert export(arguments) == (0, written)
    assert sorted(capsys.readouterr().out.splitlines()) == [f"wrote {n}" for n in written.split()]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("r", "--format glb"),
        ("r --out v1.2", "--out v1.2/walk.glb"),
        ("r --out a.bvh --out b.fbx", "b.fbx: .fbx is not a format"),
        ("r --out r/motion.npz", ".npz is not a format"),
        ("r --format bvh,fbx", "use bvh, glb, urdf, csv, gif"),
        ("r --format bvh --out a.glb", "leave --format out"),
        ("r --out a.bvh --out r/result.json/b.csv", "a file stands where its folder should be"),
        ("r --out a.bvh --bvh-units ell", "cm"),
        ("absent --out a.bvh", "no such file"),
    ],
)
def test_bad_input_writes_nothing_and_says_what_to_type(export, capsys, arguments, advice):
    assert export(arguments) == (2, "")
    assert advice in capsys.readouterr().err


def test_a_link_to_one_of_the_results_own_files_is_refused(export, capsys):
    Path("a.csv").symlink_to("r/motion.npz")
    assert export("r --out a.csv") == (2, "")
    assert "the result's own motion.npz" in capsys.readouterr().err


def test_the_second_persons_bvh_is_checked_before_anything_is_written(export):
    assert export("r --out a.csv --out a.bvh --out a-2.bvh", pair()) == (2, "")
    assert export("r --out a.bvh", pair()) == (0, "a-2.bvh a.bvh")


def test_an_unsolved_plan_exits_with_1(export):
    assert export("r --out a.bvh", replace(carry(), status="not_found", motion=None)) == (1, "")


def test_a_moved_origin_is_printed_and_the_options_reach_their_formats(export, capsys):
    arguments = "r --out a.glb --out a.bvh --out a.csv --scene --bvh-units cm"
    assert export(arguments, distant()) == (0, "a.bvh a.csv a.glb")
    player, printed = Player(Path("a.glb")), capsys.readouterr()
    x, y, z = map(int, player.tree["scenes"][0]["extras"]["origin_m"])
    assert printed.out.count(f"origin at ({x}, {y}, {z}) m") == 2 and "note" not in printed.err
    assert "=1+1" in [node["name"] for node in player.nodes]
    assert "OFFSET 0.000000 -40.800000 0.000000" in Path("a.bvh").read_text()  # the thigh


def test_an_option_that_changes_no_output_gets_a_note(export, capsys):
    assert export("r --out a.urdf --scene --bvh-units cm") == (0, "a.urdf")
    assert capsys.readouterr().err.count("changes only") == 2


@pytest.mark.parametrize("own", ["room.urdf", "walk-2.bvh"])
def test_a_users_file_stops_every_output_unless_it_is_forced(export, capsys, own):
    Path(own).write_text("mine")
    arguments = "r --out a.csv --out walk.bvh --out room.urdf"
    assert export(arguments, pair()) == (2, "")
    assert f"{own} exists" in (error := capsys.readouterr().err) and "--force" in error
    assert main(["export", *arguments.split(), "--force"]) == 0
    assert Path(own).read_text() != "mine"
    assert main(["export", *arguments.split()]) == 0

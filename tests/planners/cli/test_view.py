"""`mannequin view`, on two steps across a yard."""

import shutil

import numpy as np
import pytest
from PIL import Image

from tests.commands import mannequin
from tests.mannequin.view.walks import overlays_in
from tests.worlds.io.samples import save, text_stl

TASK = """
[world]
file = "yard.stl"
floor = 0
[mannequin]
stature = 1.6
mass = 90
[start]
position = [0, -1.5]
heading = 0
[goal]
position = [1, -1.5]
heading = 0
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    save(folder, "yard.stl", text_stl("crate"))
    return save(folder, "task.toml", TASK)


@pytest.fixture(scope="module")
def planned(task):
    """The plan, thinned to two frames so that it is quick to draw."""
    out = task.parent / "out"
    assert mannequin("plan", task, "--out", out) == 0
    count = len(np.load(out / "motion.npz")["time"])
    for file, names in (
        ("motion.npz", ("time", "q", "capsules", "foot_contact")),
        ("trace.npz", ("cylinders", "power")),
    ):
        arrays = dict(np.load(out / file))
        np.savez(out / file, **arrays | {name: arrays[name][[0, count - 1]] for name in names})
    return out


@pytest.fixture
def folder(planned, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr("mannequin.view.has_display", lambda: False)
    return shutil.copytree(planned, tmp_path / "copy")


def test_with_no_display_the_report_is_offered_and_a_gif_is_written(folder, capsys):
    (folder / "report.html").write_text("as it was")
    assert mannequin("view", folder) == 0
    assert f"no display; open {folder / 'report.html'}" in capsys.readouterr().err
    assert (folder / "report.html").read_text() == "as it was"
    with Image.open(folder / "motion.gif") as gif:
        assert gif.format == "GIF"
        assert overlays_in(gif) == set()


def test_a_missing_report_is_written_before_it_is_offered(folder):
    (folder / "report.html").unlink()
    np.savez(folder / "motion.npz", **{**np.load(folder / "motion.npz"), "time": [0, 1 / 30]})
    assert mannequin("view", folder) == 0
    assert "<html" in (folder / "report.html").read_text()


def test_overlays_are_drawn_into_frames_and_gifs(folder, capsys):
    files = ("--frames", folder / "frames", "--gif", folder / "a.gif")
    assert mannequin("view", folder, "--show", "roadmap, cylinder,footsteps,repair", *files) == 0
    assert "this plan has no repair to show" in capsys.readouterr().err
    first, _ = sorted((folder / "frames").iterdir())
    for path in (first, folder / "a.gif"):
        with Image.open(path) as picture:
            assert overlays_in(picture) >= {"roadmap", "cylinder"}


def test_the_window_gets_the_person_and_the_overlays_and_its_keys_are_printed(
    folder, capsys, monkeypatch
):
    given = {}
    monkeypatch.setattr("mannequin.view.has_display", lambda: True)
    monkeypatch.setattr("mannequin.view.play", lambda *_, **keywords: given.update(keywords))
    (folder / "trace.npz").unlink()
    assert mannequin("view", folder, "--show", "footsteps") == 0
    out, err = capsys.readouterr()
    assert "Space       pause" in out
    assert "the footsteps are the only overlay" in err
    assert given["mannequin"].mass == 90
    assert (*given["overlays"].shown,) == given["overlays"].available == ("footsteps",)
    assert not (folder / "motion.gif").exists()


def test_an_unknown_overlay_is_refused_with_the_choices(folder, capsys):
    assert mannequin("view", folder, "--show", "roadmap,ghost") == 2
    assert "'ghost'; give any of roadmap, cylinder" in capsys.readouterr().err


def test_a_failed_plan_has_its_report_offered(task, tmp_path, capsys):
    blocked = save(task.parent, "blocked.toml", TASK.replace("[1, -1.5]", "[0.5, -0.05, 0]"))
    assert mannequin("plan", blocked, "--out", tmp_path) == 1
    capsys.readouterr()
    assert mannequin("view", tmp_path) == 1
    assert str(tmp_path / "report.html") in capsys.readouterr().out


def test_a_route_has_its_report_offered_if_it_is_there(task, tmp_path, capsys):
    assert mannequin("route", task, "--out", tmp_path) == 0
    capsys.readouterr()
    assert mannequin("view", tmp_path) == 2
    assert str(tmp_path / "report.html") in capsys.readouterr().err
    (tmp_path / "report.html").unlink()
    assert mannequin("view", tmp_path) == 2
    assert "report.html" not in capsys.readouterr().err


@pytest.mark.parametrize("name", ["motion.npz", "x.mp4", "x"])
def test_a_gif_needs_a_gifs_name(folder, capsys, name):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert mannequin("view", folder, "--gif", folder / name, "--force") == 2
    assert "ends in .gif" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_height_image_is_replaced_only_by_force_and_an_earlier_gif_freely(folder, capsys):
    path = folder / "hills.GIF"
    Image.linear_gradient("L").save(path)
    before = path.read_bytes()
    assert mannequin("view", folder, "--gif", path) == 2
    assert "--force" in capsys.readouterr().err and path.read_bytes() == before
    assert mannequin("view", folder, "--gif", path, "--force") == 0
    assert mannequin("view", folder, "--gif", path) == 0
    assert path.read_bytes() != before

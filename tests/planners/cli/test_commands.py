"""The commands from end to end, on a short walk past a crate."""

import shutil

import numpy as np
import pytest

from tests.commands import mannequin, summary
from tests.planners.cli.tasks import TASK
from tests.worlds.io.samples import save, text_stl


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    save(folder, "yard.stl", text_stl("[red]crate"))
    return save(folder, "task.toml", TASK)


@pytest.fixture(scope="module")
def planned(task):
    assert mannequin("plan", task, "--out", task.parent / "out", "--seed", 3) == 0
    return task.parent / "out"


@pytest.fixture
def folder(planned, tmp_path):
    return shutil.copytree(planned, tmp_path / "copy")


def test_a_plan_is_written_and_verifies_from_another_place(folder, capsys):
    assert (summary(folder)["status"], summary(folder)["seed"]) == ("solved", 3)
    assert "read" in summary(folder)["timings"]
    assert mannequin("verify", folder) == 0
    assert "passed" in capsys.readouterr().out


def test_the_same_seed_gives_the_same_bytes(task, planned, tmp_path):
    assert mannequin("plan", task, "--out", tmp_path, "--seed", 3) == 0
    assert (tmp_path / "motion.npz").read_bytes() == (planned / "motion.npz").read_bytes()


def test_a_blocked_goal_exits_with_1_and_names_the_part(task, folder, capsys):
    blocked = save(task.parent, "blocked.toml", TASK.replace("[1, -1.5]", "[0.5, -0.05, 0]"))
    assert mannequin("plan", blocked, "--out", folder) == 1
    assert "[red]crate" in capsys.readouterr().out
    assert summary(folder)["status"] == "invalid_goal"
    assert not (folder / "motion.npz").exists()


def test_a_timeout_spent_on_reading_still_writes_a_result(task, tmp_path):
    assert mannequin("plan", task, "--out", tmp_path, "--timeout", 1e-6) == 1
    assert summary(tmp_path)["status"] == "not_found"


def test_a_learned_roadmap_is_reused(task, tmp_path):
    roadmap = tmp_path / "roadmap.npz"
    assert mannequin("learn", task, "--out", task) == 2  # It is no roadmap, and stays.
    assert mannequin("learn", task, "--out", roadmap, "--timeout", 2) == 0
    assert mannequin("plan", task, "--out", tmp_path, "--roadmap", roadmap) == 0
    assert mannequin("plan", task, "--out", tmp_path, "--roadmap", task) == 2


@pytest.mark.parametrize("value", [np.nan, 0.5])
def test_an_edited_motion_fails_verification_at_its_frame(folder, capsys, value):
    arrays = dict(np.load(folder / "motion.npz"))
    arrays["T_world_load"][10, 1, 3] = value
    np.savez(folder / "motion.npz", **arrays)
    assert mannequin("verify", folder) == 1
    assert "frame" in capsys.readouterr().out

"""The command up to the point where planning would begin."""

import subprocess
import sys
from importlib.metadata import version

import pytest

from planners.cli import main
from planners.folders.plans import save_result
from planners.inputs import task_file
from planners.results import Result
from planners.tasks import Place, Task
from tests.worlds.io.samples import CORNERS, TRIANGLES
from worlds.world import Part, World


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_lists_the_commands_without_importing_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "planners", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in run.stdout for name in ("plan", "learn", "verify", "view"))
    assert " numpy\n" not in run.stderr


def test_the_version_is_the_distributions(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.strip() == version("mannequin-planner")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("walk", "walk"),
        ("plan task.toml", "--out"),
        ("plan task.toml --out out --sed 1", "--seed"),
        ("plan task.toml --out out --seed -1", "whole number"),
        ("plan task.toml --out out --seed 1.5", "whole number"),
        ("plan task.toml --out out --timeout 0", "--timeout is 0"),
        ("learn task.toml --out out --timeout nan", "--timeout is nan"),
        ("plan absent.toml --out out", "absent.toml: no such file"),
        ("plan task.toml --out out", "task.toml: [world] is missing"),
        ("plan task.toml --out task.toml/out", "cannot write task.toml/out"),
        ("learn task.toml --out .", "it is a folder"),
        ("verify .", "result.json: no such file"),
        ("view task.toml", "give the folder"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(tmp_path, capsys, arguments, message):
    (tmp_path / "task.toml").write_text("[start]\n")
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert (out, [path.name for path in tmp_path.iterdir()]) == ("", ["task.toml"])


@pytest.mark.parametrize("command", ["verify", "view"])
def test_an_unsolved_folder_exits_with_1_and_its_reason_stays_text(tmp_path, capsys, command):
    task = Task(World.from_parts([Part("a", CORNERS, TRIANGLES)]), Place((0, 0)), Place((1, 1)))
    save_result(Result(task, "invalid_start", "it hits [/bold]\x1b[2J", 0), tmp_path)
    assert main([command, "."]) == 1
    assert r"invalid_start: it hits [/bold]\x1b[2J" in capsys.readouterr().out


@pytest.mark.parametrize("wrapped", [False, True])
def test_ctrl_c_exits_with_130_even_from_inside_a_kernel(monkeypatch, capsys, wrapped):
    def interrupted(path):
        if wrapped:
            raise SystemError from KeyboardInterrupt()
        raise KeyboardInterrupt

    monkeypatch.setattr(task_file, "read_task", interrupted)
    assert main(["plan", "task.toml", "--out", "out"]) == 130
    assert capsys.readouterr().err.endswith("interrupted\n")

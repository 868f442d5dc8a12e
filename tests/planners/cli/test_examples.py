"""The copies of the examples, and the commands that are listed with them."""

import shlex
from pathlib import Path

import pytest

from planners import Scenario, read_scenario, read_task
from planners.cli import main
from planners.cli.examples import EXAMPLES
from planners.crowds.crowd import Crowd
from worlds import read_world


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_example_is_listed_with_a_command_that_reads_its_copy(capsys):
    assert main(["examples", "mes essais à moi"]) == 0
    lines = [shlex.split(line) for line in capsys.readouterr().out.splitlines() if "--out" in line]
    listed = {Path(file): command for _, command, *files, _, _ in lines for file in files}
    shipped = {*EXAMPLES.rglob("*.toml"), EXAMPLES / "workshop.obj"}
    assert {EXAMPLES.joinpath(*path.parts[1:]) for path in listed} == shipped
    for path, command in listed.items():
        if command in ("simulate", "compare"):
            assert isinstance(
                read_scenario(path), Crowd if command == "compare" else Crowd | Scenario
            )
        else:
            assert (read_world if command == "init" else read_task)(path)


def test_a_changed_copy_is_kept_and_a_missing_one_comes_back(capsys):
    main(["examples"])
    Path("examples/piano.toml").write_text("mine")
    Path("examples/lamp.toml").unlink()
    assert main(["examples"]) == 0
    assert Path("examples/piano.toml").read_text() == "mine"
    assert Path("examples/lamp.toml").read_bytes() == (EXAMPLES / "lamp.toml").read_bytes()
    [note] = capsys.readouterr().err.splitlines()
    assert "kept examples/piano.toml" in note


def test_a_file_where_the_folder_should_be_is_named(capsys):
    Path("examples").write_text("mine")
    assert main(["examples"]) == 2
    assert "a file stands where its folder should be" in capsys.readouterr().err

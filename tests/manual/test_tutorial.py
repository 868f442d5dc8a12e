"""The tutorial, as a reader follows it."""

import io
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
import tomlkit

from planners.cli import main
from tests.manual.pages import fences

NUMBER = r"(\d+\.\d+|\d+(?= frames))"  # Those that another processor may give a little otherwise.
PROGRESS = r"(?m)^\[ *\d+ s\] .*\n"


def run(command):
    """Its exit status, and what a terminal is left showing."""
    program, *arguments = shlex.split(command)
    assert program == "mannequin"
    with redirect_stdout(io.StringIO()) as screen, redirect_stderr(screen):
        status = main(arguments)
    return status, re.sub(PROGRESS, "", screen.getvalue())


def assert_shows(printed, shown):
    """Three dots stand for any text, or for no line at all."""
    pieces = re.split(rf"{NUMBER}|(\.\.\.\n?)", shown)
    words, numbers = pieces[::3], pieces[1::3]
    pattern = "".join(
        re.escape(text) + (r"([\d.]+)" if number else ".*?")
        for text, number in zip(words, numbers, strict=False)
    )
    found = re.fullmatch(pattern + re.escape(words[-1]), printed, re.DOTALL)
    assert found, printed
    expected = [float(number) for number in numbers if number]
    assert [*map(float, found.groups())] == pytest.approx(expected, rel=0.03), printed


def test_each_command_prints_what_the_tutorial_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task, statuses = Path("task.toml"), {}
    for fence in fences("docs/tutorial.md"):
        if fence.info == "toml":
            edited = tomlkit.parse(task.read_text(encoding="utf-8"))
            edited.update(tomlkit.parse(fence.content))
            task.write_text(tomlkit.dumps(edited), encoding="utf-8")
            continue
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", fence.content):
            statuses[command.split()[1]], printed = run(command)
            assert_shows(printed, shown)
    succeeding = ["examples", "inspect", "init", "plan", "verify", "export"]
    assert statuses == {**dict.fromkeys(succeeding, 0), "explain": 1}
    assert Path("carton.glb").read_bytes().startswith(b"glTF")

"""`simulate`, `compare` and `verify`, with three people who cross a field."""

import csv
import json

import numpy as np
import pytest

from planners import load_simulation
from planners.cli import main
from tests.commands import contents

FIELD = """[world]
floor = 0
[[place]]
name = "gate"
position = [0, 0]
[[place]]
name = "hall"
position = [10, 0]
[[group]]
name = "student"
count = 3
start = "gate"
schedule = ["hall"]
"""
FENCE = "[[object]]\nbox = [0.2, 8, 2]\nposition = [5, 0]\n"
WALLED_IN = "".join(
    f"[[object]]\nbox = [{dx}, {dy}, 2]\nposition = [{x}, {y}]\n"
    for dx, dy, x, y in ((0.2, 6, 7, 0), (0.2, 6, 13, 0), (6, 0.2, 10, 3), (6, 0.2, 10, -3))
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(command, *options, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.toml").write_text(text)
        return main([command, *(f"{name}.toml" for name in files), "--out", "out", *options])

    monkeypatch.chdir(tmp_path)
    return run


def test_the_folder_keeps_the_contract_and_its_files_agree(run, tmp_path, capsys):
    assert run("simulate", "--seed", "3", "--threads", "2", field=FIELD) == 0
    assert capsys.readouterr().out.startswith("solved: 3 people went")
    files = contents(tmp_path / "out")
    assert sorted(files) == sorted(
        [
            "result.json",
            "report.html",
            "trajectories.txt",
            "people.csv",
            "days.csv",
            "crowd.npz",
            "days.npz",
        ]
    )
    summary = json.loads(files["result.json"])
    assert [summary[key] for key in ("version", "status", "seed")] == [1, "solved", 3]
    assert summary["reason"] and summary["timings"]["read"] > 0 and summary["duration_s"] > 4
    rows = np.loadtxt("out/trajectories.txt")
    people = list(csv.DictReader(files["people.csv"].decode().splitlines()))
    for person in people:
        points = rows[rows[:, 0] == int(person["id"]), 2:]
        length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
        assert length == pytest.approx(float(person["length_m"]), rel=0.02) and 8 <= length < 14
    energy = sum(float(person["energy_kcal"]) for person in people)
    assert summary["energy_kcal"] == pytest.approx(energy, abs=0.002)
    assert load_simulation("out").length_m == summary["length_m"]
    assert main(["verify", "out"]) == 0


def test_a_crowd_that_runs_out_of_time_exits_with_1(run, capsys):
    assert run("simulate", field=FIELD + "[crowd]\ntime_limit = 2") == 1
    assert load_simulation("out").status == "not_found"
    assert main(["verify", "out"]) == 1
    assert "student 3 did not finish" in capsys.readouterr().out


def test_an_unreachable_goal_is_named_and_leaves_the_earlier_result(run, tmp_path, capsys):
    assert run("simulate", field=FIELD + WALLED_IN) == 2
    assert "error: field.toml line 13: student 1: " in capsys.readouterr().err
    assert list(contents(tmp_path)) == ["field.toml"]
    assert run("simulate", field=FIELD) == 0
    before = contents(tmp_path / "out")
    assert run("simulate", field=FIELD + WALLED_IN) == 2
    assert contents(tmp_path / "out") == before


def test_a_fence_in_the_way_is_the_worse_layout(run, tmp_path, capsys):
    assert run("simulate", field=FIELD) == 0
    assert run("compare", "--seeds", "4", fenced=FIELD + FENCE, field=FIELD) == 0
    assert "field is better" in capsys.readouterr().out
    files = contents(tmp_path / "out")
    assert sorted(files) == ["comparison.csv", "report.html", "result.json"]
    summary = json.loads(files["result.json"])
    assert (summary["better"], summary["seeds"]) == ("field", [0, 1, 2, 3])
    rows = list(csv.DictReader(files["comparison.csv"].decode().splitlines()))
    saved = sum(float(row["length_m_difference"]) for row in rows)
    assert summary["measures"]["length_m"]["difference"] == pytest.approx(saved, abs=0.002)
    assert -6 < saved / 3 < -2  # round the fence's end, 4 m aside
    assert main(["verify", "out"]) == 2
    assert "holds a comparison" in capsys.readouterr().err


AGENT = "[world]\nfloor = 0\n[start]\nposition = [0, 0]\n[goal]\nposition = [1, 0]"


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (["simulate", "--mode", "nets"], {"a": FIELD}, "--mode is for an agent"),
        (["simulate", "--threads", "0"], {"a": FIELD}, "--threads is 0"),
        (["simulate", "--threads", "2"], {"a": AGENT}, "--threads is for a crowd"),
        (["plan"], {"a": FIELD}, "run it with `mannequin simulate`"),
        (["compare", "--seeds", "0"], {"a": FIELD, "b": FIELD}, "--seeds is 0"),
        (["compare"], {"a": FIELD, "b": AGENT}, "b.toml: has no crowd"),
        (
            ["compare"],
            {"a": FIELD, "b": FIELD + "rank = 1"},
            "b.toml line 9: student 1: rank is not",
        ),
    ],
)
def test_bad_input_exits_with_2(run, tmp_path, capsys, arguments, files, message):
    assert run(*arguments, **files) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()

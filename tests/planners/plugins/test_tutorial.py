"""The tutorial of docs/plugins.md as a reader follows it, and every kind in a comparison."""

import csv
import shlex
import subprocess
import sys
from pathlib import Path
from site import addsitedir

from planners.cli import main
from tests.manual.pages import blocks
from tests.planners.plugins.packages import PAGE, write_package
from tests.planners.plugins.scenes import TASK

SMALL = ["--seeds", "1", "--timeout", "30", "--workers", "1", "--no-plots"]
OFFLINE = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "--quiet"]


def runs_in(folder):
    with (folder / "runs.csv").open(encoding="utf-8-sig") as file:
        return {row["planner"]: row for row in csv.DictReader(file)}


def test_the_tutorial_is_under_fifty_lines_and_ends_in_a_comparison(
    site, tmp_path, monkeypatch, capsys
):
    files = {"pyproject.toml": blocks(PAGE, "toml")[0], "two_trees.py": blocks(PAGE, "python")[0]}
    assert sum(len(text.splitlines()) for text in files.values()) < 50
    (folder := tmp_path / "two-trees").mkdir()
    monkeypatch.chdir(folder)
    for name, text in files.items():
        Path(name).write_text(text)
    install, listing, bench = map(shlex.split, blocks(PAGE, "sh")[0].splitlines())

    subprocess.run([sys.executable, "-m", *install, *OFFLINE, "--target", site], check=True)
    # Only a real site folder follows the link of an editable install; in the workers too.
    addsitedir(site)
    (site / "sitecustomize.py").write_text(f"import site; site.addsitedir({str(site)!r})")
    try:
        assert main(listing[1:]) == 0
        assert "two-trees: two-trees 0.1, two_trees:plan" in capsys.readouterr().out
        assert main([*bench[1:], "--tasks", "doors-easy-0", *SMALL]) == 0
    finally:
        sys.modules.pop("two_trees", None)
    runs = runs_in(folder / "comparison")
    assert [run["status"] for run in runs.values()] == ["solved"] * 3
    assert runs["two-trees"]["raw_length_m"] != runs["default"]["raw_length_m"]
    assert "two-trees 0.1" in (folder / "comparison" / "report.md").read_text(encoding="utf-8")


def test_each_kind_runs_in_a_worker_and_a_broken_one_fails_alone(examples, tmp_path):
    write_package(examples, "lab", "import absent_library", {"mannequin.costs": {"x": "lab:x"}})
    (tmp_path / "task.toml").write_text(
        TASK.replace("[0.3, 0.6, 1]", "[0.5, 0.6, 0.15]")
        + "[[object]]\nbox = [0.1, 9, 0.2]\nposition = [0.8, 0, 1.66]\n"
    )
    (suite := tmp_path / "suite.toml").write_text(
        'tasks = ["task.toml"]\n'
        'planners = ["cost:x", "default", "sampler:bridges", "cost:climber", "gait:downcast"]\n'
        '[[planner]]\nname = "bowing"\nrepair = "bow"\nrepair_spine = false\n'
    )
    assert main(["bench", str(suite), "--out", str(tmp_path / "out"), *SMALL]) == 0
    runs = runs_in(tmp_path / "out")
    assert "the cost 'x' of lab 1.0 cannot be imported" in runs.pop("cost:x")["reason"]
    assert [run["status"] for run in runs.values()] == ["solved"] * 5
    assert len({(run["energy_kcal"], run["mean_clearance_m"]) for run in runs.values()}) == 5

"""Which tasks, planners and seeds a suite has, before anything is run."""

from pathlib import Path

import pytest

from planners.bench.built_in import SUITES
from planners.bench.cases import cases_of
from planners.bench.suite_file import read_suite
from planners.bench.suites import changed
from tests.manual.pages import blocks, text_of
from worlds import InputError

SUITE = """\
version = 1
name = "Doors, again"
tasks = ["doors-easy-[01]", "lab/*.toml"]
planners = ["prm", "ompl:RRT+fcl"]
seeds = [7, 3]
timeout = 2.5
baseline = "brisk"

[[task]]
file = "lab/b.toml"
name = "shut"
solvable = false

[[planner]]
name = "brisk"
speed = 1.6
cost = "Time"
"""


@pytest.fixture(autouse=True)
def _lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("lab/a", "lab/b", "yard/a"):
        (path := tmp_path / "study" / f"{name}.toml").parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def read(text, encoding="utf-8"):
    (path := Path("study/suite.toml")).write_bytes(text.encode(encoding))
    return read_suite(path)


def names(items):
    return [item.name for item in items]


def test_a_file_gives_its_tasks_planners_and_seeds():
    suite = read(SUITE)
    assert names(suite.tasks) == ["doors-easy-0", "doors-easy-1", "a", "shut"]
    assert [task.solvable for task in suite.tasks] == [True, True, None, False]
    assert suite.tasks[2].source == Path("study/lab/a.toml")
    assert names(suite.planners) == ["prm", "ompl:RRT+fcl", "brisk"]
    assert suite.planners[1].settings == {"planner": "ompl:RRT", "checker": "fcl"}
    assert suite.planners[2].settings == {"speed": 1.6, "cost": "time"}
    assert (suite.name, suite.seeds, suite.timeout) == ("Doors, again", (3, 7), 2.5)
    assert (suite.baseline, suite.trials) == ("brisk", 24)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_like_a_clean_one(encoding):
    typed = SUITE.replace("\n", "\r\n").replace("lab/", "lab\\").replace(" = ", "\xa0= ")
    assert read(typed, encoding) == read(SUITE)


def test_tasks_alone_are_a_suite_and_a_pattern_passes_over_the_suite_itself():
    suite = read('tasks = ["**/*.toml", "lab/a.toml"]')
    assert names(suite.tasks) == ["lab/a", "b", "yard/a"]
    assert (suite.name, names(suite.planners), len(suite.seeds)) == ("suite", ["default"], 10)


def test_the_manuals_example_is_a_suite():
    Path("study/lab/shut.toml").touch()
    suite = read(blocks("docs/bench.md", "toml")[0])
    assert len(suite.planners) > 2 and suite.tasks[-1].solvable is False


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "version is 2, and this release reads 1"),
        ("version = 1", 'version = "1"', "version is '1'; write version = 1"),
        ("seeds =", "seed =", "did you mean 'seeds'?"),
        ("[7, 3]", "0", "seeds is 0; give a count"),
        ("[7, 3]", "[-1]", "whole numbers from 0 up"),
        ("[7, 3]", "1.5", "seeds is 1.5; give a count"),
        ("[7, 3]", "99999", "over the limit of 200,000 trials"),
        ("2.5", "0", "timeout is 0; give over 0"),
        ("2.5", "nan", "timeout is NaN; give a number, in seconds"),
        ('"prm"', '"pmr"', "planners: 'pmr' is no planner"),
        ('"prm"', '"ompl:RRTconect"', "did you mean 'ompl:RRTConnect'?"),
        ('"prm"', '"cost:cheap"', "planners: cost is 'cheap'; use"),
        ("doors-easy-[01]", "dors", "tasks: 'dors' is no task, family, difficulty or .toml"),
        ("lab/*", "shed/*", "tasks: 'shed/*.toml' matches no file"),
        ("lab/b.toml", "lab", "[[task]] 1 ('shut'): 'lab' is not a file; for a folder's"),
        ("lab/b.toml", "lab/*", "has one name for 2 files"),
        ('"shut"', '"doors-easy-0"', "two tasks are named 'doors-easy-0'"),
        ("false", '"no"', 'solvable is "no"; give true or false'),
        ('baseline = "brisk"', 'baseline = "brsk"', "baseline is 'brsk'; did you mean 'brisk'?"),
        ("speed = 1.6", "speed = 16", "[[planner]] 1 ('brisk') speed is 16; give"),
        ("speed = 1.6", "sped = 1.6", "has no key 'sped'; did you mean 'speed'?"),
        ("speed = 1.6", "timeout = 3", "move it to the top of the file"),
        ('speed = 1.6\ncost = "Time"', "", "sets nothing"),
        ("[[planner]]", "[planner]", "headed [[planner]] with double brackets"),
        ("[[planner]]", "[world]", "so it is a task and not a suite"),
        ("timeout =", "timeout:", "is not valid TOML"),
    ],
)
def test_a_fault_names_the_file_the_field_and_the_fix(old, new, message):
    assert old in SUITE
    with pytest.raises(InputError) as caught:
        read(SUITE.replace(old, new))
    assert str(caught.value).startswith("study/suite.toml: ")
    assert message in str(caught.value)


def test_options_pick_among_a_suites_own_before_bringing_in_others():
    suite = changed(read(SUITE), planners=["brisk", "gait:normal"], tasks=["doors", "own"], seeds=2)
    assert names(suite.tasks) == ["doors-easy-0", "doors-easy-1", "a", "shut"]
    assert [each.settings for each in suite.planners][1:] == [{"gait": "normal"}]
    assert (suite.seeds, suite.baseline) == ((0, 1), "brisk")
    suite = changed(suite, planners=["prm"], tasks=["stairs-hard-*", "study/lab/b.toml"])
    assert names(suite.tasks) == [*(f"stairs-hard-{n}" for n in range(4)), "shut"]
    assert suite.baseline is None


def test_the_carrying_suite_is_the_whole_benchmark():
    assert names(read_suite("carrying").tasks) == names(cases_of("carrying"))


@pytest.mark.parametrize("name", ["smoke", "peers", "ablations"])
def test_every_planner_of_a_built_in_comparison_can_take_every_task(name):
    suite = read_suite(name)
    assert len(suite.planners) > 2 and suite.planners[0].name == "default"
    assert {task.family for task in suite.tasks} >= {"doors", "corners", "beams", "stairs"}
    assert "pairs" not in {task.family for task in suite.tasks}


def test_without_the_real_buildings_a_suite_says_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("MANNEQUIN_DATA", str(tmp_path))
    suite = read_suite("carrying")
    assert len(suite.tasks) >= 50 and "MANNEQUIN_DATA" in suite.note
    with pytest.raises(InputError, match="MANNEQUIN_DATA"):
        read_suite("buildings")


def test_every_built_in_suite_is_in_the_manual():
    assert [name for name in SUITES if f"| `{name}`" not in text_of("docs/bench.md")] == []

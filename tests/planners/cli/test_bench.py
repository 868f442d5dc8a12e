"""`mannequin bench` from end to end, with a planner of another package that always crashes."""

import csv
import re
import shutil
from pathlib import Path

import pytest

from planners import read_task
from planners.batches import read_batch
from planners.bench import run_suite
from planners.bench.cases import cases_of
from planners.cli import main
from tests.planners.cli.tasks import TASK
from tests.worlds.io.samples import save, text_stl

SUITE = """
tasks = ["doors-easy-0", "doors-impossible-0"]
planners = ["default", "broken"]
seeds = 2
timeout = 60
[[task]]
file = "yard.toml"
solvable = true
[[planner]]
name = "brisk"
speed = 1.7
"""


def bench(*arguments):
    return main(["bench", *map(str, arguments), "--workers", "1", "--no-plots"])


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    save(folder, "yard.stl", text_stl("crate"))
    save(folder, "yard.toml", TASK)
    (package := folder / "site" / "broken-1.0.dist-info").mkdir(parents=True)
    save(package, "METADATA", "Metadata-Version: 2.1\nName: broken\nVersion: 1.0\n")
    save(package, "entry_points.txt", "[mannequin.planners]\nbroken = broken_planner:search\n")
    save(package.parent, "broken_planner.py", "def search(problem):\n    return 1 / 0\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(package.parent)
        suite = save(folder, "suite.toml", SUITE)
        yield folder, run_suite(suite, folder / "suite-bench", workers=1, plots=False)


@pytest.fixture
def study(studied, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(studied[0], tmp_path / "moved"))
    return Path("suite.toml")


def test_every_planner_meets_every_task_and_seed_and_a_crash_is_one_failure(studied):
    found = studied[1]
    default, broken, brisk = found.summaries_by("overall")
    assert len({(t.planner, t.task, t.seed) for t in found.trials}) == 3 * 3 * 2
    assert (default.solved, default.runs, default.impossible_runs) == (4, 4, 2)
    assert (broken.solved, broken.errors, broken.lost) == (0, 4, 4)
    assert brisk.ratios["duration_s"].value < 1 and not found.unsound
    assert all("ZeroDivisionError" in t.reason for t in found.trials if t.status == "crashed")
    assert {"numba", "broken_planner source"} <= set(found.versions)


def test_the_same_command_runs_nothing_again_and_writes_the_same_figures(study, capsys):
    before = Path("suite-bench/runs.csv").read_bytes()
    assert bench(study) == 0
    out, err = capsys.readouterr()
    assert Path("suite-bench/runs.csv").read_bytes() == before
    assert "18 of 18 runs were made earlier" in err and "ZeroDivisionError" in err
    assert re.search(r"default +4/4 +100 \[51.0, 100\]", out) and "FAULT" not in out
    assert re.search(r"broken +0 +0 +4", out)  # paired with the baseline, gained and lost
    assert all(words in out for words in ("The motions against", "Proven", "too few runs"))
    assert all(any(Path("suite-bench").glob(kind)) for kind in ("*.md", "*.tex", "*/*.log"))


def test_options_narrow_a_suite(study):
    assert bench(study, "--planners", "brisk,default", "--tasks", "yard", "--seeds", "1-1") == 0
    found = [(r["planner"], r["task"], r["seed"]) for r in rows(Path("suite-bench/runs.csv"))]
    assert found == [("brisk", "yard", "1"), ("default", "yard", "1")]
    assert rows(Path("suite-bench/summary.csv"))[0]["baseline"] == "brisk"


def test_solving_an_impossible_task_is_shouted_and_exits_with_1(study, capsys):
    study.write_text(SUITE.replace("true", "false"))
    assert bench(study) == 1
    assert "FAULT: default solved the impossible task yard, with seed 0" in capsys.readouterr().out


def test_nothing_but_crashes_exits_with_1(study):
    assert bench(study, "--planners", "broken", "--tasks", "yard") == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("suite.toml", "1.7", "1.8", "settings.speed was 1.7 and is now 1.8"),
        ("yard.toml", "mass = 8", "mass = 9", "the input task has changed"),
        ("yard.stl", "vertex 0", "vertex 0.01", "the input world has changed"),
    ],
)
def test_old_runs_are_never_passed_off_as_a_changed_suites(study, capsys, name, old, new, message):
    Path(name).write_text(re.sub(rf"{old}(\.0)?\b", new, Path(name).read_text()))
    assert bench(study) == 2
    assert message in (err := capsys.readouterr().err) and "--redo changed" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a suite"),
        ("smok", "one of smoke, carrying"),
        ("absent.toml", "absent.toml: no such file"),
        (".", "is a folder; give a suite file"),
        ("smoke --seeds 9-3", "--seeds is '9-3'"),
        pytest.param(f"smoke --tasks {'x' * 300}.toml", "matches no file", id="long name"),
        ("smoke --seeds 0", "seeds is 0"),
        ("smoke --timeout nan", "timeout is nan"),
        ("smoke --planners prn", "did you mean 'prm'?"),
        ("smoke --planners BIT*+fcl", "did you mean 'ompl:BITstar+fcl'?"),
        ("smoke --planners ompl:KPIECE", "did you mean 'ompl:KPIECE1'?"),
        ("smoke --resume", "See `mannequin bench --help`"),
        ("smoke --baseline rrt", "baseline is 'rrt'"),
        ("smoke --tasks bad.toml", "bad.toml: [world] is missing"),
        ("smoke --out bad.toml", "cannot write bad.toml"),
    ],
)
def test_bad_input_exits_with_2_before_any_run(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "bad.toml", "[start]\n")
    assert bench(*arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


@pytest.mark.parametrize(
    ("words", "module"),
    [("bench smoke --tasks doors-easy-0", "bench.running"), ("dataset", "datasets.making")],
)
def test_ctrl_c_says_how_to_resume(tmp_path, monkeypatch, capsys, words, module):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"planners.{module}.run_batch", interrupted)
    assert main([*words.split(), "--out", str(tmp_path)]) == 130
    assert f"kept in {tmp_path}; the same command resumes" in capsys.readouterr().err


def test_runs_in_a_fresh_world_are_not_passed_off_as_surveyed_ones(study, monkeypatch):
    def asked(runs, folder, **_):
        assert not {run.id for run in runs} & {record.id for record in read_batch(folder)}
        assert all(run.arguments["surveyed"] for run in runs)
        raise KeyboardInterrupt

    monkeypatch.setattr("planners.bench.running.run_batch", asked)
    assert bench(study, "--surveyed") == 130


@pytest.mark.parametrize(
    ("command", "words"), [("bench", "1 a wrong answer"), ("dataset", "1 some are missing")]
)
def test_the_help_has_the_commands_own_exit_statuses(capsys, command, words):
    assert main([command, "--help"]) == 0
    assert words in " ".join(capsys.readouterr().out.split())


def test_the_lists_name_what_can_be_typed(study, capsys):
    assert bench("--list") == 0
    out = capsys.readouterr().out
    assert all(word in out for word in ("ablations", "stairs", "ompl:BITstar+fcl", "broken 1.0"))
    assert bench(study, "--list") == 0
    assert "3 planners x 3 tasks x 2 seeds = 18" in capsys.readouterr().out


def test_exported_tasks_are_task_files(tmp_path):
    assert bench("smoke", "--tasks", "doors-easy-0", "--export", tmp_path) == 0
    (path,) = tmp_path.rglob("*.toml")
    assert read_task(path).goal == cases_of("doors-easy-0")[0].task().goal

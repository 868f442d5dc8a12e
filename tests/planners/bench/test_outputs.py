"""The files of a comparison, each read by a program that users would read it with."""

import csv
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.text import Text

from planners.bench.outputs import canvas, curves, latex, write_outputs
from planners.bench.outputs.intervals import Panel, rows_of
from planners.bench.outputs.tables import tables_of
from planners.bench.outputs.wording import number, percent, shortened
from planners.bench.summaries import compared, success_curve
from planners.bench.trials import Trial
from tests.planners.bench.made_up import ODD_NAMES, comparison
from worlds import InputError

AS_SHOWN = [name.replace("\n", " ").replace("\x1b", r"\x1b") for name in ODD_NAMES]


@pytest.fixture(scope="module")
def odd():
    return comparison(ODD_NAMES, ODD_NAMES, seeds=2, groups=ODD_NAMES)


@pytest.fixture(scope="module")
def written(odd, tmp_path_factory):
    write_outputs(odd, folder := tmp_path_factory.mktemp("odd"), plots=False)
    return folder


def rows_in(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def cells_of(found, name):
    (table,) = (table for table in tables_of(found) if table.name == name)
    return {title: [cell.text for cell in cells] for title, cells in table.columns}


def database_of(folder):
    tools = pytest.importorskip("ompl.tools")
    path = str(folder / "benchmark.db")
    tools.readBenchmarkLog(path, sorted(map(str, (folder / "ompl").glob("*.log"))), False)
    tools.computeViews(path, False)
    return closing(sqlite3.connect(path))


def test_the_csv_has_every_run_and_no_formula(odd, written):
    rows = rows_in(written / "runs.csv")
    for row, trial in zip(rows, odd.trials, strict=True):
        assert row["planner"] == "'" * trial.planner.startswith("=") + trial.planner
        assert float(row["search_s"]) == pytest.approx(trial.search_s, abs=1e-7)
        assert bool(row["length_m"]) == trial.solved
    summaries = rows_in(written / "summary.csv")
    solved = sum(int(row["solved"]) for row in summaries if row["scope"] == "overall")
    assert solved == sum(row["status"] == "solved" for row in rows)
    assert not any(cell.startswith("=") for row in rows + summaries for cell in row.values())


def test_names_stay_text_in_markdown(written):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse((written / "report.md").read_text("utf-8"))
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    assert set(AS_SHOWN) <= {"".join(child.content for child in each) for each in inlines}


def test_names_stay_text_in_latex():
    assert latex.text(r"\input{a} 5% $x^2$ #1 a_b & ~") == (
        r"\textbackslash{}input\{a\} 5\% \$x\textasciicircum{}2\$ \#1 a\_b \& \textasciitilde{}"
    )
    assert latex.text("[Łódź--λ東") == r"{[}\L{}\'{o}d\'{z}-{}-$\lambda$$<$U+6771$>$"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_fits_its_pages(written):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    done = subprocess.run(command, cwd=written, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Overfull" not in done.stdout and "too large" not in done.stdout


def test_ompls_own_reader_makes_planner_arenas_database(odd, written):
    with database_of(written) as database:
        runs = database.execute(
            "SELECT p.name, run_seed, time, solved, solution_length, description, timelimit "
            "FROM runs JOIN plannerConfigs p ON p.id = plannerid "
            "JOIN experiments e ON e.id = experimentid "
            "JOIN enums ON enums.name = 'status' AND value = status ORDER BY runs.id"
        ).fetchall()
        names = database.execute("SELECT DISTINCT name, version FROM experiments").fetchall()
    shown, ends = dict(zip(ODD_NAMES, AS_SHOWN, strict=True)), ("Timeout", "Exact solution")
    assert runs == [
        (shown[t.planner], t.seed, t.search_s, t.solved, t.length_m, ends[t.solved], 10)
        for t in odd.trials
    ]
    assert names == [(name.replace(" ", "_"), "mannequin-planner 1.2.3") for name in AS_SHOWN]


def test_crashes_and_wrong_answers_are_in_the_report_and_the_log(tmp_path):
    base = pytest.importorskip("ompl.base")
    ends = {
        "crashed": "CRASH",
        "overran": "ABORT",
        "impossible": "INFEASIBLE",
        "invalid_start": "INVALID_START",
        "invalid_goal": "INVALID_GOAL",
    }
    trials = [
        Trial(planner="a", task="t", seed=seed, status=status, reason="it broke", solvable=True)
        for seed, status in enumerate(ends)
    ]
    trials.append(Trial(planner="b", task="t", seed=0, status="unsupported", solvable=True))
    write_outputs(compared(trials, suite="s", timeout_s=5), tmp_path)
    report = (tmp_path / "report.md").read_text("utf-8")
    assert "FAULT: 1 run " in report and "2 runs crashed or overran" in report
    assert "FAULT: 1 run " in (tmp_path / "report.tex").read_text()
    with database_of(tmp_path) as database:
        statuses, times = zip(*database.execute("SELECT status, time FROM runs"), strict=True)
    assert statuses == tuple(getattr(base.PlannerStatus, name).value for name in ends.values())
    assert times[:2] == (None, 5)


def test_the_gain_of_the_kernels_is_told_from_that_of_the_algorithm():
    factors = {"ours": 1, "ours+fcl": 4, "peer": 10, "peer+fcl": 200}
    trials = [
        Trial(planner=name, task="t", seed=seed, status="solved", search_s=factor * seed)
        for name, factor in factors.items()
        for seed in (1, 2, 3)
    ]
    settings = {
        name: {"planner": name[:4], "checker": name[5:] or "kernels"} for name in reversed(factors)
    }
    found = compared(trials, suite="s", timeout_s=1e3, baseline="ours", planners=settings)
    assert cells_of(found, "kernels") == {
        "On our kernels (s)": ["20.0", "2.00"],
        "On FCL (s)": ["400", "8.00"],
        "Kernels: FCL over ours": ["20.0", "4.00"],
        "Algorithm, on our kernels": ["10.0", "1"],
        "Algorithm, on FCL": ["50.0", "1"],
    }


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("", "measure the clearances that they need on the clock"),
        ("surveyed", "clearances were surveyed off the clock"),
        ("rehearsed", "was made once before"),
    ],
)
def test_every_output_says_what_was_timed(tmp_path, term, words):
    found = replace(comparison(["a"], 1, 1), **{term: True} if term else {})
    write_outputs(found, tmp_path, plots=False)
    for name in ("report.md", "report.tex", "tables/success.tex", "ompl/1-task_0.log"):
        assert words in (tmp_path / name).read_text("utf-8")
    (row,) = rows_in(tmp_path / "runs.csv")
    assert "".join(key for key in ("surveyed", "rehearsed") if row[key].lower() == "true") == term


def test_each_planners_time_off_the_clock_is_shown():
    trials = [
        Trial(planner=name, task="t", seed=seed, status="solved", setup_s=seconds * seed)
        for name, seconds in (("ours", 0.002), ("peer", 0.03))
        for seed in (1, 2, 9)
    ]
    cells = cells_of(compared(trials, suite="s", timeout_s=5), "success")
    assert cells["Untimed set-up (ms)"] == ["4.00", "60.0"]


@pytest.mark.parametrize(("waited", "cautioned"), [(1, False), (2, True)])
def test_times_from_a_busy_machine_come_with_a_caution(tmp_path, waited, cautioned):
    trials = [
        Trial(planner="a", task="t", seed=seed, status="solved", total_s=2.0, cpu_s=cpu_s)
        for seed, cpu_s in enumerate([1.0] * waited + [1.9] * (10 - waited))
    ]
    write_outputs(compared(trials, suite="s", timeout_s=5), tmp_path, plots=False)
    for name in ("report.md", "report.tex"):
        assert (f"{waited} of 10 runs spent" in (tmp_path / name).read_text("utf-8")) == cautioned


def test_a_planner_that_solves_nothing_is_slower_than_the_timeout():
    cells = cells_of(comparison(["a"], 1, 2, solving=0), "success")
    assert (cells["Solved"], cells["Search time (s)"]) == (["0/2"], [">10.0"])


def test_figures_are_rounded_without_claiming_all_or_none():
    assert [number(value) for value in (1234.5, 0.0012345, 9.996)] == ["1,230", "0.00123", "10.0"]
    assert [percent(share) for share in (0, 1e-5, 0.99999, 1)] == ["0", "0.1", "99.9", "100"]


def test_long_names_that_differ_only_in_the_middle_stay_apart():
    names = shortened([f"{'a' * 40}{middle}{'z' * 40}" for middle in "12"], 30)
    assert len(set(names)) == 2 and max(map(len, names)) == 30


def test_a_curve_steps_up_at_each_runs_time_and_failures_keep_it_down():
    trials = [
        Trial(planner="a", task="t", seed=seed, status=status, search_s=time)
        for seed, (status, time) in enumerate(
            [("solved", 0.01), ("solved", 1.0), ("not_found", 0.1), ("crashed", None)]
        )
    ]
    figure = curves.together({"a": success_curve(trials, "search_s", 10)}, {}, "Time")
    times, shares = figure.axes[0].lines[0].get_data()
    assert times[1:].tolist() == [0.01, 1, 10] and shares.tolist() == [0, 25, 50, 50]


@pytest.mark.parametrize("kind", ["legend", "rows"])
def test_many_long_names_stay_on_the_page_and_off_each_other(odd, kind):
    names = [*ODD_NAMES, *(f"planner {n}" for n in range(14))]
    with canvas.house_style():
        if kind == "legend":
            curve = success_curve(odd.trials, "search_s", 10)
            figure = curves.together(dict.fromkeys(names, curve), {}, "Time")
        else:
            figure = rows_of(names, [Panel("", "Time", "time", [None] * len(names))], 10)
        figure.draw_without_rendering()
        texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        boxes = [text.get_window_extent() for text in texts]
    assert "".join(AS_SHOWN[1].split()) in {"".join(text.get_text().split()) for text in texts}
    corners = np.array([box.extents for box in boxes]).reshape(-1, 2)
    assert (corners >= 0).all() and (corners <= figure.bbox.size).all()
    assert not any(a.overlaps(b) for n, a in enumerate(boxes) for b in boxes[:n])


def test_a_second_comparison_removes_the_firsts_files_and_no_others(tmp_path):
    first = write_outputs(comparison(["a"], 1, 1, solving=1), tmp_path)
    assert tmp_path / "plots" / "measures.pdf" in first
    mine = {tmp_path / name for name in ("plots/mine.png", "tables/mine.tex", "ompl/mine.log")}
    for path in mine:
        path.write_text("mine")
    second = write_outputs(comparison(["a"], ["other"], 1), tmp_path, plots=False)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {*second, *mine}


@pytest.mark.parametrize("name", ["report.md", "runs.csv", "tables/success.tex"])
def test_a_users_file_is_never_replaced(odd, tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="not an earlier result"):
        write_outputs(odd, tmp_path, plots=False)
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"]

"""A whole process: start-up against the bare imports, memory, and how it keeps a timeout."""

import subprocess
import sys

import pytest

from experiments.benchmarks.processes import MEASURED, write_hospital_task
from experiments.benchmarks.reference import BOX

ROUNDS = 7
LIBRARIES = ("cyclopts", "fcl", "numba", "numpy", "pydantic", "scipy.spatial")
# A library that only the baseline loaded would flatter the ratio.
ALL_LOADED = f"import sys; assert sys.modules.keys() >= set({LIBRARIES})"
PROGRAMS = {
    "bare imports": f"import {', '.join(LIBRARIES)}",
    "the command": f"from planners.cli import main; assert main() == 0; {ALL_LOADED}",
    "from Python": (
        "import cyclopts, planners as p; "
        f"p.save_result(p.plan(p.read_task('task.toml')), 'out'); {ALL_LOADED}"
    ),
}
ONE_STEP = 'world.file = "floor.obj"\nstart.position = [1, 1]\ngoal.position = [1.5, 1]\n'


@pytest.fixture(scope="module")
def runs(report):
    found = {}
    yield found
    if len(found) == len(PROGRAMS):
        bare = found.pop("bare imports")
        for name, own in found.items():
            report(f"Start-up, {name}: {own:.2f} s against {bare:.2f} s, {own / bare:.2f} times")


@pytest.mark.parametrize("program", PROGRAMS)
def test_start_up(benchmark, runs, program, tmp_path, monkeypatch):
    """A plan of one step on a bare floor is all start-up."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 5 0 0\nv 0 5 0\nf 1 2 3\n")
    (tmp_path / "task.toml").write_text(ONE_STEP)
    benchmark.group = "start-up"
    command = [sys.executable, "-c", PROGRAMS[program], "plan", "task.toml", "--out", "out"]
    benchmark.pedantic(subprocess.run, (command,), {"check": True}, rounds=ROUNDS, warmup_rounds=1)
    runs[program] = benchmark.stats.stats.median


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_on_the_hospital(benchmark, report, tmp_path):
    name, task = write_hospital_task(tmp_path, f"{{box = {list(BOX.size)}, mass = {BOX.mass}}}")
    command = [sys.executable, "-c", MEASURED, "plan", task, "--out", tmp_path / "out"]
    benchmark.group = "the whole command on the hospital"
    output = benchmark.pedantic(subprocess.check_output, (command,), {"text": True}, rounds=3)
    assert output.startswith("solved")
    seconds, peak = benchmark.stats.stats.median, int(output.split()[-1]) / 1024
    report(f"`mannequin plan` on {name}: {seconds:.1f} s, {peak:.0f} MB at the peak")


@pytest.mark.parametrize("timeout", [2, 5, 10])
def test_timeout_with_a_load_that_passes_no_door(benchmark, report, tmp_path, timeout):
    _, task = write_hospital_task(tmp_path, "{box = [2, 2, 0.5], mass = 8, level = true}")
    options = ["--out", tmp_path / "out", "--timeout", str(timeout)]
    command = [sys.executable, "-m", "planners", "plan", task, *options]
    benchmark.group = "the whole command, until its timeout"
    run = benchmark.pedantic(subprocess.run, (command,), {"capture_output": True, "text": True})
    assert "time ran out" in run.stdout
    report(f"`mannequin plan --timeout {timeout}` exits after {benchmark.stats.stats.max:.2f} s")

"""What a whole process costs: start-up against the bare imports, and memory on the hospital."""

import json
import subprocess
import sys

import pytest

from experiments.benchmarks.reference import BOX, data_folder, queries

ROUNDS = 7
PROGRAMS = {
    "bare imports": "import cyclopts, fcl, numba, numpy, pydantic, rich, scipy.spatial, trimesh",
    "ready to plan": (
        "import planners.cli.commands, planners.pipeline, planners.result_files, "
        "planners.task_file, planners.warmup; planners.warmup.prepare()"
    ),
}
# Linux keeps the peak in kB. getrusage would also count the parent's, which a fork inherits.
MEASURED = (
    "import sys; from planners.cli import main; main(sys.argv[1:]); "
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)


@pytest.fixture(scope="module")
def runs(report):
    found = {}
    yield found
    if len(found) == len(PROGRAMS):
        bare, ready = (found[name] for name in PROGRAMS)
        report(f"Start-up: {ready:.2f} s against {bare:.2f} s of imports, {ready / bare:.2f} times")


@pytest.mark.parametrize("program", PROGRAMS)
def test_start_up(benchmark, runs, program):
    benchmark.group = "start-up"
    command = [sys.executable, "-c", PROGRAMS[program]]
    benchmark.pedantic(subprocess.run, (command,), {"check": True}, rounds=ROUNDS, warmup_rounds=1)
    runs[program] = benchmark.stats.stats.median


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_on_the_hospital(benchmark, report, tmp_path):
    query = max((q for q in queries() if "hospital" in q.scene), key=lambda q: q.reference_length)
    task = tmp_path / "task.toml"
    task.write_text(
        f"world.file = {json.dumps(str(data_folder() / 'scenes' / query.scene))}\n"
        f"load = {{box = {list(BOX.size)}, mass = {BOX.mass}}}\n"
        f"start.position = {list(query.start.position)}\n"
        f"goal.position = {list(query.goal.position)}\n"
    )
    command = [sys.executable, "-c", MEASURED, "plan", task, "--out", tmp_path / "out"]
    benchmark.group = "the whole command on the hospital"
    output = benchmark.pedantic(subprocess.check_output, (command,), {"text": True}, rounds=3)
    assert output.startswith("solved")
    seconds, peak = benchmark.stats.stats.median, int(output.split()[-1]) / 1024
    report(f"`mannequin plan` on {query.name}: {seconds:.1f} s, {peak:.0f} MB at the peak")

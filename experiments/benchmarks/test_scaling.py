"""What ten times the triangles cost: in loading, in each check, and in memory.

The hospital is brought to 200,000 triangles, and then to 2 million: by cutting each triangle into
ten, and by standing ten hospitals side by side. The two sizes are timed in turns, in CPU time.
"""

import functools
import subprocess
import sys
import time

import numpy as np
import pytest

from experiments.benchmarks.larger import finer, wider, write_mesh
from experiments.benchmarks.reference import BOX, building
from experiments.benchmarks.shapes import POSES, SHAPES, WALKER, scattered
from experiments.benchmarks.test_process import MEASURED, write_hospital_task
from planners._kernels.pairs import upright_gaps
from worlds import read_world
from worlds.index import index_of

GROWTHS = {"finer": finer, "wider": wider}
FORMATS = ("glb", "ply", "stl", "obj", "dae", "ascii.ply", "ascii.stl")
# Text is slow to write and to read, and its reader cannot tell one growth from the other.
FILES = [("finer", kind) for kind in FORMATS] + [("wider", kind) for kind in FORMATS[:4]]
CUT_EVERY = 28  # triangles of the hospital, which makes 200,414
REACH = 1.0  # m, within which a clearance is looked for


@functools.cache
def hospital(growth=None):
    return GROWTHS[growth](hospital()) if growth else finer(building("hospital.ply"), CUT_EVERY)


def in_turns(benchmark, works, rounds):
    """The median seconds of each piece of work."""
    times = []

    def each():
        for work in works:
            began = time.process_time()
            work()
            times.append(time.process_time() - began)

    benchmark.pedantic(each, rounds=rounds)
    return np.median(np.reshape(times, (-1, len(works))), axis=0)


def clearances(world):
    lines = np.column_stack(
        [scattered(world, "box").centres[:, :2], np.tile(WALKER[1:], (POSES, 1))]
    )
    out = np.empty(POSES), np.empty(POSES, np.int64)
    return lambda: upright_gaps(index_of(world), lines, REACH, *out)


@pytest.mark.parametrize("query", [*SHAPES, "clearance"])
@pytest.mark.parametrize("growth", GROWTHS)
def test_time_of_a_check(benchmark, report, growth, query):
    worlds = hospital(), hospital(growth)
    checks = [scattered(w, query).check if query in SHAPES else clearances(w) for w in worlds]
    # Each runs twice, and the second counts: the first fills the processor's caches.
    benchmark.group = "scaling: checks"
    _, small, _, large = in_turns(benchmark, [c for c in checks for _ in range(2)], 15) / POSES
    report(
        f"Ten times {growth}, {query}: {small * 1e6:.3f} to {large * 1e6:.3f} us, "
        f"{large / small:.2f} times"
    )
    if growth == "finer" and query in SHAPES:
        assert np.array_equal(checks[0](), checks[1]())


@pytest.fixture(scope="module", params=FILES, ids="-".join)
def files(request, tmp_path_factory):
    growth, kind = request.param
    paths = [tmp_path_factory.mktemp("scaling") / f"{size}.{kind}" for size in ("small", "large")]
    for world, path in zip((hospital(), hospital(growth)), paths, strict=True):
        write_mesh(world, path)
    yield f"Ten times {growth}, {kind}", *paths
    for path in paths:
        path.unlink()


def test_loading(benchmark, report, files):
    """Reading the file and building the index."""
    title, *paths = files
    loads = [lambda path=path: index_of(read_world(path, up="z")) for path in paths]
    assert len(loads[0]().faces) == len(hospital().faces) >= 200_000
    benchmark.group = "scaling: loading"
    small, large = in_turns(benchmark, loads, 3)
    report(f"{title}: loads in {small:.2f} to {large:.2f} s, {large / small:.1f} times")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory(benchmark, report, files, tmp_path):
    """The whole command: reading, planning, verifying and writing the result."""
    title, _, path = files
    load = f"{{box = {list(BOX.size)}, mass = {BOX.mass}}}"
    _, task = write_hospital_task(tmp_path, load, path)
    command = [sys.executable, "-c", MEASURED, "plan", task, "--out", tmp_path / "out"]
    benchmark.group = "scaling: the whole command"
    output = benchmark.pedantic(subprocess.check_output, (command,), {"text": True})
    assert output.startswith("solved")
    seconds, peak = benchmark.stats.stats.median, int(output.split()[-1]) / 1024
    report(f"{title}: `mannequin plan` takes {seconds:.1f} s, and {peak:.0f} MB at the peak")

"""What ten times the triangles cost: in loading, in each check, and in memory.

The hospital is brought to 200,000 triangles, and then to 2 million: by cutting each triangle into
ten, and by standing ten hospitals side by side. The two sizes are timed in turns, in CPU time.
"""

import functools
import json
import subprocess
import sys
import time

import numpy as np
import pytest

from experiments.benchmarks.larger import finer, wider, write_mesh
from experiments.benchmarks.processes import MEASURED, write_hospital_task
from experiments.benchmarks.reference import BOX, building
from experiments.benchmarks.shapes import POSES, SHAPES, WALKER, scattered
from planners.teams._kernels.pairs import upright_gaps
from worlds.index import index_of

GROWTHS = {"finer": finer, "wider": wider}
BINARY, TEXT = ("glb", "ply", "stl"), ("obj", "dae", "ascii.ply", "ascii.stl")
# Text is slow to write and to read, and its reader cannot tell one growth from the other.
FILES = [("finer", kind) for kind in BINARY + TEXT] + [("wider", kind) for kind in BINARY]
CUT_EVERY = 28  # triangles of the hospital, which makes 200,414
REACH = 1.0  # m, within which a clearance is looked for
# Prints the triangles, the seconds, and those outside the system, whose work is to supply memory.
# The readers and the kernel are loaded first: their fixed cost would flatter the ratio.
LOADED = """
import resource, sys, numpy as np
from worlds.index import build_index, index_of
from worlds.io import collada, gltf, obj, ply, read_world, stl
build_index(np.eye(3)[None])
began = resource.getrusage(resource.RUSAGE_SELF)[:2]
triangles = len(index_of(read_world(sys.argv[1], up="z")).faces)
own, system = np.subtract(resource.getrusage(resource.RUSAGE_SELF)[:2], began).tolist()
print([triangles, own + system, own])
"""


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
    """Reading the file and building the index, each time in a new process."""
    title, *paths = files
    runs = []

    def load_both():
        outputs = [subprocess.check_output([sys.executable, "-c", LOADED, p]) for p in paths]
        runs.append([json.loads(output) for output in outputs])

    benchmark.group = "scaling: loading"
    benchmark.pedantic(load_both, rounds=1 if paths[0].name.partition(".")[2] in TEXT else 3)
    small, large = np.median(runs, axis=0)
    triangles, whole, own = large / small
    # Text rounds a few thin faces to no area, and those are left out.
    assert triangles == pytest.approx(10, rel=1e-3) and large[0] >= 2_000_000
    report(
        f"{title}: loads in {small[1]:.2f} to {large[1]:.2f} s, {whole:.1f} times, "
        f"or {own:.1f} times without the system's share"
    )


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

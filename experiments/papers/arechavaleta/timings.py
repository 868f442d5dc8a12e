"""Running the benchmarks of the stages under pytest-benchmark, and reading its JSON."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats
from worlds.io.atomic import staging, write_atomically

TASKS = ("factory", "piano", "lamp")
RATES = (30, 60)  # frames a second: the default, and twice it
STAGES = ("prepare", "path", "trajectory", "animation", "repair", "verify")
ROOT = Path(__file__).parents[3]
LOG_LINES = 25


class Queries(NamedTuple):
    """A value for each seed. `frames` is 0 where it was not solved. `seconds` is by stage, and
    `whole` is the call of `plan`, by pytest-benchmark's own timer."""

    frames: Floats
    seconds: Mapping[str, Floats]
    whole: Floats


class Timings(NamedTuple):
    """`core` is the share of one core that the queries got."""

    queries: Mapping[tuple[str, int], Queries]  # on a learned roadmap, by task and frame rate
    afresh: Mapping[str, Queries]  # without one, by task
    learning: Mapping[str, float]  # mean seconds, by task
    processor: str
    core: float


def measured(tasks: Sequence[str], seeds: int, path: Path) -> Timings:
    """Benchmark some of TASKS in a process of their own, and keep the JSON at `path`."""
    with staging(path) as scratch:
        command = [sys.executable, "-m", "pytest", str(Path(__file__).with_name("test_stages.py"))]
        command += ["-q", "-p", "no:cacheprovider", "-k", " or ".join(tasks), f"--seeds={seeds}"]
        # The caller's options for pytest, such as several workers, would switch the timing off.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        environment["OPENBLAS_NUM_THREADS"] = "1"
        done = subprocess.run(
            [*command, f"--benchmark-json={scratch}"],
            cwd=ROOT,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            path.unlink(missing_ok=True)
            log = "\n".join((done.stdout + done.stderr).splitlines()[-LOG_LINES:])
            raise RuntimeError(f"pytest-benchmark ended with status {done.returncode}:\n{log}")
        write_atomically({path: scratch})
    return read_timings(path)


def read_timings(path: Path) -> Timings:
    report = json.loads(path.read_text())
    queries, afresh, learning, cpu, wall = {}, {}, {}, 0.0, 0.0
    for benchmark in report["benchmarks"]:
        extra, stats = benchmark["extra_info"], benchmark["stats"]
        if "rounds" not in extra:
            learning[extra["task"]] = stats["mean"]
            continue
        seconds = {key: np.array([each[key] for each in extra["rounds"]]) for key in STAGES}
        frames = np.array([each["frames"] for each in extra["rounds"]])
        found = Queries(frames, seconds, np.array(stats["data"]))
        if extra["learned"]:
            queries[extra["task"], extra["rate"]] = found
        else:
            afresh[extra["task"]] = found
        cpu, wall = cpu + extra["cpu_s"], wall + stats["total"]
    machine = report["machine_info"]
    processor = machine["cpu"].get("brand_raw") or machine["machine"]
    return Timings(queries, afresh, learning, processor, cpu / wall)

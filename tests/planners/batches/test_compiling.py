"""Workers that compile: each kernel once, and in nobody's time."""

import pytest

from planners import precompile
from planners.batches import Run

KERNELS = """
import os, time
from pathlib import Path
import numba
from numba.core import event
from numba.extending import overload

HERE = Path(__file__).parent

def slow(x): ...

@overload(slow)
def _slow(x):
    time.sleep(3)
    return lambda x: x

@numba.njit(cache=True)
def shared(x):
    return slow(x) + 1

@numba.njit(cache=True)
def spin(x):
    while x > 0:
        x = x * 3 % 7
    return x

def add(call):
    return [shared(call.seed), len(shared.stats.cache_misses), os.getpid()]

def hang(call):
    return spin(1)

def ready():
    numba.njit(lambda: 0)()
    (HERE / f"ready-{os.getpid()}").touch()
    while len(list(HERE.glob("ready-*"))) < 2:
        time.sleep(0.01)
"""


def test_two_workers_compile_a_kernel_once_and_a_limit_counts_only_its_running(stage, monkeypatch):
    (stage.home / "kernels.py").write_text(KERNELS)
    monkeypatch.syspath_prepend(stage.home)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(stage.home / "cache"))
    runs = [Run(f"add-{seed}", "kernels:add", seed=seed, limit=2.5) for seed in (1, 2)]
    runs.append(Run("hang", "kernels:hang", limit=0.5))
    said = []
    one, two, hang = stage.batch(runs, workers=2, prepare="kernels:ready", progress=said.append)
    assert (one.status, two.status, hang.status) == ("done", "done", "overran")
    sums, compiled, pids = zip(one.value, two.value, strict=True)
    assert sums == (2, 3) and sorted(compiled) == [0, 1] and pids[0] != pids[1]
    assert "0 of 3 runs, compiling the kernels, on the first run only" in said


def test_filling_the_cache_fails_when_a_rehearsal_does(monkeypatch):
    monkeypatch.setattr(precompile, "_REHEARSALS", {"unknown to the worker": None})
    with pytest.raises(RuntimeError, match="kernels of unknown to the worker failed: KeyError"):
        precompile.fill_cache()

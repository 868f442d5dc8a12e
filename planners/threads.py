"""How many cores there are to use, and linear algebra on only one of them.

The planners solve many small systems. More threads gain nothing at that size, spin against other
processes, and change the last digits of a motion with the number of cores.
"""

import functools
import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

QUOTA_FILE = Path("/sys/fs/cgroup/cpu.max")  # a container's share of the cores


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, QUOTA_FILE.read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


@functools.cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # It has a BLAS of its own, which must be loaded to be found.

    return ThreadpoolController()


def on_one_thread(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    @functools.wraps(function)
    def limited(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        with _pools().limit(limits=1, user_api="blas"):
            return function(*arguments, **keywords)

    return limited

"""A command's own times: the reading of its input, and what is left of --timeout."""

import dataclasses
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from worlds.errors import InputError

Read = TypeVar("Read")
Timed = TypeVar("Timed", bound=Any)

LEAST_TIMEOUT = 0.001  # s that the planner gets when reading has used up the rest


def check_timeout(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"--timeout is {timeout:g}; give a positive number of seconds")


def time_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), LEAST_TIMEOUT)


def timed(read: Callable[[Path], Read], path: Path) -> tuple[Read, float]:
    before = time.monotonic()
    return read(path), time.monotonic() - before


def with_reading(result: Timed, seconds: float) -> Timed:
    return dataclasses.replace(result, timings={"read": seconds, **result.timings})

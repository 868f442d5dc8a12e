"""The checks that every map reader makes: of its file, its size and its options."""

import reprlib
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError, is_real
from worlds.io.source import MEGABYTE, naming, read_bytes

MAX_TERRAIN_CELLS = 120_000_000
MAX_PLAN_CELLS = 40_000_000
MAX_SIDE = 100_000  # cells; some work is done for each row or column
MIN_LENGTH = 1e-6  # m


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in errors, and keep the libraries quiet: what matters is refused by name."""
    with naming(path), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A plain file that may be too large to hold in memory."""
    try:
        large = path.is_file() and path.stat().st_size > MEGABYTE
    except OSError:
        large = False
    if not large:
        read_bytes(path, MEGABYTE)  # says what is wrong with a missing, empty or odd file
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from error


def check_size(rows: int, columns: int, limit: int) -> None:
    if rows * columns > limit or max(rows, columns) > MAX_SIDE:
        most = f"{limit:,}" if rows * columns > limit else f"{MAX_SIDE:,} along a side"
        raise InputError(
            f"has {columns:,} × {rows:,} cells, over the limit of {most}; "
            "crop it, or resample it to larger cells"
        )


def check_options(what: str, allowed: Collection[str], /, **options: object) -> None:
    """Refuse the options that were given, and mean nothing for this format."""
    for name, value in options.items():
        if value is not None and name not in allowed:
            raise InputError(f"{name} does not apply to {what}; remove it")


def wrong(name: str, value: object, fix: str) -> InputError:
    return InputError(f"{name} is {'missing' if value is None else reprlib.repr(value)}; {fix}")


def is_number(value: Any, limit: float = MAX_COORDINATE) -> bool:
    return is_real(value) and bool(-limit <= value <= limit)


def length(name: str, value: Any) -> float:
    if not (is_number(value) and value >= MIN_LENGTH):
        raise wrong(name, value, "give a positive number of metres")
    return float(value)


def pair(name: str, value: Any, form: str) -> tuple[float, float]:
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(items, list | tuple) and len(items) == 2 and all(map(is_number, items))):
        raise wrong(name, value, f"give {form}, in metres")
    return float(items[0]), float(items[1])


def corner(origin: Any) -> tuple[float, float]:
    return (0.0, 0.0) if origin is None else pair("origin", origin, "[x, y]")


def band_number(name: str, value: Any) -> int | None:
    if value is not None and not (is_number(value) and value > 0 and isinstance(value, Integral)):
        raise wrong(name, value, "give a whole number, counting from 1")
    return None if value is None else int(value)

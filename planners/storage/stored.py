"""What all result files share: a version, strict JSON, and reading that trusts nothing."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.archive import MAX_ARCHIVE_BYTES
from worlds.io.source import naming

VERSION = 1

Arrays = Mapping[str, NDArray[Any]]

MAX_NUMBER = 1e15  # more than any length, time or energy, and far from overflow
MAX_VALUES = MAX_ARCHIVE_BYTES // 8  # in one array, which may be widened to 64 bits

# Each kind's types, and its name in a message. "numbers" are finite, "gaps" may also be NaN or
# infinite, and "floats" are left for the verifier to judge.
_KINDS = {
    **dict.fromkeys(("numbers", "gaps", "floats"), ("fiu", "numbers")),
    "integers": ("iu", "integers"),
    "booleans": ("bfiu", "booleans"),
    "text": ("US", "text"),
}


class _NewerError(Exception):
    """Its argument is the version."""


def json_text(value: Any, indent: int | None = None) -> str:
    """Strict JSON, from values that may be numpy's."""
    return json.dumps(value, indent=indent, allow_nan=False, default=lambda array: array.tolist())


def figure(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def array_in(arrays: Arrays, name: str, kind: str, *shape: int | str) -> NDArray[Any]:
    """A stored array in its working type. A letter in `shape` stands for any length but 0, and
    "N" for any at all."""
    array = arrays[name]
    if array.ndim != len(shape) or not all(
        (length > 0 or wanted == "N") if isinstance(wanted, str) else length == wanted
        for length, wanted in zip(array.shape, shape, strict=True)
    ):
        found, wanted = ("×".join(map(str, sizes)) or "one value" for sizes in (array.shape, shape))
        raise ValueError(f"{name} is {found}, and should be {wanted}")
    types, words = _KINDS[kind]
    if array.dtype.kind not in types:
        raise ValueError(f"{name} holds {array.dtype}, and should hold {words}")
    if array.size > MAX_VALUES:
        raise ValueError(f"{name} has {array.size:,} values, over the limit of {MAX_VALUES:,}")
    array = array.astype({"integers": np.int64, "text": str}.get(kind, np.float64), order="C")
    if kind in ("numbers", "gaps"):
        judged = array if kind == "numbers" else array[np.isfinite(array)]
        if not (np.abs(judged) <= MAX_NUMBER).all():
            raise ValueError(f"{name} has a value that is not finite, or is far too large")
    return array


def json_bytes(value: Any) -> NDArray[np.uint8]:
    """JSON as an array, for when it is long: text would take four bytes for each letter."""
    return np.frombuffer(json_text(value).encode(), np.uint8)


def json_in(arrays: Arrays, name: str) -> Any:
    """The value of an array that holds JSON, as one string or as bytes."""
    if arrays[name].dtype == np.uint8:
        return json_value(arrays[name].tobytes())
    return json_value(array_in(arrays, name, "text").item())


def json_value(text: str | bytes) -> Any:
    """What `json_text` could have written."""
    return json.loads(text, parse_float=_finite, parse_constant=_finite, parse_int=_whole)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"it has the number {text:.30}")
    return number


def _whole(text: str) -> int:
    _finite(text)
    return int(text)


def check_version(version: Any) -> None:
    """Call it inside `reading`."""
    if type(version) is not int or version < 1:
        raise ValueError(f"its version is {version!r}")
    if version > VERSION:
        raise _NewerError(version)


@contextmanager
def reading(path: Path, command: str = "plan") -> Iterator[None]:
    """Any value in a stored file may be absent or of the wrong type. `command` wrote the file."""
    with naming(path):
        try:
            yield
        except InputError:
            raise
        except _NewerError as error:
            raise InputError(
                f"has version {error}, and this release reads up to {VERSION}; "
                f"upgrade mannequin-planner, or {command} again"
            ) from None
        except KeyError as error:
            raise InputError(f"is damaged: {error} is missing; {command} again") from error
        except (
            TypeError,
            ValueError,
            AttributeError,
            IndexError,
            OverflowError,
            RecursionError,
        ) as error:
            raise InputError(f"is damaged: {error}; {command} again") from error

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
from worlds.io.source import naming

VERSION = 1

Arrays = Mapping[str, NDArray[Any]]

_KINDS = {"numbers": "fiu", "integers": "iu", "booleans": "bfiu", "text": "US"}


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
    if array.dtype.kind not in _KINDS[kind]:
        raise ValueError(f"{name} holds {array.dtype}, and should hold {kind}")
    return array.astype({"integers": np.int64, "text": str}.get(kind, np.float64), order="C")


def json_in(arrays: Arrays, name: str) -> Any:
    """The value of an array that holds one string of JSON."""
    return json.loads(array_in(arrays, name, "text").item())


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

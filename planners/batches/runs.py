"""The values of a batch: what is asked for, what its function is given, and what is kept."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Status = Literal["done", "raised", "crashed", "overran"]
Redo = Literal["changed", "failed", "all"]

DEFAULT_LIMIT = 600.0  # s
MIXED = ", "


@dataclass(frozen=True)
class Run:
    """One call of `function`, named as "module:name", which takes a `Call` and returns JSON.

    `arguments` are JSON, and hold every setting. After `limit` seconds the worker is killed.
    `inputs` name every file that is read, and `plugins` the other packages whose code is run.
    Runs of one `group` tend to share a worker, so the function may cache what they share.
    """

    id: str
    function: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    limit: float = DEFAULT_LIMIT
    inputs: Mapping[str, Path] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()
    group: str = ""


@dataclass(frozen=True)
class Call:
    """A run as its function sees it. `inputs` are paths on the worker's machine, and the files
    that it writes in `folder` are kept."""

    arguments: Mapping[str, Any]
    seed: int
    inputs: Mapping[str, Path]
    folder: Path


@dataclass(frozen=True)
class Record:
    """How a run ended, and all that it was made from."""

    id: str
    status: Status
    value: Any  # what the function returned; None unless done
    error: str  # one line; empty if done
    log: str  # the end of what a failed run printed, with its traceback
    seconds: float  # without loading its function, and without compiling
    function: str
    arguments: Mapping[str, Any]
    seed: int
    limit: float
    inputs: Mapping[str, str]  # SHA-256 by name
    versions: Mapping[str, str]
    machine: Mapping[str, str]
    files: Mapping[str, Path]
    resumed: bool = field(default=False, compare=False)  # found in the folder, and not run again

    @property
    def done(self) -> bool:
        return self.status == "done"


def versions_of(records: Iterable[Record]) -> dict[str, str]:
    """By name. Where the runs were made with several, `MIXED` stands between them."""
    found: dict[str, set[str]] = {}
    for record in records:
        for name, version in record.versions.items():
            found.setdefault(name, set()).add(version)
    return {name: MIXED.join(sorted(found[name])) for name in sorted(found)}


def json_line(value: Any) -> bytes:
    """One line of JSON, from values that may be numpy's. NaN and the infinities are kept."""
    return json.dumps(value, default=_plain).encode() + b"\n"


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} is not JSON")
    return value.tolist()

"""Runs made ready to send: checked, with their inputs hashed and their code's versions."""

import hashlib
import itertools
import json
import math
import operator
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from planners.batches.runs import Run, json_line
from planners.batches.versions import ABSENT, SOURCE, Versions
from worlds.errors import InputError
from worlds.io.source import naming


@dataclass(frozen=True)
class Input:
    path: Path  # absolute, and spelt as it was given
    digest: str
    stamp: tuple[int, ...]

    def pieces(self, size: int) -> Iterator[tuple[int, bytes]]:
        """Each with its offset. The last is short, and may be empty."""
        try:
            with self.path.open("rb") as file:
                for offset in itertools.count(0, size):
                    yield offset, (piece := file.read(size))
                    if len(piece) < size:
                        break
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror}") from error
        self.check()

    def check(self) -> None:
        """Raise if the file is no longer the one that was hashed."""
        with naming(self.path):
            if _stamp(self.path) != self.stamp and _hashed(self.path).digest != self.digest:
                raise InputError(
                    "was changed while the batch ran; put it back and run again to resume, "
                    "or add --redo changed"
                )


@dataclass(frozen=True)
class Order:
    run: Run
    inputs: dict[str, Input]
    versions: dict[str, str]  # of the process that asks

    @property
    def digests(self) -> dict[str, str]:
        return {name: file.digest for name, file in self.inputs.items()}

    def request(self) -> dict[str, Any]:
        """What a worker is told, but for the folder to write in."""
        told = ("function", "arguments", "seed", "limit", "plugins")
        inputs = {name: str(file.path) for name, file in self.inputs.items()}
        return {key: getattr(self.run, key) for key in told} | {"inputs": inputs}


def orders_of(runs: Iterable[Run]) -> list[Order]:
    versions = Versions()
    files: dict[Path, Input] = {}
    orders: dict[str, Order] = {}
    for given in runs:
        with naming(f"run {given.id!r}"):
            run = _checked(given)
            if run.id in orders:
                raise InputError("is in the batch twice; give each run an id of its own")
            needed = versions.of(run.function, run.plugins)
            for name in needed:
                if name.endswith(SOURCE) and needed[name] == ABSENT:
                    package = name.removesuffix(SOURCE)
                    raise InputError(f"there is no module {package}; check its name, or install it")
        for path in run.inputs.values():
            if path not in files:
                with naming(path):
                    files[path] = _hashed(path)
        inputs = {name: files[path] for name, path in run.inputs.items()}
        orders[run.id] = Order(run, inputs, needed)
    return list(orders.values())


def check_function(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", name):
        raise InputError(f'the function is {name!r}; name it in text, as "module:name"')
    if name.startswith("__main__:"):
        raise InputError(
            f"the function is {name!r}, and workers do not run the script or the notebook; "
            "move it to a module that they can import"
        )


def _checked(run: Run) -> Run:
    """The run with its values as JSON gives them back."""
    if not isinstance(run.id, str) or not run.id:
        raise InputError("its id should be some text")
    check_function(run.function)
    if isinstance(run.plugins, str):
        raise InputError(f"plugins is {run.plugins!r}; give a tuple of modules' names")
    try:
        arguments = json.loads(json_line(dict(run.arguments)))
        seed, limit = operator.index(run.seed), float(run.limit)
        inputs = {str(name): Path(path).absolute() for name, path in run.inputs.items()}
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{error}; give arguments that are JSON, a whole seed, and paths by name as inputs"
        ) from None
    if not 0 < limit < math.inf:
        raise InputError(f"its limit is {limit:g}; give a positive number of seconds")
    return replace(run, arguments=arguments, seed=seed, limit=limit, inputs=inputs)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except (OSError, ValueError):
        raise InputError("no such file; check the path") from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError("is not a plain file; give the path of a file")
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _hashed(path: Path) -> Input:
    stamp = _stamp(path)
    try:
        with path.open("rb") as file:
            return Input(path, hashlib.file_digest(file, "sha256").hexdigest(), stamp)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from error

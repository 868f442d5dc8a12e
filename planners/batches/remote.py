"""On a dask worker: a batch's copies of its inputs, and the processes that make its runs.

A run is made in a process of ours, as on one machine, so its crash or its overrun costs dask
nothing and dask has nothing to retry.
"""

import json
import os
import shutil
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from distributed import get_worker

from planners.batches.journal import files_in
from planners.batches.runs import json_line
from planners.batches.versions import ABSENT, SOURCE, Versions
from planners.batches.worker import HOST_LOST, Lost, Worker
from worlds.errors import InputError

POLL = 0.2  # s between two looks at whether the batch is still there

_stays: dict[str, "_Stay"] = {}


class _Stay:
    """It lasts while dask keeps the task that began it, until the client ends or dies."""

    def __init__(self, prepare: str | None) -> None:
        self.host, self.prepare = get_worker(), prepare
        self.lease = self.host.get_current_task()
        self.versions, self.over = Versions(), threading.Event()
        self.folder = Path(tempfile.mkdtemp(prefix="batch-", dir=self.host.local_directory))
        self.workers: dict[int, tuple[Worker, threading.Lock]] = {}
        self.name = self.folder.name
        threading.Thread(target=self._watch, daemon=True).start()

    def copy_of(self, path: str) -> Path:
        """Copies lie as the originals do, so that one file finds another by a relative path."""
        return self.folder / "inputs" / os.path.normpath(path).lstrip("/")

    def store(self, path: str, offset: int, piece: bytes) -> None:
        self.copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        with self.copy_of(path).open("r+b" if offset else "wb") as file:
            file.seek(offset)
            file.write(piece)

    def run(self, slot: int, line: bytes, asked: dict[str, str]) -> dict[str, Any]:
        request = json.loads(line)
        self._check_code(self.versions.of(request["function"], request["plugins"]), asked)
        fresh = (Worker(self.prepare, self.over.is_set), threading.Lock())
        worker, in_use = self.workers.setdefault(slot, fresh)
        with in_use:
            if self.over.is_set():
                raise Lost("the batch was stopped")
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            inputs = {name: str(self.copy_of(path)) for name, path in request["inputs"].items()}
            outcome = worker.perform(request | {"inputs": inputs, "folder": str(folder)})
            paths = files_in(folder) if outcome.status == "done" else {}
            files = {name: path.read_bytes() for name, path in paths.items()}
            shutil.rmtree(folder, ignore_errors=True)
        return {"outcome": json_line(vars(outcome)), "files": files}

    def _check_code(self, here: dict[str, str], asked: dict[str, str]) -> None:
        for name in asked:
            if name.endswith(SOURCE) and here[name] != asked[name]:
                package = name.removesuffix(SOURCE)
                problem = "is not installed" if here[name] == ABSENT else "has other code"
                raise InputError(f"{package} {problem} there; install the same as here")

    def _watch(self) -> None:
        while self.lease in self.host.state.tasks and not self.host.status.name.startswith("clos"):
            time.sleep(POLL)
        self.over.set()
        _stays.pop(self.name, None)
        for worker, in_use in list(self.workers.values()):
            with in_use:
                worker.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def answer(name: str, verb: str, *arguments: Any) -> dict[str, Any]:
    """Begin a stay, or call a method of the stay `name`."""
    try:
        if verb == "begin":
            stay = _Stay(*arguments)
            _stays[stay.name] = stay
            return {"answer": stay.name}
        if name not in _stays:  # Dask has restarted the worker, and given it the task again.
            raise Lost(HOST_LOST)
        return {"answer": getattr(_stays[name], verb)(*arguments)}
    except Lost as error:
        return {"lost": str(error)}
    except InputError as error:
        return {"refused": str(error)}
    except OSError as error:
        return {"refused": f"{error.strerror} in its folder; put that right, and run again"}

"""Compiling in a worker: it is reported, so that no run pays for it, and workers take turns."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from numba.core import event

from planners.batches.versions import PACKAGES
from worlds._kernels.compile import cache_folder

TURN_FILE = "compiling.lock"


class Compiling(event.Listener):
    """The first worker to need a kernel compiles it, and the others then find it in the cache."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send, self._depth, self._keeping = send, 0, False
        self._turn: int | None = None
        event.register("numba:compile", self)

    @contextmanager
    def throughout(self) -> Iterator[None]:
        """A turn that is taken inside lasts to the end."""
        self._keeping = True
        try:
            yield
        finally:
            self._keeping = False
            self._give_way()

    def on_start(self, started: event.Event) -> None:
        self._depth += 1
        if self._depth == 1:  # Callees are compiled within their caller's time.
            self._send("compiling", at=time.monotonic())
            module = started.data["dispatcher"].py_func.__module__ or ""
            if self._turn is None and module.partition(".")[0] in PACKAGES:
                self._take_turn()

    def on_end(self, ended: event.Event) -> None:
        self._depth -= 1
        if not self._depth:
            if not self._keeping:
                self._give_way()
            self._send("compiled", at=time.monotonic())

    def _take_turn(self) -> None:
        with suppress(OSError):  # Without a cache to share, there is nothing to wait for.
            cache = cache_folder("worlds._kernels.compile").parent
            cache.mkdir(parents=True, exist_ok=True)
            self._turn = os.open(cache / TURN_FILE, os.O_RDWR | os.O_CREAT, 0o666)
            fcntl.flock(self._turn, fcntl.LOCK_EX)

    def _give_way(self) -> None:
        if self._turn is not None:
            os.close(self._turn)
            self._turn = None

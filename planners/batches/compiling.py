"""Compiling in a worker: no run is timed for it, and no two workers compile the same kernel.

The turns guard a plug-in's functions too. numba's own cache has no lock: two processes that save
one function for different types at the same moment can give both the same file.
"""

import fcntl
import hashlib
import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import event
from numba.core.caching import Cache, FunctionCache

from worlds._kernels.cache import cache_folders

TURNS_FILE = "compiling.lock"  # empty; each function has one of its bytes to lock
EVENT = "numba:compile"


class Compiling(event.Listener):
    """Tells the batch when numba begins and ends."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send, self._depth = send, 0
        event.register(EVENT, self)

    def on_start(self, started: event.Event) -> None:
        self._depth += 1
        if self._depth == 1:  # Callees are compiled within their caller's time.
            self._send("compiling", at=time.monotonic())

    def on_end(self, ended: event.Event) -> None:
        self._depth -= 1
        if not self._depth:
            self._send("compiled", at=time.monotonic())


class Turns:
    """A worker that misses a function in the cache has it to itself until it has saved it. The
    others wait, and then load it. A caller is locked before its callees, so waits form no ring."""

    def __init__(self) -> None:
        self._held = Counter[int]()
        self._file: int | None = None
        with suppress(OSError, IndexError):  # With no cache to share, there is nothing to wait for.
            self._file = os.open(cache_folders()[-1] / TURNS_FILE, os.O_RDWR | os.O_CREAT, 0o666)
        FunctionCache.load_overload = lambda *arguments: self._load(*arguments)
        FunctionCache.save_overload = lambda *arguments: self._save(*arguments)

    def give_way(self) -> None:
        """Let go of the functions that failed to compile."""
        while self._held:
            self._lock(fcntl.LOCK_UN, self._held.popitem()[0])

    def _load(self, cache: Any, *arguments: Any) -> Any:
        if (found := Cache.load_overload(cache, *arguments)) is not None:
            return found
        place = _place_of(cache)
        # As compiling, so that a plan's clock stops for the wait too.
        with event.trigger_event(EVENT):
            self._lock(fcntl.LOCK_EX, place)
        self._held[place] += 1
        if (found := Cache.load_overload(cache, *arguments)) is not None:
            self._release(place)
        return found

    def _save(self, cache: Any, *arguments: Any) -> None:
        Cache.save_overload(cache, *arguments)
        self._release(_place_of(cache))

    def _release(self, place: int) -> None:
        self._held -= Counter([place])
        if place not in self._held:
            self._lock(fcntl.LOCK_UN, place)

    def _lock(self, how: int, place: int) -> None:
        if self._file is not None:
            with suppress(OSError):  # Some clusters' file systems have no locks.
                fcntl.lockf(self._file, how, 1, place)


def _place_of(cache: Any) -> int:
    name = os.fsencode(f"{cache.cache_path}/{cache._impl.filename_base}")
    return int.from_bytes(hashlib.sha256(name).digest()[:7])

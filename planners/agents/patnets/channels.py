"""Semaphores and priority queues, through which nets take turns and pass things on."""

from __future__ import annotations

import heapq
import itertools
import math
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple

from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.patnets.running import Run

ACTING: ContextVar[Run | None] = ContextVar("acting", default=None)  # the net whose code is running


class Request(NamedTuple):
    """What an action yields, to wait its turn at a channel."""

    channel: Semaphore | PriorityQueue


class _Channel:
    def __init__(self, name: str) -> None:
        self.name = name
        self._line: list[Run] = []  # the nets that wait, which are served in this order

    def _request(self: Any) -> Request:
        if run := ACTING.get():
            run.check_yielded()
            run.unyielded = self
        return Request(self)


class Semaphore(_Channel):
    """`count` nets can hold it at once, and only a holder can release it. One of count 0 is a
    signal instead: anyone can release it, and each release lets one acquire go on."""

    def __init__(self, name: str, count: int = 1) -> None:
        if not isinstance(count, int) or count < 0:
            raise InputError(f"the semaphore {name!r} has the count {count!r}; give 0, 1, 2, …")
        super().__init__(name)
        self.count = self._free = count
        self._holders: list[Run] = []

    def __str__(self) -> str:
        return f"the semaphore {self.name!r}"

    def acquire(self) -> Request:
        """Write `yield semaphore.acquire()`."""
        return self._request()

    def release(self) -> None:
        self._release(ACTING.get())

    def _release(self, run: Run | None) -> None:
        if self.count:
            if run is None or run not in self._holders:
                raise InputError(f"it releases {self}, which it does not hold; acquire it first")
            self._holders.remove(run)
            run.held.remove(self)
        self._free += 1
        if run:
            run.note("release", self.name)

    def _ready(self) -> bool:
        return self._free > 0

    def _serve(self, run: Run) -> None:
        self._free -= 1
        if self.count:
            self._holders.append(run)
            run.held.append(self)
        run.note("acquire", self.name)


class PriorityQueue(_Channel):
    """Items come out by the highest priority, and in order of arrival among equals."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._items: list[tuple[float, int, Any]] = []
        self._arrivals = itertools.count()

    def __str__(self) -> str:
        return f"the queue {self.name!r}"

    def __len__(self) -> int:
        return len(self._items)

    def put(self, item: Any, priority: float = 0.0) -> None:
        if math.isnan(priority):
            raise InputError(f"an item for {self} has the priority nan; give a number")
        heapq.heappush(self._items, (-priority, next(self._arrivals), item))
        if run := ACTING.get():
            run.note("put", self._detail(item))

    def take(self) -> Request:
        """Write `item = yield queue.take()`."""
        return self._request()

    def _ready(self) -> bool:
        return bool(self._items)

    def _serve(self, run: Run) -> Any:
        item = heapq.heappop(self._items)[2]
        run.note("take", self._detail(item))
        return item

    def _detail(self, item: Any) -> str:
        # An object's default text has its address, which would differ between equal runs.
        plain = isinstance(item, str | int | float | tuple | list)
        return f"{self.name}: {str(item)[:60] if plain else type(item).__name__}"

"""Handing runs to whichever workers are free, each to one that knows its world if it can."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from planners.batches.journal import Journal
from planners.batches.orders import Order
from planners.batches.worker import Lost, Outcome

TICK = 0.5  # s between two looks for new workers
MAX_LOSSES = 3  # A run that has lost this many workers is taken to be the cause.


class Backend(Protocol):
    stopped: threading.Event

    def slots(self) -> Sequence[Hashable]:
        """The places where one run can be made at a time, as they are now."""

    def perform(self, slot: Any, order: Order, folder: Path) -> Outcome:
        """Make a run, and leave its files in `folder`. Each slot calls from its own thread."""

    def remark(self) -> str:
        """Why nothing may seem to happen, if there is a reason."""


class Backlog:
    """The orders that wait. A slot keeps to its group, then takes one that nobody has begun, and
    at the end helps with the longest."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self._groups: dict[str, deque[Order]] = {}
        self._held: dict[Hashable, str] = {}
        for order in orders:
            self._groups.setdefault(order.run.group, deque()).append(order)

    def __bool__(self) -> bool:
        return bool(self._groups)

    def take(self, slot: Hashable) -> Order:
        group = self._held.get(slot)
        if group is None or group not in self._groups:
            holders = Counter(self._held.values())
            group = next((name for name in self._groups if name not in holders), None)
            if group is None:
                group = max(self._groups, key=lambda name: len(self._groups[name]) / holders[name])
            self._held[slot] = group
        order = self._groups[group].popleft()
        if not self._groups[group]:
            del self._groups[group]
        return order

    def put_back(self, order: Order) -> None:
        self._groups.setdefault(order.run.group, deque()).appendleft(order)


def dispatch(
    orders: Sequence[Order], backend: Backend, journal: Journal, tell: Callable[[], None]
) -> None:
    """Make and record every order. Only this thread writes the journal."""
    backlog, losses = Backlog(orders), Counter[str]()
    busy: dict[Hashable, threading.Thread] = {}
    ended: SimpleQueue[tuple[Hashable, Order, Path, Outcome | BaseException]] = SimpleQueue()

    def perform(slot: Hashable, order: Order, folder: Path) -> None:
        try:
            ended.put((slot, order, folder, backend.perform(slot, order, folder)))
        except BaseException as error:
            ended.put((slot, order, folder, error))

    try:
        while backlog or busy:
            for slot in backend.slots():
                if backlog and slot not in busy:
                    work = (slot, backlog.take(slot), journal.scratch())
                    busy[slot] = threading.Thread(target=perform, args=work, daemon=True)
                    busy[slot].start()
            tell()
            try:
                slot, order, folder, outcome = ended.get(timeout=TICK)
            except Empty:
                continue
            del busy[slot]
            if isinstance(outcome, Lost):
                losses[order.run.id] += 1
                if losses[order.run.id] < MAX_LOSSES:
                    backlog.put_back(order)
                    continue
                error = f"{outcome}, {MAX_LOSSES} times"
                outcome = Outcome("crashed", error=error, versions=order.versions)
            if isinstance(outcome, BaseException):
                raise outcome
            for file in order.inputs.values():
                file.check()
            journal.add(order, outcome, folder)
    finally:
        backend.stopped.set()
        for thread in busy.values():
            if thread.is_alive():
                thread.join()

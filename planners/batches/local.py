"""Workers on this machine."""

import threading
from collections.abc import Sequence
from pathlib import Path

from planners.batches.orders import Order
from planners.batches.worker import Outcome, Worker


class Local:
    """Each worker starts when it is first given a run."""

    def __init__(self, count: int, prepare: str | None) -> None:
        self.stopped = threading.Event()
        self._workers = [Worker(prepare, self.stopped.is_set) for _ in range(count)]

    def slots(self) -> Sequence[Worker]:
        return self._workers

    def perform(self, slot: Worker, order: Order, folder: Path) -> Outcome:
        return slot.perform(order.request() | {"folder": str(folder)})

    def remark(self) -> str:
        compiling = any(worker.compiling for worker in self._workers)
        return "compiling the kernels, on the first run only" * compiling

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

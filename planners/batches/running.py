"""Running a batch: find what its folder already holds, and make the rest."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from numbers import Integral
from pathlib import Path
from typing import get_args

from planners.batches.dispatch import Backend, dispatch
from planners.batches.entries import changes, record_of
from planners.batches.journal import Journal, opened
from planners.batches.local import Local
from planners.batches.orders import Order, check_function, orders_of
from planners.batches.runs import Record, Redo, Run
from planners.clock import Progress
from planners.threads import usable_cores
from worlds.errors import InputError

MAX_LOCAL_WORKERS = 200  # Each keeps four files open, and a process often may have 1,024.
MAX_NAMED_CHANGES = 3


def run_batch(
    runs: Iterable[Run],
    folder: str | Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    redo: Redo | None = None,
    prepare: str | None = "planners.warmup:prepare",
    progress: Progress | None = None,
) -> list[Record]:
    """The record of each run, in order. Those that `folder` holds are not made again.

    `workers` is how many are made at once: by default one for each core, or for each thread of the
    dask cluster at the address `scheduler`. A stored run whose settings, inputs or code have
    changed is refused, unless `redo` is "changed"; "failed" makes the failures again too, and
    "all" every run. Each worker first calls the function that `prepare` names.
    """
    _check_options(workers, scheduler, redo, prepare)
    if scheduler is not None:
        from planners.batches.cluster import Cluster, check_scheduler

        check_scheduler(scheduler)
    orders = orders_of(runs)
    with opened(Path(folder)) as journal:
        wanted = _wanted(orders, journal, redo)
        if wanted:
            backend: Local | Cluster
            if scheduler is None:
                backend = Local(workers or min(usable_cores(), MAX_LOCAL_WORKERS), prepare)
            else:
                backend = Cluster(scheduler, workers, prepare)
            with closing(backend):
                journal.forget([order.run.id for order in wanted])
                meter = _Meter(len(orders), len(wanted), journal, backend, progress)
                dispatch(wanted, backend, journal, meter.tell)
                meter.tell()
        made = {order.run.id for order in wanted}
        ids = [order.run.id for order in orders]
        return [record_of(journal.entries[id], journal.folder, id not in made) for id in ids]


def _check_options(workers: object, scheduler: object, redo: object, prepare: object) -> None:
    if workers is not None:
        if not isinstance(workers, Integral) or int(workers) < 1:
            raise InputError(f"workers is {workers!r}; give a whole number, 1 or more")
        if scheduler is None and int(workers) > MAX_LOCAL_WORKERS:
            raise InputError(
                f"workers is {workers}; give up to {MAX_LOCAL_WORKERS}, or use a dask scheduler"
            )
    if redo is not None and redo not in get_args(Redo):
        raise InputError(f"redo is {redo!r}; give one of {', '.join(get_args(Redo))}")
    if prepare is not None:
        check_function(prepare)


def _wanted(orders: Sequence[Order], journal: Journal, redo: Redo | None) -> list[Order]:
    """The orders that have no record to stand for them."""
    wanted, stale = [], {}
    for order in orders:
        id = order.run.id
        entry = journal.entries.get(id)
        if entry is not None and (changed := changes(entry, order)):
            stale[id] = changed
        if (
            entry is None
            or id in stale
            or redo == "all"
            or (redo == "failed" and entry["status"] != "done")
            or not journal.has_files(id)
        ):
            wanted.append(order)
    if stale and redo is None:
        id, changed = next(iter(stale.items()))
        raise InputError(
            f"{journal.folder}: {len(stale):,} of its runs would now be made differently: "
            f"for {id}, {', and '.join(changed[:MAX_NAMED_CHANGES])}. "
            "Add --redo changed to replace them, or choose another folder"
        )
    return wanted


class _Meter:
    """Tells how far a batch has come, whenever that changes."""

    def __init__(
        self, total: int, wanted: int, journal: Journal, backend: Backend, say: Progress | None
    ) -> None:
        self.total, self.wanted, self.backend, self.say = total, wanted, backend, say
        self.added, self.counted, self.failed = journal.added, 0, 0
        self.first, self.left, self.said = 0.0, "", ""

    def tell(self) -> None:
        if self.counted < len(self.added):
            self.failed += sum(entry["status"] != "done" for entry in self.added[self.counted :])
            self.counted = len(self.added)
            # The pace is taken from the first record on, as starting the workers is slow.
            self.first = self.first or time.monotonic()
            self.left = ""
            if len(self.backend.slots()) < self.counted < self.wanted:
                pace = (time.monotonic() - self.first) / (self.counted - 1)
                self.left = f"about {_duration(pace * (self.wanted - self.counted))} left"
        count = f"{self.total - self.wanted + self.counted:,} of {self.total:,} runs"
        failed = f"{self.failed:,} failed" * bool(self.failed)
        message = ", ".join(filter(None, (count, failed, self.backend.remark() or self.left)))
        if self.say is not None and message != self.said:
            self.said = message
            self.say(message)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"

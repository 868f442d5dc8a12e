"""Workers on a dask cluster, which need share no files with this machine.

Each task is pinned to one worker, so that dask never repeats it elsewhere unasked.
"""

import json
import logging
import re
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from planners.batches.entries import stays_inside
from planners.batches.orders import Order
from planners.batches.runs import json_line
from planners.batches.worker import HOST_LOST, POLL, Lost, Outcome
from worlds.errors import InputError
from worlds.extras import require
from worlds.io.atomic import write_atomically

CONNECTING = 5.0  # s for the scheduler to answer
ROLL_CALL = 1.0  # s between two lists of the workers
VACANCY = 60.0  # s that a cluster may have no worker
PIECE = 4 << 20  # bytes of an input in one task; they pass through the scheduler
MAX_PORT = 65535

_ADDRESS = re.compile(r"(?:[a-z]+://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})/?")


@dataclass(eq=False)
class _Host:
    """A dask worker, and what it has been sent."""

    address: str
    threads: int
    gone: bool = False
    stay: str = ""
    lease: Any = None
    files: set[Path] = field(default_factory=set)
    sending: threading.Lock = field(default_factory=threading.Lock)


def check_scheduler(address: object) -> None:
    found = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if found is None or not 0 < int(found[1]) <= MAX_PORT:
        raise InputError(f"the scheduler is {address!r}; give its address, as tcp://HOST:PORT")
    require("distributed", "a scheduler")


class Cluster:
    def __init__(self, address: str, count: int | None, prepare: str | None) -> None:
        from distributed import Client

        self.stopped = threading.Event()
        self._address, self._count, self._prepare = address, count, prepare
        self._hosts: dict[str, _Host] = {}
        self._called, self._manned = -ROLL_CALL, time.monotonic()
        try:
            self._client = Client(address.rstrip("/"), timeout=CONNECTING, set_as_default=False)
        except Exception as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise InputError(
                f"no dask scheduler answers at {address}{cause}; check the address, start one "
                "with `dask scheduler`, or leave it out to run on this machine"
            ) from error

    def slots(self) -> Sequence[tuple[_Host, int]]:
        if time.monotonic() - self._called >= ROLL_CALL:
            self._call_roll()
        hosts = [host for host in self._hosts.values() if not host.gone]
        slots = [(host, thread) for host in hosts for thread in range(host.threads)]
        return sorted(slots, key=lambda slot: slot[1])[: self._count]

    def perform(self, slot: tuple[_Host, int], order: Order, folder: Path) -> Outcome:
        host, thread = slot
        with host.sending:
            self._supply(host, order)
        request = json_line(order.request())
        made = self._wait(host, self._submit(host, "run", thread, request, order.versions))
        if not all(map(stays_inside, made["files"])):
            raise InputError(f"the dask worker {host.address} named a file outside its folder")
        write_atomically({folder / name: content for name, content in made["files"].items()})
        return Outcome(**json.loads(made["outcome"]))

    def remark(self) -> str:
        return "" if self._hosts else f"waiting for a dask worker to join {self._address}"

    def close(self) -> None:
        from distributed.utils import silence_logging_cmgr

        # A client that has lost its scheduler logs a traceback as it stops looking for it.
        with suppress(OSError), silence_logging_cmgr(logging.CRITICAL):
            self._client.close()

    def _call_roll(self) -> None:
        try:
            threads = self._client.nthreads(callback_timeout=VACANCY)
        except Exception as error:
            raise self._no_scheduler() from error
        self._called = time.monotonic()
        for address, host in list(self._hosts.items()):
            if host.gone or address not in threads:
                host.gone, host.lease = True, None
                del self._hosts[address]
        for address, count in threads.items():
            self._hosts.setdefault(address, _Host(address, count))
        if self._hosts:
            self._manned = self._called
        elif self._called - self._manned > VACANCY:
            raise InputError(
                f"the scheduler at {self._address} has had no worker for {VACANCY:g} s; start one "
                f"with `dask worker {self._address}`, and run again to resume"
            )

    def _supply(self, host: _Host, order: Order) -> None:
        if not host.stay:
            host.lease = self._submit(host, "begin", self._prepare)
            host.stay = self._wait(host, host.lease)
        for file in order.inputs.values():
            if file.path not in host.files:
                for piece in file.pieces(PIECE):
                    self._wait(host, self._submit(host, "store", str(file.path), *piece))
                host.files.add(file.path)

    def _submit(self, host: _Host, verb: str, *arguments: Any) -> Any:
        # Dask may take an argument that is a task's key for that task, so no key is passed.
        key = f"mannequin_{verb}-{uuid.uuid4().hex}"
        try:
            return self._client.submit(
                _errand(),
                host.stay,
                verb,
                *arguments,
                key=key,
                workers=[host.address],
                allow_other_workers=False,
                retries=0,
            )
        except Exception as error:
            raise self._no_scheduler() from error

    def _wait(self, host: _Host, future: Any) -> Any:
        from distributed import KilledWorker

        reply = None
        while reply is None and not (self.stopped.is_set() or host.gone):
            try:
                if _settles(future):
                    reply = future.result(timeout=VACANCY)
            except (KilledWorker, TimeoutError):
                break
            except (CancelledError, OSError) as error:
                if self._client.status != "running":
                    raise self._no_scheduler() from error
                break
        if reply is None or "lost" in reply:
            cause = reply["lost"] if reply else HOST_LOST
            host.gone = host.gone or cause == HOST_LOST
            raise Lost(cause)
        if "refused" in reply:
            raise InputError(f"the dask worker {host.address}: {reply['refused']}")
        return reply["answer"]

    def _no_scheduler(self) -> InputError:
        return InputError(
            f"the scheduler at {self._address} no longer answers; run again to resume"
        )


def _settles(future: Any) -> bool:
    with suppress(TimeoutError):
        future.exception(timeout=POLL)  # Unlike `result`, this fetches nothing that may be large.
    return future.done()


def _errand() -> Callable[..., dict[str, Any]]:
    """An inner function travels whole, so the scheduler need not have this package."""

    def errand(*arguments: Any) -> dict[str, Any]:
        try:
            from planners.batches.remote import answer
        except ImportError as error:
            return {"refused": f"{error}; install the same mannequin-planner there as here"}
        return answer(*arguments)

    return errand

"""One worker: it makes runs one at a time, says how each ended, and is replaced if it dies."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from planners.batches.process import MAX_LOG, Process
from planners.batches.runs import Status
from planners.batches.serving import SHOW_STACK
from worlds.errors import InputError

POLL = 0.1  # s between two looks at the clock and at the batch
LOADING = 600.0  # s to start, to prepare, or to import a run's function
COMPILING = 3600.0  # s for one kernel, with the wait for a turn
LAST_WORDS = 0.1  # s for what a failed worker still prints
HOST_LOST = "its dask worker was lost"


class Lost(Exception):
    """A run was cut short by something other than itself, and has no outcome."""


@dataclass
class Outcome:
    status: Status = "done"
    value: Any = None
    error: str = ""
    log: str = ""
    seconds: float = 0.0
    versions: dict[str, str] = field(default_factory=dict)
    machine: dict[str, str] = field(default_factory=dict)


class _Stopwatch:
    """A request's time, from the events that its worker sends. They share the system's clock."""

    def __init__(self, limit: float) -> None:
        self.limit, self.seconds, self.calling = limit, 0.0, False
        self.event, self.since = "", time.monotonic()

    def note(self, event: str, at: float) -> None:
        self.seconds = self.read(at)
        self.calling = event == "began" or (self.calling and event != "returned")
        self.event, self.since = event, at

    @property
    def ticking(self) -> bool:
        return self.calling and self.event != "compiling"

    def read(self, now: float) -> float:
        return self.seconds + (now - self.since) * self.ticking

    def overrun(self, now: float) -> str:
        if self.read(now) > self.limit:
            return f"it was still running after its limit of {self.limit:g} s"
        patience = COMPILING if self.event == "compiling" else LOADING
        if not self.ticking and now - self.since > patience:
            return f"it was still loading after {patience:g} s"
        return ""


class Worker:
    def __init__(self, prepare: str | None, cancelled: Callable[[], bool]) -> None:
        self._prepare, self._cancelled = prepare, cancelled
        self._process: Process | None = None
        self.compiling = False

    def perform(self, request: dict[str, Any]) -> Outcome:
        """Raises InputError where no run could succeed, and Lost where another try might."""
        if self._process is not None and self._process.receive(0) is not None:
            self.close()  # It died while idle.
        if self._process is None:
            self._process = Process()
            ready = self._ask(self._process, {"prepare": self._prepare, "limit": LOADING})
            if ready.status != "done":
                self.close()
                said = ready.log.strip().rpartition("\n")[2]
                cause = ready.error if ready.status == "raised" else f"{ready.error}; {said}"
                raise InputError(f"a worker could not get ready: {cause.removesuffix('; ')}")
        return self._ask(self._process, request)

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()

    def _ask(self, process: Process, request: dict[str, Any]) -> Outcome:
        process.output = b""
        process.send(request)
        outcome, watch = Outcome(), _Stopwatch(request["limit"])
        try:
            last = self._follow(process, outcome, watch)
            if last["event"] == "gone" or not (outcome.versions or "prepare" in request):
                raise Lost("its worker was killed")
        except Lost:
            self.close()
            raise
        finally:
            self.compiling = False
        outcome.seconds = watch.read(time.monotonic())
        if last.get("full"):
            raise InputError(f"the disk is full ({last['error']}); make room, and run again")
        # A run that ends late, between two looks at the clock, has overrun all the same.
        if last["event"] != "ended" and (late := last.get("late") or watch.overrun(watch.since)):
            outcome.status, outcome.error = "overran", late
        elif last["event"] == "done":
            outcome.value = last["value"]
            return outcome
        elif last["event"] == "raised":
            outcome.status, outcome.error = "raised", last["error"]
        else:
            outcome.status, outcome.error = "crashed", _cause(last["status"])
        if last["event"] in ("ended", "late"):
            _hear_out(process)
            self.close()
        outcome.log = (process.output.decode(errors="replace") + last.get("log", ""))[-MAX_LOG:]
        return outcome

    def _follow(self, process: Process, outcome: Outcome, watch: _Stopwatch) -> dict[str, Any]:
        """The reply that ends a request."""
        pid = None
        while not self._cancelled():
            now = time.monotonic()  # before the wait, so that no earlier reply is still unread
            reply = process.receive(POLL)
            if reply is None:
                if late := watch.overrun(now):
                    if pid is not None:
                        with suppress(OSError):
                            os.kill(pid, SHOW_STACK)
                    return {"event": "late", "late": late}
            elif reply["event"] == "taken":
                outcome.versions, outcome.machine = reply["versions"], reply["machine"]
                pid = reply["pid"]
            elif "at" in reply:
                watch.note(reply["event"], reply["at"])
                self.compiling = reply["event"] == "compiling" or (
                    self.compiling and not watch.calling and pid is None
                )
            else:
                return reply
        raise Lost("the batch was stopped")


def _hear_out(process: Process) -> None:
    """The wait also lets a signal that was sent to every process reach the batch itself, before
    it records a crash."""
    end = time.monotonic() + LAST_WORDS
    while (left := end - time.monotonic()) > 0:
        process.receive(left)


def _cause(status: int) -> str:
    if status >= 0:
        return f"its process exited with status {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"its process was ended by {name}" + ", perhaps for memory" * (name == "SIGKILL")

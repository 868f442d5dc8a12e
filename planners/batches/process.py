"""A worker's process, from outside: starting it, talking to it and ending it.

It is a new interpreter and not a fork, so the caller's script is never run again and its threads
and locks are not inherited.
"""

import json
import os
import selectors
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

from planners.batches.runs import json_line
from worlds.errors import InputError

MAX_LOG = 4000  # bytes of output that are kept
CHUNK = 1 << 16  # bytes
PARTING = 5.0  # s for a keeper to end its worker

# One thread for linear algebra, as planners/threads.py has it, and sets that keep one order.
_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


class Process:
    def __init__(self) -> None:
        self.output = b""  # the end of what it printed
        self._unsent, self._unread = bytearray(), bytearray()
        self._replies: deque[dict[str, Any]] = deque()
        pipes: list[int] = []
        try:
            for _ in range(4):
                pipes += os.pipe()
            life, self._lifeline, ask, self._asking, self._hearing, reply, self._log, log = pipes
            self._keeper = _start(life, ask, reply, log)
        except OSError as error:
            for pipe in pipes:
                os.close(pipe)
            raise InputError(f"cannot start a worker: {error.strerror}; use fewer") from error
        for pipe in (life, ask, reply, log):
            os.close(pipe)
        os.set_blocking(self._asking, False)
        self._selector = selectors.PollSelector()
        self._selector.register(self._hearing, selectors.EVENT_READ)
        self._selector.register(self._log, selectors.EVENT_READ)

    def send(self, request: dict[str, Any]) -> None:
        if not self._unsent:
            self._selector.register(self._asking, selectors.EVENT_WRITE)
        self._unsent += json_line(request)

    def receive(self, wait: float) -> dict[str, Any] | None:
        """The next reply, or None if none is whole yet. The last is the keeper's "ended", or
        "gone" if the keeper was killed too."""
        if not self._replies:
            for key, _ in self._selector.select(wait):
                if key.fd == self._asking:
                    self._write()
                else:
                    self._read(key.fd)
        return self._replies.popleft() if self._replies else None

    def close(self) -> None:
        os.close(self._lifeline)
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(PARTING)
        with suppress(OSError):  # The group is empty by now, unless the keeper was killed.
            os.killpg(self._keeper.pid, signal.SIGKILL)
        self._keeper.wait()
        self._selector.close()
        for pipe in (self._asking, self._hearing, self._log):
            os.close(pipe)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._asking, self._unsent[:CHUNK])]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent.clear()
        if not self._unsent:
            self._selector.unregister(self._asking)

    def _read(self, pipe: int) -> None:
        chunk = os.read(pipe, CHUNK)
        if not chunk:
            self._selector.unregister(pipe)
        if pipe == self._log:
            self.output = (self.output + chunk)[-MAX_LOG:]
        elif not chunk:
            self._replies.append({"event": "gone"})
        else:
            self._unread += chunk
            if b"\n" in chunk:
                *lines, self._unread = self._unread.split(b"\n")
                for line in lines:
                    with suppress(ValueError):  # A worker may die in the middle of one.
                        self._replies.append(json.loads(line))


def _start(lifeline: int, requests: int, replies: int, log: int) -> "subprocess.Popen[bytes]":
    path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", "planners.batches.keeper", str(lifeline), str(replies)],
        env=os.environ | _ENVIRONMENT | {"PYTHONPATH": path},
        stdin=requests,
        stdout=log,
        stderr=log,
        pass_fds=(lifeline, replies),
        start_new_session=True,  # Ctrl-C is for the batch, or it would be recorded as a failure.
    )

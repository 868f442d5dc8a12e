"""Inside a worker: read requests, call their functions, and reply. Each is a line of JSON."""

import errno
import faulthandler
import json
import os
import random
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from planners.batches.runs import Call, json_line
from planners.batches.versions import Versions, machine
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.batches.compiling import Turns

SHOW_STACK = signal.SIGUSR1
FIRST_TO_GO = "1000"  # Linux's oom_score_adj: short of memory, it kills a run and not the batch
MAX_ERROR = 500  # characters


def serve(replies: int) -> None:
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A run that asks for input reads no request.
    os.set_inheritable(replies, False)
    faulthandler.enable()
    faulthandler.register(SHOW_STACK)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text(FIRST_TO_GO)
    server = _Server(replies)
    for line in requests:
        server.answer(json.loads(line))


class _Server:
    def __init__(self, replies: int) -> None:
        self.replies = os.fdopen(replies, "wb")
        self.pid, self.home = os.getpid(), os.open(".", os.O_RDONLY)
        self.versions, self.machine = Versions(), machine()
        self.turns: Turns | None = None

    def send(self, event: str, **details: Any) -> None:
        if os.getpid() != self.pid:  # A run forked, and its child came back here.
            os._exit(0)
        self.replies.write(json_line({"event": event, **details}))
        self.replies.flush()

    def answer(self, request: dict[str, Any]) -> None:
        try:
            if "prepare" in request:
                self.prepare(request["prepare"])
                self.send("done", value=None)
            else:
                self.send("done", value=self.run(request))
        except BaseException as error:
            self.send("raised", error=_one_line(error), full=_disk_is_full(error), log=_log(error))
        os.fchdir(self.home)
        if self.turns is not None:
            self.turns.give_way()

    def prepare(self, name: str | None) -> None:
        if name is not None:
            self.watch_numba()
            resolve_name(name)()

    def run(self, request: dict[str, Any]) -> Any:
        versions = self.versions.of(request["function"], request["plugins"])
        self.send("taken", versions=versions, machine=self.machine, pid=self.pid)
        function: Callable[[Call], Any] = resolve_name(request["function"])
        if "numba" in sys.modules:
            self.watch_numba()
        inputs = {name: Path(path) for name, path in request["inputs"].items()}
        call = Call(request["arguments"], request["seed"], inputs, Path(request["folder"]))
        seed_globals(call.seed)
        self.send("began", at=time.monotonic())
        try:
            return function(call)
        finally:
            self.send("returned", at=time.monotonic())

    def watch_numba(self) -> None:
        if self.turns is None:
            from planners.batches.compiling import Compiling, Turns

            Compiling(self.send)
            self.turns = Turns()


def seed_globals(seed: int) -> None:
    """A plug-in that draws from the global generators then repeats on any worker."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


def _one_line(error: BaseException) -> str:
    text = " ".join(str(error).split())
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return text[:MAX_ERROR]


def _log(error: BaseException) -> str:
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def _disk_is_full(error: BaseException | None) -> bool:
    seen = set()
    while error is not None and id(error) not in seen:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False

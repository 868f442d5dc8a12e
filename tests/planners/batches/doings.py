"""What the tests' runs do. It is copied out, and imported as a user's own module would be."""

import ctypes
import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path


def act(call):
    """Note the call in `diary`, wait while the file `held` exists, and do what `do` names."""
    given = call.arguments
    _note(given, os.getpid())
    while "held" in given and Path(given["held"]).exists():
        time.sleep(0.01)
    (call.folder / "seed.txt").write_text(str(call.seed))
    return globals()[given.get("do", "draw")](call)


def _note(given, pid):
    if "diary" in given:
        with Path(given["diary"]).open("a") as diary:
            diary.write(f"{given.get('name')} {pid} {os.getppid()}\n")


def draw(call):
    """From the global generator and a set's order, which a careless function might use."""
    return [random.random(), *set("abcdefgh")]


def read(call):
    return {"text": call.inputs["part"].read_text(), "path": str(call.inputs["part"])}


def fail(call):
    print("last words")
    raise ValueError("no such\nluck")


def segfault(call):
    ctypes.string_at(0)


def killed(call):
    os.kill(os.getpid(), signal.SIGKILL)


def leave(call):
    os._exit(3)


def give_up(call):
    sys.exit("enough")


def ask(call):
    return input()


def unwritable(call):
    return object()


def fill_disk(call):
    raise OSError(errno.ENOSPC, "No space left on device")


def chatter(call):
    os.write(1, b'{"event": "done", "value": 1}\n' * 20_000)
    return "x" * 300_000


def hang(call):
    """Start a child, then wait for ever in native code that holds Python's lock."""
    _note(call.arguments | {"name": "child"}, subprocess.Popen(["sleep", "600"]).pid)
    libc, mutex = ctypes.PyDLL(None), ctypes.create_string_buffer(256)
    libc.pthread_mutex_init(mutex, None)
    libc.pthread_mutex_lock(mutex)
    libc.pthread_mutex_lock(mutex)


def not_ready():
    raise RuntimeError("no licence")

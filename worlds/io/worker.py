"""A reader in a process of its own, for the libraries of the extra `cad`.

Their native code can crash, loop or print on a bad file. In a process of its own that spares the
caller, and the work that was in hand can still be named.
"""

import faulthandler
import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from worlds.errors import InputError
from worlds.extras import how_to_install
from worlds.io.model import Model
from worlds.io.source import MEGABYTE

# Seconds for one piece of work, past which the library is taken to be looping.
LEAST_PATIENCE = 30
PATIENCE_PER_MEGABYTE = 300
PATIENCE = 600

# The files that the two processes exchange, in a private folder.
_SOURCE, _PROGRESS, _RESULT = "model.ifc", "progress.txt", "result.pickle"


class Stopped(Exception):
    """The worker left no result. The arguments are how it ended, and the work that was in hand."""


def run(module: str, text: str, *options: float | str | bool | None) -> Model:
    """The model that `module`, which calls `serve`, makes of a file with this ASCII text."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / _SOURCE).write_text(text, "ascii", newline="\n")
        worker = subprocess.run(
            [sys.executable, "-P", "-m", module, name, json.dumps(options)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if not (folder / _RESULT).exists():
            raise _stopped(folder / _PROGRESS, worker.stderr.decode(errors="replace"))
        result: Model | InputError = pickle.loads((folder / _RESULT).read_bytes())
    if isinstance(result, InputError):
        raise result
    return result


def serve(read: Callable[..., Model]) -> None:
    """Be the worker: leave the model or the refusal, or at least the work that was in hand.

    `read` takes the file's path, the options, and a function to tell of each piece of work.
    """
    folder, options = Path(sys.argv[1]), json.loads(sys.argv[2])
    megabytes = (folder / _SOURCE).stat().st_size / MEGABYTE
    patience = min(LEAST_PATIENCE + PATIENCE_PER_MEGABYTE * megabytes, PATIENCE)

    def begin(work: str) -> None:
        (folder / _PROGRESS).write_text(work, "utf-8", "replace")
        faulthandler.dump_traceback_later(patience, exit=True)

    begin("")
    result: Model | InputError
    try:
        result = read(folder / _SOURCE, *options, begin)
    except InputError as error:
        result = error
    unfinished = folder / f"{_RESULT}.part"
    unfinished.write_bytes(pickle.dumps(result))
    unfinished.replace(folder / _RESULT)


def _stopped(progress: Path, stderr: str) -> Exception:
    if not progress.exists():
        cause = stderr.strip().rpartition("\n")[2] or "it crashed"
        return InputError(f"needs a library that does not load ({cause}); {how_to_install('cad')}")
    how = "does not finish" if "Timeout (" in stderr else "crashes"
    return Stopped(how, progress.read_text("utf-8"))

"""What the command gives back: exit statuses, messages and progress."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TextIO

from planners.clock import Progress
from planners.storage.names import REPORT_FILE
from worlds.errors import InputError
from worlds.wording import printable

SUCCESS, FAILURE, BAD_INPUT, BROKEN, INTERRUPTED = 0, 1, 2, 3, 130

LINE_INTERVAL = 2.0  # s before the first plain progress line, and between two
REPEAT_INTERVAL = 10.0  # s before an unchanged line is printed again
MAX_LISTED_FAULTS = 20


def say(message: str) -> None:
    """Print a result."""
    _write(message, sys.stdout)


def say_written(folder: Path, page: str = REPORT_FILE) -> None:
    say(f"wrote {folder}; open {folder / page}")


def say_faults(faults: Sequence[object]) -> None:
    """List the first of the verifier's faults."""
    for fault in faults[:MAX_LISTED_FAULTS]:
        say(f"  {fault}")
    if len(faults) > MAX_LISTED_FAULTS:
        say(f"  and {len(faults) - MAX_LISTED_FAULTS:,} more")


def complain(message: str) -> None:
    """Print an error or a notice."""
    _write(message, sys.stderr)


def showing_progress(first: str) -> AbstractContextManager[Progress]:
    """A callback whose latest message shows on stderr: by a spinner, or as lines in a log."""
    animated = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    return _spinner(first) if animated else _lines(first)


@contextmanager
def _spinner(first: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    # Text, because rich reads a plain string as markup, and a part may be called "[bold]".
    spinner = Spinner("line", Text(printable(first)))
    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield lambda message: spinner.update(text=Text(printable(message)))


@contextmanager
def _lines(first: str) -> Iterator[Progress]:
    latest, started, finished = first, time.monotonic(), threading.Event()

    def note(message: str) -> None:
        nonlocal latest
        latest = message

    # A thread, because the longest steps, such as compiling, report only when they begin.
    def report() -> None:
        shown, shown_at = None, 0.0
        while not finished.wait(LINE_INTERVAL):
            elapsed = time.monotonic() - started
            if latest != shown or elapsed - shown_at >= REPEAT_INTERVAL:
                shown, shown_at = latest, elapsed
                complain(f"[{elapsed:3.0f} s] {shown}")

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield note
    finally:
        finished.set()
        reporter.join()


def _write(message: str, stream: TextIO) -> None:
    """Names come from users' files, so their control codes must not reach the terminal."""
    encoding = stream.encoding or "utf-8"
    text = printable(message).encode(encoding, "backslashreplace").decode(encoding)
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # If the reader has left, as `head` does, the work and its exit status still stand.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the standard output: {error.strerror}") from error

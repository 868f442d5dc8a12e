"""What the command changes in a process that is its own: signals, streams, notes and garbage."""

import atexit
import gc
import logging
import os
import signal
import sys
import threading
from types import FrameType
from typing import Any

from planners.cli.output import complain

GARBAGE = 500_000  # new objects between two collections
POSTPONED = 0.01  # s until a Ctrl-C that could not be raised is tried again

interrupted = threading.Event()  # Some libraries turn a Ctrl-C into an error with no trace of it.


def take_over() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The shell has closed it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _unraisable
    log = logging.getLogger("worlds._kernels.cache")
    log.setLevel(logging.INFO)
    log.addHandler(_Notes())
    # Collecting numba's many objects would add half a second at each end of the process.
    gc.set_threshold(GARBAGE)
    atexit.register(_skip_last_collection)


def wind_up() -> None:
    """From here on there is nobody to catch a Ctrl-C, so the system may end the process."""
    if signal.getsignal(signal.SIGINT) is _interrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(f"note: {record.getMessage()}")


def _interrupt(_: int, frame: FrameType | None) -> None:
    """LLVM calls back into Python for a kernel's code. It would drop an error there, and crash."""
    interrupted.set()
    while frame is not None and not frame.f_globals.get("__name__", "").startswith("llvmlite."):
        frame = frame.f_back
    if frame is None:
        raise KeyboardInterrupt
    _interrupt_later()


def _unraisable(unraisable: Any) -> None:
    """Python drops an error in a destructor too."""
    if unraisable.exc_type is KeyboardInterrupt:
        _interrupt_later()
    else:
        sys.__unraisablehook__(unraisable)


def _interrupt_later() -> None:
    timer = threading.Timer(POSTPONED, os.kill, (os.getpid(), signal.SIGINT))
    timer.daemon = True
    timer.start()


def _skip_last_collection() -> None:
    if "ompl" not in sys.modules:  # Its bindings would report all that they hold as leaked.
        gc.freeze()

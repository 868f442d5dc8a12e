"""Stopping a plug-in that pays no heed to the time, and asks nothing that could stop it."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

GRACE = 0.5  # s past the deadline, or past a call that is made after it
AGAIN = 0.25  # s between two looks after that
LONGEST = 1e8  # s: the timer takes no more

_called: ContextVar[float] = ContextVar("when the running plug-in was called", default=math.inf)


class Overrun(BaseException):
    """Not an Exception, so that a plug-in's own `except Exception` lets it pass."""


@contextmanager
def stoppable() -> Iterator[None]:
    """A plug-in's code runs. Ours, outside it, looks at the clock by itself."""
    token = _called.set(time.monotonic())
    try:
        yield
    finally:
        _called.reset(token)


@contextmanager
def stopping(deadline: Callable[[], float]) -> Iterator[None]:
    """Raises Overrun in what is `stoppable`, once the deadline is past; that may move. It takes
    the process's alarm, so it does nothing off the main thread, or if the alarm is in use."""

    def look(*_: object) -> None:
        if time.monotonic() > max(deadline(), _called.get()) + GRACE and not _compiling():
            raise Overrun

    left = max(deadline() - time.monotonic(), 0.0) + GRACE
    if left > LONGEST or not _alarm_is_free():
        yield
        return
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, left, AGAIN)
    outside = _called.set(math.inf)
    try:
        yield
    except Overrun:  # It struck just as the plug-in returned.
        raise TimeoutError from None
    finally:
        _called.reset(outside)
        signal.setitimer(signal.ITIMER_REAL, 0.0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _alarm_is_free() -> bool:
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and signal.getitimer(signal.ITIMER_REAL)[0] == 0.0
    )


def _compiling() -> bool:
    """A plan's time leaves that out, but its deadline moves only afterwards."""
    locks = sys.modules.get("numba.core.compiler_lock")
    return locks is not None and bool(locks.global_compiler_lock.is_locked())

"""Keeping the compiling of kernels off every clock, and saying that it is under way."""

import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from numba.core import event

from planners.clock import Clock, Progress

_rehearsed: set[Callable[[], None]] = set()


class _Compilations(event.Listener):
    """Reports each function that numba compiles; those found in the cache raise no event."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress, self.count = progress, 0

    def on_start(self, started: event.Event) -> None:
        self.count += 1
        if self.progress is not None:
            self.progress(f"compiling the kernels, on the first run only: {self.count} functions")

    def on_end(self, ended: event.Event) -> None:
        pass


class _Stoppage(_Compilations):
    """Stops a clock while numba compiles."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock.say)
        self.clock = clock
        self.began: list[float] = []

    def on_start(self, started: event.Event) -> None:
        super().on_start(started)
        self.began.append(time.monotonic())

    def on_end(self, ended: event.Event) -> None:
        began = self.began.pop()
        if not self.began:  # Callees are compiled within their caller's time.
            self.clock.deadline += time.monotonic() - began


def compiling_untimed(clock: Clock) -> AbstractContextManager[object]:
    """For the kernels that few plans need, which are compiled when they are first called."""
    return event.install_listener("numba:compile", _Stoppage(clock))


def rehearse(rehearsals: Iterable[Callable[[], None]], progress: Progress | None) -> float:
    """Run those that this process has not. Gives the seconds if any kernel was compiled, or 0."""
    began, compilations = time.monotonic(), _Compilations(progress)
    with event.install_listener("numba:compile", compilations):
        for rehearsal in rehearsals:
            if rehearsal not in _rehearsed:
                rehearsal()
                _rehearsed.add(rehearsal)
    return time.monotonic() - began if compilations.count else 0.0

"""The time that a plan has left, the time that each stage took, and word of its progress."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator

from planners.search_record import Search

Progress = Callable[[str], None]

DEFAULT_TIMEOUT = 60.0  # s
MAX_SEED = 2**63 - 1


class NotFound(Exception):
    """A search ended without an answer; the message says how far it got."""


class Clock:
    """Time only ever ends a search. It decides nothing else, so a seed repeats exactly.

    `effort` is the work that is left, in samples of a roadmap. It ends a search as time does, but
    at the same place on every machine.
    """

    def __init__(self, deadline: float = math.inf, progress: Progress | None = None) -> None:
        self.deadline = deadline  # by time.monotonic()
        self.effort = math.inf
        self.timings: dict[str, float] = {}
        self.searches: list[Search] = []
        self._progress = progress
        self.when_stuck: Callable[[], None] | None = None

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self.deadline or self.effort <= 0

    def spend(self, effort: float) -> None:
        self.effort -= effort

    def check(self) -> None:
        """Raise TimeoutError once the time is up."""
        if self.expired:
            raise TimeoutError

    def stuck(self) -> None:
        """A search makes no headway. The first time, `when_stuck` may end it with a proof."""
        call, self.when_stuck = self.when_stuck, None
        if call is not None:
            call()

    def say(self, message: str) -> None:
        if self._progress is not None:
            self._progress(message)

    @contextlib.contextmanager
    def stage(self, name: str, message: str) -> Iterator[None]:
        """Add the time spent inside to `timings[name]`."""
        self.check()
        self.say(message)
        began = time.perf_counter()
        try:
            yield
        finally:
            self.timings[name] = self.timings.get(name, 0.0) + time.perf_counter() - began

"""Plans that give up after a fixed amount of work, and bisection with them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from planners.clock import Clock, Progress
from planners.pipeline import answer
from planners.remedies.values import Remedy
from planners.results import Result
from planners.tasks import Task
from worlds.errors import InputError

EFFORT = 60_000  # samples of a roadmap for one probe of a plain carry: about 2 s
JOB_EFFORT, TEAM_EFFORT = 2.0, 2.0  # times that
SPLIT = 0.4  # of the way from what works to what fails: a failure takes far longer to find
RESOLUTION = 0.003  # of a value, below which it is not worth another probe

# A search gives ever nearer remedies, and notes on what it tried in vain.
Findings = Iterator[Remedy | str]


def effort_for(task: Task[Any]) -> float:
    return EFFORT * (JOB_EFFORT if task.is_job else 1.0) * (TEAM_EFFORT if task.partner else 1.0)


@dataclass(frozen=True)
class Prober:
    """Effort only ever ends a search, so `plan` with the same seed repeats what a probe solves."""

    seed: int
    deadline: float  # by time.monotonic()
    progress: Progress | None

    def solved(self, what: str, changed: Callable[[], Task[Any]]) -> Result | None:
        """The verified plan of a changed task, if it can be built and one is soon found. Raises
        TimeoutError at the deadline."""
        clock = Clock(self.deadline)
        clock.check()
        if self.progress is not None:
            self.progress(f"trying {what}")
        try:
            task = changed()
            clock.effort = effort_for(task)
            result = answer(task, self.seed, clock)
        except InputError:  # As for a load too small for two hands.
            return None
        if result.solved:
            return result
        Clock(self.deadline).check()
        return None


def nearest(
    probe: Callable[[int], Result | None], failing: int, tries: Iterable[int]
) -> Iterator[tuple[int, Result]]:
    """Whole numbers that work, ever nearer to one that is `failing`, with their plans. The search
    begins with the first of `tries` that works, and ends if none does."""
    for working in dict.fromkeys(tries):
        if (result := probe(working)) is not None:
            yield working, result
            break
        failing = min(failing, working) if working < failing else failing
    else:
        return
    while abs(failing - working) > max(1, RESOLUTION * working):
        between = working + round(SPLIT * (failing - working))
        if (result := probe(between)) is None:
            failing = between
        else:
            working = between
            yield working, result

"""What one person's plan saves the next: a path to try, a proof to try, and how long to search."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mannequin.body import Mannequin
from planners.attempts import paths_of
from planners.clock import Clock
from planners.diagnosis.proofs import refute
from planners.pipeline import answer
from planners.results import Impossible, Result
from planners.tasks import Task, in_a_mesh
from worlds.arrays import Floats

PIONEERS = 3  # people of the most different sizes, who search for their own ways
MAX_TIMEOUTS = 3  # after so many, searches are short
# A short search has these roadmap samples and this share of the timeout, and as well so many
# times what a success has needed on average.
SHORT_EFFORT, SHORT_TIME, ALLOWANCE = 4000, 0.1, 4.0
MAX_MODELS = 64  # results that are kept to learn from, of each kind
WAYS = 6  # of the most similar people, which are tried before a search
SMALLER = 3.0  # the weight of a model's being smaller, since its way may be too tight
ANOTHER_WAY = 0.15  # the share by which a way's length differs, if it is another
_SETTLED = None  # the kind of the results that are solved or proven
_AMPLE = 2.0**50  # effort that is never used up, but can be counted


def size_of(person: Mannequin) -> Floats:
    """The logarithms of the height and of the girth."""
    return np.log([person.stature, math.sqrt(person.mass / person.stature)])


def spread_out(people: Sequence[Mannequin]) -> Iterator[Mannequin]:
    """The largest, and then always the one who is least like any before."""
    sizes = np.array([size_of(person) for person in people])
    gaps, n = np.full(len(people), np.inf), int(sizes.sum(axis=1).argmax())
    for _ in people:
        yield people[n]
        gaps = np.minimum(gaps, np.linalg.norm(sizes - sizes[n], axis=1))
        gaps[n] = -1.0
        n = int(gaps.argmax())


class Shared:
    """Plans one task for one person after another. Nothing is taken on trust: a path is checked
    and its motion verified for each of them, and a proof is made again for each."""

    def __init__(self, seed: int, timeout: float) -> None:
        self.timings: dict[str, float] = defaultdict(float)
        self._seed, self._timeout = seed, timeout
        self._models: dict[object, list[tuple[Floats, Result]]] = {}
        self._failed_with: dict[Mannequin, Result | None] = {}
        self._searches = self._timeouts = 0
        self._successes: list[tuple[float, float]] = []  # the effort and the seconds of each

    def plan(self, task: Task[Any]) -> Result:
        self._searches += 1
        short = self._timeouts >= MAX_TIMEOUTS
        like = self._nearest(task, _kind(task)) if short or self._searches > PIONEERS else None
        return self._planned(task, like, short)

    def plan_again(self, task: Task[Any], length: float | None) -> Result | None:
        """By the way of the most similar person, if it is news: if it was not tried by someone who
        found none, or is another than their own of that `length`."""
        like = self._nearest(task, _kind(task), unlike=length)
        if like is None or (length is None and like is self._failed_with[task.mannequin]):
            return None
        return self._planned(task, like, short=True)

    def _planned(self, task: Task[Any], like: Result | None, short: bool) -> Result:
        began = time.monotonic()
        effort, seconds = self._short() if short else (_AMPLE, self._timeout)
        clock = Clock(began + seconds)
        clock.effort = effort
        result = self._refuted(task, clock) or answer(
            task, self._seed, clock, like=like and self._with_others(task, like)
        )
        for stage, spent in clock.timings.items():
            self.timings[stage] += spent
        if result.solved or (result.bottleneck and result.bottleneck.proof):
            self._keep(result, _SETTLED)
        if result.solved:
            self._keep(result, _kind(task))
            self._successes.append((effort - clock.effort, time.monotonic() - began))
            return result
        self._failed_with[task.mannequin] = like
        if result.status != "not_found" or not clock.expired:
            return result
        self._timeouts += 1
        before = "in a short search, after longer ones had failed, " * short
        return replace(result, reason=before + result.reason)

    def _short(self) -> tuple[float, float]:
        effort, seconds = ALLOWANCE * np.mean(self._successes or [(0.0, 0.0)], axis=0)
        return SHORT_EFFORT + effort, min(SHORT_TIME * self._timeout + seconds, self._timeout)

    def _keep(self, result: Result, kind: object) -> None:
        if len(models := self._models.setdefault(kind, [])) < MAX_MODELS:
            models.append((size_of(result.task.mannequin), replace(result, motion=None)))

    def _refuted(self, task: Task[Any], clock: Clock) -> Result | None:
        """A proof before any search, where the most similar person has one."""
        nearest = self._nearest(task, _SETTLED)
        if nearest is None or nearest.solved:
            return None
        task = in_a_mesh(task)
        try:
            refute(task, clock)
        except Impossible as proof:
            return Result(task, "impossible", str(proof), self._seed, bottleneck=proof.bottleneck)
        return None

    def _with_others(self, task: Task[Any], like: Result) -> Result:
        """In a tight place one path in a few fits, and trying one is far cheaper than a search."""
        if task.partner or task.is_job or like.trace is None:
            return like
        others = [other for other in self._similar(task, _kind(task)) if other is not like]
        paths = [path for each in (like, *others[: WAYS - 1]) for path in paths_of(each)]
        return replace(like, trace=replace(like.trace, paths=tuple(paths)))

    def _nearest(self, task: Task[Any], kind: object, unlike: float | None = None) -> Result | None:
        return next(iter(self._similar(task, kind, unlike)), None)

    def _similar(self, task: Task[Any], kind: object, unlike: float | None = None) -> list[Result]:
        """The most similar first."""
        models = self._models.get(kind, [])
        if unlike is not None:
            models = [
                m for m in models if abs((m[1].length_m or 0.0) - unlike) > ANOTHER_WAY * unlike
            ]
        if not models:
            return []
        larger = np.array([size for size, _ in models]) - size_of(task.mannequin)
        gaps = np.maximum(larger, -SMALLER * larger).sum(axis=1)
        return [models[n][1] for n in gaps.argsort(kind="stable")]


def _kind(task: Task[Any]) -> bool:
    """A gentler plan takes another way, so it learns from gentler plans."""
    return task.cost == "strain"

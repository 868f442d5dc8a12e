"""A plug-in sampler's states, as they are fed to a roadmap or to a plug-in planner."""

from collections.abc import Iterator

import numpy as np

from planners._kernels.graph import EDGES, NODES, ROOT, STALLED, Graph
from planners._kernels.growth import END_NEIGHBOURS, add_end
from planners._kernels.steering import STATE
from planners.clock import Clock
from planners.extensions.calling import Loaded, OutOfTime, load
from planners.search.plugged.budgets import Budget
from planners.search.plugged.problems import Query, query_of
from planners.search.roadmap import MAX_NODES
from planners.search.system import System
from worlds.arrays import Floats, Ints

_END = object()


class Exhausted(OutOfTime):
    """The sampler has no more states; the message says so."""


class Stream:
    """A sampler's batches, cut to the sizes that are asked for."""

    def __init__(self, sampler: Loaded, problem: Query) -> None:
        self._sampler, self._problem = sampler, problem
        self._waiting, self._count = np.empty((0, STATE)), 0
        with sampler.blamed():
            batches = sampler.target(problem)
        if isinstance(batches, np.ndarray) and batches.ndim == 2:
            batches = [batches]
        with sampler.blamed("must yield batches of states, and gave"):
            self._batches: Iterator[object] = iter(batches)

    def take(self, count: int) -> Floats:
        """Fewer only at the end, after which it raises Exhausted."""
        while len(self._waiting) < count and (batch := self._next()) is not None:
            self._waiting = np.vstack([self._waiting, batch])
        if count and not len(self._waiting):
            raise Exhausted(f"{self._sampler.title} ended after {self._count:,} states")
        taken, self._waiting = self._waiting[:count], self._waiting[count:]
        self._count += len(taken)
        return taken

    def _next(self) -> Floats | None:
        self._problem._budget.spend(0.0)  # Batches may be empty for ever.
        with self._sampler.blamed():
            batch = next(self._batches, _END)
        if batch is _END:
            return None
        if isinstance(batch, list | tuple) and not batch:
            return np.empty((0, STATE))
        return self._sampler.numbers(batch, "a batch of states", None, STATE)


class Feeder:
    """Grows a roadmap from a sampler's states. `end` is why there are no more, or ''."""

    def __init__(
        self, system: System, start: Floats, goal: Floats, rng: np.random.Generator, clock: Clock
    ) -> None:
        self._system, self.end = system, ""
        self._problem = query_of(system, start, goal, rng, Budget(clock))
        self._stream: Stream | None = None

    def grow(self, graph: Graph, visibility: bool, start: int, goal: int, samples: int) -> bool:
        """As the kernel of this name."""
        try:
            if self._stream is None:
                sampler = load("sampler", self._system.task.settings.sampler)
                self._stream = Stream(sampler, self._problem)
            states, valid = self._problem._space.checked(self._stream.take(samples))
        except OutOfTime as stop:
            self.end = str(stop) or "the time ran out in Stage I"
            return False
        graph.counts[STALLED] += len(states)
        return _offer(self._system, graph, states[valid], visibility, start, goal)


def _offer(
    system: System, graph: Graph, states: Floats, visibility: bool, start: int, goal: int
) -> bool:
    """Link valid states to the roadmap in turn, until its ends are joined. A visibility roadmap
    takes back each state that neither stands alone nor joins two components."""
    for state in states:
        nodes, edges = graph.counts[[NODES, EDGES]]
        if nodes >= MAX_NODES or edges + 2 * END_NEIGHBOURS > len(graph.edges):
            break
        counts, tags = graph.counts.copy(), graph.tags[:nodes].copy()
        add_end(system.ground, system.grip, graph, state)
        after = _components(graph.tags[: nodes + 1])
        if visibility and len(np.unique(after)) == len(np.unique(_components(tags))):
            graph.counts[:], graph.tags[:nodes] = counts, tags
            continue
        graph.counts[STALLED] = 0
        if goal >= 0 and after[start] == after[goal]:
            return True
    return False


def _components(tags: Ints) -> Ints:
    roots = tags[:, ROOT]
    while not np.array_equal(above := roots[roots], roots):
        roots = above
    return roots

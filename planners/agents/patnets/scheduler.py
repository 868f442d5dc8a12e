"""The nets' operating system, which gives each its slice of a tick."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from planners.agents.patnets.arcs import END
from planners.agents.patnets.channels import ACTING, PriorityQueue, Semaphore
from planners.agents.patnets.deadlocks import check_deadlock
from planners.agents.patnets.diagrams import Diagram
from planners.agents.patnets.events import Event
from planners.agents.patnets.nets import Net, PatNet
from planners.agents.patnets.running import Run
from worlds.errors import InputError

MAX_NETS = 500  # running at once
MAX_STEPS = 10_000  # in one tick, by all the nets together

Outcome = TypeVar("Outcome")


def _is_meant(net: PatNet, by: PatNet | type[PatNet] | str) -> bool:
    return isinstance(net, by) if isinstance(by, type) else by is net or by == type(net).__name__


class Scheduler:
    """Runs nets in the order of their spawning. `agent` is anything, and is their `self.agent`;
    `rng`, a generator or a seed, draws their chances."""

    def __init__(self, agent: Any = None, rng: np.random.Generator | int = 0) -> None:
        self.agent, self.rng = agent, np.random.default_rng(rng)
        self.time, self.ticks = 0.0, 0
        self.events: list[Event] = []
        self._runs: list[Run] = []
        self._spawned: Counter[str] = Counter()
        self._diagrams: dict[Diagram, None] = {}
        self._semaphores: dict[str, Semaphore] = {}
        self._queues: dict[str, PriorityQueue] = {}
        self._checked = 0  # how many events there were at the last search for a deadlock

    @property
    def states(self) -> tuple[tuple[str, str], ...]:
        """Each running net's name, and its state."""
        return tuple((run.name, run.state) for run in self._runs if not run.ended)

    @property
    def diagrams(self) -> tuple[Diagram, ...]:
        """One for each kind of net that has run."""
        return tuple(self._diagrams)

    def spawn(self, net: Net) -> Net:
        """Add a net, which enters its start in the tick under way, or else in the next."""
        if not isinstance(net, PatNet):
            raise InputError(f"{net!r} is not a net; give an instance of a PatNet, as Escape()")
        kind = type(net).__name__
        if net._run is not None:
            raise InputError(f"this {kind!r} was spawned before; make a new one for each run")
        if len(self._runs) >= MAX_NETS and len(self.states) >= MAX_NETS:
            raise InputError(f"{kind!r} is over the limit of {MAX_NETS} running nets; end some")
        self._diagrams[net.diagram()] = None
        self._spawned[kind] += 1
        number, parent = self._spawned[kind], ACTING.get()
        net._run = Run(net, kind if number == 1 else f"{kind} {number}", self)
        self._runs.append(net._run)
        net._run.note("spawn", f"by {parent.name}" if parent else "")
        return net

    def kill(self, net: PatNet | type[PatNet] | str) -> None:
        """End a net, or all those of a class or a class's name. They give back their semaphores."""
        killer = ACTING.get()
        for run in self._runs[:]:
            if not run.ended and _is_meant(run.net, net):
                if run is killer or getattr(run.action, "gi_running", False):
                    run.next_state = END  # Its action is running, and cannot be closed yet.
                else:
                    run.end("kill", f"by {killer.name}" if killer else "")

    def running(self, kind: type[PatNet] | str) -> list[PatNet]:
        """The running nets of a class or a class's name."""
        return [run.net for run in self._runs if not run.ended and _is_meant(run.net, kind)]

    def semaphore(self, name: str, count: int | None = None) -> Semaphore:
        """The one of this name, which is made at its first use with `count`, or else 1."""
        if name not in self._semaphores:
            self._semaphores[name] = Semaphore(name, 1 if count is None else count)
        found = self._semaphores[name]
        if count not in (None, found.count):
            raise InputError(f"{found} has the count {found.count}, not {count}; give one count")
        return found

    def queue(self, name: str) -> PriorityQueue:
        if name not in self._queues:
            self._queues[name] = PriorityQueue(name)
        return self._queues[name]

    def tick(self, time: float) -> None:
        """Run all the nets, at this time in seconds, until none can go on."""
        self.time, self.ticks = float(time), self.ticks + 1
        first, steps, before = len(self.events), 0, -1
        while steps != before:  # A later net's step may have woken an earlier one.
            before = steps
            for run in self._runs:
                while not run.ended and self._step(run):
                    steps += 1
                    if steps > MAX_STEPS:
                        raise self._endless(run, first)
        if len(self.events) != self._checked:
            self._checked = len(self.events)
            self._runs = [run for run in self._runs if not run.ended]
            check_deadlock(self._runs)

    def _step(self, run: Run) -> bool:
        try:
            return self._as(run, run.step)
        except InputError as error:
            raise InputError(f"the net {run.name!r}, in the state {run.state!r}: {error}") from None

    def _as(self, run: Run, work: Callable[[], Outcome]) -> Outcome:
        token = ACTING.set(run)
        try:
            return work()
        finally:
            ACTING.reset(token)

    def _endless(self, run: Run, first: int) -> InputError:
        recent = self.events[(first + len(self.events)) // 2 :]
        entered = [each.detail for each in recent if (each.net, each.kind) == (run.name, "enter")]
        states = ", ".join(map(repr, dict.fromkeys(entered or [run.state])))
        return InputError(
            f"the net {run.name!r} is in an endless loop through {states}: {MAX_STEPS:,} steps at "
            f"{self.time:g} s without a rest; give an arc a condition or after, or wait in a state"
        )

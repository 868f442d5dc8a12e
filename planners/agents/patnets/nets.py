"""The class that nets derive from: all that their actions and conditions can use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from planners.agents.patnets.arcs import END
from planners.agents.patnets.definition import (
    Definition,
    Monitor,
    State,
    definition_of,
    name_of,
    unknown_state,
)
from planners.agents.patnets.diagrams import Diagram
from planners.agents.patnets.foresight import names_used
from worlds.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from planners.agents.patnets.channels import PriorityQueue, Semaphore
    from planners.agents.patnets.running import Run

Net = TypeVar("Net", bound="PatNet")
ESCAPES = frozenset({"go", "exit", "release", "put", "kill", "spawn"})  # how a monitor ends a wait


class PatNet:
    """Subclass it with @state and @monitor methods and `a.to(b)` arcs. An instance is one run of
    the net, and its attributes are the parameters and the local state. `class B(A, start="x")`
    starts in another state than the first.

    A state's action may `yield` to wait: for a net to end, for some seconds, for a function to be
    true, for `semaphore.acquire()` or `queue.take()`, or, with nothing, for the next tick. The
    state's arcs are tried once the action is over; monitors are tried all the time.
    """

    _start: ClassVar[str | None] = None
    _defined: ClassVar[Definition | None] = None
    _run: Run | None = None

    def __init_subclass__(cls, start: str | None = None) -> None:
        super().__init_subclass__()
        cls._defined = None
        if start is not None:
            cls._start = start
        for key, member in vars(cls).items():
            if isinstance(member, State | Monitor) and key in vars(PatNet):
                raise InputError(f"the net {cls.__name__!r} hides self.{key}; rename that method")

    @classmethod
    def diagram(cls) -> Diagram:
        return cls._definition().diagram

    @property
    def agent(self) -> Any:
        return self._running.scheduler.agent

    @property
    def rng(self) -> np.random.Generator:
        return self._running.scheduler.rng

    @property
    def time(self) -> float:
        return self._running.scheduler.time

    @property
    def elapsed(self) -> float:
        """The seconds since it entered its state."""
        return self.time - self._running.entered

    @property
    def ended(self) -> bool:
        return self._run is not None and self._run.ended

    def spawn(self, net: Net) -> Net:
        """Start another net, which runs on even if this one ends."""
        return self._running.scheduler.spawn(net)

    def kill(self, net: PatNet | type[PatNet] | str) -> None:
        """End a net, or all those of a class or a class's name."""
        self._running.scheduler.kill(net)

    def others(self, kind: type[PatNet] | str) -> list[PatNet]:
        """The other running nets of a class or a class's name. `yield from` waits for them all."""
        return [net for net in self._running.scheduler.running(kind) if net is not self]

    def go(self, target: State | str) -> None:
        """Enter a state as soon as the action or monitor returns or waits."""
        name = name_of(target)
        if name != END and name not in (states := self._definition().actions):
            raise unknown_state("it goes to", name, states)
        self._running.next_state = name

    def exit(self) -> None:
        """End as soon as the action or monitor returns or waits."""
        self.go(END)

    def semaphore(self, name: str, count: int | None = None) -> Semaphore:
        """The one of this name, which the nets of one scheduler share."""
        return self._running.scheduler.semaphore(name, count)

    def queue(self, name: str) -> PriorityQueue:
        """The one of this name, which the nets of one scheduler share."""
        return self._running.scheduler.queue(name)

    @classmethod
    def _definition(cls) -> Definition:
        # Not checked until it is used, since a mixin may name the states of another base.
        if cls._defined is None:
            cls._defined = definition_of(cls, cls._start)
        return cls._defined

    @property
    def _running(self) -> Run:
        if self._run is None:
            raise InputError(f"the net {type(self).__name__!r} is not running; spawn it first")
        return self._run

    def _may(self, verb: str, name: str) -> bool:
        """Whether it, or a net that it spawns, might "put" to or "release" the channel of this
        name, or "kill" the nets of this name."""
        return verb in names_used(self) and (verb != "kill" or self._knows(name))

    def _knows(self, name: str) -> bool:
        """Whether it has this name in its code, or a channel or a net that is called so."""
        return repr(name) in names_used(self)

    def _may_stop_waiting(self) -> bool:
        return any(ESCAPES & names_used(self, each.action) for each in self._definition().monitors)

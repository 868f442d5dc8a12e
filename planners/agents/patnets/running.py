"""One running net: its state, what it waits for, and its next step."""

from __future__ import annotations

from collections.abc import Generator
from numbers import Real
from typing import TYPE_CHECKING, Any

from planners.agents.patnets.arcs import END
from planners.agents.patnets.channels import PriorityQueue, Request, Semaphore
from planners.agents.patnets.events import Event
from planners.agents.patnets.nets import PatNet
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.patnets.scheduler import Scheduler

TIME_TOLERANCE = 1e-9  # s: ten ticks of 0.1 s make a second


class _NextTick:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self.tick = scheduler, scheduler.ticks

    def __call__(self) -> bool:
        return self.scheduler.ticks > self.tick


class Run:
    """While `action` is unfinished, `wait` is what it waits for: a Run, a channel, a time or a
    function."""

    def __init__(self, net: PatNet, name: str, scheduler: Scheduler) -> None:
        self.net, self.name, self.scheduler = net, name, scheduler
        self.definition = net._definition()
        self.state, self.entered = self.definition.start, scheduler.time
        self.next_state: str | None = self.state
        self.action: Generator[Any, Any, Any] | None = None
        self.wait: Any = None
        self.asleep = self.ended = False
        self.raised = [False] * len(self.definition.monitors)
        self.held: list[Semaphore] = []
        self.unyielded: Semaphore | PriorityQueue | None = None

    @property
    def at_rest(self) -> bool:
        """Whether it has done its state's action, and has no arc by which to leave."""
        return not (self.action or self.next_state or self.definition.choices[self.state])

    def note(self, kind: str, detail: str = "") -> None:
        self.scheduler.events.append(Event(self.scheduler.time, self.name, kind, detail))

    def step(self) -> bool:
        """Do the next thing that it can do now, if there is one."""
        if self.next_state is not None:
            self._enter(self.next_state)
        elif not (self._watch() or (self._wake() if self.action else self._choose())):
            return False
        self.check_yielded()
        return True

    def end(self, kind: str, detail: str = "") -> None:
        self.ended = True
        self._abandon()
        for semaphore in self.held[::-1]:
            semaphore._release(self)
        self.note(kind, detail)

    def check_yielded(self) -> None:
        if self.unyielded is not None:
            raise InputError(f"it asks for {self.unyielded} but does not wait; put yield before it")

    def awaited(self) -> str:
        if isinstance(self.wait, Run):
            return f"the net {self.wait.name!r}"
        if isinstance(self.wait, float):
            return f"{self.wait - self.scheduler.time:.6g} s"
        if isinstance(self.wait, _NextTick):
            return "the next tick"
        return "a condition" if callable(self.wait) else str(self.wait)

    def _enter(self, state: str) -> None:
        self._abandon()
        self.next_state = None
        if state == END:
            self.end("exit")
            return
        self.state, self.entered = state, self.scheduler.time
        self.note("enter", state)
        outcome = self.definition.actions[state](self.net)
        if isinstance(outcome, Generator):
            self.action = outcome
            self._resume(outcome, None)

    def _abandon(self) -> None:
        if isinstance(self.wait, Semaphore | PriorityQueue):
            self.wait._line.remove(self)
        action, self.action, self.wait, self.asleep = self.action, None, None, False
        if action is not None:
            self.scheduler._as(self, action.close)  # Its `finally` may release what it holds.

    def _watch(self) -> bool:
        for n, each in enumerate(self.definition.monitors):
            was, self.raised[n] = self.raised[n], bool(each.when(self.net))
            if self.raised[n] and not was:
                self.note("monitor", each.label)
                each.action(self.net)
                return True
        return False

    def _choose(self) -> bool:
        for arcs in self.definition.choices[self.state]:
            arc = arcs[0]
            if arc.after > self.scheduler.time - self.entered + TIME_TOLERANCE:
                continue
            if arc.when is None or arc.when(self.net):
                if len(arcs) > 1:
                    draw = self.scheduler.rng.random() * sum(each.chance or 0.0 for each in arcs)
                    for arc in arcs:
                        if (draw := draw - (arc.chance or 0.0)) < 0.0:
                            break
                self._enter(arc.target)
                return True
        return False

    def _wake(self) -> bool:
        wait, channel = self.wait, isinstance(self.wait, Semaphore | PriorityQueue)
        if isinstance(wait, float):
            ready = self.scheduler.time + TIME_TOLERANCE >= wait
        elif channel:
            ready = wait._line[0] is self and wait._ready()
        else:
            ready = wait.ended if isinstance(wait, Run) else wait()
        if not ready:
            if not self.asleep:
                self.note("wait", self.awaited())
                self.asleep = True
            return False
        if self.asleep:
            self.note("wake")
        self.wait, self.asleep = None, False
        assert self.action is not None
        self._resume(self.action, wait._serve(wait._line.pop(0)) if channel else None)
        return True

    def _resume(self, action: Generator[Any, Any, Any], value: Any) -> None:
        try:
            yielded = action.send(value)
        except StopIteration:
            self.action = None
        else:
            self.wait = self._wait_for(yielded)

    def _wait_for(self, yielded: Any) -> Any:
        scheduler = self.scheduler
        if isinstance(yielded, Request):
            self.unyielded = None
            yielded.channel._line.append(self)
            return yielded.channel
        if isinstance(yielded, PatNet):
            return yielded._run or scheduler.spawn(yielded)._run
        if yielded is None:
            return _NextTick(scheduler)
        if isinstance(yielded, Real) and not isinstance(yielded, bool) and float(yielded) >= 0.0:
            return scheduler.time + float(yielded)
        if callable(yielded) and not isinstance(yielded, type):
            return yielded
        raise InputError(
            f"it yields {repr(yielded)[:60]}; yield a net, seconds, lambda: condition, "
            "semaphore.acquire(), queue.take(), or nothing for the next tick"
        )

"""Nets that wait only on one another, or on a net that has come to rest for good."""

from collections.abc import Sequence

from planners.agents.patnets.channels import PriorityQueue, Semaphore
from planners.agents.patnets.running import Run
from worlds.errors import InputError

Waits = dict[Run, list[Run]]  # each net, and those that could wake it


def check_deadlock(runs: Sequence[Run]) -> None:
    """A net that waits on a queue which nobody will fill again is idle, and no fault."""
    blocked = [run for run in runs if isinstance(run.wait, Run | Semaphore | PriorityQueue)]
    if not blocked:
        return
    blocked += [run for run in runs if run.at_rest]
    # Blame goes only to the nets that are meant to end a wait, but any that might is an excuse.
    if not (suspects := _rings({run: _meant_to_wake(run, blocked) for run in blocked})):
        return
    stuck = {run: _wakers(run, runs) for run in blocked if not run.net._may_stop_waiting()}
    for run, wakers in stuck.items():
        wakers += [other for other in runs if other.net._may("kill", type(run.net).__name__)]
    while free := [run for run, wakers in stuck.items() if not all(w in stuck for w in wakers)]:
        stuck = {run: wakers for run, wakers in stuck.items() if run not in free}
    if guilty := _rings({run: wakers for run, wakers in suspects.items() if run in stuck}):
        fix = "change the order in which they wait, or give one a monitor that ends its wait"
        raise InputError(
            "the nets are in a deadlock: "
            + "; ".join(_waiting(run, wakers) for run, wakers in guilty.items())
            + ("; give that state an arc" if any(run.at_rest for run in guilty) else f"; {fix}")
        )


def _rings(waits: Waits) -> Waits:
    """Those that are in a ring of waits, or wait for one. A net at rest is a ring of its own, if
    another waits for it."""
    while ends := {run for run, wakers in waits.items() if not any(w in waits for w in wakers)}:
        waits = {run: wakers for run, wakers in waits.items() if run not in ends}
    awaited = {waker for run, wakers in waits.items() if not run.at_rest for waker in wakers}
    return {run: wakers for run, wakers in waits.items() if not run.at_rest or run in awaited}


def _verb(wait: Semaphore | PriorityQueue) -> str:
    return "release" if isinstance(wait, Semaphore) else "put"


def _holders(run: Run) -> list[Run] | None:
    """The nets that it waits for, unless anyone can end its wait."""
    if run.at_rest:
        return [run]
    if isinstance(run.wait, Run):
        return [run.wait]
    if isinstance(run.wait, Semaphore) and run.wait.count:
        return list(dict.fromkeys(run.wait._holders))
    return None


def _wakers(run: Run, among: Sequence[Run]) -> list[Run]:
    wait = run.wait
    return _holders(run) or [other for other in among if other.net._may(_verb(wait), wait.name)]


def _meant_to_wake(run: Run, among: Sequence[Run]) -> list[Run]:
    """Workers that wait on one queue are idle together, and a producer at rest has finished."""
    others = (other for other in among if other.wait is not run.wait and not other.at_rest)
    return _holders(run) or _wakers(run, [o for o in others if o.net._knows(run.wait.name)])


def _waiting(run: Run, wakers: Sequence[Run]) -> str:
    if run.at_rest:
        return f"{run.name!r} never leaves the state {run.state!r}"
    text = f"{run.name!r}, in the state {run.state!r}, waits for {run.awaited()}"
    if isinstance(run.wait, Run):
        return text
    verb = "release" if isinstance(run.wait, Semaphore) else "fill"
    return f"{text}, which only {' or '.join(repr(each.name) for each in wakers)} can {verb}"

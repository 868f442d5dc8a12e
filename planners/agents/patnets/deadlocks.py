"""Nets that wait only on one another."""

from collections.abc import Sequence

from planners.agents.patnets.channels import PriorityQueue, Semaphore
from planners.agents.patnets.running import Run
from worlds.errors import InputError


def check_deadlock(runs: Sequence[Run]) -> None:
    """A net that waits on a queue which nobody will fill again is idle, and no fault."""
    blocked = [run for run in runs if isinstance(run.wait, Run | Semaphore | PriorityQueue)]
    # A ring needs each of its nets to be woken by a blocked one, which is the cheaper question.
    if not _rings({run: _wakers(run, blocked) for run in blocked}):
        return
    stuck = {run: _wakers(run, runs) for run in blocked if not run.net._may_stop_waiting()}
    while free := [run for run, wakers in stuck.items() if not all(w in stuck for w in wakers)]:
        stuck = {run: wakers for run, wakers in stuck.items() if run not in free}
    if stuck := _rings(stuck):
        raise InputError(
            "the nets are in a deadlock: "
            + "; ".join(_waiting(run, wakers) for run, wakers in stuck.items())
            + "; change the order in which they wait, or give one a monitor that ends its wait"
        )


def _rings(waits: dict[Run, list[Run]]) -> dict[Run, list[Run]]:
    """Those that are in a ring of waits, or wait for one."""
    while ends := {run for run, wakers in waits.items() if not any(w in waits for w in wakers)}:
        waits = {run: wakers for run, wakers in waits.items() if run not in ends}
    return waits


def _wakers(run: Run, among: Sequence[Run]) -> list[Run]:
    wait = run.wait
    if isinstance(wait, Run):
        return [wait]
    if isinstance(wait, Semaphore) and wait.count:
        return list(dict.fromkeys(wait._holders))
    verb = "release" if isinstance(wait, Semaphore) else "put"
    return [other for other in among if other is not run and other.net._may(verb, wait.name)]


def _waiting(run: Run, wakers: Sequence[Run]) -> str:
    text = f"{run.name!r}, in the state {run.state!r}, waits for {run.awaited()}"
    if isinstance(run.wait, Run):
        return text
    verb = "release" if isinstance(run.wait, Semaphore) else "fill"
    return f"{text}, which only {' or '.join(repr(each.name) for each in wakers)} can {verb}"

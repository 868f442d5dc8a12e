"""Runs PaT-Nets on a clock of their own."""

from planners.agents import Scheduler


def ticked(*nets, seconds=0.0, agent=None, seed=0):
    """The scheduler after a tick every half second. Its agent is a list, unless one is given."""
    scheduler = Scheduler([] if agent is None else agent, seed)
    for net in nets:
        scheduler.spawn(net)
    for tick in range(int(2 * seconds) + 1):
        scheduler.tick(tick / 2)
    return scheduler


def noted(scheduler, kind, net=None):
    events = (e for e in scheduler.events if e.kind == kind and net in (None, e.net))
    return [(event.time, event.detail) for event in events]


def entered(scheduler, net=None):
    return noted(scheduler, "enter", net)

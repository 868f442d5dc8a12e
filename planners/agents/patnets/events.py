"""The trace: what each net did, and when."""

from collections.abc import Sequence
from typing import NamedTuple


class Event(NamedTuple):
    """`kind` is spawn, enter, monitor, wait, wake, acquire, release, put, take, kill or exit.
    `net` is a running net's name: "Escape", and "Escape 2" for the second of its kind."""

    time: float
    net: str
    kind: str
    detail: str


def format_trace(events: Sequence[Event]) -> str:
    """A line for each event, in columns."""
    width = max((len(event.net) for event in events), default=0)
    return "\n".join(
        f"{time:7.2f} s  {net:<{width}}  {kind:<7}  {detail}".rstrip()
        for time, net, kind, detail in events
    )

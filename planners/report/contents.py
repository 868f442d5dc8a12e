"""What every report has, and its figures and facts in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from planners.plugins.usage import plugins_of
from planners.report.packing import Document
from planners.tasks import Task

Table = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Contents:
    """`kind` is a word such as "Plan" or "Route". `document` is for the player, and the rest is
    text. A `headline` stands in place of the usual words for the status."""

    kind: str
    status: str
    reason: str
    timings: Mapping[str, float]
    document: Document
    figures: Sequence[tuple[str, str]] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    notes: Sequence[str] = ()
    headline: str = ""


def figures_of(metres: Any, seconds: Any, kcal: Any) -> list[tuple[str, str]]:
    figures = [(metres, "m"), (seconds, "s"), (kcal, "kcal")]
    if seconds is not None and seconds >= 600:
        figures[1] = (seconds / 60, "min")
    return [(f"{v:,.{2 if v < 100 else 0}f}", unit) for v, unit in figures if v is not None]


def numeral(value: float) -> str:
    """About three figures, and no point in a whole number."""
    size = abs(value)
    return f"{value:,.{0 if size >= 100 or size == round(size) else 1 if size >= 10 else 2}f}"


def count_figure(count: int, one: str, many: str) -> tuple[str, str]:
    return f"{count:,}", one if count == 1 else many


def facts_of(task: Task[Any]) -> list[tuple[str, str]]:
    load, carried = task.load, "none"
    if load is not None:
        size = " × ".join(f"{side:.2f}" for side in np.ptp(load.vertices, axis=0))
        carried = f"{size} m, {load.mass:g} kg" + ", level" * load.level
    places = {"Start": task.start, "Pick": task.pick}
    places |= {f"Via {number}": place for number, place in enumerate(task.via, start=1)}
    places |= {"Put": task.put, "Goal": None if task.ends_at_put else task.goal}
    ends = [
        (name, ", ".join(f"{value:.2f}" for value in place.position))
        for name, place in places.items()
        if place is not None
    ]
    people = [
        (name, f"{who.stature:.4g} m, {who.mass:.4g} kg" + f", {who.sex}" * bool(who.sex))
        for name, who in zip(("Person", "Partner"), task.people, strict=False)
    ]
    return [
        *people,
        ("Load", carried),
        *ends,
        ("Cost", task.cost if isinstance(task.cost, str) else "a function"),
        *(
            (f"Plug-in {p.kind}", f"{p.name}, of {p.distribution} {p.version}")
            for p in plugins_of(task)
        ),
    ]

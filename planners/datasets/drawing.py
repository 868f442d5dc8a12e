"""A random task: from one of the benchmark's generators, or in a given scene."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from mannequin.load import Load
from planners.assessment.fitting import task_for
from planners.bench.carrying.carriers import carry
from planners.bench.carrying.draws import Draws
from planners.datasets.places import ends_among
from planners.tasks import Task
from worlds.arrays import Floats

# Each is as likely as any other in its list.
FOR_ONE = ("carton", "carton", "tray", "roll", "panel")
FOR_TWO = ("crate", "crate", "chest")
EMPTY_HANDED = 0.2  # of the walks of one person who has nothing to pick up or put down


def varied(
    task: Task[Any],
    places: Floats | None,
    keep: Collection[str],
    distance: tuple[float, float],
    draws: Draws,
) -> Task[Any]:
    """Its pick, via and put stay, as do its gait, settings and limits. Raises InputError if the
    person who is drawn cannot hold the load."""
    nouns = FOR_ONE if task.partner is None else FOR_TWO
    drawn, empty = carry(draws, *nouns, people=len(task.people)), draws.chance(EMPTY_HANDED)
    if places is not None:
        start, goal = ends_among(task.world, places, distance, draws)
        task = replace(task, start=start, goal=task.goal if task.ends_at_put else goal)
    if "load" not in keep:
        box = drawn.load
        load = Load.box((box.depth, box.width, box.height), box.mass, level=box.level)
        needed = task.pick or task.put or task.partner
        task = replace(task, load=None if empty and not needed else load)
    if "people" in keep:
        return task
    first, *others = (
        replace(given, stature=person.stature, mass=person.mass)
        for given, person in zip(task.people, drawn.people, strict=True)
    )
    return task_for(replace(task, partner=others[0] if others else None), first)

"""Two layouts of a place, walked by the same people with the same seeds."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from planners.clock import Progress
from planners.crowds.comparison import COSTS, FAILURES, Comparison
from planners.crowds.crowd import Crowd
from planners.crowds.files.written_people import written_in
from planners.crowds.people import Person
from planners.crowds.result import CrowdResult
from planners.crowds.run import simulate_crowd
from planners.storage.stored_tasks import load_description
from worlds.errors import InputError, check_range

MAX_SEEDS = 1000


def compare(
    first: Crowd,
    second: Crowd,
    *,
    seeds: Sequence[int] = range(5),
    names: Sequence[str] = ("A", "B"),
    threads: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run both with each seed, without whole-body motion. Their worlds, places and doors may
    differ; other people or schedules raise InputError."""
    if not (isinstance(first, Crowd) and isinstance(second, Crowd)):
        raise InputError("compare takes two crowds")
    if not isinstance(seeds, Sequence):
        raise InputError(f"seeds is {seeds!r}; give a list of them, or range(5)")
    check_range("the number of seeds", len(seeds), 1, MAX_SEEDS)
    if len(set(seeds)) < len(seeds):
        raise InputError("a seed is given twice, which would narrow the intervals; give each once")
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"both layouts are named {names[0]!r}; give two layouts, with two names")
    crowds = _paired(first, second, names)
    values = {key: np.zeros((2, len(seeds), len(first.people))) for key in COSTS | FAILURES}
    shown: list[CrowdResult] = []
    faults: list[str] = []
    for row, seed in enumerate(seeds):
        for layout, (name, crowd) in enumerate(zip(names, crowds, strict=True)):
            run = f"{name}, seed {seed}"
            with written_in(name):
                result = simulate_crowd(
                    crowd, seed=seed, threads=threads, progress=_of(run, progress)
                )
            for key, array in values.items():
                array[layout, row] = [
                    not day.finished if key == "unfinished" else getattr(day, key)
                    for day in result.days
                ]
            faults += [f"in {run}, {fault}" for fault in result.faults]
            shown += [result] * (row == 0)
    return Comparison(
        (names[0], names[1]), tuple(seeds), values, (shown[0], shown[1]), tuple(faults)
    )


def _of(run: str, progress: Progress | None) -> Progress | None:
    return None if progress is None else lambda message: progress(f"{run}: {message}")


def _paired(first: Crowd, second: Crowd, names: Sequence[str]) -> list[Crowd]:
    """With the people in one order, so that a seed draws the same for each of them in both."""
    for crowd, other, name in ((first, second, names[1]), (second, first, names[0])):
        for person in crowd.people:
            if person.name not in other.numbers:
                raise person.error(f"is not in {name}; give both layouts the same people")
    twins = [second.people[second.numbers[person.name]] for person in first.people]
    for person, twin in zip(first.people, twins, strict=True):
        own, others = _traits(person), _traits(twin)
        if differing := [key for key in own if own[key] != others[key]]:
            where = f" ({person.origin})" * bool(person.origin)
            raise twin.error(
                f"{differing[0]} is not as in {names[0]}{where}; give both layouts the same people"
            )
    for key, values in (
        ("begins", (first.begins, second.begins)),
        ("the energy model", (first.routing.model, second.routing.model)),
    ):
        if values[0] != values[1]:
            raise InputError(f"{key} differs between {' and '.join(names)}; give both the same")
    return [
        dataclasses.replace(
            crowd, people=[dataclasses.replace(p, whole_body=False) for p in people]
        )
        for crowd, people in ((first, first.people), (second, twins))
    ]


def _traits(person: Person) -> dict[str, Any]:
    return vars(person) | {
        "origin": None,
        "whole_body": None,
        "load": person.load and load_description(person.load),
        "friends": set(person.friends),
        "dislikes": set(person.dislikes),
        "schedule": [vars(v) | {"place": v.places, "origin": None} for v in person.schedule],
    }

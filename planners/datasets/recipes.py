"""All that decides what a dataset holds. It is light, for `mannequin --help` to load."""

import os
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from planners.clock import MAX_SEED
from worlds.errors import InputError, check_whole, is_real, shown

MAX_SAMPLES, MAX_DRAWS = 100_000, 100
SPLITS = ("train", "validation", "test")
GRADES = ("easy", "medium", "hard")
DRAWN = ("ends", "people", "load")  # in a scene that is not generated
SAMPLE_TIMEOUT = 600.0  # s


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The samples take the `sources` in turn: the benchmark's families (by default, all of them),
    built-in scenes, task files, meshes and maps.

    A family draws a new scene each time, of one of the `difficulties`. In any other source, all
    but what is in `keep` is drawn, with the ends a `distance` apart. A sample has up to `draws`
    tasks, and each search has `effort`, where 1 is about two seconds' work. `split` has the
    weights of training, validation and test.
    """

    sources: Sequence[str | os.PathLike[str]] = ()
    samples: int = 100
    seed: int = 0
    difficulties: Sequence[str] = GRADES
    keep: Sequence[str] = ()
    distance: tuple[float, float] = (2.0, 20.0)
    split: tuple[float, float, float] = (80.0, 10.0, 10.0)
    draws: int = 8
    effort: float = 3.0

    def __post_init__(self) -> None:
        near, far = distance = _numbers("distance", self.distance, 2, "two lengths, as 2 20")
        if not 0 < near < far:
            raise InputError(f"distance is {near:g} to {far:g}; give the least and then the most")
        split = _numbers("split", self.split, len(SPLITS), "three weights, as 80 10 10")
        if not any(split):
            raise InputError("split is all zeros; give three weights, as 80 10 10")
        (effort,) = _numbers("effort", [self.effort], 1, "a positive number, as 3")
        if not effort:
            raise InputError("effort is 0; give a positive number, as 3")
        tidy = {
            "sources": tuple(map(os.fspath, _listed(self.sources))),
            "samples": _whole("samples", self.samples, 1, MAX_SAMPLES),
            "seed": _whole("seed", self.seed, 0, MAX_SEED),
            "difficulties": _among("difficulty", self.difficulties, GRADES) or GRADES,
            "keep": _among("keep", self.keep, DRAWN),
            "distance": distance,
            "split": split,
            "draws": _whole("draws", self.draws, 1, MAX_DRAWS),
            "effort": effort,
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


def _listed(values: Any) -> list[Any]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _whole(name: str, value: Any, low: int, high: int) -> int:
    check_whole(name, value, low, high)
    return int(value)


def _numbers(name: str, values: Any, count: int, wanted: str) -> tuple[float, ...]:
    given = _listed(values)
    if len(given) != count or not all(
        is_real(value) and 0 <= value <= sys.float_info.max for value in given
    ):
        raise InputError(f"{name} is {' '.join(map(shown, given))}; give {wanted}")
    return tuple(map(float, given))


def _among(name: str, values: Any, choices: Collection[str]) -> tuple[str, ...]:
    """In the order of the choices, so that the order in which they were typed changes nothing."""
    given = _listed(values)
    for value in given:
        if value not in choices:
            raise InputError(f"{name} is {value!r}; use {', '.join(choices)}")
    return tuple(choice for choice in choices if choice in given)

"""The members of a [[group]], drawn from its ranges."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mannequin.body import BODY_MASS_INDEX_RANGE, STATURE_RANGE, Mannequin
from planners.crowds.files.crowd_tables import TRAITS
from planners.crowds.files.written_people import TIMES
from planners.crowds.people import SPEED_RANGE, WIDTH_RANGE
from worlds.arrays import Floats, Ints
from worlds.errors import InputError, check_range

MAX_PARTY = 20
SPREAD = 3.0  # standard deviations, beyond which nothing is drawn
# The least, the most, and the decimals that are kept.
_LIMITS: dict[str, tuple[float, ...]] = {
    "character": (-1.0, 1.0, 3),
    "strength": (0.0, 1.0, 3),
    "rank": (0.0, 1.0, 3),
    "speed": (*SPEED_RANGE, 3),
    "width": (*WIDTH_RANGE, 2),
    "stature": (*STATURE_RANGE, 2),
    "mass": (*(i * s**2 for i, s in zip(BODY_MASS_INDEX_RANGE, STATURE_RANGE, strict=True)), 0),
}
Values = dict[str, Any]


def members(
    group: Mapping[str, Any], visits: Sequence[Mapping[str, Any]], seed: int
) -> Iterator[tuple[Values, list[Values]]]:
    """The keys and the visits of each, as a [[person]] would have them. Every key has its own
    stream of random numbers, so that changing one leaves the rest as they were."""

    def stream(key: str) -> np.random.Generator:
        return np.random.default_rng([seed, zlib.crc32(f"{group['name']}/{key}".encode())])

    count, bodies = group["count"], group["whole_body"]
    check_range("whole_body", int(bodies), 0, count, "people")
    firsts = _parties(count, group["party"], stream("party"))
    parties = len(firsts) - 1
    traits = {key: _trait(key, group[key], count, stream(key)) for key in TRAITS if key in group}
    if "mass" in group and not isinstance(group["mass"], float):
        light, heavy = np.outer(
            BODY_MASS_INDEX_RANGE, traits.get("stature", Mannequin.stature) ** 2
        )
        traits["mass"] = np.clip(traits["mass"], np.ceil(light), np.floor(heavy))
    starts = group["start"] if isinstance(group["start"][0], str) else [group["start"]]
    shared = {"start": [starts[n] for n in stream("start").integers(len(starts), size=parties)]}
    if "enters" in group:
        shared["enters"] = sorted(_times("enters", group["enters"], parties, stream("enters")))
    drawn = [
        {key: _times(key, v[key], parties, stream(f"{n}/{key}")) for key in TIMES if key in v}
        for n, v in enumerate(visits)
    ]
    alike = {key: value for key, value in group.items() if key not in ("count", "party")}
    for party in range(parties):
        names = {n: f"{group['name']} {n + 1}" for n in range(firsts[party], firsts[party + 1])}
        schedule = [{**v, **_at(party, times)} for v, times in zip(visits, drawn, strict=True)]
        for number, name in names.items():
            friends = dict.fromkeys([*names.values(), *group["friends"]])
            own = {
                "name": name,
                "friends": [other for other in friends if other != name],
                "dislikes": [other for other in group["dislikes"] if other != name],
                "whole_body": bodies is True or number < bodies,
                **{key: float(values[number]) for key, values in traits.items()},
            }
            yield alike | _at(party, shared) | own, schedule


def _at(index: int, columns: Mapping[str, Sequence[Any]]) -> Values:
    return {key: column[index] for key, column in columns.items()}


def _parties(count: int, sizes: int | list[int], rng: np.random.Generator) -> Ints:
    """The first member of each, and then `count`. The last party is those who are left."""
    least, most = _ordered("party", sizes if isinstance(sizes, list) else [sizes, sizes])
    for size in (least, most):
        check_range("party", size, 1, MAX_PARTY, "people")
    ends = np.cumsum(rng.integers(int(least), int(most) + 1, size=count))
    return np.concatenate([[0], ends[ends < count], [count]])


def _trait(key: str, given: Any, count: int, rng: np.random.Generator) -> Floats:
    from scipy.special import ndtr, ndtri

    low, high, decimals = _LIMITS[key]
    if isinstance(given, float):
        return np.full(count, given)
    if isinstance(given, list):
        for end in given:
            check_range(key, end, low, high)
        low, high = _ordered(key, given)
        values = rng.uniform(low, high, count)
    else:
        if given.keys() != {"mean", "sd"} or given["sd"] <= 0.0:
            raise InputError(f"{key} needs a mean and an sd above 0, as {{ mean = 1, sd = 0.1 }}")
        mean, sd = given["mean"], given["sd"]
        check_range(f"the mean of {key}", mean, low, high)
        shares = ndtr([max((low - mean) / sd, -SPREAD), min((high - mean) / sd, SPREAD)])
        values = mean + sd * ndtri(rng.uniform(shares[0], shares[1], count))
    return np.asarray(np.clip(values.round(int(decimals)), low, high))


def _times(key: str, given: object, count: int, rng: np.random.Generator) -> list[float]:
    if not isinstance(given, list):
        return [TIMES[key](key, given)] * count
    if len(given) != 2:
        raise InputError(f"{key} has {len(given)} values; give one, or [least, most]")
    low, high = _ordered(key, [TIMES[key](key, end) for end in given])
    return list(np.clip(rng.uniform(low, high, count).round(1), low, high).tolist())


def _ordered(key: str, ends: Sequence[float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise InputError(f"{key} runs backwards; give [least, most]")
    return ends[0], ends[1]

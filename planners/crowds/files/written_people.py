"""What tables, groups and rosters share: a person from plain values, and where it was written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from mannequin.body import Mannequin
from planners.crowds.crowd import MAX_PEOPLE
from planners.crowds.files.written_times import duration_in, time_in
from planners.crowds.people import Person, Visit
from planners.tasks import Place
from worlds.errors import InputError

MAX_VISITS = 1_000_000  # in all
MAX_MENTIONS = 10_000_000  # of places and of other people, by all the members of groups
TIMES = {"enters": time_in, "at": time_in, "until": time_in, "stay": duration_in}

_HAS_ORIGIN = re.compile(r".*? line \d+: ")
_mannequin = lru_cache(maxsize=4096)(Mannequin)  # those of one build share what is derived from it


@contextmanager
def written_in(origin: object) -> Iterator[None]:
    """As `naming`, but a message that has its own file and line is left as it is."""
    try:
        yield
    except InputError as error:
        if _HAS_ORIGIN.match(str(error)):
            raise
        raise InputError(f"{origin}: {error}") from error.__cause__


def check_size(people: int, visits: int, mentions: int = 0) -> None:
    for count, most, what in (
        (people, MAX_PEOPLE, "people"),
        (visits, MAX_VISITS, "visits"),
        (mentions, MAX_MENTIONS, "mentions of places and people"),
    ):
        if count > most:
            raise InputError(
                f"the crowd has more than the limit of {most:,} {what}; make it smaller"
            )


def mannequin_of(given: Mapping[str, Any]) -> Mannequin:
    return _mannequin(**{key: given[key] for key in ("stature", "mass") if key in given})


def visit_of(given: Mapping[str, Any], origin: str) -> Visit:
    times = {key: read(key, given[key]) for key, read in TIMES.items() if key in given}
    return Visit(_one_or_all(given["place"]), **times, origin=origin)


def person_of(given: Mapping[str, Any], schedule: Sequence[Visit], origin: str) -> Person:
    """`given` has the keys of a [[person]], with its `load` made."""
    values = {key: value for key, value in given.items() if key not in ("stature", "mass")}
    start, heading = values.pop("start"), values.pop("heading", None)
    if not isinstance(start, str):
        start = Place(start, heading)
    elif heading is not None:
        raise InputError(f"heading is for a start at a point, not at {start!r}; remove it")
    if "enters" in values:
        values["enters"] = time_in("enters", values["enters"])
    return Person(
        **values,
        start=start,
        schedule=tuple(schedule),
        mannequin=mannequin_of(given),
        origin=origin,
    )


def _one_or_all(names: Sequence[str]) -> str | tuple[str, ...]:
    return names[0] if len(names) == 1 else tuple(names)

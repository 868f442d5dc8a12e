"""Table 1: a person's properties, and a pair of runs for what each of them changes."""

from collections.abc import Callable

import numpy as np

from experiments.papers.items import Claim, Effort, Finding, Table, item
from experiments.papers.mukai.yards import BENCH, EAST, walker, watch
from planners.crowds import Visit
from worlds import InputError

APPOINTMENT = Visit("gate", at=90, until=120)
RANGES = {"character": (-1.0, 1.0), "strength": (0.0, 1.0), "rank": (0.0, 1.0)}  # theirs


def _named(name: str) -> str:
    try:
        watch([walker("a", 1, 0), walker(name, 1, 2)])
    except InputError:
        return "refused"
    return "accepted"


def _character(value: float) -> str:
    seen = watch([walker("a", 1, -3, character=0.5), walker("b", 5, 3, character=value)])
    return "they walk together" if seen.places("a", "accompanying") else "each walks alone"


def _strength(value: float) -> str:
    visit = Visit("gate", at=25, until=60)
    seen = watch([walker("a", 1, 0, visit, strength=value, leisure="bench")], (EAST, BENCH))
    return "keeps the appointment" if seen.places("a", "attending") else "takes the bench instead"


def _rank(value: float) -> str:
    seen = watch([walker("a", 1, -3, rank=0.3, friends="b"), walker("b", 6, 3, rank=value)])
    return "waits for the caller" if seen.places("b", "waiting") else "walks on"


def _schedule(due: float) -> str:
    seen = watch([walker("a", 1, 0, Visit("gate", at=due))])
    return "hurries" if seen.places("a", "hurrying") else "does not hurry"


def _leisure(places: list[str]) -> str:
    seen = watch([walker("a", 1, 0, APPOINTMENT, leisure=places)], (EAST, BENCH))
    return "sits first" if seen.places("a", "leisure") else "does not sit"


# Their name and range, our field, the run, and two values for it with their words.
PROPERTIES: tuple[tuple[str, str, str, Callable, dict], ...] = (
    ("Name", "a number", "name", _named, {"Another's": "a", "Their own": "b"}),
    ("Character", "−1 to 1", "character", _character, {"Alike": 0.52, "Unlike": -0.5}),
    ("Strength", "0 to 1", "strength", _strength, {"At 0.05": 0.05, "At 0.5": 0.5}),
    ("Social rank", "0 to 1", "rank", _rank, {"An equal": 0.3, "A senior": 0.9}),
    ("Schedule", "a list", "schedule", _schedule, {"Due in 14 s": 14, "In 60 s": 60}),
    ("Leisure time", "a list", "leisure", _leisure, {"With a bench": ["bench"], "With none": []}),
)


def _accepted(field: str) -> tuple[float, float]:
    """The least and the most that a Person takes, of the twentieths from −2 to 2."""
    taken = []
    for value in (np.arange(-40, 41) / 20).tolist():
        try:
            walker("a", 0, 0, **{field: value})
        except InputError:
            continue
        taken.append(value)
    return taken[0], taken[-1]


@item(
    "Table 1",
    "The properties of a person",
    theirs="Six properties of their human model, with the range of each.",
    differs="Their character comes from published ratings of likableness, and ours is a number "
    "that you give. The runs are our addition: two for each property, in which only it changes.",
)
def properties(effort: Effort) -> Finding:
    rows, telling = [], 0
    for name, span, field, run, values in PROPERTIES:
        outcomes = {words: run(value) for words, value in values.items()}
        telling += len(set(outcomes.values())) == len(outcomes)
        rows.append((name, span, field, *(f"{words}: {what}" for words, what in outcomes.items())))
    ranges = {field: _accepted(field) for field in RANGES}
    claims = [
        Claim(
            "The three numbers have these ranges.",
            ranges == RANGES,
            "Ours takes " + ", ".join(f"{k} {a:g} to {b:g}" for k, (a, b) in ranges.items()) + ".",
        ),
        Claim(
            "Each property has a part in what a person does.",
            telling == len(rows),
            f"The two runs differ for {telling} of the {len(rows)}.",
        ),
    ]
    header = ("Theirs", "Its values", "Our field", "One run", "The other")
    return Finding(claims, table=Table(header, rows))


ITEMS = (properties,)

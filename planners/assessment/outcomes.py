"""What an assessment found, for each person and for them all."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mannequin.body import Mannequin
from planners.assessment.population import Population
from planners.results import Result
from planners.shares import wilson
from planners.strain.value import written
from planners.tasks import Task

Standing = Literal["able", "over_limit", "impossible", "blocked", "not_found"]

STANDINGS: Mapping[Standing, str] = {
    "able": "can do it",
    "over_limit": "over a screening limit",
    "impossible": "proven impossible",
    "blocked": "a place is blocked",
    "not_found": "no motion found",
}


class Measure(NamedTuple):
    label: str
    unit: str
    digits: int
    column: str

    def written(self, value: float, limit: float | None = None) -> str:
        return written(value, self.digits, self.unit, limit)


MEASURES = {
    "back": Measure("low-back compression", "N", 0, "back_compression_n"),
    "lifting_index": Measure("NIOSH lifting index", "", 2, "lifting_index"),
    "effort": Measure("joint torque", "× strength", 2, "effort"),
    "carry": Measure("load carried", "× the acceptable", 2, "carry_index"),
    "rula": Measure("RULA score", "", 0, "rula"),
}
CAUSES = {name: measure.label for name, measure in MEASURES.items()} | {
    "strength": "the load is too heavy",
    "hold": "cannot hold the load",
    "reach": "cannot reach",
    "fit": "does not fit",
    "other": "the cause is not known",
}


@dataclass(frozen=True, eq=False)
class Outcome:
    """One person's. Those who are "able" or "over_limit" have a verified motion, with `figures`.

    For the rest `cause` is one of CAUSES, with the `value` that passes the `limit` if it is one of
    strain or strength. `notes` say, by its name, where the job is outside a method.
    """

    name: str
    person: Mannequin
    status: Standing
    cause: str = ""
    reason: str = ""
    value: float | None = None
    limit: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    result: Result | None = None  # if motions are kept

    @property
    def able(self) -> bool:
        return self.status == "able"

    @property
    def excess(self) -> float:
        """The value over the limit, or 0 where there is none."""
        return (self.value or 0.0) / (self.limit or 1.0)

    @property
    def verdict(self) -> str:
        """The status and the cause, in a few words."""
        # A limit of strength is a statistic, and no proof.
        standing = "refused" if self.cause == "strength" else STANDINGS[self.status]
        return ": ".join(filter(None, [standing, CAUSES.get(self.cause)]))


@dataclass(frozen=True, eq=False)
class Assessment:
    """`outcomes` are in the order of the population. `limits` has those that they were judged by,
    under the names of MEASURES."""

    task: Task
    population: Population
    outcomes: tuple[Outcome, ...]
    limits: Mapping[str, float]
    seed: int
    timings: Mapping[str, float] = field(default_factory=dict)  # seconds by stage, for everyone

    @property
    def able(self) -> int:
        return sum(outcome.able for outcome in self.outcomes)

    @property
    def share(self) -> float:
        """Of the people who can do the job, from 0 to 1."""
        return self.able / len(self.outcomes)

    @property
    def interval(self) -> tuple[float, float] | None:
        """For a sample, Wilson's 95% interval of the share in the whole table."""
        if self.population.drawn_from is None:
            return None
        low, high = wilson(self.share, len(self.outcomes))
        return float(low), float(high)

    @property
    def by_sex(self) -> dict[str | None, tuple[int, int]]:
        """How many can do the job, and of how many."""
        everyone = Counter(outcome.person.sex for outcome in self.outcomes)
        able = Counter(outcome.person.sex for outcome in self.outcomes if outcome.able)
        return {sex: (able[sex], everyone[sex]) for sex in sorted(everyone, key=str)}

    @property
    def groups(self) -> dict[str, list[Outcome]]:
        """The people of each verdict: the able first, and then the largest group."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault(outcome.verdict, []).append(outcome)
        return dict(sorted(groups.items(), key=lambda item: (not item[1][0].able, -len(item[1]))))

"""What two layouts cost the same people, and whether either is the better."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from planners.crowds.result import CrowdResult
from worlds.arrays import Bools, Floats

CONFIDENCE = 0.95
# A label and a unit by key. Costs are summed only where the two days are alike, and the rest over
# everyone.
COSTS = {
    "travel_kcal": ("travel energy", "kcal"),
    "travel_s": ("travel time", "s"),
    "length_m": ("distance", "m"),
    "late_s": ("lateness", "s"),
}
FAILURES = {"missed": ("visits given up", ""), "unfinished": ("people unfinished", "")}


class Measure(NamedTuple):
    """The crowd's total in each layout, as a mean over the seeds. `interval` is Student's for the
    `difference`, from the paired seeds; one seed gives none."""

    key: str
    label: str
    unit: str
    first: float
    second: float
    interval: tuple[float, float] | None

    @property
    def difference(self) -> float:
        return self.second - self.first

    @property
    def lower(self) -> int | None:
        """The layout, 0 or 1, in which it is lower by more than chance explains."""
        if self.interval is None or self.interval[0] <= 0.0 <= self.interval[1]:
            return None
        return int(self.difference < 0.0)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`values` holds 2×seeds×people for each key of `COSTS` and `FAILURES`. `results` are the runs
    with the first seed, and `faults` are the verifier's, from every run."""

    names: tuple[str, str]
    seeds: tuple[int, ...]
    values: Mapping[str, Floats]
    results: tuple[CrowdResult, CrowdResult]
    faults: tuple[str, ...] = ()

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(day.name for day in self.results[0].days)

    @property
    def solved(self) -> bool:
        """Whether everyone finished in every run, and every step passed the verifier."""
        return not self.faults and not self.values["unfinished"].any()

    @cached_property
    def alike(self) -> Bools:
        """Seeds×people: who finished in both layouts, and gave up as many visits in each. A day
        that is cut short is cheap, so only these days' costs are counted."""
        missed, unfinished = self.values["missed"], self.values["unfinished"]
        return np.asarray((missed[0] == missed[1]) & ~unfinished.any(axis=0))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        measures = {}
        for key, (label, unit) in (COSTS | FAILURES).items():
            first, second = np.where(self._counted(key), self.values[key], 0.0).sum(axis=2)
            means = float(first.mean()), float(second.mean())
            measures[key] = Measure(key, label, unit, *means, _interval(second - first))
        return measures

    def by_person(self, key: str) -> Floats:
        """2×people: the mean over the seeds that count, or NaN where none does."""
        counted = self._counted(key)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.where(counted, self.values[key], 0.0).sum(1) / counted.sum(0))

    @property
    def better(self) -> int | None:
        """The layout, 0 or 1, that costs clearly less energy or time, and not clearly more of the
        other or of lateness; and in which no more people are unfinished or visits given up."""
        cheaper = self._cheaper
        return None if cheaper is None or self.faults or self._fails_more(cheaper) else cheaper

    @property
    def verdict(self) -> str:
        """In a sentence or two."""
        if self.faults:
            return f"Neither layout is judged: {self.faults[0]}."
        failing = [
            f"{name} has more {' and '.join(more)}"
            for layout, name in enumerate(self.names)
            if (more := self._fails_more(layout))
        ]
        if not self.alike.any():
            return ". ".join(["Nobody finished the same day in both layouts", *failing]) + "."
        if len(self.seeds) < 2:
            return ". ".join(["One seed cannot tell a difference from chance", *failing]) + "."
        gains = [
            f"{name} has {' and '.join(less)}"
            for layout, name in enumerate(self.names)
            if (less := [_saving(m) for m in self._deciding if m.lower == layout])
        ]
        if self.better is not None:
            opening = f"{self.names[self.better]} is better"
            gains = [gains[0].replace(self.names[self.better], "It", 1)]
        else:
            opening = "Neither layout is better" if gains else "No difference in cost is clear"
        among = " among those who did the same in both" * (not self.alike.all())
        return ". ".join([opening, *(gain + among for gain in gains), *failing]) + "."

    @property
    def _deciding(self) -> list[Measure]:
        return [self.measures[key] for key in ("travel_kcal", "travel_s", "late_s")]

    @property
    def _cheaper(self) -> int | None:
        energy, time, lateness = (measure.lower for measure in self._deciding)
        cheaper = time if energy is None else energy
        return cheaper if {time, lateness} <= {cheaper, None} else None

    def _fails_more(self, layout: int) -> list[str]:
        totals = {key: self.values[key].sum(axis=(1, 2)) for key in FAILURES}
        return [FAILURES[key][0] for key, n in totals.items() if n[layout] > n[1 - layout]]

    def _counted(self, key: str) -> Bools:
        return self.alike if key in COSTS else np.ones_like(self.alike)


def _interval(differences: Floats) -> tuple[float, float] | None:
    from scipy.special import stdtrit

    if (count := len(differences)) < 2:
        return None
    half = stdtrit(count - 1, (1.0 + CONFIDENCE) / 2) * differences.std(ddof=1) / np.sqrt(count)
    return float(differences.mean() - half), float(differences.mean() + half)


def _saving(measure: Measure) -> str:
    share = abs(measure.difference) / max(measure.first, measure.second)
    return f"{share:.1%} less {measure.label}"

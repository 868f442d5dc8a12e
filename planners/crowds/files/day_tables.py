"""people.csv, days.csv and comparison.csv. A row's id is the one in the trajectories."""

from collections.abc import Sequence

from planners.crowds.comparison import COSTS, FAILURES, Comparison
from planners.crowds.result import Day
from planners.crowds.times import time_of_day
from planners.storage.sheets import sheet_bytes

FIGURES = ("length_m", "travel_s", "travel_kcal", "energy_kcal", "late_s", "missed", "replans")


def people_table(days: Sequence[Day]) -> bytes:
    rows = (
        (number, day.name, "yes" if day.finished else "no", *(getattr(day, key) for key in FIGURES))
        for number, day in enumerate(days, 1)
    )
    return sheet_bytes(("id", "name", "finished", *FIGURES), rows)


def days_table(days: Sequence[Day]) -> bytes:
    header = (
        "id",
        "name",
        "begins",
        "ends",
        "begins_s",
        "ends_s",
        "doing",
        "place",
        "other",
        "note",
    )
    rows = (
        (number, day.name, time_of_day(entry.begins), time_of_day(entry.ends), *entry)
        for number, day in enumerate(days, 1)
        for entry in day.entries
    )
    return sheet_bytes(header, rows)


def comparison_table(comparison: Comparison) -> bytes:
    columns = {"name": comparison.people, "seeds_counted": comparison.alike.sum(axis=0).tolist()}
    for key in COSTS | FAILURES:
        first, second = comparison.by_person(key)
        values = {"first": first, "second": second, "difference": second - first}
        columns |= {f"{key}_{name}": column.tolist() for name, column in values.items()}
    rows = zip(range(1, len(comparison.people) + 1), *columns.values(), strict=True)
    return sheet_bytes(("id", *columns), rows)

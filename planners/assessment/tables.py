"""People from tables of body sizes, such as ANSUR II's: a row for each person."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from mannequin.body import Mannequin
from mannequin.populations import MAX_PEOPLE
from planners.assessment.columns import COLUMNS, NAME, SEX, cell_of, column_of, is_unit, unit_of
from planners.assessment.population import Population
from planners.inputs.sheets import Sheet, is_number, plain
from planners.settings import check_seed
from worlds.errors import InputError, check_whole
from worlds.io.source import naming

SAMPLE = 100  # people who are drawn from a larger table
MAX_ROWS = 200_000
MAX_NAME = 80  # characters
MOST_LEFT_OUT = 0.5  # of a table's rows; past this it has been misread
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?", "unknown"}
_SUMMARIES = {"total", "sum", "mean", "average", "median", "min", "max", "sd", "std", "count"}
_SEXES = {
    **dict.fromkeys(("f", "female", "w", "woman", "women"), "female"),
    **dict.fromkeys(("m", "male", "man", "men"), "male"),
}
_NHANES_SEXES = {"1": "male", "2": "female"}  # in its column RIAGENDR

Row = tuple[int, dict[str, str]]


def read_population(
    paths: str | Path | Iterable[str | Path], *, people: int = SAMPLE, seed: int = 0
) -> Population:
    """The people of one or more CSV files; of more than `people`, a random sample of so many."""
    files = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not files:
        raise InputError("no table is given; give the path of a CSV file")
    check_whole("people", people, 1, MAX_PEOPLE)
    check_seed(seed)
    found: list[tuple[str, Mannequin]] = []
    notes: list[str] = []
    for n, path in enumerate(files):
        sheet = Sheet(path, COLUMNS, wanted="with one for the stature and one for the mass")
        if any(path.samefile(earlier) for earlier in files[:n]):
            raise InputError(f"{path}: is given twice, which would count its people twice")
        own, remarks = _people_in(sheet, MAX_ROWS - len(found))
        found += own
        notes += [f"{path.name}: {remark}." for remark in remarks]
    everyone = len(found)
    if everyone > people:
        drawn = np.random.default_rng(seed).choice(everyone, people, replace=False)
        found = [found[n] for n in np.sort(drawn)]
    names, bodies = zip(*found, strict=True)
    source = " and ".join(path.name for path in files)
    return Population(bodies, names, source, tuple(notes), everyone if everyone > people else None)


def _people_in(sheet: Sheet, most: int) -> tuple[list[tuple[str, Mannequin]], list[str]]:
    with naming(sheet.path):
        keys = column_of(sheet, "stature"), column_of(sheet, "mass")
    rows, left_out = _measured(sheet, keys, most)
    if not rows:
        raise InputError(f"{sheet.path}: has nobody with both a {keys[0]} and a {keys[1]}")
    statures, masses, units = _sizes(sheet, keys, rows)
    people = []
    for (line, row), stature, mass, sex in zip(
        rows, statures, masses, _sexes(sheet, rows), strict=True
    ):
        try:
            person = Mannequin(round(stature, 4), round(mass, 2), sex)
        except InputError:
            left_out[line] = f"{stature:.4g} m and {mass:.4g} kg are outside the model's sizes"
        else:
            people.append((_name(row) or f"{sheet.path.stem}, line {line}", person))
    notes = [f"{keys[0]} is read in {units[0]}, and {keys[1]} in {units[1]}"]
    if left_out:
        line, count = min(left_out), len(left_out)
        if count > MOST_LEFT_OUT * (count + len(people)):
            raise InputError(
                f"{sheet.origin(line)}: {left_out[line]}, and {count:,} of {count + len(people):,} "
                f"rows cannot be used; {notes[0]}, so check the headings"
            )
        first = "1 row is left out," if count == 1 else f"{count:,} rows are left out, the first"
        notes.append(f"{first} on line {line}: {left_out[line]}")
    if unknown := sum(person.sex is None for _, person in people):
        notes.append(f"{unknown:,} of its {len(people):,} people are not given as female or male")
    return people, notes


def _measured(sheet: Sheet, keys: Sequence[str], most: int) -> tuple[list[Row], dict[int, str]]:
    """The rows with both measures; and by their lines, why the others are left out."""
    rows: list[Row] = []
    left_out = {}
    for line, row in sheet.rows():
        missing = [key for key in keys if row.get(key, "").lower() in _MISSING]
        labels = [cell for cell in row.values() if cell.lower().rstrip(":") in _SUMMARIES]
        if not rows and all(is_unit(row.get(key, "")) for key in keys):
            sheet.units |= {key: row[key] for key in keys}  # A row of units under the header.
        elif labels:
            left_out[line] = f"{labels[0]!r} is no person"
        elif missing:
            left_out[line] = f"it has no {missing[0]}"
        elif len(rows) < most:
            rows.append((line, row))
        else:
            raise InputError(f"{sheet.path}: makes over {MAX_ROWS:,} people; give a part of them")
    return rows, left_out


def _sizes(
    sheet: Sheet, keys: Sequence[str], rows: Sequence[Row]
) -> tuple[list[float], list[float], list[str]]:
    """Metres, kilograms, and the units that they were read in."""
    sizes: list[list[float]] = []
    units = []
    for measure, key in zip(("stature", "mass"), keys, strict=True):
        cells = []
        for line, row in rows:
            with naming(sheet.origin(line)):
                cells.append(cell_of(sheet, key, row[key]))
        with naming(sheet.path):
            units.append(unit_of(sheet, key, cells, *sizes))
        sizes.append([cell.converted(measure, units[-1]) for cell in cells])
    return sizes[0], sizes[1], units


def _sexes(sheet: Sheet, rows: Sequence[Row]) -> Iterator[str | None]:
    key = next((key for key in SEX if key in sheet.units), "")
    for line, row in rows:
        word = plain(row.get(key, "")).rstrip(".")
        if key == "riagendr":
            yield _NHANES_SEXES.get(word.removesuffix(".0"))
        elif is_number(word) or word == "h":  # Beside an H, M may be mujer.
            raise InputError(
                f"{sheet.origin(line)}: {key} is {row[key][:60]!r}, and surveys differ on what "
                "such codes mean; write female or male, or begin the heading with # to skip it"
            )
        else:
            yield _SEXES.get(word)


def _name(row: dict[str, str]) -> str:
    return next((row[key] for key in NAME if key in row), "")[:MAX_NAME]

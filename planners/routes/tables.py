"""Ways side by side: as figures, as CSV and as text."""

import csv
import io
from collections.abc import Mapping

from planners.routes.ways import Way

HEADER = ("way", "metres", "minutes", "climb_m", "descent_m", "kcal", "rest_minutes")
_DECIMALS = (1, 2, 1, 1, 2, 2)


def figures(way: Way) -> dict[str, float]:
    """A way's totals, by the names of its attributes."""
    names = ("length_m", "duration_s", "energy_kcal", "climb_m", "descent_m", "rest_s", "slowed_m")
    return {name: getattr(way, name) for name in names}


def as_csv(ways: Mapping[str, Way]) -> bytes:
    text = io.StringIO()
    rows = ((name, *(round(value, 3) for value in _row(way))) for name, way in ways.items())
    csv.writer(text).writerows([HEADER, *rows])
    return text.getvalue().encode()


def as_cells(ways: Mapping[str, Way]) -> list[list[str]]:
    """A heading, and a row of rounded figures for each way."""
    rows = [[name.replace("_m", " m") for name in HEADER]]
    for name, way in ways.items():
        rows.append([name, *(f"{v:,.{n}f}" for v, n in zip(_row(way), _DECIMALS, strict=True))])
    return rows


def as_text(ways: Mapping[str, Way]) -> str:
    return aligned(as_cells(ways))


def aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )


def _row(way: Way) -> tuple[float, ...]:
    minutes, resting = way.duration_s / 60.0, way.rest_s / 60.0
    return way.length_m, minutes, way.climb_m, way.descent_m, way.energy_kcal, resting

"""A table as a CSV file that a spreadsheet can open safely."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

_FORMULA = ("=", "+", "-", "@")  # with which a spreadsheet would run a cell


def sheet_bytes(
    header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 3
) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_cell(value, decimals) for value in row] for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object, decimals: int) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA) else value
    if isinstance(value, float):
        return "" if math.isnan(value) else round(value, decimals)
    return value

"""ESRI ASCII grids, parsed a piece at a time."""

import io
import json
import math
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.maps import checks, sidecars
from worlds.io.maps.grid import Grid, erase
from worlds.raster import Transform

PIECE = 1 << 18  # characters

_FIELD = re.compile(
    r"\s*(ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|d[xy]|nodata(?:_value)?)"
    r"[\s=:]+(\S+)",
    re.IGNORECASE,
)
# NaN as Windows' C library, R and GRASS write it.
_NO_VALUE = re.compile(r"[-+]?(1\.#(ind|qnan|inf)\d*|nan\(ind\))|na|null|\*", re.IGNORECASE)
# A comma that cannot part thousands, as those of 1201,500 and 0,125 and 2,5 cannot.
_DECIMAL_COMMA = re.compile(r",(?:(?<=\d{4},)|(?<=[ -]0,)|(?!\d{3}\b))")


def read(path: Path) -> Grid:
    with checks.opened(path) as file:
        encoding = json.detect_encoding(file.read(4))  # any Unicode text that opens with ASCII
        file.seek(0)
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            pieces = _unambiguous(_pieces(text))
            header, rest = _header(next(pieces))
            rows, columns = _count(header, "nrows"), _count(header, "ncols")
            checks.check_size(rows, columns, checks.MAX_TERRAIN_CELLS)
            transform = _transform(header, rows)
            values = _values(chain([rest], pieces), rows, columns)
    if "nodata" in header:
        erase(values, header["nodata"])
    return sidecars.completed(Grid(values, transform), path)


def _pieces(text: io.TextIOWrapper) -> Iterator[str]:
    """The text on one line, in pieces that end between values."""
    rest = ""
    while piece := text.read(PIECE):
        piece = rest + piece
        for blank in "\n\t;\x1a\ufeff":
            piece = piece.replace(blank, " ")
        whole, _, rest = piece.rpartition(" ")
        if len(rest) > PIECE:
            raise InputError("has no spaces between its values; export it as an ESRI ASCII grid")
        yield whole
    yield rest


def _unambiguous(pieces: Iterator[str]) -> Iterator[str]:
    """The same pieces. At their end, refuse commas that might all part thousands."""
    example, decimal = "", False
    for piece in pieces:
        if not decimal and (at := piece.find(",")) >= 0:
            example = example or piece[:at].rpartition(" ")[2] + piece[at : at + 4]
            decimal = bool(_DECIMAL_COMMA.search(f" {piece}"))
        yield piece
    if example and not decimal:
        raise InputError(
            f"has numbers such as {example!r}, whose comma may mark decimals or thousands; "
            "replace the commas with points, or remove them"
        )


def _header(text: str) -> tuple[dict[str, float], str]:
    header: dict[str, float] = {}
    end = 0
    while field := _FIELD.match(text, end):
        key = field[1].lower().replace("centre", "center").removesuffix("_value")
        if key in header:
            raise InputError(f"the header gives {field[1]} twice; keep one")
        if (number := _number(field[2])) is None:
            raise checks.wrong(field[1], field[2], "give a number")
        header[key], end = number, field.end()
    if not header:
        raise InputError(
            f"opens with {text.strip()[:30]!r}, not with ncols or nrows and a space; remove what "
            "is above the header, or export it as an ESRI ASCII grid"
        )
    return header, text[end:]


def _count(header: dict[str, float], key: str) -> int:
    count = header.get(key)
    if count is None or not (count.is_integer() and count > 0):
        raise checks.wrong(key, count, "the header must give it as a positive whole number")
    return int(count)


def _transform(header: dict[str, float], rows: int) -> Transform:
    def axis(name: str) -> tuple[float, float]:
        key = f"d{name}" if f"d{name}" in header else "cellsize"
        size = header.get(key)
        if size is None or not 0.0 < size < math.inf:
            raise checks.wrong(key, size, "the header must give it as a positive number")
        edge = header.get(f"{name}llcorner", header.get(f"{name}llcenter", math.nan) - size / 2)
        if not math.isfinite(edge):
            raise InputError(f"the header has no {name}llcorner or {name}llcenter; add one")
        return size, edge

    (dx, left), (dy, bottom) = axis("x"), axis("y")
    return (dx, 0.0, left, 0.0, -dy, bottom + rows * dy)


def _values(pieces: Iterator[str], rows: int, columns: int) -> NDArray[np.float32]:
    values = np.empty(rows * columns, np.float32)
    count = 0
    for piece in filter(str.strip, pieces):
        numbers = _numbers(piece, count, columns)
        if count + len(numbers) <= len(values):
            values[count : count + len(numbers)] = numbers
        count += len(numbers)
    if count != len(values):
        raise InputError(
            f"has {count:,} values, but ncols × nrows is {len(values):,}; correct the header"
            + (", or copy the file again if it was cut short" if count < len(values) else "")
        )
    return values.reshape(rows, columns)


def _numbers(piece: str, before: int, columns: int) -> NDArray[np.float32]:
    if "," in piece and "." in piece:
        raise InputError(
            "has both commas and points in its values; part them with spaces, and use one "
            "decimal mark and no thousands separator"
        )
    try:
        return np.loadtxt([piece.replace(",", ".")], np.float32, comments=None, ndmin=1)
    except ValueError:
        words = piece.split()
    numbers = list(map(_number, words))
    if None in numbers:
        index = numbers.index(None)
        row, column = divmod(before + index, columns)
        place = f"the value in row {row + 1}, column {column + 1}"
        raise checks.wrong(place, words[index], "give numbers with spaces between them")
    return np.array(numbers, np.float32)


def _number(word: str) -> float | None:
    try:
        return float(word.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan if _NO_VALUE.fullmatch(word) else None

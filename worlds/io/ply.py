"""PLY files, ASCII and binary in either byte order."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from worlds.arrays import Ints
from worlds.io.model import (
    Model,
    as_color,
    check_size,
    cut_short,
    damaged,
    numbers_in,
    vertex_indices,
)
from worlds.io.polygons import strip, triangulate
from worlds.io.source import decode
from worlds.world import DEFAULT_COLOR, Color, Part

_SNIFF_BYTES = 65536  # room for any header
_TYPES = {
    **dict.fromkeys(("char", "int8"), "i1"),
    **dict.fromkeys(("uchar", "uint8"), "u1"),
    **dict.fromkeys(("short", "int16"), "i2"),
    **dict.fromkeys(("ushort", "uint16"), "u2"),
    **dict.fromkeys(("int", "int32"), "i4"),
    **dict.fromkeys(("uint", "uint32"), "u4"),
    **dict.fromkeys(("float", "float32"), "f4"),
    **dict.fromkeys(("double", "float64"), "f8"),
    "int64": "i8",
    "uint64": "u8",
}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


class _Property(NamedTuple):
    name: str
    dtype: np.dtype
    size_dtype: np.dtype | None  # of the length that comes first, if it is a list


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[_Property]


class _Column(NamedTuple):
    values: NDArray[Any]  # of all rows, one after another
    sizes: Ints  # values in each row


def read(content: bytes, path: Path) -> Model:
    """One part, in the mean colour of its faces or vertices."""
    opening = decode(content[:_SNIFF_BYTES])
    form, elements = _header(opening)
    if form == "ascii":
        # As doubles, text is laid out just as a binary body is, and one reader serves both.
        text = re.split(r"(?im)^[^\S\n]*+end_header", decode(content), maxsplit=1)[1]
        body = numbers_in(text, "its body").tobytes()
    else:
        end = re.search(rb"(?im)^[ \t]*end_header[ \t]*(\r\n|\n|\r)", content)
        if end is None:
            raise cut_short("nothing follows its header")
        body = content[end.end() :]
    tables, at = {}, 0
    for element in elements:
        tables[element.name], at = _table(body, at, element)
    if body[at:].strip(b"" if form == "ascii" else b"\0\r\n "):
        raise damaged("it holds more data than its header counts")
    points = tables.get("vertex", {})
    if not all(axis in points and points[axis].sizes.max(initial=1) == 1 for axis in "xyz"):
        raise damaged("its vertices have no x, y and z")
    if len({len(points[axis].values) for axis in "xyz"}) > 1:
        raise damaged("its vertices do not all have x, y and z")
    vertices = np.column_stack([points[axis].values for axis in "xyz"]).astype(np.float64)
    faces = [np.empty((0, 3), dtype=np.int64)]
    if tables.get("face"):
        values, sizes = _corners(tables["face"])
        faces.append(triangulate(vertices, vertex_indices(values, len(vertices), "a face"), sizes))
    if tables.get("tristrips"):
        faces += _strips(_corners(tables["tristrips"]), len(vertices))
    color = _color(tables.get("face", {})) or _color(points) or DEFAULT_COLOR
    return Model([Part(path.stem, vertices, np.concatenate(faces), color)])


def _header(opening: str) -> tuple[str, list[_Element]]:
    lines = opening.lstrip().split("\n")
    if lines[0].strip().lower() != "ply":
        raise damaged("it does not start with 'ply', so it is not a PLY file")
    form = ""
    elements: list[_Element] = []

    def dtype(name: str) -> np.dtype:
        return np.dtype(_BYTE_ORDERS[form] + ("f8" if form == "ascii" else _TYPES[name]))

    for number, line in enumerate(lines[1:], start=2):
        match line.lower().split():
            case ["end_header"] if form:
                return form, elements
            case ["format", name, _] if name in _BYTE_ORDERS:
                form = name
            case ["element", name, rows] if form and re.fullmatch("[0-9]{1,18}", rows):
                elements.append(_Element(name, int(rows), []))
                if name == "face":
                    check_size(triangles=int(rows))
                check_size(vertices=int(rows))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append(_Property(name, dtype(kind), None))
            case ["property", "list", size, kind, name] if elements and {size, kind} <= {*_TYPES}:
                elements[-1].properties.append(_Property(name, dtype(kind), dtype(size)))
            case [] | ["comment" | "obj_info" | "created", *_]:
                pass
            case _ if number < len(lines):
                raise damaged(f"line {number} of its header is {line[:60]!r}")
    raise cut_short("its header has no 'end_header'")


def _table(body: bytes, at: int, element: _Element) -> tuple[dict[str, _Column], int]:
    """The columns of an element that starts at byte `at`, and the byte after it."""
    properties = element.properties
    if not element.rows or not properties:
        return {p.name: _Column(np.empty(0), np.empty(0, np.int64)) for p in properties}, at
    # Nearly always every row has the layout of the first, and numpy can read them all at once.
    first, row_end = _row(body, at, element)
    end = at + element.rows * (row_end - at)
    if end <= len(body):
        columns = {}
        for (name, dtype, size_dtype), (start, size) in zip(properties, first, strict=True):
            if size_dtype is not None:
                where = start - size_dtype.itemsize
                if (
                    np.ndarray(element.rows, size_dtype, body, where, (row_end - at,)) != size
                ).any():
                    break
            strides = (row_end - at, dtype.itemsize)
            values = np.ndarray((element.rows, size), dtype, body, start, strides)
            columns[name] = _Column(values.ravel(), np.full(element.rows, size))
        else:
            return columns, end
    elif all(p.size_dtype is None for p in properties):
        raise _ends_inside(element)
    return _ragged_table(body, at, element)


def _ragged_table(body: bytes, at: int, element: _Element) -> tuple[dict[str, _Column], int]:
    spans = []
    for _ in range(element.rows):
        row, at = _row(body, at, element)
        spans.append(row)
    columns = {}
    for (name, dtype, _), column in zip(element.properties, zip(*spans, strict=True), strict=True):
        packed = b"".join(body[start : start + size * dtype.itemsize] for start, size in column)
        columns[name] = _Column(np.frombuffer(packed, dtype), np.array([n for _, n in column]))
    return columns, at


def _row(body: bytes, at: int, element: _Element) -> tuple[list[tuple[int, int]], int]:
    """The first byte and the number of values of each property in a row, and the row's end."""
    spans = []
    for _, dtype, size_dtype in element.properties:
        size = 1
        if size_dtype is not None:
            if at + size_dtype.itemsize > len(body):
                raise _ends_inside(element)
            given = np.frombuffer(body, size_dtype, 1, at).item()
            if given < 0 or given % 1 != 0:
                raise damaged(f"a list in its {element.name} data has the length {given}")
            size, at = int(given), at + size_dtype.itemsize
        spans.append((at, size))
        at += size * dtype.itemsize
    if at > len(body):
        raise _ends_inside(element)
    return spans, at


def _ends_inside(element: _Element) -> Exception:
    return cut_short(f"it ends before the last of its {element.rows:,} {element.name} rows")


def _corners(table: dict[str, _Column]) -> _Column:
    for name in ("vertex_indices", "vertex_index"):
        if name in table:
            return table[name]
    raise damaged("its faces have no vertex_indices")


def _strips(column: _Column, vertex_count: int) -> list[Ints]:
    check_size(triangles=len(column.values) - 2 * len(column.sizes))
    # Within a row, −1 starts a new strip.
    breaks = np.union1d(np.cumsum(column.sizes), np.flatnonzero(column.values == -1))
    runs = np.split(column.values, breaks)
    return [strip(vertex_indices(run[run != -1], vertex_count, "a strip")) for run in runs]


def _color(table: dict[str, _Column]) -> Color | None:
    channels = [table[name].values for name in ("red", "green", "blue") if name in table]
    if len(channels) < 3 or not all(len(channel) for channel in channels):
        return None
    full = 255 if channels[0].dtype.kind != "f" or max(map(np.max, channels)) > 1 else 1
    return as_color([channel.mean() / full for channel in channels])

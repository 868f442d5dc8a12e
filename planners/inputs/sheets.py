"""Tables of named columns in CSV files, read however a spreadsheet saved them."""

import csv
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from planners.inputs.task_problems import choices
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError
from worlds.io.source import MEGABYTE, decode, naming, read_bytes

MAX_SHEET_BYTES = 50 * MEGABYTE
MAX_TITLE = 50  # rows above the header
MAX_COLUMNS = 16_384  # as in a spreadsheet
DELIMITERS = ",;\t|"
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")  # columns that are not read

_HEADING = re.compile(r"(.*?) ?(?:[(\[](.*)[)\]])?")
_NUMBER = re.compile(r"[+-]?(?:\d++[.,]?\d*+|[.,]\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[+-]?\d{1,3}([., '])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")  # as 1,250.5
_SPACED = re.compile(r"[+-]?\d{1,3}([ '])\d{3}(?:\1\d{3})*")  # as 1 250
_LINE, _END = re.compile(r".*\n|.+"), "\ufeff"  # which decoding leaves nowhere in the text
# A terminal's colours, or the padding of a fixed width.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Sheet:
    """`columns` has the units that each column's heading may name. The header is the first row
    with two of them. Every error names the file, and the line if there is one.

    A table that was made for another purpose has `wanted`, which says in words what it needs.
    Its other columns are passed over, and its units are the caller's to check.
    """

    def __init__(
        self, path: Path, columns: Mapping[str, tuple[str, ...]], wanted: str = ""
    ) -> None:
        self.path, self._columns, self._wanted = path, columns, wanted
        with naming(path):
            content = read_bytes(path, MAX_SHEET_BYTES)
            if content.startswith(_WORKBOOKS):
                raise InputError("is a workbook; save its sheet as CSV")
            self._text = _CONTROLS.sub("", unicodedata.normalize("NFC", decode(content)))
        self._header_line, self._delimiter, self._header = self._find_header()
        self._headings = [_heading(cell) for cell in self._header]
        self.units = dict(self._headings)
        with naming(self.origin(self._header_line)):
            self._check_headings()

    def origin(self, line: int) -> str:
        return f"{self.path} line {line}"

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line, and its cells that are not empty."""
        keys = [key for key, _ in self._headings]
        for line, cells in self._cells(self._delimiter):
            row = {}
            # The header comes again where sheets were joined end to end.
            if line <= self._header_line or cells == self._header:
                continue
            for column, cell in enumerate(cells, 1):
                key = keys[column - 1] if column <= len(keys) else None
                if cell and not key and (key is None or not self._wanted):
                    raise InputError(
                        f"{self.origin(line)}: {cell[:60]!r} is in column {column}, which has no "
                        f"heading; give it one, or quote the cell that holds {self._delimiter!r}"
                    )
                if cell and key and key in self._columns:
                    row[key] = cell
            if row:
                yield line, row

    def number(self, key: str, cell: str, *, large: bool = False) -> float:
        """With a decimal point or comma. Only a `large` one may have thousands."""
        text = plain(cell).replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
        if grouped := _GROUPED.fullmatch(text) or (large and _SPACED.fullmatch(text)):
            text = text.replace(grouped[1], "")
        if not is_number(text) or not abs(value := float(text.replace(",", "."))) <= MAX_COORDINATE:
            raise InputError(f"{key} is {cell[:60]!r}; give a plain number, as 12 or 1.5")
        marked = _THOUSANDS.fullmatch(text) if large and not grouped else None
        if marked and marked[1] != (decimal := ",."[self._delimiter != ";"]):
            raise InputError(
                f"{key} is {cell!r}, which may be thousands or a fraction; write "
                f"{text.replace(marked[1], '')} or {text.replace(marked[1], decimal)}"
            )
        return value

    def _cells(self, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        # The line that is added comes back as a row of its own, unless a quote is never closed.
        lines = itertools.chain(map(re.Match.group, _LINE.finditer(self._text)), [_END])
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if cells == [_END]:
                    return
                if cells and cells[-1].endswith(_END):
                    raise csv.Error("a quote is never closed")
                if len(cells) > MAX_COLUMNS:
                    raise InputError(
                        f"{self.origin(line)}: has over {MAX_COLUMNS:,} columns; remove some"
                    )
                yield line, [cell and " ".join(cell.split()) for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(f"{self.origin(line)}: {error}; check its quotes") from None

    def _find_header(self) -> tuple[int, str, list[str]]:
        found = [
            (line, delimiter, cells)
            for delimiter in DELIMITERS
            for line, cells in itertools.islice(self._cells(delimiter, strict=False), MAX_TITLE)
            if sum(_heading(cell)[0] in self._columns for cell in cells) >= 2
        ]
        if not found:
            raise InputError(
                f"{self.path}: has no header; begin with a row of column names, "
                + (self._wanted or f"out of {', '.join(self._columns)}")
            )
        return min(found)

    def _check_headings(self) -> None:
        keys = [key for key, _ in self._headings]
        for key, unit in self._headings:
            if not key or key in NOTES or key.startswith("#"):
                continue
            if key not in self._columns and self._wanted:
                continue
            if key not in self._columns:
                raise InputError(
                    f"there is no column {key[:60]!r} (one whose heading begins with # is "
                    f"skipped); {choices(key, self._columns)}"
                )
            if keys.count(key) > 1:
                raise InputError(f"two columns are headed {key!r}; keep one")
            if unit and not self._wanted and unit not in self._columns[key]:
                fix = f"give it in {units[0]}" if (units := self._columns[key]) else "remove that"
                raise InputError(f"the column {key} is in {unit[:60]!r}; {fix}")


def plain(cell: str) -> str:
    """In lower case, with the usual letters and digits for full-width ones."""
    return "".join(chr(ord(c) - 0xFEE0) if "\uff01" <= c <= "\uff5e" else c for c in cell).lower()


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _heading(cell: str) -> tuple[str, str]:
    """The name and the unit: load_mass and kg, for "Load mass (kg)"."""
    found = _HEADING.fullmatch(plain(cell[:200]))
    name, unit = found.groups("") if found else ("", "")
    return re.sub(r"[ ,/-]+", "_", name), unit.strip()

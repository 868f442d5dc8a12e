"""STL files, binary and ASCII."""

import re
from pathlib import Path

import numpy as np

from worlds.arrays import Floats
from worlds.io.model import WORDS_AT_ONCE, Model, check_size, cut_short, damaged, numbers
from worlds.io.source import decode
from worlds.world import Part

_HEADER_BYTES = 84
_SNIFF_BYTES = 1024
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])

_SOLID = re.compile(r"\s*solid(.*?(?=\sfacet normal\s)|.*)", re.IGNORECASE)
_END_SOLID = re.compile(r"end ?solid[^\n]*\s*", re.IGNORECASE)
_VERTEX = r"vertex\s+(\S+)\s+(\S+)\s+(\S+)\s+"
_NORMAL = r"(?:(?!outer\s)\S++\s++){0,4}+"
_TEXT_FACET = re.compile(
    rf"\s*+facet\s++{_NORMAL}outer\s+loop\s+{_VERTEX * 3}end ?loop\s+end ?facet", re.IGNORECASE
)
_COLOR_LINE = re.compile(r"\s*(color\s[^\n]*\s*)?", re.IGNORECASE)


def read(content: bytes, path: Path) -> Model:
    """A part for each solid of a text file, or one for a binary file."""
    count = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    spare = len(content) - _HEADER_BYTES - count * _FACET.itemsize
    # Binary headers often start with "solid" too, so the size and the zero bytes decide.
    opening = decode(content[:_SNIFF_BYTES])
    if spare != 0 and "\0" not in opening and _SOLID.match(opening):
        return Model(_solids(decode(content).rstrip("\0"), path.stem))
    if "\0" not in opening and spare != 0:
        raise damaged("it is text that does not start with 'solid', so it is not an STL file")
    if spare < 0:
        raise cut_short(f"{-spare:,} bytes of the {count:,} triangles in its header are missing")
    if spare >= _FACET.itemsize:
        raise damaged(f"it holds more than the {count:,} triangles that its header counts")
    check_size(triangles=count)
    facets = np.frombuffer(content, _FACET, count, _HEADER_BYTES)
    return Model([_part(path.stem, facets["corners"].astype(np.float64))])


def _solids(text: str, stem: str) -> list[Part]:
    check_size(triangles=text.count("outer") + text.count("OUTER"))
    parts, at = [], 0
    while at < len(text):
        start = _SOLID.match(text, at)
        if start is None:
            raise damaged(f"line {_line(text, at)} should start a solid")
        name = start[1].strip().strip('"') or stem
        at = _skip_color(text, start.end())
        what, pieces, words = f"solid {name[:80]!r}", [], list[str]()
        while facet := _TEXT_FACET.match(text, at):
            words += facet.groups()
            at = facet.end()
            if len(words) >= WORDS_AT_ONCE:
                pieces.append(numbers(words, what))
                words.clear()
        at = _skip_color(text, at)
        end = _END_SOLID.match(text, at)
        if end is None and not _END_SOLID.search(text, at):
            raise cut_short(f"{what} has no 'endsolid'")
        if end is None:
            raise damaged(f"line {_line(text, at)} should start a facet of three vertices")
        parts.append(_part(name, np.concatenate([*pieces, numbers(words, what)])))
        at = end.end()
    return parts


def _skip_color(text: str, at: int) -> int:
    """The place after any white space, and the colour line that some exporters add."""
    skipped = _COLOR_LINE.match(text, at)
    return skipped.end() if skipped else at


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _part(name: str, corners: Floats) -> Part:
    vertices = corners.reshape(-1, 3)
    return Part(name, vertices, np.arange(len(vertices)).reshape(-1, 3))

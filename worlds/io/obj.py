"""Wavefront OBJ files, with colours from their material libraries where those can be read."""

import re
from array import array
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from worlds.arrays import Ints
from worlds.errors import InputError
from worlds.io.model import (
    Model,
    as_color,
    check_size,
    cut_short,
    damaged,
    not_a_number,
    vertex_indices,
)
from worlds.io.polygons import triangulate
from worlds.io.source import MEGABYTE, decode, read_bytes
from worlds.io.spelling import as_on_disk
from worlds.world import Color, Part

MAX_LIBRARY_BYTES = 10 * MEGABYTE
MAX_LIBRARIES = 100  # any more are not read

# Any other statement is refused: it could be geometry that would otherwise go missing.
_IGNORED = (
    {"vt", "vn", "vp", "vc", "s", "mg", "lod", "bevel", "c_interp", "d_interp", "usemap", "maplib"}
    | {"shadow_obj", "trace_obj", "ctech", "stech", "cstype", "deg", "bmat", "step", "curv2"}
    | {"parm", "trim", "hole", "scrv", "sp", "end", "con"}
)
# A run of plain lines of one kind; or geometry continued by backslashes; or any one line.
_BLOCK = re.compile(
    r"(?P<keyword>v|vt|vn|f) [^\n#\\]*+\n(?:(?P=keyword) [^\n#\\]*+\n){3,20000}+"
    r"|[ \t]*+(?:v|vt|vn|f|l)[ \t](?:[^\n#\\]*+\\\n)++[^\n]*+\n?"
    r"|[^\n]*+\n?"
)
_WINDOWS_NAN = re.compile(r"-?1[.,]#(?:IN[DF]|[QS]NAN|[IJQR]O?\b)\w*")  # where # starts no comment
_AFTER_VERTEX_INDEX = re.compile(r"/\S*")


@dataclass
class _Group:
    """The faces that share a name. Corners count from 1, as in the file."""

    corners: array = field(default_factory=lambda: array("q"))
    sizes: array = field(default_factory=lambda: array("q"))
    materials: Counter[str] = field(default_factory=Counter)


class _Statements:
    """What the lines read so far have defined."""

    def __init__(self, stem: str) -> None:
        self.coordinates = array("d")
        self.colors: dict[int, list[str]] = {}
        self.groups: dict[str, _Group] = defaultdict(_Group)
        self.libraries: list[str] = []
        self.loose: list[int] = []  # the corners of lines and points
        self.last_run = 0  # the first vertex of the latest unbroken run of vertices
        self.ends_in_vertices = False
        self._stem = self._name = stem
        self._object = self._material = ""

    def add(self, keyword: str, words: list[str]) -> None:
        if keyword == "v":
            if len(words) >= 6:
                self.colors[len(self.coordinates) // 3] = words[3:6]
            self._add_vertices(words[:3])
        elif keyword == "f" and len(words) == 2:  # as Blender once wrote an edge
            self.loose += self._absolute(_indices(words))
        elif keyword in ("f", "fo"):
            self._add_faces(_indices(words), 1)
        elif keyword in ("l", "p", "curv"):
            self.loose += self._absolute(_indices(words[2:] if keyword == "curv" else words))
        elif keyword == "o":
            self._object = " ".join(words)
            self._name = self._object or self._stem
        elif keyword == "g":
            group = "" if words in (["default"], ["off"], ["(null)"]) else " ".join(words)
            names = dict.fromkeys(name for name in (self._object, group) if name)
            self._name = "/".join(names) or self._stem
        elif keyword == "usemtl":
            self._material = " ".join(words)
        elif keyword == "mtllib":
            self.libraries += [" ".join(words), *words]  # one name with spaces, or several
        elif keyword == "surf":
            raise InputError("has free-form surfaces; export it as a polygon mesh")
        elif keyword not in _IGNORED:
            raise LookupError(f"starts with {keyword[:40]!r}, which is not an OBJ statement")

    def add_run(self, keyword: str, text: str, lines: int) -> bool:
        """Add many lines at once, which is faster. False if they must be added one by one."""
        if keyword in _IGNORED:
            return True
        words = (_AFTER_VERTEX_INDEX.sub("", text) if keyword == "f" else text).split()
        size = len(words) // lines - 1
        if size < 3 or words[:: size + 1] != [keyword] * lines or (keyword == "v" and size > 3):
            return False
        del words[:: size + 1]
        try:
            if keyword == "v":
                self._add_vertices(words)
            else:
                self._add_faces(list(map(int, words)), lines)
        except (ValueError, OverflowError):
            return False
        return True

    def _add_vertices(self, words: list[str]) -> None:
        if len(words) < 3:
            raise LookupError("has a vertex with fewer than three coordinates")
        if not self.ends_in_vertices:
            self.last_run, self.ends_in_vertices = len(self.coordinates) // 3, True
        self.coordinates.fromlist(list(map(float, words)))

    def _add_faces(self, corners: list[int], count: int) -> None:
        if len(corners) < 3:
            raise LookupError("has a face with fewer than three corners")
        group = self.groups[self._name]
        group.corners.fromlist(self._absolute(corners))
        group.sizes.fromlist([len(corners) // count] * count)
        group.materials[self._material] += count

    def _absolute(self, corners: list[int]) -> list[int]:
        self.ends_in_vertices = False
        if min(corners, default=0) < 0:
            after_last = len(self.coordinates) // 3 + 1
            return [corner + after_last if corner < 0 else corner for corner in corners]
        return corners


def read(content: bytes, path: Path) -> Model:
    """A part for each object and group, named "object/group" where a face has both."""
    text = decode(content)
    check_size(triangles=text.count("\nf "), vertices=text.count("\nv "))
    found = _parse(text, path.stem)
    vertices = np.array(found.coordinates).reshape(-1, 3)
    check_size(triangles=sum(len(g.corners) - 2 * len(g.sizes) for g in found.groups.values()))
    if not np.isfinite(vertices).all():
        first = np.flatnonzero(~np.isfinite(vertices).all(axis=1))[0] + 1
        raise damaged(f"vertex {first} is not a finite number")
    materials = _material_colors(path.parent, found.libraries)
    parts, used = [], np.zeros(len(vertices), dtype=bool)
    for name, group in found.groups.items():
        corners = vertex_indices(np.array(group.corners) - 1, len(vertices), f"a face of {name!r}")
        own, corners = np.unique(corners, return_inverse=True)
        used[own] = True
        faces = triangulate(vertices[own], corners, np.array(group.sizes))
        color = materials.get(group.materials.most_common(1)[0][0])
        parts.append(Part(name, vertices[own], faces, color or _vertex_color(found, own)))
    used[[corner - 1 for corner in found.loose if 0 < corner <= len(used)]] = True
    if parts:
        _check_ending(text, found, bool(used[found.last_run :].all()))
    return Model(parts)


def _parse(text: str, stem: str) -> _Statements:
    found = _Statements(stem)
    number = 1
    for block in _BLOCK.finditer(text):
        lines = block[0].count("\n")
        if block["keyword"] is None:
            _add_line(found, block[0].replace("\\\n", " "), number)
        elif not found.add_run(block["keyword"], block[0], lines):
            for offset, line in enumerate(block[0].split("\n")):
                _add_line(found, line + "\n", number + offset)
        number += lines
    return found


def _add_line(found: _Statements, line: str, number: int) -> None:
    words = line.split()
    if not words or words[0][0] == "#":
        return
    keyword = words[0].lower()
    if keyword in ("v", "f", "l", "p"):
        if keyword == "v" and (found_nan := _WINDOWS_NAN.search(line)):
            raise damaged(f"line {number} has {found_nan[0][:40]!r}, which is not a finite number")
        words = line.partition("#")[0].split()
    try:
        found.add(keyword, words[1:])
    except InputError:
        raise
    except LookupError as error:
        if not line.endswith("\n") and number > 1:
            raise cut_short(f"its last line {error}") from None
        raise damaged(f"line {number} {error}") from None
    except (ValueError, OverflowError):
        values = (word.partition("/")[0] for word in words[1:])
        raise not_a_number(values, f"line {number}") from None


def _indices(words: list[str]) -> list[int]:
    return [int(word.partition("/")[0]) for word in words]


def _check_ending(text: str, found: _Statements, last_run_is_used: bool) -> None:
    """OBJ has no counts and no end mark, so look for the signs that a cut leaves."""
    if found.ends_in_vertices and not last_run_is_used:
        raise InputError(
            "seems truncated: it ends with vertices that no face uses; export or copy it again, "
            "or if they are only loose points, delete those last `v` lines"
        )
    last = text[text.rfind("\n") + 1 :].partition("#")[0].split()
    if not last:
        return
    uneven = last[0] == "f" and (
        len(last) < 4 or last[-1].count("/") != last[1].count("/") or text[-1] == "/"
    )
    if uneven or not last_run_is_used:
        raise InputError(
            "looks truncated: it stops in mid-line with its last faces missing; export or copy "
            "it again, or end it with a line break if it is whole"
        )


def _vertex_color(found: _Statements, vertices: Ints) -> Color:
    given = (
        [found.colors[i] for i in vertices.tolist() if i in found.colors] if found.colors else []
    )
    with suppress(ValueError):
        if given:
            mean = np.array(given, dtype=float).mean(axis=0)
            return as_color(mean / 255 if mean.max() > 1 else mean)
    return as_color(None)


def _material_colors(folder: Path, libraries: list[str]) -> dict[str, Color]:
    colors, name = {}, ""
    for library in list(dict.fromkeys(libraries))[:MAX_LIBRARIES]:
        relative = Path(library.replace("\\", "/"))
        # An absolute path is another machine's, or a network share: look beside the file.
        path = folder / (relative.name if relative.anchor else relative)
        try:
            text = decode(read_bytes(as_on_disk(path), MAX_LIBRARY_BYTES))
        except InputError:
            continue
        for keyword, *words in filter(None, map(str.split, text.split("\n"))):
            if keyword == "newmtl":
                name = " ".join(words)
            elif keyword.lower() == "kd":
                colors[name] = as_color(words)
    return colors

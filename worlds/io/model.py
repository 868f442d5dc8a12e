"""What every mesh reader returns, and the limits and steps that the readers share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.frames import transformed
from worlds.io.source import MEGABYTE
from worlds.shapes import Mesh, join
from worlds.wording import one_line
from worlds.world import DEFAULT_COLOR, Color, Part

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_TRIANGLES = 5_000_000  # with every instance counted
MAX_VERTICES = 3 * MAX_TRIANGLES
MAX_NODES = 200_000  # of a scene graph, with every instance counted

# As a string, a word takes eight times the memory of its number, so few are held at once.
WORDS_AT_ONCE = 50_000
_SPACE = re.compile(r"\s")

_LONGEST = 400  # letters of a message, which may quote the file
_ROUNDING = 1e-4  # of a number in a matrix

EXPORT_AGAIN = "export or copy it again"
SIMPLIFY = "simplify it, or export only the area that is needed"
NO_UNIT = "does not state its unit of length; give units: m, cm, mm, in or ft"


@dataclass(frozen=True)
class Model:
    """A file's parts in its own coordinates, with the metres in its unit and its up axis.

    `metres` is None where neither the file nor its format says what the unit is.
    """

    parts: list[Part]
    metres: float | None = None
    up: str = "z"


def check_size(*, triangles: int = 0, vertices: int = 0, nodes: int = 0) -> None:
    """Refuse a model that is past a limit."""
    for count, limit, what in (
        (triangles, MAX_TRIANGLES, "triangles"),
        (vertices, MAX_VERTICES, "vertices"),
        (nodes, MAX_NODES, "nodes"),
    ):
        if count > limit:
            raise InputError(f"has more than the limit of {limit:,} {what}; {SIMPLIFY}")


def cut_short(detail: str) -> InputError:
    """The error for a file that ends early."""
    return InputError(f"is truncated: {one_line(detail, _LONGEST)}; {EXPORT_AGAIN}")


def damaged(detail: str) -> InputError:
    """The error for a file that breaks its format's rules."""
    return InputError(f"is damaged: {one_line(detail, _LONGEST)}; {EXPORT_AGAIN}")


def numbers(words: Sequence[str], what: str) -> Floats:
    """Words as numbers. `what` says where they are, for the message if one is not a number."""
    try:
        return np.array(words, dtype=np.float64)
    except ValueError:
        raise not_a_number(words, what) from None


def numbers_in(text: str, what: str) -> Floats:
    """As `numbers`, for a text of any length with white space between its words."""
    pieces, start = [], 0
    while space := _SPACE.search(text, start + 2 * WORDS_AT_ONCE):
        pieces.append(numbers(text[start : space.start()].split(), what))
        start = space.start()
    return np.concatenate([*pieces, numbers(text[start:].split(), what)])


def not_a_number(words: Iterable[str], what: str) -> InputError:
    """The error that names the first of `words` that is not a number."""
    for word in words:
        try:
            float(word)
        except ValueError:
            if "," in word:
                return InputError(
                    f"{what} has {word[:40]!r}; write numbers with a decimal point and no commas"
                )
            return damaged(f"{what} has {word[:40]!r} where a number should be")
    return damaged(f"{what} has a number of the wrong kind")


def vertex_indices(values: NDArray[Any], vertex_count: int, what: str) -> Ints:
    """`values` as integers, each of which is the index of a vertex."""
    whole = values.dtype.kind in "iu" or (values == np.floor(values)).all()
    if values.size and not (whole and values.min() >= 0 and values.max() < vertex_count):
        raise damaged(f"{what} uses a vertex that is not among the {vertex_count:,} given")
    return values.astype(np.int64)


def joined(name: str, pieces: Sequence[Part]) -> Part:
    """One part from pieces, in the colour of the piece with the most triangles."""
    mesh = join(Mesh(piece.vertices, piece.faces) for piece in pieces)
    color = max(pieces, key=lambda piece: len(piece.faces)).color
    return Part(name, mesh.vertices, mesh.faces, color)


def affine(T: Floats) -> Floats:
    """A file's 4×4 matrix. One that is listed the wrong way round would lose its translation."""
    if not np.allclose(T[3, :3], 0.0, rtol=0.0, atol=_ROUNDING):
        raise damaged("a node's matrix has its rows and columns swapped, or is a projection")
    return T


def placed(part: Part, name: str, T_world_part: Floats) -> Part:
    """An instance of `part`. A mirrored one has its faces turned, to face outward still."""
    faces = part.faces[:, ::-1] if np.linalg.det(T_world_part[:3, :3]) < 0 else part.faces
    return Part(name, transformed(T_world_part, part.vertices), faces, part.color)


def as_color(values: Any) -> Color:
    """Red, green and blue from the first three values. A bad colour never stops a world."""
    try:
        red, green, blue = (min(max(float(value), 0.0), 1.0) for value in values[:3])
    except (TypeError, ValueError, KeyError):
        return DEFAULT_COLOR
    return DEFAULT_COLOR if np.isnan(red + green + blue) else (red, green, blue)

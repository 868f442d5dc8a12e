"""Counts, places and users' names, as messages and pictures write them."""

import unicodedata
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """With its control codes made visible, but for the ends of its lines."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str, most: int | None = None) -> str:
    """With control codes made visible, and the middle left out if it is longer than `most`."""
    line = printable(" ".join(text.split()))
    if most is None or len(line) <= most:
        return line
    return f"{line[: most // 2]}…{line[most // 2 - most + 1 :]}"


def folded(name: str) -> str:
    """For comparing names in either case, whether an accent is one character or two."""
    return unicodedata.normalize("NFC", name).casefold()


def coordinates(point: Iterable[float]) -> str:
    """To the centimetre, and never as -0.00."""
    return f"({', '.join(f'{round(value, 2) + 0.0:.2f}' for value in point)})"


def spaced(name: str) -> str:
    """One of our own names, such as left_upper_arm, as words."""
    return name.replace("_", " ")

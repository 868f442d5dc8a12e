"""The lines and numbers of a capture file, and the limits on its size."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from worlds.errors import InputError
from worlds.io.source import MEGABYTE, decode, read_bytes

MAX_MOTION_BYTES = 100 * MEGABYTE
MAX_SKELETON_BYTES = 1 * MEGABYTE
MAX_JOINTS = 1000  # end sites included
MAX_DEPTH = 100  # joints from the root to a tip
MAX_FRAMES = 100_000  # 14 minutes at 120 Hz
MAX_VALUES = 50_000_000  # frames × channels; a BVH file within its size has no more
MAX_VALUE = 1e9  # in any unit of length or angle; exporters mark lost markers with larger ones

Line = tuple[int, list[str]]  # its number, from 1, and its words

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)")
_FILLED_LINE = re.compile(r"\S[^\n]*")


def read_lines(path: Path, limit: int) -> Iterator[Line]:
    """The lines that hold more than a comment. Call it inside `naming`."""
    return _lines(decode(read_bytes(path, limit)))


def _lines(text: str) -> Iterator[Line]:
    number, start = 1, 0
    for match in _FILLED_LINE.finditer(text):
        number += text.count("\n", start, match.start())
        start, line = match.start(), match[0]
        if "#" in line or "//" in line:
            line = _COMMENT.split(line, maxsplit=1)[0]
        if line:
            yield number, line.split()


def broken(line: int, fault: str, fix: str = "correct it, or export the file again") -> InputError:
    """The error for a line that breaks its format's rules."""
    return InputError(f"line {line}: {fault}; {fix}")


def truncated(line: int, detail: str) -> InputError:
    """The error for a file whose last line comes too early."""
    return broken(line, f"the file is truncated: {detail}", "export or copy it again")


def too_many(line: int, what: str, limit: int, fix: str) -> InputError:
    """The error for a file past one of the limits."""
    return broken(line, f"more than the limit of {limit:,} {what}", fix)


def quoted(word: str) -> str:
    """A word from the file, short enough for a message."""
    return repr(word[:40])


def numbers(words: Sequence[str], line: int) -> list[float]:
    """Words as finite numbers."""
    try:
        values = list(map(float, words))
        if sum(map(abs, values)) < MAX_VALUE:  # False for NaN too
            return values
    except ValueError:
        pass
    return [_number(word, line) for word in words]


def _number(word: str, line: int) -> float:
    try:
        value = float(word)
    except ValueError:
        if "," in word:
            fix = "write numbers with a decimal point, and spaces between them"
            raise broken(line, f"{quoted(word)} has a comma", fix) from None
        raise broken(line, f"{quoted(word)} stands where a number should be") from None
    if not abs(value) < MAX_VALUE:
        fix = "fill the gap in the capture, or cut those frames out"
        raise broken(line, f"{quoted(word)} is not a finite number below {MAX_VALUE:g}", fix)
    return value

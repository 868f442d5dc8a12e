"""Telling an earlier run's files from a user's, which may have the same names."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from worlds.errors import InputError

# For each name or glob, a regular expression that the start of such a file of ours contains.
Marks = Mapping[str, bytes]

ANY = b""  # the mark of a file that is known by its name alone
_START = 16_384  # bytes, which hold the whole of a BVH file's hierarchy
_END = 65_536  # bytes, among which a PDF names its maker
_LITTER = {"Thumbs.db", "desktop.ini", "lost+found"}  # found in empty folders, with hidden files


def start_of(path: Path) -> bytes | None:
    """The bytes in which a mark is looked for; None unless it is a file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(_START)
                if path.suffix != ".pdf":
                    return start
                file.seek(max(path.stat().st_size - _END, 0))
                return start + file.read()
    return None


def bears(path: Path, mark: bytes) -> bool:
    start = start_of(path)
    return start is not None and re.search(mark, start, re.DOTALL) is not None


def marked(folder: Path, marks: Marks) -> set[str]:
    """The names of the files in `folder` that bear their mark, or hold nothing."""
    return {
        path.relative_to(folder).as_posix()
        for pattern, mark in marks.items()
        for path in (folder.glob(pattern) if {*"*["} & {*pattern} else [folder / pattern])
        if bears(path, mark + rb"|\A\Z")
    }


def check_empty(folder: Path, lacking: str) -> None:
    """For a folder that is to be ours alone, and lacks the file that would say that it is."""
    names = {path.name for path in folder.iterdir()} if os.path.isdir(folder) else set()  # noqa: PTH112
    if others := sorted(n for n in names - _LITTER if not n.startswith(".")):
        raise InputError(
            f"{folder}: holds {others[0]}, and no {lacking}; give a new or empty folder"
        )

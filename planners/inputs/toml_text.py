"""The text and the tables of a task, scenario, crowd or suite file, as people type one."""

import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from planners.inputs.toml_lines import STRING
from worlds.errors import InputError, shown
from worlds.io.source import MEGABYTE, decode, naming, read_bytes

VERSION = 1  # of all four kinds of file; one that states none has the first
MAX_TOML_BYTES = 1 * MEGABYTE
MAX_NESTING = 16  # brackets within brackets, or parts of a key; a net's actions need four
MAX_DIGITS = 100
_POINT = 3  # numbers; so short a list is often typed with a space forgotten

_PROSE = re.compile(rf"{STRING}|#.*")
_QUOTED_PATH = r'"[^"\n]*"'
_PATHS = re.compile(
    r"(?P<paths>\b(?:file|joint_map|cover|roster|captures|tasks)\s*+=\s*+"
    rf"""(?:(?!"{{3}}){_QUOTED_PATH}|\[(?:{_QUOTED_PATH}|'[^'\n]*'|#.*|[\s,])*+))|{_PROSE.pattern}"""
)
_BACKSLASH = re.compile(r"\\(?!u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")
_INVISIBLE = "\u200b-\u200f\u202a-\u202e\u2060"
_ODD_SPACE = re.compile(rf"{_PROSE.pattern}|(?P<space>[^\S \t\n]|[{_INVISIBLE}])")
_TOO_LONG = {
    rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_NESTING}}}": f"a key of over {MAX_NESTING} parts",
    rf"[0-9A-Fa-f_]{{{MAX_DIGITS + 1}}}": f"a number of over {MAX_DIGITS} digits",
}
_WHOLE = r"[-+]?\d++(?:,\d++)?"
_WHOLES = re.compile(rf"\[\s*+({_WHOLE}(?:,\s++{_WHOLE})++),?\s*+\]")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
# What a line that is not TOML shows, outside its strings, and then the cause and the fix.
_SLIPS = {
    "[“”„‘’‚«»″]": 'has a word processor\'s quotes; type plain ones, as "text"',
    "[−–—‐‑]": "has a dash that is not a plain minus; type it again as -",
    r"^\s*```": "is a code fence; remove it",
    r"[=\[,]\s*[-+]?\.\d|\d\.\s*(?:[,\]}]|$)": "needs a digit on each side of a point, as 0.5",
    r"=\s*(?:True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b": "needs true or false, in lower case",
    r"\d:\d": 'has a time; put it in quotes, as "9:05"',
    r"=\s*[-+]?\d[\d.]*[,' ]\d|\d,0\d|\d,\d+\s*;": (
        "has a decimal comma or a mark of thousands; write numbers as 1250.5, and lists as [1.5, 2]"
    ),
    r"[=\[,]\s*[-+]?\d+(?:\.\d+)? ?(?![eE][-+]?\d)[A-Za-z°%]": (
        "has a unit; give the number alone, in metres, kilograms, seconds or degrees, or put a "
        'duration in quotes, as "10 min"'
    ),
}
_SPELLING = 'TOML writes key = "text", key = 0.5, key = true and key = [1, 2]'


def is_toml(path: str | Path) -> bool:
    """By its name, to which Notepad may have added .txt."""
    return str(path).lower().endswith((".toml", ".toml.txt"))


def read_tables(path: Path) -> dict[str, Any]:
    """The tables of a file, not yet checked."""
    text = toml_text(path)
    with naming(path):
        return tables_in(text)


def toml_text(path: Path) -> str:
    """A file's text, with the slips that Windows and pasting make put right."""
    with naming(path):
        text = decode(read_bytes(path, MAX_TOML_BYTES))
        if "\0" in text[:100] or text.startswith("{\\rtf"):
            raise InputError("is not plain text; give a TOML file, saved from a text editor")
    # Pasted text has no-break and invisible spaces, which TOML allows only in strings.
    text = _ODD_SPACE.sub(lambda found: " " if found["space"] else found[0], text)
    return _PATHS.sub(lambda f: re.sub(_QUOTED_PATH, _slashed, f[0]) if f["paths"] else f[0], text)


def tables_in(text: str) -> dict[str, Any]:
    """The tables of a text, not yet checked."""
    code = _code_of(text)
    _check_sizes(code)
    for count, doubt in _odd_commas(code):
        if count > _POINT:
            raise InputError(doubt)
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_problem(str(error), text, code)) from None
    _check_version(tables.get("version", VERSION))
    return tables


def doubtful_commas(text: str) -> Iterator[str]:
    """Warnings for the first lists such as [6,2, 0], which may be sloppy or may mean [6.2, 0]."""
    for count, doubt in islice(_odd_commas(_code_of(text)), 3):
        yield f"{doubt}. It was read as {count} numbers"


def _code_of(text: str) -> str:
    """With each string as one letter, and no comments, on the same lines."""
    return _PROSE.sub(lambda found: "s" * (found[0][0] != "#") + "\n" * found[0].count("\n"), text)


def _slashed(quoted: re.Match[str]) -> str:
    """A backslash that is not doubled is a folder's, and not TOML's escape for a tab or a line."""
    as_typed = _BACKSLASH.search(quoted[0].replace("\\\\", ""))
    return _BACKSLASH.sub("/", quoted[0]) if as_typed else quoted[0]


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


def _check_sizes(code: str) -> None:
    """Before tomllib, whose time grows as the square of a key's parts."""
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", code):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            raise InputError(
                f"line {_line_of(bracket)} is within over {MAX_NESTING} brackets; close them"
            )
    for pattern, what in _TOO_LONG.items():
        if found := re.search(pattern, code):
            raise InputError(f"line {_line_of(found)} has {what}; shorten it")


def _odd_commas(code: str) -> Iterator[tuple[int, str]]:
    """Each list such as [1,5, 2], whose spaces hint at decimal commas: its length, and a doubt."""
    line, at = 1, 0
    for found in _WHOLES.finditer(code):
        listed = " ".join(found[1].split())
        if _DECIMAL_COMMA.search(listed):
            line, at = line + code.count("\n", at, found.start()), found.start()
            pointed, spaced = (_DECIMAL_COMMA.sub(mark, listed)[:60] for mark in (".", ", "))
            doubt = (
                f"line {line} has [{listed[:60]}], which may have a decimal comma; "
                f"write [{pointed}] or [{spaced}]"
            )
            yield listed.count(",") + 1, doubt


def _syntax_problem(error: str, text: str, code: str) -> str:
    place = re.search(r"at line (\d+)", error)
    number = int(place[1]) if place else text.rstrip().count("\n") + 1
    line, bare = (each.split("\n")[number - 1].strip() for each in (text, code))
    opening = f"line {number}, {line[:80]!r},"
    if re.search("twice|overwrite|Duplicate", error):
        return f"{opening} repeats a table or a key; keep one, or for a list write [[name]]"
    for pattern, problem in _SLIPS.items():
        if re.search(pattern, bare[:1000]):
            return f"{opening} {problem}"
    return f"is not valid TOML: {error}; correct {line[:80]!r} ({_SPELLING})"


def _check_version(version: object) -> None:
    """Before any table, since a newer file may have some that are unknown here."""
    if type(version) is int and version > VERSION:
        raise InputError(
            f"version is {version}, and this release reads {VERSION}; upgrade mannequin-planner"
        )
    if type(version) is not int or version < 1:
        raise InputError(f"version is {shown(version)}; write version = {VERSION}, or leave it out")

"""The text of an IFC or STEP file (ISO 10303-21), checked and made plain ASCII.

ifcopenshell and OpenCASCADE skip what they cannot parse and read on, so the syntax, the end mark
and the references are checked here, where the line is known.
"""

import re
from collections.abc import Iterable

from worlds.io.model import cut_short, damaged

HEADER_LENGTH = 20_000  # characters, within which the schema is named

_START, _END = "ISO-10303-21;", "END-ISO-10303-21;"
_STRING = r"'(?<!\\S\\')(?:[^'\\]++|''|\\\\|\\S\\'(?![,)])|\\)*+'"
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|/\*.*?(?:\*/|\Z)", re.DOTALL)
# A valid escape; or else a lone backslash, as in a Windows path, or a character past ASCII.
_SPECIAL = re.compile(
    r"(\\\\|\\S\\[ -~]|\\P[A-I]\\|\\X\\[0-9A-F]{2}"
    r"|\\X2\\(?:[0-9A-F]{4})+\\X0\\|\\X4\\(?:[0-9A-F]{8})+\\X0\\)|\\|[^ -~]"
)

# These match the outline: the text with every string emptied.
_NAME = r"[A-Za-z]\w*+\s*+"
_VALUE = r"""\#\d++|[-+]?\d++(?:\.\d*+)?(?:[Ee][-+]?\d++)?|[$*]|''|\.\w++\.|"[0-9A-F]++\""""
_ARGUMENT = rf"\s*+(?:(?:{_NAME})?\(\s*+)*+(?:{_VALUE}|(?<=\()(?=\)))\s*+(?:\)\s*+)*+"
_RECORD = rf"{_NAME}(?=\(){_ARGUMENT}(?:,{_ARGUMENT})*+"
_COMPLEX = rf"\(\s*+(?:{_RECORD})++"  # an entity of several types at once
_ENTITY = re.compile(rf"\#(\d{{1,9}})\s*+=\s*+((?:{_RECORD}|{_COMPLEX});\s*+)", re.ASCII)
_HEADER = re.compile(r"HEADER\s*;[^#]*?ENDSEC\s*;\s*DATA\s*;\s*")
_FOOTER = re.compile(rf"ENDSEC\s*;\s*{_END}\s*")
_EMPTY_LIST = re.compile(r"\((\s+)\)")
_REFERENCE = re.compile(r"#(\d+)", re.ASCII)

_DATA = re.compile(r"ENDSEC\s*;\s*DATA\s*;")
_SCHEMA = re.compile(r"FILE_SCHEMA\s*\(\s*\(\s*'([^']*)'")

Fault = tuple[re.Pattern[str], str]


def checked(text: str, kind: str, faults: Iterable[Fault]) -> tuple[str, str]:
    """The schema's name, and the rest of the file after its header: in ASCII, without comments,
    each entity on the line where it was.

    `kind` is as "an IFC file". `faults` are what else to refuse, in the text with strings emptied.
    """
    _check(_EMPTY_LIST.sub(r"()\1", _STRING_OR_COMMENT.sub(_emptied, text)), kind, faults)
    text = _STRING_OR_COMMENT.sub(_escaped, text).encode("ascii", "ignore").decode()
    header, data = _DATA.split(text, maxsplit=1)
    stated = _SCHEMA.search(header)
    if stated is None:
        raise damaged("its header has no FILE_SCHEMA")
    return stated[1], "\n" * (text.count("\n") - data.count("\n")) + data


def schema_of(text: str) -> str:
    """The schema's name in capitals, from a file that is not yet checked, or "" if it has none."""
    stated = _SCHEMA.search(_STRING_OR_COMMENT.sub(_uncommented, text[:HEADER_LENGTH]))
    return stated[1].strip().upper() if stated else ""


def with_header(schema: str, data: str) -> str:
    """A file whose header gives only the schema. Exporters are careless with the rest."""
    return (
        f"{_START}HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');"
        f"FILE_SCHEMA(('{schema}'));ENDSEC;DATA;{data}"
    )


def line_of(text: str, entity: int) -> int | None:
    """The line on which the entity with this number is defined."""
    found = re.search(rf"#{entity}\s*=", text)
    return _line(text, found.start()) if found else None


def _check(outline: str, kind: str, faults: Iterable[Fault]) -> None:
    opening = re.match(rf"\s*{_START}\s*", outline)
    if opening is None:
        raise damaged(f"it does not start with {_START!r}, so it is not {kind}")
    header = _HEADER.match(outline, opening.end())
    if _END not in outline:
        raise cut_short(f"it ends on line {_line(outline, len(outline))} without {_END!r}")
    if header is None:
        raise damaged("its header is not closed by 'ENDSEC;' and followed by 'DATA;'")
    defined, at = set(), header.end()
    while (entity := _ENTITY.match(outline, at)) and entity[2].count("(") == entity[2].count(")"):
        if int(entity[1]) in defined:
            raise damaged(f"line {_line(outline, at)} defines #{entity[1]} a second time")
        defined.add(int(entity[1]))
        at = entity.end()
    footer = _FOOTER.match(outline, at)
    if footer is None:
        raise damaged(f"line {_line(outline, at)} has a syntax error")
    if footer.end() < len(outline):
        raise damaged(f"line {_line(outline, footer.end())} goes on after {_END!r}")
    for pattern, fault in faults:
        if found := pattern.search(outline, header.end()):
            raise damaged(f"line {_line(outline, found.start())} {fault}")
    for reference in _REFERENCE.finditer(outline, header.end()):
        if len(reference[1]) > 9 or int(reference[1]) not in defined:
            line = _line(outline, reference.start())
            raise damaged(f"line {line} refers to {reference[0][:20]}, which is not in the file")


def _uncommented(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == "'" else " "


def _emptied(found: re.Match[str]) -> str:
    return ("''" if found[0][0] == "'" else " ") + "\n" * found[0].count("\n")


def _escaped(found: re.Match[str]) -> str:
    # Writers wrap long strings, and the line break is no part of them.
    string = _SPECIAL.sub(_escape, found[0].replace("\n", "")) if found[0][0] == "'" else " "
    return string + "\n" * found[0].count("\n")


def _escape(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    if found[0] == "\\":
        return "\\\\"
    code = max(ord(found[0]), ord(" "))
    return f"\\X2\\{code:04X}\\X0\\" if code <= 0xFFFF else f"\\X4\\{code:08X}\\X0\\"


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1

"""The line on which each value of a TOML text begins, which tomllib does not tell."""

import re
import tomllib
from functools import lru_cache

Keys = tuple[str | int, ...]

# Each takes a string that is never closed too, so that no text is searched twice.
_QUOTED = r""""(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?"""
_LONG = r'"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)' + r"|'''[\s\S]*?(?:'{3,5}|\Z)"
STRING = f"{_LONG}|{_QUOTED}"
_KEY = rf"(?:[\w-]++|{_QUOTED})(?:[ \t]*\.[ \t]*(?:[\w-]++|{_QUOTED}))*+"
_HEADING = re.compile(rf"(\[\[?)[ \t]*({_KEY})[ \t]*\]\]?")
_TOKEN = re.compile(
    rf"(?P<gap>[\s,]+|#.*)|(?P<key>{_KEY})[ \t]*=|(?P<end>[\]}}])"
    rf"|(?P<value>[\[{{]|{STRING}|[^\s,#\]}}]+)"
)


def lines_of(text: str) -> dict[Keys, int]:
    """For valid TOML. ("person", 2, "name") is the name of the third [[person]]."""
    lines: dict[Keys, int] = {}
    lengths: dict[Keys, int] = {}  # of the lists so far
    within: list[Keys] = [()]  # the latest heading, and then the brackets that are open
    awaited: Keys | None = None  # the key whose value comes next
    at, line = 0, 1
    while token := _TOKEN.match(text, at):
        inner = within[-1]
        if token["key"]:
            awaited = (*inner, *_parts(token["key"]))
        elif token["end"]:
            within.pop()
        elif token["value"] and (awaited or inner in lengths):
            keys, awaited = awaited or _next_in(inner, lengths), None
            lines[keys] = line
            if token[0] in ("[", "{"):
                within.append(keys)
            if token[0] == "[":
                lengths[keys] = 0
        elif heading := _HEADING.match(text, at):
            token, within = heading, [_headed(heading, lengths)]
            lines[within[0]] = line
        at, line = token.end(), line + token[0].count("\n")
    return lines


def _headed(heading: re.Match[str], lengths: dict[Keys, int]) -> Keys:
    keys: Keys = ()
    for part in _parts(heading[2]):
        keys = (*keys, lengths[keys] - 1, part) if keys in lengths else (*keys, part)
    return _next_in(keys, lengths) if heading[1] == "[[" else keys


def _next_in(keys: Keys, lengths: dict[Keys, int]) -> Keys:
    lengths[keys] = lengths.get(keys, 0) + 1
    return (*keys, lengths[keys] - 1)


@lru_cache(maxsize=256)
def _parts(key: str) -> tuple[str, ...]:
    parts, table = [], tomllib.loads(f"{key} = 0")
    while table:
        [(part, table)] = table.items()
        parts.append(part)
    return tuple(parts)

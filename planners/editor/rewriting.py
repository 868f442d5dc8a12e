"""A task file's text with new values, and with its comments and its layout as they were.

Each table is edited apart from the others. Given a whole file, tomlkit gathers scattered
[[object]] tables, and takes the comment above a header for part of the table before.
"""

import contextlib
import difflib
import itertools
import json
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from planners.editor.drafts import Tables
from planners.inputs.toml_lines import STRING
from planners.inputs.toml_text import tables_in

LISTED = ("object", "via")  # the tables of which there may be several
_TOKENS = re.compile(rf"""{STRING}|(?P<comment>#.*)|[\[\]{{}}\n]|[^\s"'#\[\]{{}}]+""")


@dataclass
class _Block:
    """One table, or with no `name` the keys before the first. `lead` is the comments above it."""

    name: str | None
    lead: str
    body: str


def rewritten(text: str, tables: Tables) -> str:
    """Text that reads as exactly `tables`."""
    with contextlib.suppress(TOMLKitError, LookupError, ValueError):
        changed = _edited(text.removesuffix("\n") + "\n", tables)
        if tables_in(changed) == tables:
            return changed
    # A layout that cannot be edited in place, such as a table in two places, is written afresh.
    return _with_comments("", text) + tomlkit.dumps(tables)


def _edited(text: str, tables: Tables) -> str:
    (top, *blocks), old = _blocks(text), tomllib.loads(text)
    dotted = tomllib.loads(top.body)
    top.body = _merged(top.body, {name: tables[name] for name in dotted if name in tables})
    for block in blocks:
        if block.name not in (None, *LISTED):
            wanted = {name: table for name, table in tables.items() if name == block.name}
            block.body = _merged(block.body, wanted)
    for name in LISTED:
        if name in old and name not in dotted:
            _edit_list(blocks, name, old[name], tables.get(name, []))
    added = (tomlkit.dumps({name: table}) for name, table in tables.items() if name not in old)
    return "".join([*(b.lead + b.body for b in (top, *blocks)), *(f"\n{new}" for new in added)])


def _blocks(text: str) -> list[_Block]:
    """The last holds only the comments that end the file."""
    blocks, pending = [_Block(None, "", "")], ""
    for statement in _statements(text):
        if statement.lstrip()[:1] in ("", "#"):
            pending += statement
            continue
        name, table = next(iter(tomllib.loads(statement).items()))
        if statement.lstrip().startswith("[") and table in ({}, [{}]):
            blocks.append(_Block(name, pending, statement))
        else:
            blocks[-1].body += pending + statement
        pending = ""
    return [*blocks, _Block(None, pending, "")]


def _statements(text: str) -> list[str]:
    """The lines, but with a value that spans several as one."""
    ends, depth = [0], 0
    for token in _TOKENS.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            ends.append(token.end())
    return [text[first:past] for first, past in itertools.pairwise(ends)]


def _edit_list(blocks: list[_Block], name: str, old: list[Tables], new: list[Tables]) -> None:
    """Each table is matched with the one that it was, so that its comments stay with it."""
    held = [block for block in blocks if block.name == name]
    plain = json.loads(json.dumps([old, new], sort_keys=True), parse_int=float)  # 1 is 1.0
    before, after = ([repr(table) for table in tables] for tables in plain)
    matcher = difflib.SequenceMatcher(None, before, after)
    for _, first, past, new_first, new_past in reversed(matcher.get_opcodes()):
        wanted, places = new[new_first:new_past], list(range(first, past))
        while len(places) > len(wanted):
            gone = min(places, key=lambda n: max(_alike(old[n], t) for t in [{}, *wanted]))
            held[gone].body = _merged(held[gone].body, {})
            places.remove(gone)
        for place, table in zip(places, wanted, strict=False):
            held[place].body = _merged(held[place].body, {name: [table]})
        more = [tomlkit.dumps({name: [table]}) for table in wanted[len(places) :]]
        if more and past:
            at = next(n for n, block in enumerate(blocks) if block is held[past - 1]) + 1
            blocks[at:at] = [_Block(None, "\n", body) for body in more]
        elif more:
            held[0].lead = "".join(f"\n{body}" for body in more) + (held[0].lead or "\n")


def _alike(old: Tables, new: Tables) -> int:
    return sum(new.get(key) == value for key, value in old.items())


def _merged(body: str, wanted: Tables) -> str:
    document = tomlkit.parse(body)
    _merge(document, tomllib.loads(body), wanted)
    return _with_comments(tomlkit.dumps(document), body)


def _merge(target: Any, old: Any, new: Any) -> None:
    """Make a table, or a list of the same length, equal to `new` by the least changes."""
    if isinstance(old, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    for key in old.keys() - new.keys():
        del target[key]
    for key, value in new.items():
        was = old.get(key)
        if was == value:
            continue
        if type(was) is type(value) is dict or (
            type(was) is type(value) is list and len(was) == len(value)
        ):
            _merge(target[key], was, value)
        else:
            target[key] = value


def _with_comments(changed: str, text: str) -> str:
    """The comments that went with a key or a table follow, on lines of their own."""
    before, after = (
        Counter(token[0] for token in _TOKENS.finditer(each) if token["comment"])
        for each in (text, changed)
    )
    return changed + "".join(f"{comment}\n" for comment in (before - after).elements())

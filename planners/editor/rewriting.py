"""A task file's text with new values, and with its comments and its layout as they were."""

import contextlib
import difflib
import json
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from planners.editor.drafts import Tables


def rewritten(text: str, tables: Tables) -> str:
    """Text that reads as exactly `tables`."""
    # tomlkit can misplace a key among dotted or scattered tables, so its work is read back.
    with contextlib.suppress(TOMLKitError, tomllib.TOMLDecodeError, ValueError, TypeError):
        document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
        _merge(document, tomllib.loads(text), tables)
        if tomllib.loads(changed := _with_remarks(tomlkit.dumps(document), text)) == tables:
            return changed
    remarks = (line[line.index("#") :] for line in text.split("\n") if "#" in line)
    return "".join(f"{remark}\n" for remark in remarks) + tomlkit.dumps(tables)


def _with_remarks(changed: str, text: str) -> str:
    """A removed table takes the lines of comment after it along, though they may be the next's."""
    old, new, lines = text.split("\n"), changed.split("\n"), []
    for change, first, past, new_first, new_past in _changes(old, new):
        gone = [] if change == "equal" else old[first:past]
        lines += new[new_first:new_past]
        lines += [line for line in gone if line.lstrip().startswith("#") and line not in new]
    return "\n".join(lines)


def _changes(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return difflib.SequenceMatcher(None, old, new).get_opcodes()


def _merge(target: Any, old: Tables, new: Tables) -> None:
    for key in old.keys() - new.keys():
        del target[key]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(old.get(key), dict):
            _merge(target[key], old[key], value)
        elif key in old and isinstance(target[key], AoT):
            _merge_list(target[key], old[key], value)
        else:
            target[key] = value


def _merge_list(target: AoT, old: list[Tables], new: list[Tables]) -> None:
    """Each table is matched with the one that it was, so that its comments stay with it."""
    # A page writes 1.0 as 1.
    plain = json.loads(json.dumps([old, new], sort_keys=True), parse_int=float)
    changes = _changes(*([repr(table) for table in tables] for tables in plain))
    for _, first, past, new_first, new_past in reversed(changes):
        wanted, places = new[new_first:new_past], list(range(first, past))
        while len(places) > len(wanted):
            places.remove(min(places, key=lambda n: max(_alike(old[n], t) for t in [{}, *wanted])))
        for place, table in zip(places, wanted, strict=False):
            _merge(target[place], old[place], table)
        for table in reversed(wanted[len(places) :]):
            target.insert(past, tomlkit.item(table))
        for place in sorted(set(range(first, past)) - set(places), reverse=True):
            del target[place]


def _alike(old: Tables, new: Tables) -> int:
    return sum(new.get(key) == value for key, value in old.items())

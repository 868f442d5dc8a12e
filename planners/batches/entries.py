"""A record as a line of the journal, and whether it still answers the run that is asked for."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, get_args

from planners.batches.runs import Record, Status, json_line
from planners.batches.versions import ABSENT, SOURCE

if TYPE_CHECKING:
    from planners.batches.orders import Order
    from planners.batches.worker import Outcome

Entry = dict[str, Any]

FILES = "files"  # the folder of the runs' folders
MAX_NAME = 80  # characters of an id in its folder's name
MAX_SHOWN = 40  # characters of a value in a message

_TYPES: dict[str, Any] = {
    **dict.fromkeys(("id", "status", "error", "log", "function"), str),
    **dict.fromkeys(("arguments", "inputs", "versions", "client", "machine", "files"), dict),
    **dict.fromkeys(("seconds", "limit"), int | float),
    "seed": int,
    "value": object,
}
_UNSET = object()


def entry_of(order: "Order", outcome: "Outcome", sizes: Mapping[str, int]) -> Entry:
    """`client` holds the libraries in which the process that asked differs from the worker."""
    run = order.run
    asked = {key: getattr(run, key) for key in ("id", "function", "arguments", "seed", "limit")}
    client = {
        name: order.versions.get(name)
        for name in sorted({*order.versions, *outcome.versions})
        if not name.endswith(SOURCE) and order.versions.get(name) != outcome.versions.get(name)
    }
    return asked | {"inputs": order.digests, **vars(outcome), "client": client, "files": sizes}


def line_of(entry: Entry) -> bytes:
    """With a checksum, since a damaged figure would pass for a measurement."""
    return json_line(entry | {"crc32": zlib.crc32(json_line(entry))})


def entry_in(line: bytes) -> Entry:
    """Raises ValueError or RecursionError if the line is damaged."""
    entry: Entry = json.loads(line)
    for key, kind in _TYPES.items():
        if not isinstance(entry, dict) or key not in entry or not isinstance(entry[key], kind):
            raise ValueError(f"it has no proper {key}")
    if entry["status"] not in get_args(Status):
        raise ValueError("it has no proper status")
    if not all(map(stays_inside, entry["files"])):
        raise ValueError("one of its files is outside its folder")
    if entry.pop("crc32", None) != zlib.crc32(json_line(entry)):
        raise ValueError("it has changed since it was written")
    return entry


def stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def record_of(entry: Entry, folder: Path, resumed: bool) -> Record:
    kept = {field.name: entry.get(field.name) for field in fields(Record)}
    files = {name: files_folder(folder, entry["id"]) / name for name in entry["files"]}
    values: dict[str, Any] = kept | {"files": files, "resumed": resumed}
    return Record(**values)


def files_folder(folder: Path, id: str) -> Path:
    """Named by the id, with its digest if that is no safe name on every file system."""
    name = re.sub(r"[^a-z0-9_-]+", "-", id.lower())[:MAX_NAME].strip("-")
    if name != id:
        digest = hashlib.sha256(id.encode(errors="surrogatepass")).hexdigest()[:12]
        name = f"{name or 'run'}.{digest}"
    return folder / FILES / name


def changes(entry: Entry, order: "Order") -> list[str]:
    """In words, each way in which the run that was made differs from the one that is asked for."""
    run = order.run
    made = {key: entry[key] for key in ("function", "seed")}
    found = list(_differences(made, {key: getattr(run, key) for key in made}))
    found += _differences(entry["arguments"], run.arguments)
    digests = order.digests
    found += [
        f"the input {name} has changed"
        for name in entry["inputs"] | digests
        if entry["inputs"].get(name) != digests.get(name)
    ]
    # A limit matters only to a run that met it, or would have.
    if entry["status"] == "overran" or entry["seconds"] > run.limit:
        found += _differences({"the limit": float(entry["limit"])}, {"the limit": run.limit})
    versions = {name: v for name, v in (entry["versions"] | entry["client"]).items() if v}
    for name in versions | order.versions:
        was, now = versions.get(name, ABSENT), order.versions.get(name, ABSENT)
        if was != now and name.endswith(SOURCE):
            found.append(f"the code of {name.removesuffix(SOURCE)} has changed")
        elif was != now:
            found.append(f"{name} was {was} and is now {now}")
    return found


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**old, **new}:
        was, now = old.get(key, _UNSET), new.get(key, _UNSET)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _differences(was, now, f"{prefix}{key}.")
        elif (before := _text(was)) != (after := _text(now)):
            if max(len(before), len(after)) > MAX_SHOWN:
                yield f"{prefix}{key} has changed"
            else:
                yield f"{prefix}{key} was {before} and is now {after}"


def _text(value: Any) -> str:
    """Compared as text, NaN equals itself."""
    return "unset" if value is _UNSET else json.dumps(value, sort_keys=True)

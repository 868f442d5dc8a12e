"""The files that a task names: their keys' checks, and a cache so that each is read once."""

import os
import re
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from planners.inputs.task_tables import MeshSource
from worlds.errors import InputError
from worlds.io.meshes import check_options, read_mesh
from worlds.io.source import naming
from worlds.io.spelling import as_on_disk
from worlds.world import World

Value = TypeVar("Value")
Sources = dict[Hashable, Any]

_ELSEWHERE = re.compile(r"[A-Za-z]:/|[a-z]+://")  # a drive, or a URL
_FILE_KEYS = tuple(key for key in MeshSource.model_fields if key != "file")


def table_named(name: str) -> AbstractContextManager[None]:
    return naming(f"[{name}]", " ")


def beside(folder: Path, name: str) -> Path:
    """The path that a file in `folder` means by `name`, on whichever system it was typed."""
    name = name.replace("\\", "/")
    if _ELSEWHERE.match(name) and not Path(name).is_absolute():
        raise InputError(
            f"{name[:200]!r} is not a path on this computer; copy the file beside this one, and "
            "give its name"
        )
    if name.startswith("~/") and not (folder / "~").is_dir():
        name = os.path.expanduser(name)  # noqa: PTH111, since Path's raises where there is no home
    return as_on_disk(folder / name)


def once(sources: Sources, key: object, read: Callable[[], Value]) -> Value:
    """What `read` gives, kept for good under `key`."""
    if repr(key) not in sources:
        sources[repr(key)] = read()
    return sources[repr(key)]


def latest(sources: Sources, slot: str, key: object, build: Callable[[], Value]) -> Value:
    """What `build` gives, kept until the same slot is asked for another key."""
    if slot not in sources or sources[slot][0] != key:
        sources[slot] = key, build()
    return sources[slot][1]


def check_source(table: MeshSource, *others: str) -> None:
    """A shape comes from a file or from one of the keys `others`; only a file is converted."""
    given = [key for key in ("file", *others) if getattr(table, key) is not None]
    if not given:
        raise InputError(f"has neither file nor {' nor '.join(others)}; give one of them")
    if len(given) > 1:
        raise InputError(f"has both {given[0]} and {given[1]}; give one of them")
    options = table.model_dump(include=set(_FILE_KEYS), exclude_none=True)
    if given != ["scene"] and table.file is None and "leave_out" in options:
        raise InputError(f"leave_out is for the parts of a file, not for {given[0]}; remove it")
    options.pop("leave_out", None)
    if table.file is not None:
        check_options(Path(table.file), **options)
    elif options:
        raise InputError(f"{next(iter(options))} is for a file, not for {given[0]}; remove it")


def mesh_of(table: MeshSource, folder: Path, sources: Sources, prefix: str = "") -> World:
    """Its `leave_out` takes the parts' names with `prefix` before them, or without."""
    path = beside(folder, str(table.file))
    options = table.model_dump(include=set(_FILE_KEYS), exclude_none=True)
    # The prefix is in the key only where it matters, so that copies of one file share a reading.
    key = path, options, prefix if table.leave_out else ""
    with naming("file", " "):
        return once(sources, key, lambda: read_mesh(path, **options, prefix=prefix).world)

"""A dataset's folder. The batch works in one corner of it, and the rest is made from that."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from planners.batches.journal import LITTER
from planners.datasets import card, tables
from planners.datasets.reading import (
    FORMAT,
    FRAMES_FILE,
    ID,
    INDEX_FILE,
    SAMPLES,
    VERSION,
    read_index,
)
from planners.storage.names import MOTION_FILE, RESULT_FILE, TASK_FILE
from planners.storage.stored import json_text
from worlds.errors import InputError
from worlds.io.atomic import check_writable, remove_stale, staging, write_atomically

RUNS, INPUTS = "batch/runs", "batch/inputs"  # folders
CARD_FILE, SAMPLES_TABLE, FAILURES_TABLE = "card.md", "samples.csv", "failures.csv"
SAMPLE_FILES = (RESULT_FILE, MOTION_FILE, TASK_FILE, FRAMES_FILE)

_HEAD = {"format": FORMAT, "version": VERSION}


def check_folder(folder: Path) -> None:
    """It must be new, empty, or a dataset's."""
    check_writable(folder / INDEX_FILE)
    if (folder / INDEX_FILE).exists():
        read_index(folder)
        return
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if others := sorted(name for name in names - LITTER if not name.startswith(".")):
        raise InputError(
            f"{folder}: holds {others[0]}, and no {INDEX_FILE}; give a new or empty folder"
        )


def claim(folder: Path) -> None:
    """Mark a new folder as a dataset's. An earlier dataset stays readable while more is made."""
    if not (folder / INDEX_FILE).exists():
        _unfinish(folder)


def publish(
    folder: Path, index: Mapping[str, Any], files: Mapping[str, Mapping[str, Path]]
) -> None:
    """`files` has each sample's, where the batch keeps them. The index says that the dataset is
    unfinished until all of them are in place."""
    texts = {
        SAMPLES_TABLE: tables.samples(index),
        FAILURES_TABLE: tables.failures(index),
        CARD_FILE: card.card(index),
        INDEX_FILE: _index_bytes(_HEAD | {"finished": True, **index}),
    }
    _unfinish(folder)
    for id, named in files.items():
        for name, path in named.items():
            _link(path, folder / SAMPLES / id / name)
    for home in list((folder / SAMPLES).glob("*")):
        if ID.fullmatch(home.name) and home.name not in files and not home.is_symlink():
            remove_stale(home / name for name in SAMPLE_FILES)
            with suppress(OSError):  # It holds a user's files too.
                home.rmdir()
    write_atomically({folder / name: content for name, content in texts.items()})


def _unfinish(folder: Path) -> None:
    write_atomically({folder / INDEX_FILE: _index_bytes(_HEAD | {"finished": False})})


def _link(source: Path, target: Path) -> None:
    """A second name, which takes no room; or a copy, on a file system that has no such names."""
    if target.exists() and target.samefile(source):
        return
    with staging(target) as temporary:
        try:
            os.link(source, temporary)
        except OSError:
            try:
                shutil.copyfile(source, temporary)
            except OSError as error:
                raise InputError(
                    f"cannot write {target}: {error.strerror}; put that right and run again"
                ) from error
        write_atomically({target: temporary})


def _index_bytes(index: Mapping[str, Any]) -> bytes:
    """JSON with a line for each sample, which grep and diff can use."""

    def written(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json_text(value)
        return "[\n" + ",\n".join(f"  {json_text(row)}" for row in value) + "\n ]"

    fields = ",\n".join(f' "{key}": {written(value)}' for key, value in index.items())
    return f"{{\n{fields}\n}}\n".encode()

"""A dataset's folder. The batch works in one corner of it, and the rest is made from that."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from planners.datasets import card, tables
from planners.datasets.reading import (
    FORMAT,
    FRAMES_FILE,
    ID,
    INDEX_FILE,
    SAMPLES,
    VERSION,
    index_in,
)
from planners.storage.names import MOTION_FILE, RESULT_FILE, TASK_FILE
from planners.storage.stored import json_text
from worlds.io.atomic import Content, write_atomically, writing
from worlds.io.folders import check_files, held, replace_files
from worlds.io.locks import locked
from worlds.io.marks import check_empty

BATCH, RUNS, INPUTS = "batch", "batch/runs", "batch/inputs"  # folders
CARD_FILE, SAMPLES_TABLE, FAILURES_TABLE = "card.md", "samples.csv", "failures.csv"
SAMPLE_FILES = (RESULT_FILE, MOTION_FILE, TASK_FILE, FRAMES_FILE)

_HEAD = {"format": FORMAT, "version": VERSION}


def check_folder(folder: Path) -> None:
    """It must be new, empty, or a dataset's."""
    check_files(folder, [INDEX_FILE, f"{SAMPLES}/probe"], _earlier)


def claim(folder: Path) -> None:
    """Mark a new folder as a dataset's. An earlier dataset stays readable while more is made."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with held(folder, shared=False):
        if not (folder / INDEX_FILE).exists():
            write_atomically({folder / INDEX_FILE: _index_bytes(_HEAD | {"finished": False})})


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Keep another run from changing the batch's files before they are published."""
    claim(folder)
    with writing(folder):
        (folder / BATCH).mkdir(exist_ok=True)
    with locked(folder / BATCH, wait=False):
        yield


def publish(
    folder: Path, index: Mapping[str, Any], samples: Mapping[str, Mapping[str, Path]]
) -> None:
    """`samples` has each one's files, where the batch keeps them."""
    paths = {
        f"{SAMPLES}/{id}/{name}": path for id, own in samples.items() for name, path in own.items()
    }
    linked = {n for n, path in paths.items() if (folder / n).exists() and path.samefile(folder / n)}
    files: dict[str, Content] = {
        **{name: path for name, path in paths.items() if name not in linked},
        SAMPLES_TABLE: tables.samples(index),
        FAILURES_TABLE: tables.failures(index),
        CARD_FILE: card.card(index),
        INDEX_FILE: _index_bytes(_HEAD | {"finished": True, **index}),
    }
    replace_files(folder, files.items(), lambda folder: _earlier(folder) - linked)


def _earlier(folder: Path) -> set[str]:
    if not (folder / INDEX_FILE).exists():
        check_empty(folder, INDEX_FILE)
        return set()
    index_in(folder)
    own = {INDEX_FILE, CARD_FILE, SAMPLES_TABLE, FAILURES_TABLE}
    for home in (folder / SAMPLES).glob("*"):
        if ID.fullmatch(home.name) and not home.is_symlink():
            own |= {f"{SAMPLES}/{home.name}/{name}" for name in SAMPLE_FILES}
    return {name for name in own if (folder / name).is_file()}


def _index_bytes(index: Mapping[str, Any]) -> bytes:
    """JSON with a line for each sample, which grep and diff can use."""

    def written(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json_text(value)
        return "[\n" + ",\n".join(f"  {json_text(row)}" for row in value) + "\n ]"

    fields = ",\n".join(f' "{key}": {written(value)}' for key, value in index.items())
    return f"{{\n{fields}\n}}\n".encode()

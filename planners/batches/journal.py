"""A batch's folder. A run is finished when its whole line is in the journal, and not before.

Its files reach the disk first. So a kill at any moment leaves at worst a torn last line or files
without a line, and both are cleared when the batch resumes.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from planners.batches.entries import Entry, entry_in, entry_of, files_folder, line_of, record_of
from planners.batches.runs import Record, json_line
from worlds.errors import InputError
from worlds.io.atomic import sync
from worlds.io.locks import try_lock
from worlds.io.marks import check_empty

if TYPE_CHECKING:
    from planners.batches.orders import Order
    from planners.batches.worker import Outcome

VERSION = 1
FORMAT = "mannequin-planner batch"
JOURNAL, LOCK, UNFINISHED = "records.jsonl", ".batch.lock", ".unfinished"

_HEADER = json_line({"format": FORMAT, "version": VERSION})


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: dict[str, Entry] = {}
        self.added: list[Entry] = []
        self._clear_scratch()
        whole = False
        if (folder / JOURNAL).exists():
            self.entries, whole = _read(folder / JOURNAL)
        if not whole:
            self._rewrite()

    def has_files(self, id: str) -> bool:
        """Whether a run's files are still as it left them."""
        home = files_folder(self.folder, id)
        try:
            sizes = self.entries[id]["files"].items()
            return all((home / name).stat().st_size == size for name, size in sizes)
        except OSError:
            return False

    def forget(self, ids: Collection[str]) -> None:
        """All at once, so that a batch that is killed later cannot take them up again."""
        forgotten = [id for id in ids if self.entries.pop(id, None)]
        if forgotten:
            self._rewrite()
        for id in forgotten:
            shutil.rmtree(files_folder(self.folder, id), ignore_errors=True)

    def scratch(self) -> Path:
        """An empty folder for one run's files."""
        folder = self.folder.absolute() / UNFINISHED / os.urandom(8).hex()
        with _writing(self.folder):
            folder.mkdir(parents=True)
        return folder

    def add(self, order: "Order", outcome: "Outcome", scratch: Path) -> None:
        home = files_folder(self.folder, order.run.id)
        with _writing(self.folder):
            files = files_in(scratch) if outcome.status == "done" else {}
            entry = entry_of(order, outcome, {n: path.stat().st_size for n, path in files.items()})
            shutil.rmtree(home, ignore_errors=True)
            if files:
                for path in {*files.values(), *(path.parent for path in files.values())}:
                    sync(path)
                home.parent.mkdir(exist_ok=True)
                scratch.rename(home)
                sync(home.parent)
            shutil.rmtree(scratch, ignore_errors=True)
            with (self.folder / JOURNAL).open("r+b") as file:
                file.seek(0, os.SEEK_END)
                file.write(line_of(entry))
                file.flush()
                os.fsync(file.fileno())
        self.entries[order.run.id] = entry
        self.added.append(entry)

    def close(self) -> None:
        self._clear_scratch()

    def _clear_scratch(self) -> None:
        shutil.rmtree(self.folder / UNFINISHED, ignore_errors=True)

    def _rewrite(self) -> None:
        # Not write_atomically: even a new journal must be on the disk before it has its name.
        draft = self.scratch() / JOURNAL
        with _writing(self.folder):
            draft.write_bytes(_HEADER + b"".join(map(line_of, self.entries.values())))
            sync(draft)
            draft.replace(self.folder / JOURNAL)
            sync(self.folder)


@contextmanager
def opened(folder: Path) -> Iterator[Journal]:
    """The folder's journal, for this batch alone. The system drops the lock of a killed one."""
    with _writing(folder):
        _check_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK).open("ab")
    with lock:
        if try_lock(lock.fileno()) is False:
            raise InputError(
                f"{folder}: another batch is running here; wait for it, or choose another folder"
            )
        journal = Journal(folder)
        try:
            yield journal
        finally:
            journal.close()


def read_batch(folder: str | Path) -> list[Record]:
    """The records in a batch's folder, by id. It may be running, or unfinished."""
    entries, _ = _read(Path(folder) / JOURNAL)
    return [record_of(entries[id], Path(folder), True) for id in sorted(entries)]


def files_in(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file; give a folder for the batch")
    if (folder / JOURNAL).exists():
        _read(folder / JOURNAL, header_only=True)
    else:
        check_empty(folder, f"batch's {JOURNAL}")
        if (folder / UNFINISHED).exists() and not (folder / LOCK).exists():
            raise InputError(f"{folder}: holds {UNFINISHED}; give a new or empty folder")


def _read(path: Path, header_only: bool = False) -> tuple[dict[str, Entry], bool]:
    """The entries, and whether the file ends with a whole line."""
    entries: dict[str, Entry] = {}
    try:
        with path.open("rb") as file:
            line = file.readline(len(_HEADER) * 100)
            _check_header(path, line)
            for number, line in enumerate(() if header_only else file, 2):
                try:
                    if line.strip():
                        entry = entry_in(line)
                        entries[entry["id"]] = entry
                except (ValueError, RecursionError) as error:
                    if line.endswith(b"\n"):
                        cause = "it is not JSON" if hasattr(error, "pos") else error
                        raise InputError(
                            f"{path}: line {number} is damaged ({cause}); "
                            "delete that line, and its run is made again"
                        ) from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the folder of a batch") from error
    return entries, line.endswith(b"\n")


def _check_header(path: Path, line: bytes) -> None:
    header = None
    with suppress(ValueError, RecursionError):
        header = json.loads(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError(f"{path}: is not the journal of a batch; choose another folder")
    if header.get("version") != VERSION:
        raise InputError(
            f"{path}: has version {header.get('version')!r}, and this release reads {VERSION}; "
            "upgrade mannequin-planner, or choose another folder"
        )


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}; put that right and run again to resume, "
            "or choose another folder"
        ) from error

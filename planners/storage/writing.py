"""Writing a result's folder in place of an earlier one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from planners.storage.names import (
    CROWD_FILES,
    DIAGRAM_FILES,
    OPENINGS,
    PLAN_FILES,
    RESULT_FILE,
    SIMULATION_FILES,
)
from planners.storage.summaries import load_summary
from worlds.errors import InputError
from worlds.io.atomic import check_writable, remove_stale, write_atomically


def write_folder(
    folder: Path,
    files: Mapping[str, bytes | Path],
    stale: Iterable[str] = (),
    kept: Iterable[str] = (),
) -> list[Path]:
    """Write files by their names, and remove the rest of what a plan or a simulation left, and of
    `stale`, but for `kept`. Gives the paths written."""
    _refuse_users_files(folder, files)
    kept, listed = set(kept), _inner_folders(folder)
    # result.json last, so that a reader who sees "solved" finds the motion too.
    written = {folder / name: files[name] for name in sorted(files, key=RESULT_FILE.__eq__)}
    write_atomically(written)
    names = {*PLAN_FILES, *SIMULATION_FILES, *CROWD_FILES, *stale}.difference(kept)
    earlier = {folder / name for name in names if not _is_users(folder / name)}
    remove_stale(earlier.union(folder.glob(DIAGRAM_FILES)) - written.keys())
    for inner in (folder / name for name in listed - kept):
        remove_stale(
            inner / name for name in (RESULT_FILE, *PLAN_FILES) if not _is_users(inner / name)
        )
        with suppress(OSError):  # It holds a user's files too.
            inner.rmdir()
    return list(written)


def _inner_folders(folder: Path) -> set[str]:
    """The names of the folders within, that the result which is there lists as its own."""
    with suppress(InputError, OSError, KeyError, TypeError):
        summary = load_summary(folder)
        listed = {
            each["folder"] for key in ("remedies", "outcomes") for each in summary.get(key, ())
        }
        return listed & {at.name for at in folder.iterdir() if at.is_dir() and not at.is_symlink()}
    return set()


def check_folder(folder: Path, names: Sequence[str]) -> None:
    """Raise now what `write_folder` would raise after long work."""
    for name in names:
        check_writable(folder / name)
    _refuse_users_files(folder, names)


def _refuse_users_files(folder: Path, names: Iterable[str]) -> None:
    for path in filter(_is_users, map(folder.joinpath, names)):
        raise InputError(f"cannot write {path}: it is not an earlier result; choose another folder")


def _is_users(path: Path) -> bool:
    if (opening := OPENINGS.get(path.name)) is None or not os.path.lexists(path):
        return False
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(opening)) != opening
    return True

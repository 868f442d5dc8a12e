"""Replacing a run's files in a folder, all or none, while other runs read and write it.

The new files are drafted out of sight. Then, with the folder locked, the old ones are moved aside,
one rename decides for the new, and those are moved in. So old and new never lie side by side, and
whoever finds that a run was killed in between has only to move one whole set back into place.
"""

import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from worlds.errors import InputError
from worlds.io.atomic import (
    Content,
    check_writable,
    draft,
    refuse_special,
    scratch,
    uninterrupted,
    writing,
)
from worlds.io.locks import locked

# Gives the names of the files in a folder that an earlier run wrote.
Earlier = Callable[[Path], Collection[str]]

SWAP = ".mannequin-swap"
_NEW, _OLD, _GIVEN_UP = "new", "old", "given-up"  # within it; the second becomes the third
# They say what a folder holds, so they go first and come last.
_SUMMARIES = ("result.json", "index.json")
_DEPTH = 2  # of a folder within a run's


def replace_files(
    folder: Path, files: Iterable[tuple[str, Content]], earlier: Earlier
) -> list[Path]:
    """Put files, by their names, in place of the earlier ones. Any other file stays, and is never
    replaced. Gives the paths written."""
    names = []
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with scratch(folder) as work:
            (work / _OLD).mkdir()
            for name, content in files:
                with writing(folder / name):
                    draft(_with_folder(work / _NEW / name), content, folder / name)
                names.append(name)
            with held(folder, shared=False):
                old = earlier(folder)
                _check_names(folder, names, old)
                with uninterrupted():
                    _swap(folder, work, names, old)
    return [folder / name for name in names]


def check_files(folder: Path, names: Collection[str], earlier: Earlier) -> None:
    """Raise now what `replace_files` would raise after long work."""
    for path in {(folder / name).parent: folder / name for name in [*names][::-1]}.values():
        check_writable(path)
    with held(folder), writing(folder):
        _check_names(folder, names, earlier(folder))


@contextmanager
def held(folder: Path, *, shared: bool = True) -> Iterator[None]:
    """Keep writers from a folder while it is read, and from the run's folder that it lies in."""
    marks = (SWAP, *_SUMMARIES, SWAP)  # Twice, since a swap may begin or end meanwhile.
    with ExitStack() as stack:
        for outer in _outer_folders(folder):
            if any(os.path.lexists(outer / mark) for mark in marks):
                stack.enter_context(_settled(outer, shared=True))
        stack.enter_context(_settled(folder, shared))
        yield


def _outer_folders(folder: Path) -> list[Path]:
    """The outermost first, as locks are always taken. Anyone can write in a sticky one."""
    with suppress(OSError, ValueError):  # A path that is no good is the caller's to name.
        outer = reversed(Path(os.path.realpath(folder)).parents[:_DEPTH])
        return [each for each in outer if each.is_dir() and not each.stat().st_mode & stat.S_ISVTX]
    return []


@contextmanager
def _settled(folder: Path, shared: bool) -> Iterator[None]:
    """Locked, and with no swap half made."""
    while shared:
        with locked(folder, shared=True):
            if not _unplaced(folder):
                yield
                return
        with locked(folder):
            _settle(folder)
    with locked(folder):
        _settle(folder)
        yield


def _check_names(folder: Path, names: Collection[str], old: Collection[str]) -> None:
    for name in names:
        refuse_special(path := folder / name)
        if name not in old and os.path.lexists(path):
            raise InputError(
                f"cannot write {path}: it is not an earlier result; move it, or choose another "
                "folder"
            )
    for inner in {parent for name in (*names, *old) for parent in Path(name).parents[:-1]}:
        if (path := folder / inner).is_symlink() or os.path.ismount(path):
            raise InputError(f"cannot write in {path}: it leads out of {folder}; move it away")


def _swap(folder: Path, work: Path, names: Iterable[str], old: Iterable[str]) -> None:
    swap = folder / SWAP
    work.rename(swap)
    try:
        # All that could be refused comes before the deciding rename.
        for inner in {(folder / name).parent for name in names} - {folder}:
            inner.mkdir(parents=True, exist_ok=True)
            if not os.access(inner, os.W_OK | os.X_OK):
                raise InputError(f"cannot write in {inner}: it is read-only; choose another folder")
        aside = {name: _with_folder(swap / _OLD / name) for name in _in_order(old)[::-1]}
        for name, place in aside.items():
            with writing(folder / name):
                (folder / name).rename(place)
        (swap / _OLD).rename(swap / _GIVEN_UP)
    finally:
        _settle(folder)


def _settle(folder: Path) -> None:
    """Move in the new files if the old were given up, or else move the old back."""
    if not os.path.lexists(swap := folder / SWAP):
        return
    with uninterrupted():
        try:
            for name, path in _unplaced(folder).items():
                if os.path.lexists(folder / name):  # A user has put a file there since.
                    path.unlink()
                else:
                    path.rename(_with_folder(folder / name))
        except OSError as error:
            raise InputError(
                f"{folder}: a run was stopped while it moved its files in, and the rest of them "
                f"cannot be moved from {SWAP}: {error.strerror}; put that right, or copy the "
                "folder to another place, and open it again"
            ) from error
        dropped = swap / (_GIVEN_UP if (swap / _GIVEN_UP).exists() else _NEW)
        for inner, _, _ in os.walk(dropped, topdown=False):
            if (within := Path(inner).relative_to(dropped)).parts and _is_inside(folder, within):
                with suppress(OSError):  # It is still in use.
                    (folder / within).rmdir()
        shutil.rmtree(swap, ignore_errors=True)


def _unplaced(folder: Path) -> dict[str, Path]:
    """The files of a swap that belong in the folder, by their names. The folder may be a
    stranger's, so no link is followed out of it."""
    side = Path(SWAP, _NEW if os.path.lexists(folder / SWAP / _GIVEN_UP) else _OLD)
    if not os.path.lexists(folder / side) or not _is_inside(folder, side):
        return {}
    names = [
        Path(inner, file).relative_to(folder / side).as_posix()
        for inner, _, files in os.walk(folder / side)
        if _is_inside(folder, Path(inner).relative_to(folder / side))
        for file in files
    ]
    return {name: folder / side / name for name in _in_order(names)}


def _is_inside(folder: Path, name: Path) -> bool:
    return not any(os.path.islink(folder / each) for each in (name, *name.parents) if each.parts)  # noqa: PTH114


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.endswith(_SUMMARIES), -name.count("/"), name))


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path

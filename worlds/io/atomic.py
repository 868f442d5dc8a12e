"""Writing files so that a reader never meets half of one."""

import errno
import os
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from worlds.errors import InputError
from worlds.io.locks import try_lock

Content = bytes | Path  # A path is that of a finished file, which is left where it is.

_SCRATCH, _DRAFTS, _LOCK = ".mannequin-", ".tmp", ".lock"  # the prefix, and the two suffixes
_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP")


def write_atomically(files: Mapping[Path, Content]) -> None:
    """Write every file under a temporary name, then rename them in order. Folders are made.

    Files that must never be seen beside an earlier run's are for `worlds.io.folders`.
    """
    with ExitStack() as stack:
        homes: dict[Path, Path] = {}
        for path, content in files.items():
            with writing(path):
                refuse_special(path)
                if path.parent not in homes:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    homes[path.parent] = stack.enter_context(scratch(path.parent))
                draft(homes[path.parent] / path.name, content, path)
        with uninterrupted():
            for path in files:
                with writing(path):
                    (homes[path.parent] / path.name).replace(path)


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A name under which to make what will become `path`. It is gone at the end."""
    with ExitStack() as stack:
        with writing(path):
            refuse_special(path)
            nearest = next(each for each in path.absolute().parents if os.path.lexists(each))
            home = stack.enter_context(scratch(nearest))
        yield home / path.name


@contextmanager
def appending_atomically(path: Path) -> Iterator[Callable[[bytes], None]]:
    """For a file too large to hold: it is given piece by piece, and appears if all goes well."""

    def append(content: bytes) -> None:
        with writing(path), temporary.open("ab") as file:
            file.write(content)

    with staging(path) as temporary:
        yield append
        write_atomically({path: temporary})


def check_writable(path: Path) -> None:
    """Raise now what writing `path` would raise after long work. Nothing is left behind."""
    with staging(path):
        pass


def draft(path: Path, content: Content, target: Path) -> None:
    """Write the file that is to become `target`. One that replaces another takes its permissions,
    and is on the disk before the other is given up."""
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        try:
            os.link(content, path)  # A second name takes no room.
        except OSError:
            shutil.copyfile(content, path)
    if target.exists():
        sync(path)
        with suppress(OSError):
            path.chmod(stat.S_IMODE(target.stat().st_mode))


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A hidden folder within `folder`, which is gone at the end. A lock beside it says that its
    run is alive, so those of killed runs are cleared first."""
    _clear_litter(folder)
    # Not tempfile, whose folders only their owner can read.
    lock = folder / f"{_SCRATCH}{os.urandom(8).hex()}{_LOCK}"
    try:
        with lock.open("xb") as file:
            while try_lock(file.fileno()) is False:  # Another run has just taken it for litter.
                time.sleep(0)
            lock.with_suffix(_DRAFTS).mkdir()
            yield lock.with_suffix(_DRAFTS)
    finally:
        _remove_scratch(lock)


def sync(path: Path) -> None:
    """Wait until a file or a folder is on the disk."""
    # Windows flushes only a file that is open for writing.
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        if not path.is_dir():  # Not every file system can sync a folder.
            raise
    finally:
        os.close(descriptor)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, a polite kill and a closed terminal until the end of a short step."""
    arrived: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():  # No other may set a handler.
        numbers = [getattr(signal, name) for name in _ENDINGS if hasattr(signal, name)]
        handlers = {n: handler for n in numbers if (handler := signal.getsignal(n)) is not None}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _: arrived.append(number))
        yield
    finally:
        for number, handler in reversed(handlers.items()):
            signal.signal(number, handler)
        for number in arrived:
            signal.raise_signal(number)


def refuse_special(path: Path) -> None:
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "not a plain file"
        raise InputError(f"cannot write {path}: it is {kind}; choose another name")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusals into InputError."""
    try:
        yield
    except (FileExistsError, NotADirectoryError) as error:
        raise InputError(
            f"cannot write {path}: a file stands where its folder should be; choose another place"
        ) from error
    except OSError as error:
        fix = "make room, or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "choose"
        raise InputError(f"cannot write {path}: {error.strerror}; {fix} another place") from error


def _clear_litter(folder: Path) -> None:
    for lock in folder.glob(f"{_SCRATCH}{'[0-9a-f]' * 16}{_LOCK}"):
        with suppress(OSError), lock.open("r+b") as file:
            if try_lock(file.fileno()):
                _remove_scratch(lock)


def _remove_scratch(lock: Path) -> None:
    shutil.rmtree(lock.with_suffix(_DRAFTS), ignore_errors=True)
    with suppress(OSError):
        lock.unlink()

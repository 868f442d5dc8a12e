"""Writing files so that a reader never meets half of one."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from worlds.errors import InputError


def write_atomically(files: Mapping[Path, bytes | Path]) -> None:
    """Write every file under a temporary name, then rename them in order. Folders are made. A
    content that is a path is a finished file, from `staging`."""
    temporaries: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            with _writing(path):
                _refuse_special(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, Path):
                    temporary, rest, mode = content, b"", "ab"
                else:
                    temporary, rest, mode = _temporary_in(path.parent), content, "xb"
                with temporary.open(mode) as file:
                    temporaries[path] = temporary
                    with suppress(OSError):  # A file that is replaced keeps its permissions.
                        temporary.chmod(stat.S_IMODE(path.stat().st_mode))
                    file.write(rest)
        for path, temporary in temporaries.items():
            with _writing(path):
                temporary.replace(path)
    finally:
        for temporary in temporaries.values():
            with suppress(OSError):
                temporary.unlink(missing_ok=True)


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A name under which to make what will become `path`. What is still there at the end goes."""
    check_writable(path)
    temporary = _temporary_in(_nearest_folder(path))
    try:
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)


@contextmanager
def appending_atomically(path: Path) -> Iterator[Callable[[bytes], None]]:
    """For a file too large to hold: it is given piece by piece, and appears if all goes well."""

    def append(content: bytes) -> None:
        with _writing(path), temporary.open("ab") as file:
            file.write(content)

    with staging(path) as temporary:
        yield append
        write_atomically({path: temporary})


def remove_stale(paths: Iterable[Path]) -> None:
    """Remove what an earlier run wrote and this one did not."""
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot remove the old {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    """Raise now what writing `path` would raise after long work. Nothing is left behind."""
    with _writing(path):
        _refuse_special(path)
        probe = _temporary_in(_nearest_folder(path))
        probe.touch(exist_ok=False)
        probe.unlink()


def _nearest_folder(path: Path) -> Path:
    return next(parent for parent in path.absolute().parents if os.path.lexists(parent))


def _temporary_in(folder: Path) -> Path:
    # Not tempfile, whose files only their owner can read.
    return folder / f".{os.urandom(8).hex()}.tmp"


def _refuse_special(path: Path) -> None:
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "not a plain file"
        raise InputError(f"cannot write {path}: it is {kind}; choose another name")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileExistsError, NotADirectoryError) as error:
        raise InputError(
            f"cannot write {path}: a file stands where its folder should be; choose another place"
        ) from error
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another place") from error

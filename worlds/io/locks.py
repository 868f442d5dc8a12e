"""The system's locks, which it drops when their process ends, however that ends."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from worlds.errors import InputError

PATIENCE = 60.0  # s to wait for a lock
_PAUSE = 0.002  # s between two tries


def try_lock(descriptor: int, *, shared: bool = False) -> bool | None:
    """Whether it was taken; None where there are no locks, as on some clusters' file systems."""
    try:
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Hold a file or a folder, which may be read-only. One that cannot be opened is not held."""
    descriptor = None
    with suppress(OSError, ValueError):
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    try:
        deadline = time.monotonic() + PATIENCE * wait
        while descriptor is not None and try_lock(descriptor, shared=shared) is False:
            if time.monotonic() >= deadline:
                raise InputError(
                    f"{path}: another run is using it; wait for that, or choose another folder"
                )
            time.sleep(_PAUSE)
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)

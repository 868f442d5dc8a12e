"""The `mannequin` command: the only code that prints, and that turns errors into exit statuses."""

import atexit
import gc
import sys
import time
from collections.abc import Sequence

from planners.cli.output import BAD_INPUT, INTERRUPTED, complain
from worlds.errors import InputError

__all__ = ["main"]

GARBAGE = 500_000  # new objects between two collections


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default with the process's own arguments, and return its exit status."""
    started = time.monotonic()  # before the imports, which --timeout covers too
    if arguments is None:
        # Collecting numba's many objects would add half a second at each end of the process.
        gc.set_threshold(GARBAGE)
        atexit.register(_skip_last_collection)
    try:
        from planners.cli.commands import run

        return run(arguments, started)
    except InputError as error:
        complain(f"error: {error}")
        return BAD_INPUT
    except BaseException as error:
        if not _caused_by_interrupt(error):
            raise
        complain("interrupted")
        return INTERRUPTED


def _skip_last_collection() -> None:
    if "ompl" not in sys.modules:  # Its bindings would report all that they hold as leaked.
        gc.freeze()


def _caused_by_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C inside a compiled kernel, or inside an import, arrives wrapped in another error."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None

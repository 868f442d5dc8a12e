"""The `mannequin` command: the only code that prints, and that turns errors into exit statuses."""

import time
from collections.abc import Sequence

from planners.cli import process
from planners.cli.output import BAD_INPUT, BROKEN, INTERRUPTED, complain
from worlds.errors import InputError

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default with the process's own arguments, and return its exit status.
    A caller who gives the arguments gets a fault of ours as the exception that it is."""
    started = time.monotonic()  # before the imports, which --timeout covers too
    try:
        if arguments is None:
            process.take_over()
        from planners.cli.commands import run

        return run(arguments, started)
    except BaseException as error:
        process.wind_up()
        if process.interrupted.is_set() or _caused_by(KeyboardInterrupt, error):
            complain("interrupted")
            return INTERRUPTED
        if isinstance(error, InputError):
            complain(f"error: {error}")
            return BAD_INPUT
        if _caused_by(MemoryError, error):
            complain("error: out of memory; close other programs, or give a smaller input")
            return BAD_INPUT
        if arguments is not None or isinstance(error, SystemExit):
            raise
        _report(error)
        return BROKEN
    finally:
        process.wind_up()


def _caused_by(kind: type[BaseException], error: BaseException | None) -> bool:
    """An error inside a compiled kernel, or inside an import, arrives wrapped in another."""
    while error is not None and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None


def _report(error: BaseException) -> None:
    import tempfile
    import traceback

    complain(f"internal error: {type(error).__name__}: {error}")
    details = "".join(traceback.format_exception(error))
    try:
        with tempfile.NamedTemporaryFile(prefix="mannequin-", suffix=".txt", delete=False) as file:
            file.write(details.encode(errors="backslashreplace"))
    except OSError:
        complain(details)
    else:
        complain(f"to report it, send the command and {file.name}")

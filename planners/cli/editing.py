"""The command that opens a task in the browser."""

import contextlib
import os
import sys
from pathlib import Path

from planners.cli.output import SUCCESS, say, showing_progress
from worlds.errors import InputError

MAX_PORT = 65535


def edit(task: Path, /, *, port: int = 0, browser: bool = True) -> int:
    """Edit a task on a local page, and see its routes change.

    Parameters
    ----------
    task
        The task's TOML file.
    port
        The port on 127.0.0.1. By default, any that is free.
    browser
        Open the page in the default browser.
    """
    if not 0 <= port <= MAX_PORT:
        raise InputError(f"--port is {port}; give 1 to {MAX_PORT}, or leave it out")
    with showing_progress(f"reading {task}") as progress:
        from planners.editor.desk import Desk
        from planners.editor.server import Server
        from planners.precompile import compile_all

        server = Server(Desk(task), port)
        progress("loading the kernels")
        compile_all(progress)
    with server, contextlib.suppress(KeyboardInterrupt):
        say(f"editing {task} at {server.url}\npress Ctrl-C to stop")
        if browser:
            _open(server.url)
        server.serve_forever()
    return SUCCESS


def _open(url: str) -> None:
    import threading
    import webbrowser

    # With no desktop, Python would start a text browser in this terminal.
    if sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

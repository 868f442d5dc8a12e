"""A task on a server of its own."""

import threading
from contextlib import contextmanager

from planners.editor.desk import Desk
from planners.editor.server import Server

YARD = """# A yard with one wall.
[world]
floor = 0

[[object]]
name = "wall"  # to walk round
box = [0.2, 2.0, 1.5]
position = [3, 4]

[start]
position = [0, 0]

[goal]
position = [6.0, 0.0]  # by the gate
"""


@contextmanager
def serving(path):
    with Server(Desk(path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

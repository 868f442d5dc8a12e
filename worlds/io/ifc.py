"""IFC building models, through ifcopenshell in a process of its own.

Its native code can crash, loop or print on a bad element. In a process of its own that spares the
caller, and the element at fault can still be named.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from worlds.errors import InputError
from worlds.io import ifc_text
from worlds.io.model import Model

# The files that the two processes exchange, in a private folder.
SOURCE, PROGRESS, RESULT = "model.ifc", "progress.txt", "result.pickle"

INSTALL = "install it with: pip install 'mannequin-planner[cad]'"
REPAIR = "repair or delete that element, and export again"


def read(content: bytes, metres: float | None, up: str, shut: bool) -> Model:
    """A part for each physical element, with the doors open unless `shut`.

    Curves and doors depend on the true size and the true vertical, so `metres`, which overrides
    the file's unit, and `up` are needed here already.
    """
    if find_spec("ifcopenshell") is None:
        raise InputError(f"is an IFC file, which needs ifcopenshell; {INSTALL}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / SOURCE).write_text(ifc_text.checked(content), "ascii", newline="\n")
        worker = subprocess.run(
            [sys.executable, "-P", "-m", "worlds.io.ifc_worker", name, repr(metres or 0.0), up]
            + ["shut"] * shut,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if not (folder / RESULT).exists():
            raise _stopped(folder / PROGRESS, worker.stderr.decode(errors="replace"))
        result: Model | InputError = pickle.loads((folder / RESULT).read_bytes())
    if isinstance(result, InputError):
        raise result
    return result


def _stopped(progress: Path, stderr: str) -> InputError:
    """The error for a worker that left no result."""
    if not progress.exists():
        cause = stderr.strip().rpartition("\n")[2] or "it crashed"
        return InputError(f"is an IFC file, and ifcopenshell does not load ({cause}); {INSTALL}")
    how = "does not finish" if "Timeout (" in stderr else "crashes"
    if element := progress.read_text("utf-8"):
        return InputError(f"has {element}, on whose geometry ifcopenshell {how}; {REPAIR}")
    return InputError(f"cannot be parsed: ifcopenshell {how} on it; export it again")

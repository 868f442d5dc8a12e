"""STEP models, through OpenCASCADE (the package cascadio) in a process of its own."""

from worlds.errors import InputError
from worlds.extras import require
from worlds.io import step_text, worker
from worlds.io.model import EXPORT_AGAIN, Model


def read(content: bytes, metres: float | None, stem: str) -> Model:
    """A part for each instance of a product. Curves are meshed by their true size, so `metres`,
    which overrides the file's unit, is needed here already."""
    require("cascadio")
    try:
        return worker.run("worlds.io.step_worker", step_text.checked(content), metres, stem)
    except worker.Stopped as stop:
        raise InputError(
            f"cannot be meshed: OpenCASCADE {stop.args[0]} on it; {EXPORT_AGAIN}, or as GLB"
        ) from None

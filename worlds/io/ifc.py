"""IFC building models, through ifcopenshell in a process of its own."""

from worlds.errors import InputError
from worlds.extras import require
from worlds.io import ifc_text, worker
from worlds.io.model import Model

REPAIR = "repair or delete that element, and export again"


def read(content: bytes, metres: float | None, up: str, shut: bool) -> Model:
    """A part for each physical element, with the doors open unless `shut`.

    Curves and doors depend on the true size and the true vertical, so `metres`, which overrides
    the file's unit, and `up` are needed here already.
    """
    require("ifcopenshell")
    try:
        return worker.run("worlds.io.ifc_worker", ifc_text.checked(content), metres, up, shut)
    except worker.Stopped as stop:
        how, element = stop.args
    if element:
        raise InputError(f"has {element}, on whose geometry ifcopenshell {how}; {REPAIR}")
    raise InputError(f"cannot be parsed: ifcopenshell {how} on it; export it again")

"""The process that turns an IFC file's elements into triangles. `ifc.read` starts it."""

import faulthandler
import pickle
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell.util.unit import get_unit_scale

from worlds.errors import InputError
from worlds.io import ifc_elements as elements
from worlds.io.ifc import PROGRESS, REPAIR, RESULT, SOURCE
from worlds.io.ifc_doors import without_leaves
from worlds.io.ifc_elements import Entity
from worlds.io.ifc_text import line_of
from worlds.io.model import Model, as_color, check_size, damaged, joined
from worlds.world import DEFAULT_COLOR, Part

PATIENCE = 600  # s for one element, or for parsing: past it, ifcopenshell is taken to be looping

# The first is four times as fast on buildings; the second alone decides that an element is bad.
_KERNELS = ("hybrid-cgal-simple-opencascade", "opencascade")
_SETTINGS = {"use-world-coords": True, "no-normals": True, "keep-bounding-boxes": True}


def tessellate(path: Path, metres: float | None, up: str, begin: Callable[[str], None]) -> Model:
    """The model in a checked file. `begin` is told of each element before the work on it."""
    log = _log()
    file = _parse(path, log)
    metres = _settle_unit(file, metres)
    products = sorted(file.by_type("IfcProduct"), key=lambda product: product.id())
    check_size(nodes=len(products))
    settings = ifcopenshell.geom.settings()
    for name, value in _SETTINGS.items():
        settings.set(name, value)
    kernels = [ifcopenshell.geom.kernel(settings, file, name, log) for name in _KERNELS]

    solids: dict[int, list[Part]] = {}
    triangles = vertices = 0
    for product in products:
        begin(elements.label(product))
        try:
            found = _solids(product, kernels, log)
            owner = (elements.door_of(product) or product) if found else product
        except (AttributeError, IndexError, RuntimeError, TypeError) as error:
            raise _unbuilt(product, "a value is missing or of the wrong kind") from error
        triangles += sum(len(solid.faces) for solid in found)
        vertices += sum(len(solid.vertices) for solid in found)
        check_size(triangles=triangles, vertices=vertices)
        solids.setdefault(owner.id(), []).extend(found)

    parts = {}
    for number, found in solids.items():
        owner = file.by_id(number)
        if found and owner.is_a("IfcDoor"):
            begin(elements.label(owner))
            found = without_leaves(found, np.eye(3)["xyz".index(up)])
        if found:
            parts[number] = joined(elements.name_of(owner), found)
    uses = Counter(part.name for part in parts.values())
    return Model(
        [
            Part(
                f"{p.name} #{number}" if uses[p.name] > 1 else p.name,
                p.vertices / metres,
                p.faces,
                p.color,
            )
            for number, p in parts.items()
        ],
        metres,
    )


def _log() -> Any:
    log = ifcopenshell.ifcopenshell_wrapper.logger()
    log.output_format(log.FMT_INMEMORY)
    log.verbosity(log.LOG_WARNING)
    return log


def _complaints(log: Any, severity: int) -> list[str]:
    """The messages of at least this severity since the last call, each on one line."""
    messages = [entry.message for entry in log.log_messages() if entry.severity >= severity]
    log.clear()
    return [" ".join(message.split()).rstrip(":.")[:200] for message in messages]


def _parse(path: Path, log: Any) -> Any:
    try:
        file = ifcopenshell.open(path, logger=log)
    except ifcopenshell.SchemaError as error:
        schema = str(error).rpartition(": ")[2]
        raise InputError(f"has the schema {schema!r}; export IFC2X3, IFC4 or IFC4X3") from None
    except (ifcopenshell.Error, RuntimeError) as error:
        complaints = [*_complaints(log, log.LOG_ERROR), str(error)]
    else:
        complaints = _complaints(log, log.LOG_WARNING)
    if not complaints:
        return file
    raise damaged(_located(complaints[0], path.read_text("ascii")))


def _located(complaint: str, text: str) -> str:
    """A parser's message with its line, which it gives as an offset or an entity's number."""
    line = None
    if offset := re.search(r" at (?:offset )?(\d+)", complaint):
        line = text.count("\n", 0, int(offset[1])) + 1
        complaint = complaint.replace(offset[0], "")
    elif entity := re.search(r"#(\d+)", complaint):
        line = line_of(text, int(entity[1]))
    return f"{f'line {line}' if line else 'it'} breaks the schema ({complaint})"


def _settle_unit(file: Any, metres: float | None) -> float:
    """The metres in the unit of length. One that is given replaces the file's own."""
    projects = file.by_type("IfcProject")
    if len(projects) != 1:
        raise damaged(f"it has {len(projects)} IfcProject entities, where there must be one")
    try:
        assignment = projects[0].UnitsInContext or file.createIfcUnitAssignment(())
        units = {getattr(unit, "UnitType", None): unit for unit in assignment.Units}
        own = units.pop("LENGTHUNIT", None)
        if metres is None:
            scale = 0.0 if own is None else float(get_unit_scale(own))
            if not 0 < scale < np.inf:
                raise InputError(
                    "does not state its unit of length; give units: m, cm, mm, in or ft"
                )
            return scale
        metre = file.createIfcSIUnit(None, "LENGTHUNIT", None, "METRE")
        factor = file.createIfcMeasureWithUnit(file.createIfcLengthMeasure(metres), metre)
        length = file.createIfcDimensionalExponents(1, 0, 0, 0, 0, 0, 0)
        given = file.createIfcConversionBasedUnit(length, "LENGTHUNIT", "given", factor)
        assignment.Units = [*units.values(), given]
        projects[0].UnitsInContext = assignment
    except (AttributeError, RuntimeError, TypeError) as error:
        raise damaged("its units are not valid") from error
    return metres


def _solids(product: Entity, kernels: list[Any], log: Any) -> list[Part]:
    """A piece in metres for each item of a product's body, with its openings cut."""
    if not elements.is_physical(product):
        return []
    solids = []
    for body in elements.bodies(product):
        elements.check_placement(product)
        for kernel in kernels:
            pieces, fault = _build(kernel, product, body, log)
            if fault is None:
                break
        else:
            raise _unbuilt(product, str(fault))
        solids += pieces
    return solids


def _build(kernel: Any, product: Entity, body: Entity, log: Any) -> tuple[list[Part], str | None]:
    """The pieces of one representation, or what went wrong."""
    try:
        shape = kernel.create_shape(product, body)
    except RuntimeError:
        return [], [*_complaints(log, log.LOG_ERROR), "it has no surface"][0]
    # An item or an opening that fails is only logged, and the rest is returned.
    if complaints := _complaints(log, log.LOG_ERROR):
        return [], complaints[0]
    mesh = shape.geometry
    vertices = np.frombuffer(mesh.verts_buffer, np.float64).reshape(-1, 3)
    faces = np.frombuffer(mesh.faces_buffer, np.int32).reshape(-1, 3)
    items = np.frombuffer(mesh.item_ids_buffer, np.int32)
    styles = np.frombuffer(mesh.material_ids_buffer, np.int32)
    if not len(faces) or not np.isfinite(vertices).all():
        return [], "it has no surface"
    # ifcopenshell makes up a style, with no entity behind it, where the file has none.
    colors = {
        index: as_color(style.get_color().components)
        for index, style in enumerate(mesh.materials)
        if style.instance_id()
    }
    pieces = []
    for item in np.unique(items):
        used, corners = np.unique(faces[items == item], return_inverse=True)
        color = colors.get(styles[items == item][0], DEFAULT_COLOR)
        pieces.append(Part("", vertices[used], corners.reshape(-1, 3), color))
    return pieces, None


def _unbuilt(product: Entity, fault: str) -> InputError:
    return InputError(f"has {elements.label(product)}, whose geometry fails ({fault}); {REPAIR}")


def main(folder: Path, metres: float | None, up: str) -> None:
    """Leave in `folder` the model or the refusal, or at least the element that was in hand."""

    def begin(element: str) -> None:
        (folder / PROGRESS).write_text(element, "utf-8", "replace")
        faulthandler.dump_traceback_later(PATIENCE, exit=True)

    begin("")
    result: Model | InputError
    try:
        result = tessellate(folder / SOURCE, metres, up, begin)
    except InputError as error:
        result = error
    unfinished = folder / f"{RESULT}.part"
    unfinished.write_bytes(pickle.dumps(result))
    unfinished.replace(folder / RESULT)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) or None, sys.argv[3])

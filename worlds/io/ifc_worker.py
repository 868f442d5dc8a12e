"""The process that turns an IFC file's elements into triangles. `ifc.read` starts it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ifcopenshell
import numpy as np
from ifcopenshell.util.unit import get_unit_scale

from worlds.errors import InputError
from worlds.io import ifc_elements as elements
from worlds.io.ifc import REPAIR
from worlds.io.ifc_doors import without_leaves
from worlds.io.ifc_elements import BadGeometry, Entity
from worlds.io.ifc_mesher import Mesher, complaints, new_log
from worlds.io.ifc_references import References
from worlds.io.model import NO_UNIT, Model, check_size, damaged, joined
from worlds.io.part21 import line_of
from worlds.io.worker import serve
from worlds.world import Part


def tessellate(
    path: Path, metres: float | None, up: str, shut: bool, begin: Callable[[str], None]
) -> Model:
    """The model in a checked file. `begin` is told of each element before the work on it."""
    file = _parse(path)
    metres = _settle_unit(file, metres)
    parts = {}
    for number, solids in _solids_by_element(file, begin).items():
        element = file.by_id(number)
        if element.is_a("IfcDoor") and not shut:
            begin(elements.label(element))
            solids = without_leaves(solids, np.eye(3)["xyz".index(up)])
        if solids:
            part = joined(elements.name_of(element), solids)
            parts[number] = replace(part, vertices=part.vertices / metres)
    uses = Counter(part.name for part in parts.values())
    named = [replace(p, name=f"{p.name} #{n}") if uses[p.name] > 1 else p for n, p in parts.items()]
    return Model(named, metres, up)


def _solids_by_element(file: Any, begin: Callable[[str], None]) -> dict[int, list[Part]]:
    """The solids, in metres, by the number of their element. A door has those of its parts."""
    products = sorted(file.by_type("IfcProduct"), key=lambda product: product.id())
    check_size(nodes=len(products))
    mesher = Mesher(file)
    references = References(file.schema_identifier)
    solids: dict[int, list[Part]] = {}
    triangles = vertices = 0
    for product in filter(elements.is_physical, products):
        begin(elements.label(product))
        try:
            for shaped in (product, *elements.openings(product)):
                references.check(shaped)
            for body in elements.bodies(product):
                found = mesher.solids(product, body)
                solids.setdefault((elements.door_of(product) or product).id(), []).extend(found)
                triangles += sum(len(solid.faces) for solid in found)
                vertices += sum(len(solid.vertices) for solid in found)
                check_size(triangles=triangles, vertices=vertices)
        except BadGeometry as error:
            raise _unbuilt(product, str(error)) from None
        except (AttributeError, IndexError, RuntimeError, TypeError) as error:
            raise _unbuilt(product, "a value is missing or of the wrong kind") from error
    return solids


def _parse(path: Path) -> Any:
    log = new_log()
    try:
        file = ifcopenshell.open(path, logger=log)
    except (ifcopenshell.Error, RuntimeError) as error:
        faults = [*complaints(log, log.LOG_ERROR), str(error)]
    else:
        # Copied elements often share a GlobalId, and each is still read.
        faults = [fault for fault in complaints(log, log.LOG_WARNING) if "GlobalId" not in fault]
    if faults:
        raise damaged(_located(faults[0], path.read_text("ascii")))
    return file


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
                raise InputError(NO_UNIT)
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


def _unbuilt(product: Entity, fault: str) -> InputError:
    return InputError(f"has {elements.label(product)}, whose geometry fails ({fault}); {REPAIR}")


if __name__ == "__main__":
    serve(tessellate)

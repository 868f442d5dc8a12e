"""The text of an IFC file, checked, with a header that ifcopenshell takes."""

import re

from worlds.errors import InputError
from worlds.io import part21
from worlds.io.source import decode

# Faults that ifcopenshell reads past.
_FAULTS = (
    (re.compile(r"=\s*+\("), "has a syntax error"),
    (re.compile(r"[(,]\s*+\([^()$]*+\$"), "has a list with a value left out"),
    (
        re.compile(r"IFCCARTESIANPOINT\s*+\(\s*+\((?:[^(),]*+,){3}"),
        "has a point with more than three coordinates, as decimal commas give",
    ),
)
_STEP_SCHEMA = re.compile(r"AP2\d\d|AUTOMOTIVE_DESIGN|CONFIG(URATION)?_CONTROL")
# ifcopenshell knows each schema by the name of its last revision alone.
_REVISIONS = {"IFC2X3": "IFC2X3", "IFC4": "IFC4", "IFC4X3": "IFC4X3_ADD2"}


def checked(content: bytes) -> str:
    """The whole file in ASCII without comments, each entity on the line where it was."""
    text = decode(content)
    if text.lstrip().startswith("<?xml"):
        raise InputError("is XML, and ifcXML is not supported; export it as a plain .ifc file")
    # Before the syntax, since STEP's is wider than IFC's.
    if _STEP_SCHEMA.match(part21.schema_of(text)):
        raise InputError("is a STEP file; give it the extension .step")
    stated, data = part21.checked(text, "an IFC file", _FAULTS)
    schema = _REVISIONS.get(stated.strip().upper().partition("_")[0])
    if schema is None:
        raise InputError(f"has the schema {stated[:40]!r}; export IFC2X3, IFC4 or IFC4X3")
    return part21.with_header(schema, data)

"""What a STEP file's text says, against which OpenCASCADE's work is checked.

OpenCASCADE reports nothing: it drops a face that it cannot build, and leaves a part whose
placement is damaged at the origin.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from worlds.errors import InputError
from worlds.io import part21
from worlds.io.model import check_size, damaged
from worlds.io.source import decode

_FAULTS = (
    (
        re.compile(r"\b(?:CARTESIAN_POINT|DIRECTION)\s*+\(\s*+''\s*+,\s*+\((?:[^(),]*+,){3}"),
        "has a point with more than three coordinates, as decimal commas give",
    ),
    # OpenCASCADE loops on these. It writes 2.E+100 itself, for a line with no end.
    (
        re.compile(r"CARTESIAN_POINT\s*+\([^()]*+\([^()]*?[Ee]\+?0*+(?:[2-9]\d\d|\d{4})"),
        "has a point that is not finite",
    ),
)
_STRING = r"'(?:[^']|'')*+'"
_ENTITY = re.compile(r"#(\d+)\s*=\s*(\w*)((?:[^';]++|'[^']*+')*+);")
_REFERENCE = re.compile(r"'[^']*+'|#(\d+)")
_KINDS = re.compile(r"'[^']*+'|(\w+)\s*\(")
_TRIPLE = re.compile(r"\([^(),']+,[^(),']+,[^(),']+\)\s*\)\s*$")

_USE = "NEXT_ASSEMBLY_USAGE_OCCURRENCE"  # one instance of a product in another
_FACES = ("ADVANCED_FACE", "FACE_SURFACE")
_MESHED_FACES = ("TRIANGULATED_FACE", "COMPLEX_TRIANGULATED_FACE")
_SHEETS = re.compile(r"OPEN_SHELL|SURFACE_MODEL|GEOMETRIC_SET|SURFACE_SHAPE|TESSELLATED")
_UNREAD_SOLID = re.compile(r"CSG_SOLID|SOLID_REPLICA|(?:EXTRUDED|REVOLVED|SWEPT)_\w+_SOLID")
_PAPERS = re.compile(r"(?i)\.(?:pdf|txt|docx?|xlsx?|png|jpe?g|tiff?|html?)'")
_FRAME = "AXIS2_PLACEMENT_3D"
# The kinds that each entity which places a shape must refer to, in order.
_PLACING = {
    _FRAME: "CARTESIAN_POINT( DIRECTION){0,2}",
    "VERTEX_POINT": r"\w*POINT\S*",
    "ITEM_DEFINED_TRANSFORMATION": f"{_FRAME} {_FRAME}",
    "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION": (
        r"(\S*REPRESENTATION\S* ){2}(ITEM_DEFINED_TRANSFORMATION|\S*TRANSFORMATION_OPERATOR\S*)"
    ),
    "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION": r"\S*RELATIONSHIP\S* PRODUCT_DEFINITION_SHAPE",
    _USE: r"PRODUCT_DEFINITION\w* PRODUCT_DEFINITION\w*",
}
_PREFIXES = {"$": 1.0, "KILO": 1e3, "DECI": 0.1, "CENTI": 0.01, "MILLI": 1e-3, "MICRO": 1e-6}


def checked(content: bytes) -> str:
    """The whole file in ASCII without comments, each entity on the line where it was."""
    schema, data = part21.checked(decode(content), "a STEP file", _FAULTS)
    if schema.strip().upper().startswith("IFC"):
        raise InputError("is an IFC file; give it the extension .ifc")
    return part21.with_header(schema, data)


class Entities:
    """The entities of a checked file, by their numbers. Making it checks how shapes are placed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._bodies: dict[int, str] = {}
        self._kinds: dict[int, str] = {}  # a complex entity's are joined by "+"
        self._of_kind: dict[str, list[int]] = defaultdict(list)
        for number, kind, body in _ENTITY.findall(text):
            kinds = [k.upper() for k in ([kind] if kind else _KINDS.findall(body)) if k]
            self._bodies[int(number)], self._kinds[int(number)] = body, "+".join(kinds)
            for each in kinds:
                self._of_kind[each].append(int(number))
        self._check_placing()
        self._check_whole()
        self.uses = {use: self._references(use) for use in self._of(_USE)}  # parent, then child
        self._check_nesting()

    @property
    def all_solid(self) -> bool:
        return not any(map(_SHEETS.search, self._of_kind))

    def face_count(self) -> int:
        """The faces of its shapes, each product's once. Construction planes do not count."""
        faces = set(self._of(*_FACES) or self._of(*_MESHED_FACES))
        waiting = self._of("CONSTRUCTIVE_GEOMETRY_REPRESENTATION")
        seen = set(waiting)
        while waiting:
            inner = set(self._references(waiting.pop())) - seen
            seen |= inner
            waiting += inner - faces
        return len(faces - seen)

    def metres(self) -> float | None:
        """The first unit of length that a shape is given in."""
        lengths = set(self._of("LENGTH_UNIT"))
        for context in self._of("GLOBAL_UNIT_ASSIGNED_CONTEXT"):
            for unit in filter(lengths.__contains__, self._references(context)):
                return self._length(unit)
        return None

    def for_meshing(self) -> str:
        """The text with nothing hidden, and each instance named "#number product"."""

        def rewritten(found: re.Match[str]) -> str:
            number, kind = int(found[1]), found[2].upper()
            if kind.endswith("INVISIBILITY"):
                return ""
            if kind != _USE:
                return found[0]
            parent, child = self.uses[number]
            name = f"#{number} {self.name(child)}"
            return f"#{number}={_USE}('{number}','{name}','',#{parent},#{child},$);"

        return _ENTITY.sub(rewritten, self._text)

    def name(self, definition: int) -> str:
        """The name of a product, or else its id, still in the file's escapes."""
        for formation in self._references(definition)[:1]:
            for product in self._references(formation)[:1]:
                names = [name[1:-1] for name in re.findall(_STRING, self._bodies[product])[:2]]
                return next((name for name in reversed(names) if name.strip()), "")
        return ""

    def _of(self, *kinds: str) -> list[int]:
        return [number for kind in kinds for number in self._of_kind.get(kind, ())]

    def _references(self, number: int) -> list[int]:
        return [int(found) for found in _REFERENCE.findall(self._bodies[number]) if found]

    def _fault(self, number: int, what: str) -> InputError:
        return damaged(f"line {part21.line_of(self._text, number)} {what}")

    def _length(self, unit: int) -> float:
        factor = 1.0
        for _ in range(4):  # A foot may be given in inches, and those in millimetres.
            if si := re.search(
                r"SI_UNIT\s*\(\s*\.?([$\w]+)\.?\s*,\s*\.METRE\.", self._bodies[unit]
            ):
                if si[1] in _PREFIXES and 0 < factor < float("inf"):
                    return factor * _PREFIXES[si[1]]
                break
            measures = [n for n in self._references(unit) if "MEASURE" in self._kinds[n]]
            value = measures and re.search(
                r"\(\s*([\d.+]+(?:[Ee].?\d+)?)", self._bodies[measures[0]]
            )
            if not value or not self._references(measures[0]):
                break
            factor, unit = factor * float(value[1]), self._references(measures[0])[0]
        raise self._fault(unit, "has a unit of length that is not valid")

    def _check_placing(self) -> None:
        for kind, expected in _PLACING.items():
            for number in self._of(kind):
                inner = self._references(number)
                fits = re.fullmatch(expected, " ".join(self._kinds[n] for n in inner))
                if not fits or not all(map(_TRIPLE.search, self._coordinates(inner))):
                    raise self._fault(number, f"has a {kind} that refers to the wrong things")

    def _coordinates(self, numbers: Iterable[int]) -> list[str]:
        vectors = ("CARTESIAN_POINT", "DIRECTION")
        return [self._bodies[number] for number in numbers if self._kinds[number] in vectors]

    def _check_whole(self) -> None:
        for number in self._of("DOCUMENT_FILE"):
            if not _PAPERS.search(self._bodies[number]):
                named = re.search(_STRING, self._bodies[number])
                raise InputError(
                    f"keeps a part in another file ({named[0][:80] if named else 'unnamed'}); "
                    "export the assembly as one file"
                )
        for kind in filter(_UNREAD_SOLID.fullmatch, self._of_kind):
            raise InputError(f"has a {kind}, which is not supported; export it as B-rep solids")

    def _check_nesting(self) -> None:
        """Instances are counted before any is made: a few nested ones can make billions."""
        children = defaultdict(list)
        for parent, child in self.uses.values():
            children[parent].append(child)
        try:
            order = list(TopologicalSorter(children).static_order())
        except CycleError as cycle:
            raise self._fault(cycle.args[1][0], "has an assembly that is inside itself") from None
        nodes: dict[int, int] = {}
        for product in order:
            nodes[product] = 1 + sum(nodes[child] for child in children[product])
            check_size(nodes=nodes[product])

"""The process that meshes a STEP file, and checks that it is whole. `step.read` starts it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cascadio
import numpy as np

from worlds.errors import InputError
from worlds.io import gltf
from worlds.io.gltf_data import Document
from worlds.io.model import NO_UNIT, Model
from worlds.io.step_text import Entities
from worlds.io.worker import serve
from worlds.world import Part, numbered

SAG = 0.001  # m between a curved face and its triangles
LEAST_SAG = 5e-5  # of the largest curved face: a dome, or a wrong unit, would fill the memory
ANGLE = 0.5  # radians that a curve turns between two vertices, at most
COARSE = 1e9  # mm: a sag that leaves the mesh to ANGLE alone
MAX_REACH = 16_000.0  # m: cascadio gives single precision, which past this is coarser than SAG
GAP, PINHOLE = 1e-3, 1e-4  # a solid may miss this share of its area, or these m², in slivers
MILLIMETRE = 0.001  # m: OpenCASCADE's own unit, which it assumes for a file that states none

_TRIANGLES = 4
_USE = re.compile(r"#(\d+) ?(.*)", re.DOTALL)
_MADE_UP_NAME = re.compile(r"=>.*|Open CASCADE STEP translator.*|COMPOUND|SOLID|SHELL|\s*")
_REPAIR = "repair it in the program that made it, or export it from there as GLB or STL"


def tessellate(path: Path, metres: float | None, stem: str, begin: Callable[[str], None]) -> Model:
    """The model in a checked file. Parts are named by their way down the assembly."""
    entities = Entities(path.read_text("ascii"))
    own = entities.metres()
    if own is None and metres is None:
        raise InputError(NO_UNIT)
    unit = own or MILLIMETRE
    scale = (metres or unit) / unit  # true metres in each of cascadio's
    text = entities.for_meshing().encode()
    document = _meshed(text, COARSE, entities)
    if curved := _largest_curved_face(document):
        begin("")
        document = _meshed(text, max(SAG / scale, LEAST_SAG * curved) / MILLIMETRE, entities)
    placed = _name_nodes(document.tree, stem)
    parts = gltf.parts_of(document, stem)
    _check_whole(entities, document, parts, placed)
    reach = scale * max(np.abs(part.vertices).max() for part in parts)
    if reach > MAX_REACH:
        raise InputError(
            f"reaches {reach:,.0f} m from its origin, past the limit of {MAX_REACH:,.0f} m for "
            "STEP; check its units, or export it about an origin nearer to it"
        )
    parts = [
        Part(name, part.vertices / unit, part.faces, part.color)
        for name, part in zip(numbered([part.name for part in parts]), parts, strict=True)
    ]
    return Model(parts, metres or unit)


def _meshed(text: bytes, sag: float, entities: Entities) -> Document:
    """A glTF document in metres, with a primitive for each face. `sag` is in millimetres."""
    content = cascadio.load(
        text, tol_linear=sag, tol_angular=ANGLE, merge_primitives=False, use_parallel=False
    )
    document = Document(content, Path()) if content else None
    if document is not None and _faces(document):
        return document
    if entities.face_count():
        raise InputError(f"has faces of which none can be meshed; {_REPAIR}")
    raise InputError("has no triangles; export solids or surfaces, not points or lines")


def _faces(document: Document) -> set[int]:
    """The accessor of each face's vertices. The instances of a product share them."""
    return {
        primitive["attributes"]["POSITION"]
        for mesh in document.tree.get("meshes", ())
        for primitive in mesh["primitives"]
        if primitive.get("mode", _TRIANGLES) == _TRIANGLES
    }


def _largest_curved_face(document: Document) -> float:
    """The size of the largest face that may change with a finer mesh, or 0 if none will."""
    largest = 0.0
    for face in _faces(document):
        points = document.array(face, 3).astype(np.float64)
        size = float(np.ptp(points, axis=0).max())
        if len(points) > 4 and size > largest:
            flat = np.linalg.svd(points - points[0], compute_uv=False)[-1] < LEAST_SAG * size
            # A flat face costs little at any size, though its outline may be curved.
            largest = max(largest, SAG if flat else size)
    return largest


def _name_nodes(tree: dict[str, Any], stem: str) -> set[int]:
    """Name each node by the products above it, without the topmost. Returns the instances met."""
    placed = set()
    waiting: list[tuple[int, tuple[str, ...]]] = [(i, ()) for i in tree["scenes"][0]["nodes"]]
    while waiting:
        index, above = waiting.pop()
        node = tree["nodes"][index]
        name = node.get("name", "")
        if use := _USE.fullmatch(name):
            placed.add(int(use[1]))
            name = use[2]
        elif "mesh" in node:
            name = tree["meshes"][node["mesh"]].get("name", name)
        names = (*above, "" if _MADE_UP_NAME.fullmatch(name) else name)
        node["name"] = "/".join(filter(None, names[1:])) or names[0] or stem
        waiting += [(child, names) for child in node.get("children", ())]
    return placed


def _check_whole(
    entities: Entities, document: Document, parts: list[Part], placed: set[int]
) -> None:
    holed = [part.name for part in parts if _is_holed(part)] if entities.all_solid else []
    if holed:
        raise InputError(f"has the solid {holed[0]!r}, of which a face cannot be meshed; {_REPAIR}")
    expected, found = entities.face_count(), len(_faces(document))
    if found < expected:
        raise InputError(
            f"has {expected:,} faces, of which only {found:,} can be meshed; {_REPAIR}"
        )
    shaped = {child for use, (_, child) in entities.uses.items() if use in placed}
    for use, (_, child) in entities.uses.items():
        if child in shaped and use not in placed:
            name = entities.name(child)
            raise InputError(f"has an instance of {name!r} that cannot be placed; {_REPAIR}")


def _is_holed(part: Part) -> bool:
    """The area vectors of a closed surface add up to nothing, whatever cracks it has."""
    a, b, c = part.vertices[part.faces.T]
    areas = np.cross(b - a, c - a) / 2
    missing, whole = np.linalg.norm(areas.sum(axis=0)), np.linalg.norm(areas, axis=1).sum()
    return bool(missing > max(GAP * whole, PINHOLE))


if __name__ == "__main__":
    serve(tessellate)

"""The triangles of an IFC element's body, with its openings cut: all of them, or an error."""

from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np

from worlds.arrays import Floats, Ints
from worlds.io.ifc_elements import BadGeometry, Entity, drop_empty_faces, triangles_listed
from worlds.io.model import as_color
from worlds.world import DEFAULT_COLOR, Part

# The first is four times as fast on buildings; the second alone decides that an element is bad.
_FAST, _THOROUGH = "hybrid-cgal-simple-opencascade", "opencascade"
_SETTINGS = {"use-world-coords": True, "no-normals": True, "keep-bounding-boxes": True}


class Mesher:
    """Meshes one file's elements, on one thread so that the result never varies."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._log = new_log()
        self._fast = self._kernel(_FAST)

    def solids(self, product: Entity, body: Entity) -> list[Part]:
        """A piece for each solid of one representation, in metres in the world."""
        try:
            pieces = self._build(self._fast, product, body)
        except BadGeometry:
            # A kernel remembers a shared item that failed, and would not complain of it again.
            self._fast = self._kernel(_FAST)
        else:
            # The fast kernel silently drops a face that it cannot triangulate.
            if all(_is_closed(piece.faces) for piece in pieces):
                return pieces
            if sum(len(piece.faces) for piece in pieces) >= triangles_listed(self._file, body):
                return pieces
        drop_empty_faces(self._file, body)
        return self._build(self._kernel(_THOROUGH), product, body)

    def _kernel(self, name: str) -> Any:
        settings = ifcopenshell.geom.settings()
        for key, value in _SETTINGS.items():
            settings.set(key, value)
        return ifcopenshell.geom.kernel(settings, self._file, name, self._log)

    def _build(self, kernel: Any, product: Entity, body: Entity) -> list[Part]:
        try:
            pieces = _pieces(kernel.create_shape(product, body).geometry)
        except RuntimeError:
            pieces = []
        # An item or an opening that fails is only logged, and the rest is returned.
        if errors := complaints(self._log, self._log.LOG_ERROR):
            raise BadGeometry(errors[0].removesuffix(" Failed to convert"))
        if not pieces:
            raise BadGeometry("it has no surface")
        return pieces


def new_log() -> Any:
    """A log that keeps ifcopenshell's warnings and errors in memory."""
    log = ifcopenshell.ifcopenshell_wrapper.logger()
    log.output_format(log.FMT_INMEMORY)
    log.verbosity(log.LOG_WARNING)
    return log


def complaints(log: Any, severity: int) -> list[str]:
    """The messages of at least this severity since the last call, each on one line."""
    messages = [entry.message for entry in log.log_messages() if entry.severity >= severity]
    log.clear()
    return [" ".join(message.split()).rstrip(":.")[:200] for message in messages]


def _pieces(mesh: Any) -> list[Part]:
    vertices = np.frombuffer(mesh.verts_buffer, np.float64).reshape(-1, 3)
    faces = np.frombuffer(mesh.faces_buffer, np.int32).reshape(-1, 3).astype(np.int64)
    items = np.frombuffer(mesh.item_ids_buffer, np.int32).astype(np.int64)
    styles = np.frombuffer(mesh.material_ids_buffer, np.int32)
    if not len(faces) or not np.isfinite(vertices).all():
        return []
    # ifcopenshell makes up a style, with no entity behind it, where the file has none.
    colors = {
        index: as_color(style.get_color().components)
        for index, style in enumerate(mesh.materials)
        if style.instance_id()
    }
    pieces = []
    for run in _runs(faces, items):
        used, corners = np.unique(faces[run], return_inverse=True)
        outward = _outward(vertices[used], corners.reshape(-1, 3))
        pieces.append(Part("", vertices[used], outward, colors.get(styles[run[0]], DEFAULT_COLOR)))
    return pieces


def _runs(faces: Ints, items: Ints) -> list[Ints]:
    """The faces of each solid in turn. The instances of an item share its number, but no vertex."""
    before = np.maximum.accumulate(faces.max(axis=1))[:-1]
    after = np.minimum.accumulate(faces.min(axis=1)[::-1])[::-1][1:]
    starts = np.flatnonzero((before < after) | (items[1:] != items[:-1])) + 1
    return np.split(np.arange(len(faces)), starts)


def _outward(vertices: Floats, faces: Ints) -> Ints:
    """The faces, turned if they close a solid inside out, as a mirrored item's do."""
    a, b, c = (vertices - vertices.mean(axis=0))[faces.T]
    return faces[:, ::-1] if (a * np.cross(b, c)).sum() < 0 and _is_closed(faces) else faces


def _is_closed(faces: Ints) -> bool:
    """Whether every edge is walked as often one way as the other."""
    starts, ends, size = faces.ravel(), np.roll(faces, 1, axis=1).ravel(), faces.max() + 1
    return np.array_equal(np.sort(starts * size + ends), np.sort(ends * size + starts))

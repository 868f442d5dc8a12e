"""A world from a mesh file: choose the reader, then convert to metres with z up."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from worlds.errors import InputError
from worlds.io.model import MAX_FILE_BYTES, Model
from worlds.io.source import naming, read_bytes
from worlds.world import World

MAX_COORDINATE = 1e8  # m from the origin: past any map projection

_READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".stl": "stl",
    ".ply": "ply",
    ".dae": "collada",
    ".ifc": "ifc",
}
_INSTEAD = {
    ".ifczip": "is a zipped IFC file; unzip it, and give the .ifc file inside",
    ".ifcxml": "is ifcXML, which is not supported; export it as a plain .ifc file",
}
_UNITS = (
    (1.0, "m metre metres meter meters"),
    (0.01, "cm centimetre centimetres centimeter centimeters"),
    (0.001, "mm millimetre millimetres millimeter millimeters"),
    (0.0254, "in inch inches"),
    (0.3048, "ft foot feet"),
)
# For each up axis, which of the file's axes becomes x, y and z, and with what sign (as COLLADA).
_AXES = {
    "z": ((0, 1, 2), (1.0, 1.0, 1.0)),
    "y": ((0, 2, 1), (1.0, -1.0, 1.0)),
    "x": ((1, 2, 0), (-1.0, -1.0, 1.0)),
}


def read_world(path: str | Path, units: str | None = None, up: str | None = None) -> World:
    """Read a GLB, glTF, OBJ, STL, PLY, COLLADA or IFC file, whole or not at all.

    `units` and `up` override the file's own: metres and y for glTF, the asset block for COLLADA,
    the project's unit and z for IFC, and metres and z for the rest. IFC needs the extra `cad`.
    """
    path = Path(path)
    with naming(path):
        metres = None if units is None else metres_in(units)
        axis = None if up is None else up_axis(up)
        # NaN and overflow are refused by name below, so numpy need not warn of them.
        with np.errstate(all="ignore"):
            model = _read_model(path, metres, axis)
            if not any(len(part.faces) for part in model.parts):
                raise InputError("has no triangles; export surfaces, not points or lines")
            world = World.from_parts(model.parts)
            order, signs = _AXES[axis or model.up]
            scale = np.array(signs) * (metres or model.metres)
            vertices = np.ascontiguousarray(world.vertices[:, order] * scale + 0.0)  # no −0
        reach = np.abs(vertices).max()
        if reach > MAX_COORDINATE:
            raise InputError(
                f"has a vertex {reach:.3g} m from the origin, past the limit of "
                f"{MAX_COORDINATE:g} m; check its units, or repair it"
            )
        return replace(world, vertices=vertices)


def metres_in(units: str) -> float:
    """The length in metres of the unit with this name."""
    for metres, names in _UNITS:
        if units.strip().lower() in names.split():
            return metres
    raise InputError(f"units is {units!r}; use m, cm, mm, in or ft")


def up_axis(up: str) -> str:
    """The axis "x", "y" or "z", from its name in either case."""
    axis = up.strip().lower().removeprefix("+")
    if axis not in _AXES:
        raise InputError(f"up is {up!r}; use x, y or z")
    return axis


def _read_model(path: Path, metres: float | None, axis: str | None) -> Model:
    if path.suffix.lower() in _INSTEAD:
        raise InputError(_INSTEAD[path.suffix.lower()])
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(
            f"{path.suffix or 'a name with no extension'} is not a supported mesh format; "
            f"use {', '.join(_READERS)}"
        )
    content = read_bytes(path, MAX_FILE_BYTES)
    read = import_module(f"worlds.io.{reader}").read
    return read(content, metres, axis or "z") if reader == "ifc" else read(content, path)

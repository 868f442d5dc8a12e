"""A world from a mesh file: choose the reader, then convert to metres with z up."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError
from worlds.io.model import MAX_FILE_BYTES, Model
from worlds.io.source import naming, read_bytes
from worlds.io.unsupported import check_content, unsupported
from worlds.selection import keeping, without
from worlds.slivers import loose_slivers
from worlds.world import World

_READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".stl": "stl",
    ".ply": "ply",
    ".dae": "collada",
    ".ifc": "ifc",
    ".step": "step",
    ".stp": "step",
    ".urdf": "urdf",
}
_UNITS = (
    (1.0, "m metre metres meter meters"),
    (0.01, "cm centimetre centimetres centimeter centimeters"),
    (0.001, "mm millimetre millimetres millimeter millimeters"),
    (0.0254, "in inch inches"),
    (0.3048, "ft foot feet"),
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# For each up axis, which of the file's axes becomes x, y and z, and with what sign (as COLLADA).
AXES = {
    "z": ((0, 1, 2), (1.0, 1.0, 1.0)),
    "y": ((0, 2, 1), (1.0, -1.0, 1.0)),
    "x": ((1, 2, 0), (-1.0, -1.0, 1.0)),
}


class Reading(NamedTuple):
    """A world, with the unit and the up axis by which its file was read. `stated` is whether the
    file, or its format's standard, fixes the unit."""

    world: World
    metres: float
    up: str
    stated: bool


def read_world(
    path: str | Path,
    units: str | None = None,
    up: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    doors: str | None = None,
    joints: Mapping[str, float] | None = None,
) -> World:
    """Read a GLB, glTF, OBJ, STL, PLY, COLLADA, IFC, STEP or URDF file, whole or not at all.

    `units` and `up` override the file's own: metres and y for glTF, the asset block for COLLADA,
    the stated unit and z for IFC and STEP, which need the extra `cad`, and metres and z for the
    rest. `leave_out` lists parts by their names or by wildcards. An IFC file's `doors` are "open"
    or "shut", and a URDF file's `joints` are in degrees or metres.
    """
    return read_mesh(path, units, up, leave_out=leave_out, doors=doors, joints=joints).world


def read_mesh(
    path: str | Path,
    units: str | None = None,
    up: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    doors: str | None = None,
    joints: Mapping[str, float] | None = None,
    prefix: str = "",
) -> Reading:
    """As `read_world`, and how the file was taken. Names in `leave_out` may start with `prefix`."""
    path = Path(path)
    with naming(path):
        check_options(path, units, up, doors, joints)
        if path.suffix.lower() not in _READERS:
            raise unsupported(path, _READERS)
        given = None if units is None else metres_in(units)
        axis = None if up is None else up_axis(up)
        # NaN and overflow are refused by name below, so numpy need not warn of them.
        with np.errstate(all="ignore"):
            model = _read_model(path, given, axis, _doors_shut(doors), joints or {})
            if not any(len(part.faces) for part in model.parts):
                raise InputError("has no triangles; export surfaces, not points or lines")
            world = World.from_parts(model.parts)
            world = replace(world, part_names=tuple(map(_plain, world.part_names)))
            metres, axis = given or model.metres or 1.0, axis or model.up
            world = _converted(without(world, leave_out, prefix), metres, axis)
            _check_reach(world)
            kept = ~loose_slivers(world)
        if not kept.any():
            raise InputError("has no area, only lines; export its surfaces")
        return Reading(keeping(world, kept), metres, axis, model.metres is not None)


def _plain(name: str) -> str:
    """Without the control codes and the halves of characters that JSON's escapes can hold."""
    return _UNPRINTABLE.sub("\ufffd", name)


def _converted(world: World, metres: float, up: str) -> World:
    order, signs = AXES[up]
    vertices = world.vertices.take(order, axis=1)
    vertices *= np.array(signs) * metres
    vertices += 0.0  # no −0
    return replace(world, vertices=vertices)


def _check_reach(world: World) -> None:
    if (reach := np.abs(world.bounds).max()) > MAX_COORDINATE:
        far = (np.abs(world.vertices) == reach).any(axis=1)
        part = world.part_name(int(far[world.faces].any(axis=1).argmax()))
        raise InputError(
            f"has a vertex {reach:.3g} m from the origin in {part[:80]!r}, past the limit of "
            f"{MAX_COORDINATE:g} m; check its units, or repair or leave out that part"
        )


def check_options(
    path: Path,
    units: str | None = None,
    up: str | None = None,
    doors: str | None = None,
    joints: Mapping[str, float] | None = None,
) -> None:
    """Refuse a bad value, or an option of another format. The file is not read."""
    if units is not None:
        metres_in(units)
    if up is not None:
        up_axis(up)
    _doors_shut(doors)
    if doors is not None and path.suffix.lower() != ".ifc":
        raise InputError("doors is for an IFC file; in any other, name the leaves in leave_out")
    if joints is not None and path.suffix.lower() != ".urdf":
        raise InputError("joints is for a URDF file; remove it")


def _doors_shut(doors: str | None) -> bool:
    state = "open" if doors is None else doors.strip().lower()
    if state not in ("open", "shut"):
        raise InputError(f"doors is {doors!r}; use open or shut")
    return state == "shut"


def metres_in(units: str) -> float:
    """The length in metres of the unit with this name."""
    for metres, names in _UNITS:
        if units.strip().lower() in names.split():
            return metres
    raise InputError(f"units is {units!r}; use m, cm, mm, in or ft")


def up_axis(up: str) -> str:
    """The axis "x", "y" or "z", from its name in either case."""
    axis = up.strip().lower().removeprefix("+")
    if axis not in AXES:
        raise InputError(f"up is {up!r}; use x, y or z")
    return axis


def _read_model(
    path: Path, metres: float | None, axis: str | None, shut: bool, joints: Mapping[str, float]
) -> Model:
    reader = _READERS[path.suffix.lower()]
    arguments = {
        "ifc": (metres, axis or "z", shut),
        "step": (metres, path.stem),
        "urdf": (path, joints),
    }
    content = read_bytes(path, MAX_FILE_BYTES)
    check_content(content)
    return import_module(f"worlds.io.{reader}").read(content, *arguments.get(reader, (path,)))

"""Formats that people bring and that are not read, each with what to do instead."""

import re
from collections.abc import Iterable
from pathlib import Path

from worlds.errors import InputError

_ARCHIVE = "is a compressed archive; unzip it, and give the model inside"
_ARCHIVE_MARKS = (b"PK\x03\x04", b"\x1f\x8b\x08", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ")
_WEB_PAGE = re.compile(rb"\s*+<(?:!doctype\s++)?html\b", re.IGNORECASE)
_INSTEAD = {
    ".ifczip": "is a zipped IFC file; unzip it, and give the .ifc file inside",
    ".stpz": "is a zipped STEP file; unzip it, and give the .step file inside",
    ".zip .gz .bz2 .xz .zst .7z .rar .tar .tgz": _ARCHIVE,
    ".mtl": "holds only the materials of a model; give the .obj file",
    ".kmz .zae": "is a zipped COLLADA file; unzip it, and give the .dae file inside",
    ".xacro": "is a xacro macro file; expand it with `xacro FILE > robot.urdf`",
}
_EXPORTS = {
    "a plain .ifc file": {".ifcxml": "ifcXML"},
    "IFC": {".rvt .rfa": "a Revit file", ".pln": "an Archicad file", ".dgn": "a MicroStation file"},
    "STEP": {
        ".iges .igs": "an IGES file",
        ".sldprt .sldasm": "a SolidWorks file",
        ".ipt .iam": "an Inventor file",
        ".catpart .catproduct .cgr": "a CATIA file",
        ".prt .asm .par": "a Creo, NX or Solid Edge file",
        ".f3d .f3z": "a Fusion file",
        ".fcstd .brep": "a FreeCAD or OpenCASCADE file",
        ".x_t .x_b .sat .sab .jt": "a Parasolid, ACIS or JT file",
        ".3dm": "a Rhino file",
    },
    "IFC, STEP or STL; or a 2D plan as a picture": {".dwg .dxf": "an AutoCAD drawing"},
    "COLLADA or GLB": {".skp": "a SketchUp file"},
    "GLB": {
        ".fbx": "an FBX file",
        ".3ds .max": "a 3ds Max file",
        ".blend": "a Blender file",
        ".3mf .amf": "a file for 3D printing",
        ".usd .usda .usdc .usdz": "a USD file",
        ".wrl .vrml .x3d": "a VRML or X3D file",
        ".drc": "a bare Draco mesh",
        ".nwd .nwc": "a Navisworks file",
    },
    "URDF, or place its meshes as objects": {".sdf .world": "a Gazebo SDF file"},
    "a mesh, in PLY or GLB": {".e57 .las .laz .pcd .xyz": "a point cloud"},
}


def check_content(content: bytes) -> None:
    """Refuse what a download or an exporter may leave under a mesh file's name."""
    if content.startswith(_ARCHIVE_MARKS):
        raise InputError(_ARCHIVE)
    if _WEB_PAGE.match(content):
        raise InputError("is a web page; download the file itself, not the page that shows it")


def unsupported(path: Path, supported: Iterable[str]) -> InputError:
    """The error for a file whose extension is none of `supported`."""
    suffix = path.suffix.lower()
    for suffixes, advice in _INSTEAD.items():
        if suffix in suffixes.split():
            return InputError(advice)
    for target, formats in _EXPORTS.items():
        for suffixes, what in formats.items():
            if suffix in suffixes.split():
                return InputError(f"is {what}, which is not supported; export it as {target}")
    return InputError(
        f"{path.suffix or 'a name with no extension'} is not a supported mesh format; "
        f"use {', '.join(supported)}"
    )

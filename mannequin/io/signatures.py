"""How our own files begin, so that an earlier export can be told from a user's file."""

import re
import struct
from pathlib import Path

from mannequin.io.rig import BONES
from mannequin.skeleton import DOF_NAMES
from worlds.io.marks import start_of

_OPENINGS = {
    "csv": f"time_s,person,{DOF_NAMES[0]}_m,{DOF_NAMES[1]}_m,{DOF_NAMES[2]}_m,".encode(),
    "urdf": b"<?xml version='1.0' encoding='utf-8'?>\n"
    b'<robot name="mannequin">\n  <material name="mannequin">',
}
_GLB = re.compile(rb'glTF.{12}JSON\{"asset":\{[^{}]*"generator":"mannequin-planner"', re.DOTALL)
_BVH_JOINT = re.compile(rb"^\t*(?:ROOT|JOINT) (.*)", re.MULTILINE)
_BVH_FRAME_TIME = re.compile(rb"\nFrame Time: \d+\.\d{12}\n")


def is_ours(path: Path, kind: str) -> bool:
    """Whether the file begins as ours of this kind do: "bvh", "csv", "gif", "glb" or "urdf"."""
    if (start := start_of(path)) is None:
        return False
    if kind == "glb":
        return bool(_GLB.match(start))
    if kind == "gif":
        from mannequin.view.pictures import GIF_SIZE

        # A height image or a floor plan may be a GIF too, but does not loop.
        sized = start.startswith(b"GIF89a" + struct.pack("<2H", *GIF_SIZE))
        return sized and b"NETSCAPE2.0" in start
    start = start.replace(b"\r\n", b"\n")  # as git leaves text on Windows
    if kind == "bvh":
        # Captures use these names too, and an edited copy has all of them, but fewer decimals.
        named = sorted(_BVH_JOINT.findall(start)) == sorted(name.encode() for name, *_ in BONES)
        return named and bool(_BVH_FRAME_TIME.search(start))
    return start.startswith(_OPENINGS[kind])

"""The extensions of glTF that bear on shapes: Draco is unpacked, and others are refused by name."""

import re
from typing import Any

from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.gltf_data import Document, Entry, unpacked
from worlds.io.model import check_size, damaged

DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"

# An extension whose name has one of these words leaves shapes alone, or only packs their numbers.
_HARMLESS = re.compile(
    "material|texture|light|technique|animation|visibility|metadata|features|xmp|mesh_quantization"
)


def check_extension(name: str) -> None:
    """Refuse an extension without which the file's shapes cannot be read."""
    if "meshopt" in name.lower():
        raise InputError(
            f"uses meshopt compression ({name:.60}), which is not supported; export it without "
            "compression, or unpack it with `npx gltfpack -i FILE -o plain.glb -noq -kn`"
        )
    if name not in (DRACO, INSTANCING) and not _HARMLESS.search(name.lower()):
        raise InputError(f"needs the extension {name:.60}; export it as plain glTF 2")


def draco_triangles(document: Document, primitive: Entry) -> tuple[NDArray[Any], NDArray[Any]]:
    """The vertices (V×3) of a compressed primitive, and the corners of its triangles in a row."""
    import DracoPy

    packed = primitive["extensions"][DRACO]
    position = document.item("accessors", primitive["attributes"]["POSITION"])
    check_size(vertices=position["count"])
    if "indices" in primitive:
        check_size(triangles=document.item("accessors", primitive["indices"])["count"] // 3)
    try:
        mesh = DracoPy.decode(bytes(document.view(packed["bufferView"])))
        points = mesh.get_attribute_by_unique_id(packed["attributes"]["POSITION"])
    except (DracoPy.FileTypeException, KeyError, MemoryError, RuntimeError):
        points = None
    if points is None or points["num_components"] != 3 or not len(getattr(mesh, "faces", ())):
        raise damaged("it has a Draco mesh that cannot be unpacked")
    document.spend(points["data"].nbytes + mesh.faces.nbytes)
    return unpacked(points["data"], position), mesh.faces.ravel()

"""Small mesh files written from the formats' specifications, and measures of a world."""

import base64
import json
import struct

import numpy as np

# A 1×2×3 box with a corner at the origin, facing outward.
CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 2) for z in (0, 3)], dtype=float)
QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
TRIANGLES = np.concatenate([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])
# A U of area 7 that faces +z. A fan from its first corner would fill the gap.
U_SHAPE = [[x, y, 0] for x, y in [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]]


def words(values):
    return " ".join(f"{value:g}" for value in np.ravel(values))


def obj(vertices=CORNERS, polygons=QUADS):
    lines = [f"v {words(v)}" for v in vertices] + [f"f {words(np.add(p, 1))}" for p in polygons]
    return "\n".join(lines) + "\n"


def text_stl(name="crate"):
    facets = "".join(
        "facet normal 0 0 0\n outer loop\n"
        + "".join(f"  vertex {words(corner)}\n" for corner in triangle)
        + " endloop\nendfacet\n"
        for triangle in CORNERS[TRIANGLES]
    )
    return f"solid {name}\n{facets}endsolid {name}\n"


def binary_stl(header=b"solid, says the header"):
    facets = (struct.pack("<12fH", 0, 0, 0, *t.ravel(), 0) for t in CORNERS[TRIANGLES])
    return header.ljust(80) + struct.pack("<I", 12) + b"".join(facets)


def ply(form="ascii", vertices=CORNERS, polygons=QUADS):
    header = (
        f"ply\nformat {form} 1.0\ncomment a sample\nelement vertex {len(vertices)}\n"
        + "".join(f"property float {axis}\n" for axis in "xyz")
        + "".join(f"property uchar {channel}\n" for channel in ("red", "green", "blue"))
        + f"element face {len(polygons)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if form == "ascii":
        rows = [f"{words(v)} 255 0 51\n" for v in vertices]
        return header + "".join(rows + [f"{len(p)} {words(p)}\n" for p in polygons])
    order = "<" if "little" in form else ">"
    rows = [struct.pack(f"{order}3f3B", *v, 255, 0, 51) for v in vertices]
    rows += [struct.pack(f"{order}B{len(p)}i", len(p), *p) for p in polygons]
    return header.encode() + b"".join(rows)


BUFFER = CORNERS.astype("<f4").tobytes() + TRIANGLES.astype("<u2").tobytes()


def gltf_tree(nodes=({"mesh": 0, "name": "crate"},), roots=(0,)):
    uri = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(roots)}],
        "nodes": list(nodes),
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0.2, 1]}}],
        "images": [{"uri": "absent.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 96},
            {"buffer": 0, "byteOffset": 96, "byteLength": 72},
        ],
        "buffers": [{"byteLength": len(BUFFER), "uri": uri}],
    }


def draco_tree(vertices=CORNERS):
    import DracoPy

    packed, tree = DracoPy.encode(vertices, TRIANGLES), gltf_tree()
    uri = "data:;base64," + base64.b64encode(packed).decode()
    for accessor in tree["accessors"]:
        del accessor["bufferView"]
    tree["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}
    }
    return tree | {
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "bufferViews": [{"buffer": 0, "byteLength": len(packed)}],
        "buffers": [{"byteLength": len(packed), "uri": uri}],
    }


def gltf(tree=None):
    return json.dumps(tree or gltf_tree(), indent=1)


def glb():
    tree = gltf_tree()
    del tree["buffers"][0]["uri"]
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(BUFFER), b"BIN\0") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


INPUT = '<input semantic="VERTEX" source="#corners" offset="0"/>'
INSTANCE = """<instance_geometry url="#shape"><bind_material><technique_common>
<instance_material symbol="skin" target="#paint"/></technique_common></bind_material>
</instance_geometry>"""


def collada(
    nodes=f'<node name="crate">{INSTANCE}</node>',
    asset="<up_axis>Z_UP</up_axis>",
    vertices=CORNERS,
    polygons=QUADS,
    primitive=None,
    library="",
):
    primitive = primitive or (
        f'<polylist count="{len(polygons)}" material="skin">{INPUT}'
        f"<vcount>{words([len(p) for p in polygons])}</vcount>"
        f"<p>{' '.join(map(words, polygons))}</p></polylist>"
    )
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{asset}</asset>
<library_effects><effect id="red"><profile_COMMON><technique sid="common"><lambert>
<diffuse><color>1 0 0.2 1</color></diffuse></lambert></technique></profile_COMMON></effect>
</library_effects>
<library_materials><material id="paint"><instance_effect url="#red"/></material></library_materials>
<library_geometries><geometry id="shape"><mesh>
<source id="points">
<float_array id="floats" count="{np.size(vertices)}">{words(vertices)}</float_array>
<technique_common><accessor source="#floats" count="{len(vertices)}" stride="3"/></technique_common>
</source>
<vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
{primitive}
</mesh></geometry></library_geometries>
{library}
<library_visual_scenes><visual_scene id="room">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#room"/></scene>
</COLLADA>
"""


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def volume(world):
    """Positive when the faces look outward."""
    return np.linalg.det(world.vertices[world.faces]).sum() / 6


def areas(world):
    """The area vector of each face."""
    a, b, c = world.vertices[world.faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2

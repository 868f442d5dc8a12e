"""The scene of a glTF 2 or GLB file: every node's mesh, where the node puts it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.gltf_data import Document
from worlds.io.model import Model, as_color, check_size, damaged, joined, placed, vertex_indices
from worlds.io.polygons import fan, strip
from worlds.world import DEFAULT_COLOR, Color, Part

Entry = dict[str, Any]

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_POINTS_AND_LINES = (0, 1, 2, 3)
_INSTANCING = "EXT_mesh_gpu_instancing"
_COMPRESSIONS = {"draco": "Draco", "meshopt": "meshopt"}
# A required extension whose name has one of these words is either read or leaves shapes alone.
_HARMLESS = ("material", "texture", "light", "technique", "quantization", "gpu_instancing")


def read(content: bytes, path: Path) -> Model:
    """A part for each node that has a mesh, in the file's default scene."""
    try:
        document = Document(content, path)
        for extension in document.tree.get("extensionsRequired", []):
            _check_extension(extension)
        return Model(parts_of(document, path.stem), 1.0, "y")
    except InputError:
        raise
    # Any value in the JSON may be absent or of the wrong type.
    except KeyError as error:
        raise damaged(f"{error} is missing from it, or is not known to glTF") from error
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError) as e:
        raise damaged(f"it breaks the rules of glTF ({e})") from e


def _check_extension(extension: str) -> None:
    for word, name in _COMPRESSIONS.items():
        if word in extension.lower():
            raise InputError(
                f"uses {name} compression ({extension}), which is not supported; "
                "export it without compression"
            )
    if not any(word in extension.lower() for word in _HARMLESS):
        raise InputError(f"needs the extension {extension}; export it as plain glTF 2")


def parts_of(document: Document, stem: str) -> list[Part]:
    nodes = {index: (T, name) for index, T, name in _walk(document)}
    meshes: dict[tuple[Any, ...], Part | None] = {}
    instances = []
    triangles = vertices = count = 0
    for index, (T_world_node, inherited) in nodes.items():
        node = document.item("nodes", index)
        if "mesh" not in node:
            continue
        entry = document.item("meshes", node["mesh"])
        weights = node.get("weights", entry.get("weights", []))
        key = (node["mesh"], *weights)
        if key not in meshes:
            meshes[key] = _mesh(document, entry, weights)
        if (mesh := meshes[key]) is None:
            continue
        if "skin" in node:
            poses = [_skin_pose(document, node["skin"], nodes)]
        else:
            poses = [T_world_node @ T for T in _copies(document, node)]
        count += len(poses)
        triangles += len(poses) * len(mesh.faces)
        vertices += len(poses) * len(mesh.vertices)
        check_size(triangles=triangles, vertices=vertices, nodes=count)
        name = str(node.get("name") or inherited or entry.get("name") or stem)
        instances += [(mesh, name, T) for T in poses]
    return [placed(*instance) for instance in instances]


def _walk(document: Document) -> Iterator[tuple[int, Floats, str]]:
    """Each node's index, T_world_node, and the nearest name at or above it."""
    nodes = document.tree.get("nodes", [])
    check_size(nodes=len(nodes))
    if document.tree.get("scenes"):
        roots = document.item("scenes", document.tree.get("scene", 0)).get("nodes", [])
    else:
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in children]
    waiting = [(index, np.eye(4), "") for index in reversed(roots)]
    seen = set()
    while waiting:
        index, T_world_parent, name = waiting.pop()
        node = document.item("nodes", index)
        if index in seen:
            raise damaged(f"nodes[{index}] has two parents, or is inside itself")
        seen.add(index)
        T_world_node, name = T_world_parent @ _transform(node), node.get("name") or name
        yield index, T_world_node, name
        waiting += [(child, T_world_node, name) for child in reversed(node.get("children", []))]


def _transform(node: Entry) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=float).reshape(4, 4).T
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), dtype=float)
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    T = np.eye(4)
    T[:3, :3] = rotation * np.array(node.get("scale", (1, 1, 1)), dtype=float).reshape(3)
    T[:3, 3] = np.array(node.get("translation", (0, 0, 0)), dtype=float).reshape(3)
    return T


def _copies(document: Document, node: Entry) -> list[Floats]:
    """T_node_copy of each copy of a node's mesh."""
    given = node.get("extensions", {}).get(_INSTANCING, {}).get("attributes", {})
    columns = {
        name: document.array(given[name.upper()], width)
        for name, width in (("translation", 3), ("rotation", 4), ("scale", 3))
        if name.upper() in given
    }
    if not columns:
        return [np.eye(4)]
    check_size(nodes=max(map(len, columns.values())))
    rows = zip(*columns.values(), strict=True)
    return [_transform(dict(zip(columns, row, strict=True))) for row in rows]


def _skin_pose(document: Document, index: int, nodes: dict[int, tuple[Floats, str]]) -> Floats:
    """A skinned mesh follows its joints, not its node. It keeps its bind pose, on the first."""
    skin = document.item("skins", index)
    T_world_joint = nodes[skin["joints"][0]][0]
    if "inverseBindMatrices" not in skin:
        return T_world_joint
    return T_world_joint @ document.array(skin["inverseBindMatrices"], 16)[0].reshape(4, 4).T


def _mesh(document: Document, mesh: Entry, weights: list[float]) -> Part | None:
    pieces = []
    triangles = vertices = 0
    for primitive in mesh["primitives"]:
        if primitive.get("mode") not in _POINTS_AND_LINES:
            pieces.append(_primitive(document, primitive, weights))
            triangles += len(pieces[-1].faces)
            vertices += len(pieces[-1].vertices)
            check_size(triangles=triangles, vertices=vertices)
    return joined("", pieces) if pieces else None


def _primitive(document: Document, primitive: Entry, weights: list[float]) -> Part:
    position = primitive["attributes"]["POSITION"]
    if not {"bufferView", "sparse"} & document.item("accessors", position).keys():
        for extension in primitive.get("extensions", {}):
            _check_extension(extension)
        raise damaged(f"accessors[{position}] has no data")
    vertices = document.array(position, 3)
    for weight, target in zip(weights, primitive.get("targets", []), strict=False):
        if weight and "POSITION" in target:
            vertices = vertices + weight * document.array(target["POSITION"], 3)
    if "indices" in primitive:
        corners = vertex_indices(document.array(primitive["indices"], 1)[:, 0], len(vertices), "it")
    else:
        corners = np.arange(len(vertices))
    # Primitives often share one long list of vertices, which must not be copied for each.
    if len(corners) < len(vertices):
        used, corners = np.unique(corners, return_inverse=True)
        vertices = vertices[used]
    mode = primitive.get("mode", _TRIANGLES)
    if mode == _TRIANGLES and len(corners) % 3:
        raise damaged(f"a list of triangles has {len(corners)} corners")
    faces = (
        corners.reshape(-1, 3) if mode == _TRIANGLES else {_STRIP: strip, _FAN: fan}[mode](corners)
    )
    return Part("", vertices.astype(np.float64), faces, _color(document, primitive))


def _color(document: Document, primitive: Entry) -> Color:
    try:
        if "COLOR_0" in primitive["attributes"]:
            index = primitive["attributes"]["COLOR_0"]
            width = 4 if document.item("accessors", index)["type"] == "VEC4" else 3
            return _as_shown(document.array(index, width).mean(axis=0))
        material = document.item("materials", primitive["material"])
        return _as_shown(material["pbrMetallicRoughness"]["baseColorFactor"])
    except (InputError, KeyError):
        return DEFAULT_COLOR


def _as_shown(values: Any) -> Color:
    """glTF's colours are linear, and a part's are sRGB."""
    if (color := as_color(values)) == DEFAULT_COLOR:
        return color
    return as_color([12.92 * c if c < 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in color])

"""The scene of a glTF 2 or GLB file: every node's mesh, where the node puts it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.io.gltf_data import Document, Entry
from worlds.io.gltf_extensions import DRACO, INSTANCING, check_extension, draco_triangles
from worlds.io.model import (
    Model,
    affine,
    as_color,
    check_size,
    damaged,
    joined,
    placed,
    vertex_indices,
)
from worlds.io.polygons import fan, strip
from worlds.world import DEFAULT_COLOR, Color, Part

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_POINTS_AND_LINES = (0, 1, 2, 3)
_COLORS_READ = 1000  # of a list that many primitives may share
_MISSHAPEN = (TypeError, ValueError, AttributeError, IndexError, OverflowError)


def read(content: bytes, path: Path) -> Model:
    """A part for each node that has a mesh, in the file's default scene."""
    try:
        document = Document(content, path)
        for extension in document.tree.get("extensionsRequired", []):
            check_extension(extension)
        return Model(parts_of(document, path.stem), 1.0, "y")
    except InputError:
        raise
    # Any value in the JSON may be absent or of the wrong type.
    except KeyError as error:
        raise damaged(f"{error!s:.60} is missing from it, or is not known to glTF") from error
    except (*_MISSHAPEN, RecursionError) as error:
        raise damaged(f"it breaks the rules of glTF ({error!s:.200})") from error


def parts_of(document: Document, stem: str) -> list[Part]:
    """Those that have no name of their own, or above them, take `stem`."""
    nodes = {index: (T, name) for index, T, name in _walk(document)}
    meshes: dict[tuple[Any, ...], Part | None] = {}
    instances = []
    triangles = vertices = count = 0
    for index, (T_world_node, inherited) in nodes.items():
        node = document.item("nodes", index)
        if "mesh" not in node:
            continue
        entry = document.item("meshes", node["mesh"])
        weights: Any = node.get("weights", entry.get("weights", []))
        key = (node["mesh"], *weights)
        if key not in meshes:
            meshes[key] = _mesh(document, entry, weights)
        if (mesh := meshes[key]) is None:
            continue
        if "skin" in node:
            T_world_node = _skin_pose(document, node["skin"], nodes)
        copies = _copies(document, node)
        number = max(map(len, copies.values()), default=1)
        count += number
        triangles += number * len(mesh.faces)
        vertices += number * len(mesh.vertices)
        check_size(triangles=triangles, vertices=vertices, nodes=count)
        name = str(node.get("name") or inherited or entry.get("name") or stem)
        instances.append((mesh, name, T_world_node, copies))
    # Nothing is copied until all is counted.
    return [
        placed(mesh, name, T_world_copy)
        for mesh, name, T_world_node, copies in instances
        for T_world_copy in _poses(T_world_node, copies)
    ]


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
        return affine(np.array(node["matrix"], dtype=float).reshape(4, 4).T)
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), dtype=float)
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    T = np.eye(4)
    T[:3, :3] = rotation * np.array(node.get("scale", (1, 1, 1)), dtype=float).reshape(3)
    T[:3, 3] = np.array(node.get("translation", (0, 0, 0)), dtype=float).reshape(3)
    return T


def _copies(document: Document, node: Entry) -> dict[str, Floats]:
    """A row for each copy of a node's mesh, under the keys of a node; or nothing."""
    given = node.get("extensions", {}).get(INSTANCING, {}).get("attributes", {})
    return {
        name: document.array(given[name.upper()], width)
        for name, width in (("translation", 3), ("rotation", 4), ("scale", 3))
        if name.upper() in given
    }


def _poses(T_world_node: Floats, copies: dict[str, Floats]) -> list[Floats]:
    if not copies:
        return [T_world_node]
    rows = zip(*copies.values(), strict=True)
    return [T_world_node @ _transform(dict(zip(copies, row, strict=True))) for row in rows]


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
    position, mode = primitive["attributes"]["POSITION"], primitive.get("mode", _TRIANGLES)
    if {"bufferView", "sparse"} & document.item("accessors", position).keys():
        vertices, corners = _plain_corners(document, primitive)
    elif DRACO in primitive.get("extensions", {}):
        (vertices, corners), mode = draco_triangles(document, primitive), _TRIANGLES
    else:
        for extension in primitive.get("extensions", {}):
            check_extension(extension)
        raise damaged(f"accessors[{position}] has no data")
    corners = vertex_indices(corners, len(vertices), "it")
    for weight, target in zip(weights, primitive.get("targets", []), strict=False):
        if weight and "POSITION" in target:
            document.spend(vertices.nbytes)
            vertices = vertices + float(weight) * document.array(target["POSITION"], 3)
    # Primitives often share one long list of vertices, which must not be copied for each.
    if len(corners) < len(vertices):
        used, corners = np.unique(corners, return_inverse=True)
        vertices = vertices[used]
    if mode == _TRIANGLES and len(corners) % 3:
        raise damaged(f"a list of triangles has {len(corners)} corners")
    faces = (
        corners.reshape(-1, 3) if mode == _TRIANGLES else {_STRIP: strip, _FAN: fan}[mode](corners)
    )
    return Part("", vertices.astype(np.float64), faces, _color(document, primitive))


def _plain_corners(document: Document, primitive: Entry) -> tuple[NDArray[Any], NDArray[Any]]:
    vertices = document.array(primitive["attributes"]["POSITION"], 3)
    if "indices" in primitive:
        return vertices, document.array(primitive["indices"], 1)[:, 0]
    return vertices, np.arange(len(vertices))


def _color(document: Document, primitive: Entry) -> Color:
    try:
        index = primitive["attributes"].get("COLOR_0")
        if index is not None and "bufferView" in (accessor := document.item("accessors", index)):
            colors = document.array(index, 4 if accessor["type"] == "VEC4" else 3)
            return _as_shown(colors[:: len(colors) // _COLORS_READ + 1].mean(axis=0))
        material = document.item("materials", primitive["material"])
        return _as_shown(material["pbrMetallicRoughness"]["baseColorFactor"])
    except (*_MISSHAPEN, KeyError):
        return DEFAULT_COLOR


def _as_shown(values: Any) -> Color:
    """glTF's colours are linear, and a part's are sRGB."""
    if (color := as_color(values)) == DEFAULT_COLOR:
        return color
    return as_color([12.92 * c if c < 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in color])

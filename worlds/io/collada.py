"""The scene of a COLLADA file: every instance of a geometry, where its nodes put it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_about
from worlds.io import markup
from worlds.io.collada_geometry import Ids, child, linked, read_geometry, values
from worlds.io.model import Model, affine, as_color, check_size, damaged, numbers, placed
from worlds.io.source import decode
from worlds.world import DEFAULT_COLOR, Color, Part

MAX_DEPTH = 200  # nodes inside nodes

_UP_AXES = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}
_INSTANCES = ("instance_geometry", "instance_controller")


def read(content: bytes, path: Path) -> Model:
    """A part for each instance of a geometry, with the name of the nearest named node."""
    root = markup.parse(decode(content), "COLLADA", "COLLADA")
    ids = {(e.tag, e.attrib["id"]): e for e in root.iter() if "id" in e.attrib}
    metres, up = _asset(root, (1.0, "y"))
    link = root.find("scene/instance_visual_scene")
    if link is None:
        scene = child(root, "library_visual_scenes/visual_scene")
    else:
        scene = linked(ids, link.get("url"), "visual_scene")
    for tag in ("visual_scene", "node", "geometry"):
        if any(_asset(element, (metres, up)) != (metres, up) for element in root.iter(tag)):
            raise InputError(f"has a <{tag}> with its own unit or up axis; export it with one")
    return Model(_parts(ids, scene, path.stem), metres, up)


def _asset(element: Element, inherited: tuple[float, str]) -> tuple[float, str]:
    """The metres in a unit, and the up axis."""
    metres, up = inherited
    asset = element.find("asset")
    if asset is None:
        return inherited
    if (unit := asset.find("unit")) is not None:
        metres = float(numbers([unit.get("meter", "1")], "its <unit>")[0])
        if not 0 < metres < np.inf:
            raise damaged(f"its <unit> is {metres:g} m long")
    if axis := asset.findtext("up_axis", "").strip().upper():
        if axis not in _UP_AXES:
            raise damaged(f"its <up_axis> is {axis!r}, not one of {', '.join(_UP_AXES)}")
        up = _UP_AXES[axis]
    return metres, up


def _parts(ids: Ids, scene: Element, stem: str) -> list[Part]:
    # Sizes are summed before anything is copied: a few nested instances can make billions.
    @cache
    def surface(geometry: Element) -> Part | None:
        return read_geometry(ids, geometry)

    @cache
    def shape(instance: Element) -> Part | None:
        geometry, T_node_geometry = _geometry(ids, instance)
        if (part := surface(geometry)) is None:
            return None
        part = replace(part, color=_color(ids, instance, part.name))
        return part if T_node_geometry is None else placed(part, "", T_node_geometry)

    sizes: dict[Element, tuple[int, int, int]] = {}

    def measure(node: Element, depth: int) -> tuple[int, int, int]:
        if depth > MAX_DEPTH:
            raise damaged(f"a node is inside itself, or more than {MAX_DEPTH} deep")
        if node not in sizes:
            shapes = list(filter(None, (shape(e) for e in node if e.tag in _INSTANCES)))
            rows = [(len(part.faces), len(part.vertices), 1) for part in shapes] or [(0, 0, 1)]
            rows += [measure(inner, depth + 1) for inner in _inner_nodes(ids, node)]
            triangles, vertices, nodes = map(sum, zip(*rows, strict=True))
            check_size(triangles=triangles, vertices=vertices, nodes=nodes)
            sizes[node] = triangles, vertices, nodes
        return sizes[node]

    measure(scene, 0)
    parts, transform = [], cache(_transform)
    waiting = [(node, np.eye(4), "") for node in reversed(list(_inner_nodes(ids, scene)))]
    while waiting:
        node, T_world_parent, name = waiting.pop()
        if not sizes[node][0]:
            continue
        T_world_node, name = T_world_parent @ transform(node), node.get("name") or name
        for part in filter(None, (shape(e) for e in node if e.tag in _INSTANCES)):
            parts.append(placed(part, name or node.get("id") or stem, T_world_node))
        waiting += [(e, T_world_node, name) for e in reversed(list(_inner_nodes(ids, node)))]
    return parts


def _inner_nodes(ids: Ids, node: Element) -> Iterator[Element]:
    for element in node:
        if element.tag == "node":
            yield element
        elif element.tag == "instance_node":
            yield linked(ids, element.get("url"), "node")


def _geometry(ids: Ids, instance: Element) -> tuple[Element, Floats | None]:
    """The geometry of an instance, and its bind pose if a controller deforms it."""
    target = linked(ids, instance.get("url"), instance.tag.removeprefix("instance_"))
    bind = target.find("skin/bind_shape_matrix")
    for _ in ("skin", "morph"):  # a skin may deform a morph
        if target.tag == "controller":
            source = child(target, "*[@source]").get("source")
            target = linked(ids, source, "geometry", "controller")
    if target.tag != "geometry":
        raise damaged(f"the controller {target.get('id')!r} leads to no geometry")
    return target, None if bind is None else values(bind, 16).reshape(4, 4)


def _transform(node: Element) -> Floats:
    T_parent_node = np.eye(4)
    for element in node:
        step = np.eye(4)
        if element.tag == "matrix":
            step = affine(values(element, 16).reshape(4, 4))
        elif element.tag == "translate":
            step[:3, 3] = values(element, 3)
        elif element.tag == "scale":
            step[:3, :3] = np.diag(values(element, 3))
        elif element.tag == "rotate":
            turn = values(element, 4)
            step[:3, :3] = rotation_about(turn[:3], np.radians(turn[3]))
        elif element.tag in ("lookat", "skew"):
            raise InputError(f"places a mesh by <{element.tag}>; export it with matrices")
        T_parent_node = T_parent_node @ step
    return T_parent_node


def _color(ids: Ids, instance: Element, symbol: str) -> Color:
    targets = {e.get("symbol"): e.get("target") for e in instance.iter("instance_material")}
    try:
        material = linked(ids, targets.get(symbol, symbol), "material")
        effect = linked(ids, child(material, "instance_effect").get("url"), "effect")
        return as_color(values(child(effect, ".//diffuse/color")))
    except InputError:
        return DEFAULT_COLOR

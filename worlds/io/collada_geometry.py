"""The elements of a COLLADA file: following its links, and the triangles of a geometry."""

from collections.abc import Mapping
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.io.model import check_size, damaged, joined, numbers_in, vertex_indices
from worlds.io.polygons import clip_ears, fan, strip, triangulate
from worlds.world import Part

Ids = Mapping[tuple[str, str], Element]  # by tag and id: exporters reuse an id for several tags

_SURFACES = ("triangles", "polylist", "polygons", "trifans", "tristrips")


def linked(ids: Ids, url: str | None, *tags: str) -> Element:
    """The element with one of these tags that a link such as "#wall" points to."""
    name = (url or "").removeprefix("#")
    for tag in tags:
        for key in ((tag, name), (tag, unquote(name))):
            if key in ids:
                return ids[key]
    if url and "#" in url[1:] and not url.startswith("#"):
        raise InputError(f"refers to {url!r} in another file; export it as one file")
    raise damaged(f"it refers to the {tags[0]} {url!r}, which does not exist")


def child(parent: Element, path: str) -> Element:
    """An element that must be there."""
    found = parent.find(path)
    if found is None:
        raise damaged(f"a <{parent.tag}> has no <{path}>")
    return found


def values(element: Element, count: int | None = None) -> Floats:
    """The numbers inside an element, which must be `count` if that is given."""
    found = numbers_in(element.text or "", f"a <{element.tag}>")
    if count is not None and len(found) != count:
        raise damaged(f"a <{element.tag}> has {len(found):,} numbers instead of {count:,}")
    return found


def read_geometry(ids: Ids, geometry: Element) -> Part | None:
    """A geometry's surface, if it has one, named for the material symbol that covers most."""
    for tag in ("brep", "convex_mesh"):
        if geometry.find(tag) is not None:
            raise InputError(f"has a <{tag}>, which is not supported; export it as a polygon mesh")
    surfaces: dict[Element, list[Element]] = {}
    for primitive in geometry.iterfind("mesh/*"):
        if primitive.tag in _SURFACES and (
            primitive.get("count") != "0" or primitive.findtext("p")
        ):
            link = child(primitive, "input[@semantic='VERTEX']").get("source")
            surfaces.setdefault(_local(geometry, ids, link, "vertices"), []).append(primitive)
    pieces = []
    sizes: dict[str, int] = {}
    for element, primitives in surfaces.items():
        link = child(element, "input[@semantic='POSITION']").get("source")
        vertices = _positions(ids, _local(geometry, ids, link, "source"))
        faces = [_faces(primitive, vertices) for primitive in primitives]
        sizes |= {p.get("material", ""): len(f) for p, f in zip(primitives, faces, strict=True)}
        pieces.append(Part("", vertices, np.concatenate(faces)))
    return joined(max(sizes, key=sizes.__getitem__), pieces) if pieces else None


def _local(geometry: Element, ids: Ids, url: str | None, tag: str) -> Element:
    """As `linked`, but a geometry's own element wins where several have the same id."""
    own = (element for element in geometry.iter(tag) if f"#{element.get('id')}" == url)
    found = next(own, None)
    return linked(ids, url, tag) if found is None else found


def _positions(ids: Ids, source: Element) -> Floats:
    accessor = child(source, "technique_common/accessor")
    flat = values(_local(source, ids, accessor.get("source"), "float_array"))
    count, offset = _whole(accessor, "count"), _whole(accessor, "offset")
    stride = _whole(accessor, "stride", 3)
    if stride < 3 or offset + count * stride > len(flat):
        raise damaged(f"the source {source.get('id')!r} lacks some of its {count:,} positions")
    return flat[offset : offset + count * stride].reshape(count, stride)[:, :3]


def _faces(primitive: Element, vertices: Floats) -> Ints:
    count = _whole(primitive, "count")
    check_size(triangles=count)
    stride = 1 + max(_whole(entry, "offset") for entry in primitive.iterfind("input"))
    offset = _whole(child(primitive, "input[@semantic='VERTEX']"), "offset")
    what = f"a <{primitive.tag}>"

    def ring(element: Element) -> Ints:
        indices = values(element)
        if len(indices) % stride:
            raise damaged(f"{what} ends in the middle of a corner")
        return vertex_indices(indices[offset::stride], len(vertices), what)

    rings = [ring(element) for element in primitive.iterfind("p")]
    corners = np.concatenate([np.empty(0, dtype=np.int64), *rings])
    holed = primitive.findall("ph")
    if primitive.tag == "triangles":
        sizes = np.full(len(corners) // 3, 3)
    elif primitive.tag == "polylist":
        sizes = values(child(primitive, "vcount"))
    else:
        sizes = np.array([len(ring) for ring in rings])
    if len(sizes) + len(holed) < count or sizes.sum() != len(corners) or (sizes % 1).any():
        raise damaged(f"{what} does not hold the {count:,} faces that it counts")
    if (sizes < 0).any():
        raise damaged(f"{what} has a face with a negative number of corners")
    if primitive.tag in ("trifans", "tristrips"):
        faces = list(map(fan if primitive.tag == "trifans" else strip, rings))
    else:
        faces = [triangulate(vertices, corners, sizes.astype(np.int64))]
    for polygon in holed:
        outline = ring(child(polygon, "p"))
        if len(outline) >= 3:
            faces.append(clip_ears(vertices, [outline, *map(ring, polygon.iterfind("h"))]))
    return np.concatenate([np.empty((0, 3), dtype=np.int64), *faces])


def _whole(element: Element, attribute: str, default: int = 0) -> int:
    text = element.get(attribute, str(default)).strip()
    if not (text.isdecimal() and len(text) < 19):
        raise damaged(f"the {attribute} of a <{element.tag}> is {text[:40]!r}")
    return int(text)

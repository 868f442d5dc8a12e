"""Which products of an IFC model are physical, and which of their shapes is the body."""

import math
from collections.abc import Iterator
from typing import Any

from worlds.io.model import check_size, damaged

Entity = Any  # ifcopenshell's, whose attributes depend on the file's schema

MAX_DEPTH = 100  # of assemblies: past it, they form a loop

_NOT_PHYSICAL = (
    "IfcFeatureElementSubtraction",
    "IfcSurfaceFeature",
    "IfcVirtualElement",
    # Volumes of ground that a survey describes; they overlap what is built in them.
    "IfcGeotechnicalAssembly",
)
_RESERVED_SPACE = ("PROVISIONFORVOID", "PROVISIONFORSPACE")
# A site's body is its terrain. That of a building, a storey, a space or a zone is a volume of air.
_PHYSICAL = ("IfcElement", "IfcProxy", "IfcSite")
_DRAWN = (
    "IfcAnnotationFillArea",
    "IfcCurve",
    "IfcEdge",
    "IfcLightSource",
    "IfcPlacement",
    "IfcPoint",
    "IfcStyledItem",
    "IfcTextLiteral",
    "IfcVertex",
)
# Identifiers of shapes that stand for the whole element, the best first; "" is any other.
_BODIES = ("body", "body-fallback", "facetation", "mesh", "surface", "", "reference", "box")
_AIDS = ("annotation", "axis", "clearance", "cog", "footprint", "lighting", "plan", "profile")
_DRAWINGS = ("PLAN_VIEW", "REFLECTED_PLAN_VIEW", "SECTION_VIEW", "ELEVATION_VIEW", "GRAPH_VIEW")


class BadGeometry(Exception):
    """Why an element has no sound body, in words that do not name it."""


def is_physical(product: Entity) -> bool:
    """Whether a body could touch this product."""
    kinds = (getattr(product, "PredefinedType", None), product.ObjectType)
    return (
        _is_any(product, _PHYSICAL)
        and not _is_any(product, _NOT_PHYSICAL)
        and not any(str(kind).upper() in _RESERVED_SPACE for kind in kinds)
    )


def bodies(product: Entity) -> list[Entity]:
    """The representations that make up a product's body; none if it has only lines."""
    ranked: dict[int, list[Entity]] = {}
    for shape in product.Representation.Representations if product.Representation else ():
        name = (shape.RepresentationIdentifier or "").lower()
        view = getattr(shape.ContextOfItems, "TargetView", None)
        if name in _AIDS or view in _DRAWINGS or not solid_items(shape):
            continue
        ranked.setdefault(_BODIES.index(name if name in _BODIES else ""), []).append(shape)
    return ranked[min(ranked)] if ranked else []


def solid_items(shape: Entity) -> list[Entity]:
    """The items of a representation that have a surface, with mapped items followed."""
    found = []
    for count, item in enumerate(_items(shape.Items), start=1):
        check_size(nodes=count)
        if not _is_any(item, (*_DRAWN, "IfcMappedItem", "IfcGeometricSet")):
            found.append(item)
    return found


def openings(product: Entity) -> list[Entity]:
    """What is cut from a product: its own openings, and those of the elements it is a part of."""
    return [
        relation.RelatedOpeningElement
        for whole in _wholes(product)
        for relation in getattr(whole, "HasOpenings", ())
    ]


def drop_empty_faces(file: Any, body: Entity) -> None:
    """Remove faces with fewer than three corners. Exporters leave them, and they fail a solid."""
    for shell in file.traverse(body):
        if shell.is_a("IfcConnectedFaceSet"):
            kept = [face for face in shell.CfsFaces if any(map(_has_area, face.Bounds))]
            if 0 < len(kept) < len(shell.CfsFaces):
                shell.CfsFaces = kept


def triangles_listed(file: Any, body: Entity) -> float:
    """How many triangles the polygons of a body make; infinite unless it is all polygons."""
    total = 0
    for item in solid_items(body):
        if item.is_a("IfcTriangulatedFaceSet"):
            total += len(item.CoordIndex)
            continue
        if item.is_a("IfcPolygonalFaceSet"):
            faces = [(f.CoordIndex, *getattr(f, "InnerCoordIndices", ())) for f in item.Faces]
        else:
            loops = [[b.Bound for b in f.Bounds] for f in file.traverse(item) if f.is_a("IfcFace")]
            faces = [tuple(getattr(loop, "Polygon", ()) for loop in face) for face in loops]
        if not faces or not all(all(face) for face in faces):
            return math.inf
        # A polygon of n corners makes n − 2 triangles, and a hole of n corners adds n + 2.
        total += sum(sum(len(loop) + 2 for loop in face) - 4 for face in faces)
    return total


def door_of(product: Entity) -> Entity | None:
    """The door that a product is, or is a part of."""
    return next((whole for whole in _wholes(product) if whole.is_a("IfcDoor")), None)


def name_of(product: Entity) -> str:
    """Its class and name, such as "IfcWall Basic Wall:Interior"."""
    kind = product.is_a().removesuffix("StandardCase").removesuffix("ElementedCase")
    return " ".join([kind, *str(product.Name or "").split()])


def label(product: Entity) -> str:
    """Its name, with the number and the identifier by which people can find it."""
    return f"{name_of(product)} (#{product.id()}, GlobalId {product.GlobalId})"


def _has_area(bound: Entity) -> bool:
    loop = bound.Bound
    return not loop.is_a("IfcPolyLoop") or len({point.Coordinates for point in loop.Polygon}) > 2


def _wholes(product: Entity) -> list[Entity]:
    """The product, the assembly that it is a part of, and so on up."""
    wholes = [product]
    while wholes[-1].Decomposes:
        wholes.append(wholes[-1].Decomposes[0].RelatingObject)
        if len(wholes) > MAX_DEPTH:
            raise damaged(f"{label(product)} is a part of itself")
    return wholes


def _items(items: tuple[Entity, ...]) -> Iterator[Entity]:
    for item in items:
        yield item
        if item.is_a("IfcMappedItem"):
            yield from _items(item.MappingSource.MappedRepresentation.Items)
        elif item.is_a("IfcGeometricSet"):
            yield from _items(item.Elements)


def _is_any(entity: Entity, classes: tuple[str, ...]) -> bool:
    return any(entity.is_a(name) for name in classes)

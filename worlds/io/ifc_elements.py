"""Which products of an IFC model are physical, and which of their shapes is the body."""

from collections.abc import Iterator
from typing import Any

from worlds.io.model import check_size, damaged

Entity = Any  # ifcopenshell's, whose attributes depend on the file's schema

MAX_DEPTH = 100  # of placements, mapped items or assemblies: past it, they form a loop

_NOT_PHYSICAL = (
    "IfcFeatureElementSubtraction",
    "IfcSurfaceFeature",
    "IfcVirtualElement",
    # Volumes of ground that a survey describes; they overlap what is built in them.
    "IfcGeotechnicalAssembly",
)
_RESERVED_SPACE = ("PROVISIONFORVOID", "PROVISIONFORSPACE")
# These may carry the terrain or a shell of their own. Storeys, spaces and zones are volumes of air.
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
# Identifiers of shapes that stand for the whole element, the best first.
_BODIES = ("body", "body-fallback", "facetation", "mesh", "surface", "", "box")
_AIDS = ("annotation", "axis", "clearance", "cog", "footprint", "lighting", "plan", "profile")
_DRAWINGS = ("PLAN_VIEW", "REFLECTED_PLAN_VIEW", "SECTION_VIEW", "ELEVATION_VIEW", "GRAPH_VIEW")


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
        if name in (*_AIDS, "reference") or view in _DRAWINGS or not solid_items(shape):
            continue
        ranked.setdefault(_BODIES.index(name if name in _BODIES else ""), []).append(shape)
    return ranked[min(ranked)] if ranked else []


def solid_items(shape: Entity) -> list[Entity]:
    """The items of a representation that have a surface, with mapped items followed."""
    found = []
    for count, item in enumerate(_items(shape.Items, 0), start=1):
        check_size(nodes=count)
        if not _is_any(item, (*_DRAWN, "IfcMappedItem", "IfcGeometricSet")):
            found.append(item)
    return found


def check_placement(product: Entity) -> None:
    """Refuse placements that are relative to one another."""
    placement = product.ObjectPlacement
    for _ in range(MAX_DEPTH):
        placement = getattr(placement, "PlacementRelTo", None)
        if placement is None:
            return
    raise damaged(f"the placement of {label(product)} is relative to itself")


def door_of(product: Entity) -> Entity | None:
    """The door that a product is, or is a part of."""
    whole = product
    for _ in range(MAX_DEPTH):
        if whole.is_a("IfcDoor"):
            return whole
        if not whole.Decomposes:
            return None
        whole = whole.Decomposes[0].RelatingObject
    raise damaged(f"{label(product)} is a part of itself")


def name_of(product: Entity) -> str:
    """Its class and name, such as "IfcWall Basic Wall:Interior"."""
    kind = product.is_a().removesuffix("StandardCase").removesuffix("ElementedCase")
    return " ".join([kind, *str(product.Name or "").split()])


def label(product: Entity) -> str:
    """Its name, with the number and the identifier by which people can find it."""
    return f"{name_of(product)} (#{product.id()}, GlobalId {product.GlobalId})"


def _items(items: tuple[Entity, ...], depth: int) -> Iterator[Entity]:
    for item in items:
        if depth > MAX_DEPTH:
            raise damaged(f"the item #{item.id()} contains itself")
        yield item
        if item.is_a("IfcMappedItem"):
            yield from _items(item.MappingSource.MappedRepresentation.Items, depth + 1)
        elif item.is_a("IfcGeometricSet"):
            yield from _items(item.Elements, depth + 1)


def _is_any(entity: Entity, classes: tuple[str, ...]) -> bool:
    return any(entity.is_a(name) for name in classes)

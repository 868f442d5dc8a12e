"""Check the references under an element's placement and shape against the file's schema.

ifcopenshell reads a reference of the wrong class as unset, which moves a wall without a word, and
it crashes on references that form a loop.
"""

from collections.abc import Iterator
from typing import Any

from ifcopenshell import ifcopenshell_wrapper as express

from worlds.io.ifc_elements import BadGeometry, Entity

_Slot = tuple[int, str, bool, frozenset[str]]  # index, name, whether optional, classes allowed


class References:
    """Walks a file's references, each entity once."""

    def __init__(self, schema: str) -> None:
        self._schema: Any = express.schema_by_name(schema)
        self._slots: dict[str, list[_Slot]] = {}
        self._sound: set[int] = set()

    def check(self, product: Entity) -> None:
        """Raise BadGeometry for a fault in a product's placement or shape."""
        path = {product.id(): self._targets(product, ("ObjectPlacement", "Representation"))}
        while path:
            target = next(path[next(reversed(path))], None)
            if target is None:
                self._sound.add(path.popitem()[0])
            elif target.id() in path:
                raise BadGeometry(f"#{target.id()} depends on itself")
            elif target.id() not in self._sound:
                path[target.id()] = self._targets(target)

    def _targets(self, entity: Entity, only: tuple[str, ...] = ()) -> Iterator[Entity]:
        for index, name, optional, allowed in self._slots_of(entity.is_a()):
            if (only and name not in only) or (optional and entity[index] is None):
                continue
            for value in _flattened(entity[index]):
                if not isinstance(value, express.entity_instance) or value.is_a() not in allowed:
                    raise BadGeometry(f"#{entity.id()} has no valid {name}")
                # Typed numbers have no id, and a context holds no geometry.
                if value.id() and name != "ContextOfItems":
                    yield value

    def _slots_of(self, kind: str) -> list[_Slot]:
        """The attributes of a class that hold references."""
        if kind not in self._slots:
            declared = self._schema.declaration_by_name(kind)
            self._slots[kind] = [
                (index, attribute.name(), attribute.optional(), allowed)
                for index, attribute in enumerate(declared.all_attributes())
                if not declared.derived()[index]
                and (allowed := _classes(_declaration(attribute.type_of_attribute())))
            ]
        return self._slots[kind]


def _declaration(kind: Any) -> Any:
    """The named type of an attribute, or of the members of its lists."""
    while isinstance(kind, express.aggregation_type):
        kind = kind.type_of_element()
    return kind.declared_type() if isinstance(kind, express.named_type) else None


def _classes(declared: Any, selected: bool = False) -> frozenset[str]:
    """The names that may stand for a type; none for a plain number or word."""
    if isinstance(declared, express.entity):
        return frozenset([declared.name()]).union(*map(_classes, declared.subtypes()))
    if isinstance(declared, express.select_type):
        return frozenset().union(*(_classes(choice, True) for choice in declared.select_list()))
    return frozenset([declared.name()] if selected else [])


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for member in value:
            yield from _flattened(member)
    else:
        yield value

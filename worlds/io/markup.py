"""The elements of an XML file, with no entity expanded and nothing fetched."""

from collections.abc import Callable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from worlds.errors import InputError
from worlds.io.model import damaged


def parse(
    text: str, root_tag: str, kind: str, check: Callable[[str], None] = lambda _: None
) -> Element:
    """The root, with every tag out of its namespace. `kind` is the format's name, and `check` is
    given each element's namespace first."""
    if "<!ENTITY" in text:
        raise InputError("declares XML entities, which are not expanded; export it without them")
    try:
        root = ElementTree.fromstring(text.strip().rstrip("\0"))
    except (ElementTree.ParseError, ValueError) as error:
        raise damaged(f"its XML is truncated or malformed ({error})") from None
    for element in root.iter():
        namespace, _, element.tag = element.tag.rpartition("}")  # COLLADA 1.4 and 1.5 differ in it
        check(namespace)
    if root.tag != root_tag:
        raise damaged(f"its root is <{root.tag}>, so it is not a {kind} file")
    return root

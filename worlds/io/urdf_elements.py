"""Refusing the elements of a URDF file that would lose or misplace a part if they were skipped.

Simulators add elements of their own anywhere, so one that is merely unknown is harmless.
"""

import difflib
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from worlds.errors import InputError

ALIKE = 0.8  # of their letters, from which one name is a slip for another

# What the format puts inside each element that builds the model. Shapes check their own names.
_SHAPE = ("origin", "geometry", "material")
_CHILDREN = {
    "robot": ("link", "joint", "material"),
    "link": ("collision", "visual", "inertial"),
    "collision": _SHAPE,
    "visual": _SHAPE,
    "joint": ("origin", "parent", "child", "axis", "limit", "mimic"),
}
# The attributes that have a default, which a slip would leave in force.
_ATTRIBUTES = {
    "origin": ("xyz", "rpy"),
    "axis": ("xyz",),
    "limit": ("lower", "upper"),
    "mimic": ("multiplier", "offset"),
    "mesh": ("scale",),
}
_BUILDING = {"link", "joint", "collision", "visual", "geometry", "include"}
_BUILDING |= {"box", "cylinder", "sphere", "capsule", "mesh"}
_PLACING = {"origin", "pose"}
# These name links or hold shapes, but for another purpose.
_HARMLESS = {"contact", "sensor", "mujoco", "self_collision_checking", "collision_checking"}
_HARMLESS |= {"gazebo", "transmission", "ros2_control", "loop_joint"}


def check_elements(element: Element, within: str = "") -> None:
    """Check everything below <robot>. `within` says where `element` is, for the message."""
    known = _CHILDREN[element.tag]
    origins = element.findall("origin")
    if any(origin.attrib != origins[0].attrib for origin in origins):
        raise InputError(f"has two <origin>{within}; remove one of them")
    for child in element:
        tag = child.tag
        if tag.lower() == "include":
            raise InputError(
                f"has an <{tag}>{within}, which is not followed; copy that file's links and joints "
                "into this one, or add it as an [[object]]"
            )
        if tag not in known:
            _check_unknown(child, element.tag, within)
        elif tag in _CHILDREN:
            check_elements(child, within or f" in {tag} {child.get('name', '')[:80]!r}")
        elif tag == "geometry":
            for shape in child:
                _check_shape(shape, within)
        else:
            _check_attributes(child, within)


def _check_unknown(element: Element, parent: str, within: str) -> None:
    if element.tag in _HARMLESS:
        return
    meant = _meant(element.tag, set(_CHILDREN[parent]) - {"material", "inertial"})
    builds = any(each.tag.lower() in _BUILDING for each in element.iter())
    builds |= element.find("parent") is not None and element.find("child") is not None
    places = parent != "robot" and element.tag.lower() in _PLACING
    if parent in ("collision", "visual", "joint"):
        places |= any(key in element.attrib for key in _ATTRIBUTES["origin"])
    if meant or builds or places:
        choices = ", ".join(f"<{tag}>" for tag in _CHILDREN[parent])
        hint = f"did you mean <{meant}>?" if meant else f"a <{parent}> takes {choices}"
        raise InputError(
            f"has a <{element.tag[:80]}>{within}, which is not URDF in that place; {hint}"
        )


def _check_shape(shape: Element, within: str) -> None:
    _check_attributes(shape, within)
    for child in shape:
        if child.tag.lower() in {*_PLACING, *_BUILDING, "scale"}:
            raise InputError(
                f"has a <{child.tag}> inside a <{shape.tag[:80]}>{within}; a shape takes only "
                "attributes, and its <origin> goes beside its <geometry>"
            )


def _check_attributes(element: Element, within: str) -> None:
    known = _ATTRIBUTES.get(element.tag, ())
    missing = [key for key in known if key not in element.attrib]
    for key in (key for key in element.attrib if missing and key not in known):
        meant = _meant(key, missing)
        # An origin has nothing else to say, unlike a limit or a mesh.
        if meant or (element.tag == "origin" and not key.startswith("{")):
            hint = f"did you mean {meant}?" if meant else f"it takes {' and '.join(known)}"
            raise InputError(f"has an unknown <{element.tag} {key[:80]}>{within}; {hint}")
    if element.tag == "origin" and (element.text or "").strip() + "".join(c.tag for c in element):
        raise InputError(f'has an <origin> with content{within}; write <origin xyz="…" rpy="…"/>')


def _meant(name: str, names: Iterable[str]) -> str:
    """The one of `names` that this is a slip for, if any."""
    name, names = name[:80].lower(), sorted(names)
    swapped = [each for each in names if sorted(each) == sorted(name)]
    return next(iter(swapped or difflib.get_close_matches(name, names, 1, ALIKE)), "")

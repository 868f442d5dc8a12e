"""The shapes of a URDF file's links: primitives, and meshes in other files."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from worlds import shapes
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_of
from worlds.io.meshes import read_world
from worlds.io.model import as_color, damaged, joined, numbers, placed
from worlds.io.source import naming
from worlds.io.urdf_paths import located
from worlds.world import DEFAULT_COLOR, Color, Part

BULGE = 0.001  # m by which a round shape's facets may stand off it
SIDES = (16, 96)  # the fewest and the most facets round one


def vector(element: Element | None, key: str, default: str) -> Floats:
    """An attribute's finite numbers, as many as `default` has. "?" marks one that is required."""
    words = (default if element is None else element.get(key, default)).split()
    what = f"<{'' if element is None else element.tag} {key}>"
    if "?" in default and words == default.split():
        raise damaged(f"{what} is missing")
    values = numbers(words, what)
    if len(values) != len(default.split()) or not np.isfinite(values).all():
        raise damaged(f"{what} is {' '.join(words)[:60]!r}, not {len(default.split())} number(s)")
    return values


def pose(element: Element) -> Floats:
    """T_parent_element, from its <origin>."""
    origin, T = element.find("origin"), np.eye(4)
    T[:3, :3] = rotation_of(vector(origin, "rpy", "0 0 0"))
    T[:3, 3] = vector(origin, "xyz", "0 0 0")
    return T


class Shapes:
    """Makes the shapes of one robot's links, and reads each mesh file once."""

    def __init__(self, robot: Element, folder: Path) -> None:
        self._folder = folder
        self._meshes: dict[str, Part] = {}
        self._colors = {
            material.get("name"): color
            for material in reversed(list(robot.iter("material")))
            if (color := _color_in(material))
        }

    def of(self, link: Element) -> Iterator[Part]:
        """In the link's frame: its collision shapes or, if it has none, its visual ones."""
        materials = link.findall("visual/material") + link.findall("collision/material")
        colors = (_color_in(item) or self._colors.get(item.get("name")) for item in materials)
        color = next(filter(None, colors), None)
        for element in link.findall("collision") or link.findall("visual"):
            geometries = element.findall("geometry/*")
            if not geometries:
                raise damaged(f"its <{element.tag}> has no geometry")
            for geometry in geometries:
                part = placed(self._shape(geometry), "", pose(element))
                yield part if color is None else replace(part, color=color)

    def _shape(self, geometry: Element) -> Part:
        if geometry.tag != "mesh":
            mesh = _primitive(geometry)
            return Part("", mesh.vertices, mesh.faces)
        name = geometry.get("filename", "").strip()
        if name not in self._meshes:
            with naming(f"mesh {name!r}", " "):
                path = located(name, self._folder)
            # ROS and pybullet take a COLLADA file's unit, and leave its axes as they are.
            world = read_world(path, up="z" if path.suffix.lower() == ".dae" else None)
            self._meshes[name] = joined("", world.parts())
        uniform = len(geometry.get("scale", "").split()) == 1
        scale = vector(geometry, "scale", "1" if uniform else "1 1 1") * np.ones(3)
        if not scale.all():
            raise damaged(f"mesh {name!r} has a scale of zero")
        return placed(self._meshes[name], "", np.diag([*scale, 1.0]))


def _color_in(material: Element) -> Color | None:
    color = material.find("color")
    found = DEFAULT_COLOR if color is None else as_color(color.get("rgba", "").split())
    return None if found == DEFAULT_COLOR else found


def _primitive(geometry: Element) -> shapes.Mesh:
    if geometry.tag == "box":
        return shapes.box(*((-side / 2, side / 2) for side in _sizes(geometry, "size", "? ? ?")))
    if geometry.tag not in ("cylinder", "sphere", "capsule"):
        raise InputError(
            f"has a <{geometry.tag}>, which is not supported; use box, cylinder, sphere, capsule "
            "or mesh"
        )
    (radius,) = _sizes(geometry, "radius", "?")
    half = 0.0 if geometry.tag == "sphere" else _sizes(geometry, "length", "?")[0] / 2
    # Every facet touches the true shape from outside. A sphere bulges in two directions at once.
    needed = math.pi / math.sqrt(BULGE / max(radius, BULGE))
    sides = 4 * math.ceil(min(max(needed, SIDES[0]), SIDES[1]) / 4)
    grown = 1 / math.cos(math.pi / sides)
    if geometry.tag == "cylinder":
        profile = np.array([(radius, -half), (radius, half)])
    else:
        latitude = 2 * math.pi / sides * (np.arange(-sides // 4, sides // 4) + 0.5)
        profile = grown * radius * np.column_stack([np.cos(latitude), np.sin(latitude)])
        profile[:, 1] += half * np.sign(latitude)
    return shapes.lathe(profile * (grown, 1.0), sides).turned(180 / sides)


def _sizes(geometry: Element, key: str, form: str) -> Floats:
    sizes = vector(geometry, key, form)
    if sizes.min() < 0:
        raise damaged(f"<{geometry.tag} {key}> is negative")
    return sizes

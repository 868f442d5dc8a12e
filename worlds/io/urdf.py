"""A robot or a machine in URDF, standing still with its joints at given positions."""

import difflib
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_about
from worlds.io import markup
from worlds.io.model import Model, check_size, damaged, joined, placed
from worlds.io.source import decode, naming
from worlds.io.urdf_elements import check_elements
from worlds.io.urdf_shapes import Shapes, pose, vector

MAX_MIMICS = 100  # joints that follow one another in a chain

_TURNING, _SLIDING = ("revolute", "continuous"), ("prismatic",)
_AT_REST = ("fixed", "floating", "planar", "spherical")
_EXPAND = "has xacro macros; expand them with `xacro FILE > robot.urdf`"
# What is never closed runs to the end, so that the end is sought only once.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_XACRO = re.compile(r"<xacro:|=\s*[\"'][^\"'<>]*\$[{(]")
_EXTENSIONS = re.compile(
    r"<(gazebo|transmission|ros2_control)(?=[\s>])[^<>]*(?<!/)>.*?(?:</\1\s*>|\Z)", re.DOTALL
)


def read(content: bytes, path: Path, joints: Mapping[str, float]) -> Model:
    """A part for each link that has a shape. `joints` are in degrees or metres; the others are at
    zero, or as near to it as their limits let them be."""
    # Simulators' own blocks often use prefixes that they never declare, and place no shape.
    text = _EXTENSIONS.sub(_blanked, _COMMENT.sub(_blanked, decode(content)))
    if _XACRO.search(text):
        raise InputError(_EXPAND)
    robot = markup.parse(text, "robot", "URDF", _refuse_xacro)
    check_elements(robot)
    links, shapes = _by_name(robot, "link"), Shapes(robot, path.parent)
    check_size(nodes=len(links))
    parts, triangles, vertices = [], 0, 0
    for name, T_world_link in _link_poses(links, _by_name(robot, "joint"), joints):
        pieces = []
        with naming(f"link {name!r}"):
            for piece in shapes.of(links[name]):
                triangles, vertices = triangles + len(piece.faces), vertices + len(piece.vertices)
                check_size(triangles=triangles, vertices=vertices)
                pieces.append(piece)
        if pieces:
            parts.append(placed(joined(name, pieces), name, T_world_link))
    return Model(parts, 1.0)


def _refuse_xacro(namespace: str) -> None:
    if "xacro" in namespace.lower():
        raise InputError(_EXPAND)


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _by_name(robot: Element, tag: str) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in robot.findall(tag):
        name = element.get("name")
        if not name:
            raise damaged(f"a <{tag}> has no name")
        if name in named:
            raise damaged(f"two {tag}s are named {name!r}")
        named[name] = element
    return named


def _link_poses(
    links: dict[str, Element], joints: dict[str, Element], given: Mapping[str, float]
) -> Iterator[tuple[str, Floats]]:
    """Each link's name and T_world_link, in the file's order."""
    positions = _positions(joints, given)
    below, parent_of = defaultdict(list), {}
    for name, joint in joints.items():
        parent, child = (_end(name, joint, tag, links) for tag in ("parent", "child"))
        if child in parent_of:
            raise InputError(f"has a loop: link {child!r} has two parents; remove joint {name!r}")
        parent_of[child] = parent
        with naming(f"joint {name!r}"):
            below[parent].append((child, pose(joint) @ _motion(joint, positions[name])))
    roots = [name for name in links if name not in parent_of]
    if len(roots) > 1:
        raise InputError(f"has two roots, {roots[0]!r} and {roots[1]!r}; join them with a joint")
    poses, waiting = dict.fromkeys(roots, np.eye(4)), list(roots)
    while waiting:
        parent = waiting.pop()
        for child, T_parent_child in below[parent]:
            poses[child] = poses[parent] @ T_parent_child
            waiting.append(child)
    for name in (name for name in links if name not in poses):
        raise InputError(f"has a loop of joints at or above link {name!r}; remove one of them")
    return ((name, poses[name]) for name in links)


def _end(name: str, joint: Element, tag: str, links: dict[str, Element]) -> str:
    end = joint.find(tag)
    link = None if end is None else end.get("link")
    if link is None or link not in links:
        raise damaged(f"joint {name!r} has the {tag} {link!r}, which is not a link")
    return link


def _positions(joints: dict[str, Element], given: Mapping[str, float]) -> dict[str, float]:
    """In radians or metres."""
    movable = [name for name, joint in joints.items() if joint.get("type") in _TURNING + _SLIDING]
    for name in (name for name in given if name not in movable):
        close = difflib.get_close_matches(name[:100], movable, 5, cutoff=0.0)
        hint = f"use {', '.join(map(repr, close))}" if close else "it has none, so remove joints"
        raise InputError(f"joints has {name!r}, which is not a joint that turns or slides; {hint}")
    own = {}
    for name, joint in joints.items():
        with naming(f"joint {name!r}"):
            own[name] = _own_position(joint, given.get(name))
    positions = {}
    for name in joints:
        leader, gain, offset, seen = name, 1.0, 0.0, {name}
        while leader not in given and (mimic := joints[leader].find("mimic")) is not None:
            with naming(f"joint {leader!r}"):
                offset += gain * vector(mimic, "offset", "0")[0]
                gain *= vector(mimic, "multiplier", "1")[0]
            leader = mimic.get("joint", "")
            if leader not in joints or leader in seen:
                raise damaged(f"joint {name!r} mimics {leader!r}, which is missing or mimics it")
            seen.add(leader)
            if len(seen) > MAX_MIMICS:
                raise damaged(f"joint {name!r} ends a chain of over {MAX_MIMICS} that mimic")
        positions[name] = gain * own[leader] + offset
    return positions


def _own_position(joint: Element, given: float | None) -> float:
    kind, limit = joint.get("type"), joint.find("limit")
    if kind not in _TURNING + _SLIDING + _AT_REST:
        raise damaged(
            f"its type is {kind!r}, not one of {', '.join(_TURNING + _SLIDING + _AT_REST)}"
        )
    low, high = -math.inf, math.inf
    if kind in ("revolute", "prismatic") and limit is not None:
        stated = vector(limit, "lower", "0")[0], vector(limit, "upper", "0")[0]
        # Exporters write 0 to 0, and pybullet 0 to −1, for a joint with no limits.
        low, high = stated if stated[0] < stated[1] else (low, high)
    if given is None:
        return min(max(0.0, low), high)
    per_unit, unit = (math.radians(1.0), "degrees") if kind in _TURNING else (1.0, "metres")
    slack = 0.1 * per_unit if kind in _TURNING else 1e-4  # A limit of 1.57 means 90°.
    if not (math.isfinite(given) and low - slack <= given * per_unit <= high + slack):
        allowed = f"{low / per_unit:.4g} to {high / per_unit:.4g} {unit}"
        raise InputError(f"is given {given:g} in joints; give {allowed}")
    return given * per_unit


def _motion(joint: Element, position: float) -> Floats:
    T_joint_child = np.eye(4)
    if position and joint.get("type") not in _AT_REST:
        axis = vector(joint.find("axis"), "xyz", "1 0 0")
        if not axis.any():
            raise damaged("its axis is zero")
        if joint.get("type") in _TURNING:
            T_joint_child[:3, :3] = rotation_about(axis, position)
        else:
            T_joint_child[:3, 3] = position * axis / np.linalg.norm(axis)
    return T_joint_child

"""Acclaim ASF files: the skeleton that an AMC file moves."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mannequin.capture.recording import Channel, Joint, about
from mannequin.capture.text import (
    MAX_DEPTH,
    MAX_JOINTS,
    Line,
    broken,
    numbers,
    quoted,
    too_many,
    truncated,
)
from worlds.arrays import Floats

DEGREE = math.pi / 180  # rad

_DOFS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
_SECTIONS = (":units", ":root", ":bonedata", ":hierarchy")


class Skeleton(NamedTuple):
    """`columns`: where each bone's values go in a frame, by its name in lower case.
    `angle_unit`: in radians."""

    joints: tuple[Joint, ...]
    columns: dict[str, range]
    angle_unit: float


class _Block:
    """The lines of a section or a bone, by their first word."""

    def __init__(self, title: str, line: int, lines: list[Line]) -> None:
        self.title, self.line = title, line
        self.fields = {words[0].lower(): (number, words[1:]) for number, words in lines}

    def words(self, key: str, count: int) -> Line:
        if key not in self.fields:
            raise broken(self.line, f"{self.title} has no {key!r}", "add that line")
        line, words = self.fields[key]
        if len(words) != count:
            raise broken(line, f"{key!r} has {len(words)} values", f"give {count}")
        return line, words

    def numbers(self, key: str, count: int) -> Floats:
        line, words = self.words(key, count)
        return np.array(numbers(words, line))


def read(lines: Iterator[Line]) -> Skeleton:
    """A joint at the start of each bone, and a tip at its end if no bone follows."""
    sections = _sections(lines)
    unit = _angle_unit(_Block(":units", 1, sections.get(":units", [])))
    bones = _bones(sections[":bonedata"])
    children = _children(sections[":hierarchy"], bones)
    joints: list[Joint] = []
    columns: dict[str, range] = {}

    def add(name: str, parent: int, offset: Floats, dofs: Line, axes: Floats) -> int:
        first = sum(map(len, columns.values()))
        columns[name.lower()] = range(first, first + len(dofs[1]))
        joints.append(Joint(name, parent, offset, *_channels(dofs, first), axes))
        return len(joints) - 1

    def descend(parent: int, tip: Floats, depth: int) -> None:
        following = children.pop(joints[parent].name.lower(), [])
        if not following:
            joints.append(Joint("", parent, tip))
        for bone in following:
            if depth >= MAX_DEPTH:
                raise too_many(bone.line, "nested bones", MAX_DEPTH, "check :hierarchy")
            line, (*angles, order) = bone.words("axis", 4)
            axes = _axes(np.array(numbers(angles, line)) * unit, order, line)
            dofs = bone.fields.get("dof", (bone.line, []))
            index = add(bone.words("name", 1)[1][0], parent, tip, dofs, axes)
            descend(index, bone.numbers("direction", 3) * bone.numbers("length", 1), depth + 1)

    root = _Block(":root", sections[":root"][0][0], sections[":root"])
    line, (order,) = root.words("axis", 1)
    axes = _axes(root.numbers("orientation", 3) * unit, order, line)
    descend(add("root", -1, np.zeros(3), root.words("order", 6), axes), np.zeros(3), 1)
    for name, bone in bones.items():
        if name not in columns:
            fix = "add it to :hierarchy, or copy the file again if it is truncated"
            raise broken(bone.line, f"the bone {quoted(name)} is not joined to the root", fix)
    return Skeleton(tuple(joints), columns, unit)


def _sections(lines: Iterator[Line]) -> dict[str, list[Line]]:
    """The sections that shape the skeleton, each with its heading as its first line."""
    sections: dict[str, list[Line]] = {}
    name, line, bones = "", 1, 0
    for line, words in lines:
        if words[0].startswith(":"):
            name = words[0].lower()
        elif not name:
            fault = f"starts with {quoted(words[0])}, but an ASF file starts with ':version'"
            raise broken(line, fault, "give the path of an ASF skeleton")
        if name in _SECTIONS:
            sections.setdefault(name, []).append((line, words))
        if (bones := bones + (words[0].lower() == "begin")) > MAX_JOINTS:
            raise too_many(line, "bones", MAX_JOINTS, "export the body's skeleton alone")
    for name in _SECTIONS[1:]:
        if name not in sections:
            fix = "give the path of an ASF skeleton, or copy it again if it is truncated"
            raise broken(line, f"the file ends with no {name} section", fix)
    return sections


def _angle_unit(units: _Block) -> float:
    line, (word,) = units.words("angle", 1) if "angle" in units.fields else (1, ["deg"])
    if not word.lower().startswith(("deg", "rad")):
        raise broken(line, f"the unit of angle is {quoted(word)}", "give deg or rad")
    return DEGREE if word.lower().startswith("deg") else 1.0


def _bones(section: list[Line]) -> dict[str, _Block]:
    bones: dict[str, _Block] = {}
    block: list[Line] = []
    for line, words in section[1:]:
        keyword = words[0].lower()
        if (keyword == "begin") == bool(block):
            wanted = "end" if block else "begin"
            raise broken(line, f"{quoted(words[0])} comes with no {wanted!r} before it", "add one")
        block.append((line, words))
        if keyword == "end":
            bone, block = _Block("the bone", block[0][0], block), []
            line, (name,) = bone.words("name", 1)
            if name.lower() in (*bones, "root"):
                raise broken(line, f"a second bone is named {quoted(name)}", "rename or remove it")
            bones[name.lower()] = bone
    if block:
        raise broken(block[0][0], "the bone has no 'end'", "add one")
    return bones


def _children(section: list[Line], bones: dict[str, _Block]) -> dict[str, list[_Block]]:
    if section[-1][1][0].lower() != "end":
        raise truncated(section[-1][0], ":hierarchy has no 'end'")
    children: dict[str, list[_Block]] = defaultdict(list)
    orphans = dict(bones)
    for line, words in section[1:-1]:
        parent, *names = (word.lower() for word in words)
        for name in names if parent in ("root", "begin") else [parent, *names]:
            if name not in bones:
                raise broken(line, f"{quoted(name)} is not a bone of :bonedata", "correct the name")
        for name in names:
            if name not in orphans:
                raise broken(line, f"the bone {quoted(name)} has a second parent", "keep one")
            children[parent].append(orphans.pop(name))
    return children


def _axes(angles: Floats, order: str, line: int) -> Floats:
    """Turns by the x, y and z angles about fixed axes, in the given order."""
    if sorted(order.lower()) != ["x", "y", "z"]:
        raise broken(line, f"the order of the axes is {quoted(order)}", "give one such as XYZ")
    first, second, third = (about(i, angles[i]) for i in map("xyz".index, order.lower()))
    return third @ second @ first


def _channels(dofs: Line, first: int) -> tuple[tuple[Channel, ...], tuple[Channel, ...]]:
    line, words = dofs
    found: dict[str, list[Channel]] = {"t": [], "r": []}
    for column, word in enumerate(map(str.lower, words), first):
        if word not in _DOFS:
            raise broken(line, f"{quoted(word)} is not a channel", f"use {', '.join(_DOFS)}")
        if word in map(str.lower, words[: column - first]):
            raise broken(line, f"the channel {quoted(word)} is listed twice", "keep one")
        if word != "l":  # A bone's stretch changes no direction.
            found[word[0]].append(Channel(column, "xyz".index(word[1])))
    # The axes are fixed, so the first turn listed is the last factor.
    return tuple(found["t"]), tuple(reversed(found["r"]))

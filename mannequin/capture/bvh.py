"""Biovision BVH files: a hierarchy of joints, then one line of channels for each frame."""

import re
from array import array
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mannequin.capture.recording import Channel, Joint, Recording
from mannequin.capture.text import (
    MAX_DEPTH,
    MAX_FRAMES,
    MAX_JOINTS,
    Line,
    broken,
    numbers,
    quoted,
    too_many,
    truncated,
)
from worlds.arrays import Floats

RATE_RANGE = (10.0, 2000.0)  # Hz; fewer frames cannot show a stride

_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")
_BRACE_OR_WORD = re.compile(r"[{}]|[^{} ]+")


class _Hierarchy:
    """The joints read so far, from words that may be laid out on lines in any way."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self.joints: list[Joint] = []
        self.columns = 0
        self.line = 1
        self._lines = lines
        self._words: deque[str] = deque()

    def read(self) -> None:
        if (word := self._take()).upper() != "HIERARCHY":
            fault = f"starts with {quoted(word)}, but a BVH file starts with HIERARCHY"
            raise broken(self.line, fault, "export the capture as BVH")
        self._expect("ROOT")
        self._joint(self._name(), -1, 1)
        while (word := self._take().upper()) == "ROOT":
            self._joint(self._name(), -1, 1)
        if word in ("}", "JOINT", "END"):
            fix = "remove the extra '}' here or above"
            raise broken(self.line, "the braces are unbalanced: the root is already closed", fix)
        if word != "MOTION":
            raise broken(self.line, f"{quoted(word)} stands where MOTION should be")

    def _take(self) -> str:
        if not self._words:
            self.line, words = next(self._lines, (self.line, []))
            if not words:
                raise truncated(self.line, "it ends before MOTION")
            self._words.extend(_BRACE_OR_WORD.findall(" ".join(words)))
        return self._words.popleft()

    def _expect(self, keyword: str) -> None:
        if (word := self._take()).upper() != keyword:
            raise broken(self.line, f"{quoted(word)} stands where {keyword!r} should be")

    def _name(self) -> str:
        words = []
        while self._words and self._words[0] != "{":
            words.append(self._words.popleft())
        return " ".join(words)

    def _joint(self, name: str, parent: int, depth: int) -> None:
        opened, index = self.line, len(self.joints)
        if depth > MAX_DEPTH:
            raise too_many(opened, "nested joints", MAX_DEPTH, "check the braces")
        if index >= MAX_JOINTS:
            raise too_many(opened, "joints", MAX_JOINTS, "export the body's skeleton alone")
        self._expect("{")
        self._expect("OFFSET")
        offset = [numbers([self._take()], self.line)[0] for _ in range(3)]
        self.joints.append(Joint(name, parent, np.array(offset)))
        if (word := self._take()).upper() == "CHANNELS":
            self.joints[index] = self._with_channels(self.joints[index])
            word = self._take()
        while word != "}":
            if word.upper() == "MOTION":
                fault = f"the braces are unbalanced: the joint of line {opened} is still open"
                raise broken(self.line, fault, "add the missing '}'")
            if word.upper() not in ("JOINT", "END"):
                fault = f"{quoted(word)} stands where JOINT, End Site or '}}' should be"
                raise broken(self.line, fault)
            child = self._name()
            self._joint(child if word.upper() == "JOINT" else "", index, depth + 1)
            word = self._take()

    def _with_channels(self, joint: Joint) -> Joint:
        count = self._take()
        if not re.fullmatch("[0-9]", count):
            raise broken(self.line, f"CHANNELS has the count {quoted(count)}", "give 0 to 9")
        found: dict[str, list[Channel]] = {"position": [], "rotation": [], "scale": []}
        line = self.line
        for _ in range(int(count)):
            if not (match := _CHANNEL.fullmatch((word := self._take()).lower())):
                fault = f"{quoted(word)} stands where one of {count} channels should be"
                raise broken(line, fault, "list that many, such as Xposition or Zrotation")
            found[match[2]].append(Channel(self.columns, "xyz".index(match[1])))
            self.columns += 1
        return replace(joint, slides=tuple(found["position"]), turns=tuple(found["rotation"]))


def read(lines: Iterator[Line], rate: float | None) -> Recording:
    """The file's joints and motion. A `rate` in hertz replaces its Frame Time."""
    hierarchy = _Hierarchy(lines)
    hierarchy.read()
    line, count = _header(lines, hierarchy.line, "Frames")
    if count > MAX_FRAMES:
        raise too_many(line, "frames", MAX_FRAMES, "export a shorter clip")
    if count < 1 or not count.is_integer():
        raise broken(line, f"Frames is {count:g}", "give the number of lines of motion")
    line, seconds = _header(lines, line, "Frame Time")
    low, high = RATE_RANGE
    if rate is None and not 1 / high <= seconds <= 1 / low:
        fix = f"give {1 / high:g} to {1 / low:g}, in seconds"
        raise broken(line, f"Frame Time is {seconds:g}", fix)
    values = _frames(lines, line, int(count), hierarchy.columns)
    angles = [channel.column for joint in hierarchy.joints for channel in joint.turns]
    values[:, angles] = np.radians(values[:, angles])
    joints = tuple(_without_repeated_offset(joint, values) for joint in hierarchy.joints)
    return Recording(joints, values, rate or 1 / seconds)


def _header(lines: Iterator[Line], previous: int, name: str) -> tuple[int, float]:
    line, words = next(lines, (previous, []))
    if not words:
        raise truncated(line, f"it ends before '{name}:'")
    label, _, value = " ".join(words).partition(":")
    if label.replace(" ", "").lower() != name.replace(" ", "").lower() or len(value.split()) != 1:
        raise broken(line, f"{quoted(' '.join(words))} stands where '{name}: <number>' should be")
    return line, numbers(value.split(), line)[0]


def _frames(lines: Iterator[Line], line: int, count: int, columns: int) -> Floats:
    values, frames = array("d"), 0
    for line, words in lines:
        if frames == count:
            fix = "correct that count, or remove the extra lines"
            raise broken(line, f"the motion goes on after the {count} frames of 'Frames:'", fix)
        if len(words) < columns and "," not in words[0] and next(lines, None) is None:
            raise truncated(line, f"its last frame has {len(words)} of {columns} values")
        values.fromlist(numbers(words, line))
        if len(words) != columns:
            raise broken(line, f"has {len(words)} values, but the joints have {columns} channels")
        frames += 1
    if frames < count:
        raise truncated(line, f"it ends after {frames} of the {count} frames of 'Frames:'")
    return np.array(values).reshape(count, columns)


def _without_repeated_offset(joint: Joint, values: Floats) -> Joint:
    """Most exporters' position channels replace the offset, but some add to it."""
    axes = [channel.axis for channel in joint.slides]
    mean = values[:, [channel.column for channel in joint.slides]].mean(axis=0)
    if np.linalg.norm(mean) <= np.linalg.norm(mean - joint.offset[axes]):
        return joint
    offset = joint.offset.copy()
    offset[axes] = 0.0
    return replace(joint, offset=offset)

"""Acclaim AMC files: numbered frames, each with a line for every bone that moves."""

import itertools
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mannequin.capture.asf import DEGREE, Skeleton
from mannequin.capture.recording import Recording
from mannequin.capture.text import (
    MAX_FRAMES,
    MAX_VALUES,
    Line,
    broken,
    numbers,
    quoted,
    too_many,
    truncated,
)

DEFAULT_RATE = 120.0  # Hz, that of most of the CMU database; the format carries none

_ANGLE_UNITS = {":degrees": DEGREE, ":radians": 1.0}
_OTHER_SKELETON = "correct it, or give the skeleton that this motion was made for"


class _Frame(NamedTuple):
    line: int
    number: int
    bones: dict[str, list[float]]


def read(lines: Iterator[Line], skeleton: Skeleton, rate: float | None) -> Recording:
    """The motion of a skeleton. A bone that no frame names stays at rest."""
    unit = skeleton.angle_unit
    line, words = next(lines, (1, []))
    while words and words[0].startswith(":"):
        unit = _ANGLE_UNITS.get(words[0].lower(), unit)
        line, words = next(lines, (line, []))
    if not words:
        raise truncated(line, "it ends before its first frame")
    frames = _frames(itertools.chain([(line, words)], lines), skeleton.columns)
    first = next(frames)
    if not first.bones:
        raise broken(first.line, f"frame {first.number} has no bones")
    given, count, channels = array("d"), 0, sum(map(len, skeleton.columns.values()))
    for count, frame in enumerate(itertools.chain([first], frames), 1):
        if count > MAX_FRAMES:
            raise too_many(frame.line, "frames", MAX_FRAMES, "export a shorter clip")
        if count * channels > MAX_VALUES:
            fix = "export a shorter clip, or the body's skeleton alone"
            raise too_many(frame.line, "frames × channels", MAX_VALUES, fix)
        _check(frame, first, first.number + count - 1)
        for bone in first.bones:
            given.fromlist(frame.bones[bone])
    moving = [column for bone in first.bones for column in skeleton.columns[bone]]
    values = np.zeros((count, channels))
    values[:, moving] = np.array(given).reshape(count, len(moving))
    values[:, [channel.column for joint in skeleton.joints for channel in joint.turns]] *= unit
    return Recording(skeleton.joints, values, rate or DEFAULT_RATE)


def _frames(lines: Iterator[Line], columns: dict[str, range]) -> Iterator[_Frame]:
    frame = None
    for line, words in lines:
        bone, values = words[0].lower(), words[1:]
        if not values and bone.isdecimal():
            if frame:
                yield frame
            frame = _Frame(line, int(numbers(words, line)[0]), {})
        elif not frame:
            fault = f"{quoted(words[0])} stands where the first frame's number should be"
            raise broken(line, fault, "add the number, or export the capture as AMC")
        elif bone in frame.bones:
            fault = f"frame {frame.number} has {quoted(bone)} twice"
            raise broken(line, fault, "remove one, or add the missing frame number")
        elif bone in columns and len(values) == len(columns[bone]):
            frame.bones[bone] = numbers(values, line)
        elif len(values) < len(columns.get(bone, [0])) and next(lines, None) is None:
            raise truncated(line, "it ends in mid-line")
        elif bone in columns:
            fault = f"{bone} has {len(values)} values, but {len(columns[bone])} in the skeleton"
            raise broken(line, fault, _OTHER_SKELETON)
        else:
            raise broken(line, f"the skeleton has no bone {quoted(words[0])}", _OTHER_SKELETON)
    if frame:
        yield frame


def _check(frame: _Frame, first: _Frame, number: int) -> None:
    if frame.number != number:
        fault = f"frame {frame.number} follows frame {number - 1}"
        raise broken(frame.line, fault, "restore the missing frames, or split the file here")
    if frame.bones.keys() != first.bones.keys():
        bone = min(frame.bones.keys() ^ first.bones.keys())
        short = first if bone in frame.bones else frame
        fix = "add its line, or copy the file again if it is truncated"
        raise broken(short.line, f"frame {short.number} has no {quoted(bone)}", fix)

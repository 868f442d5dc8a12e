"""Everyone's positions as they come, in the text form of the Jülich archive, which PedPy opens."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from planners.crowds.crowd import Crowd
from planners.crowds.stretches import Stretch, Watcher
from planners.crowds.times import STEP
from planners.storage.stored import VERSION
from worlds.arrays import Floats, Ints
from worlds.io.atomic import appending_atomically

# PedPy takes the rate from the line with "framerate", and the unit from "x/m".
HEADER = """\
# mannequin-planner trajectories, version {version}
# framerate: {rate} fps
# frame 0 is at {begins:.12g} s by the clock; id counts the people from 1; z is the ground's
# id frame x/m y/m z/m
"""
_GROUP = 10_000  # the numbers whose digits fit one word
_Words = NDArray[np.uint32]


@contextmanager
def streaming(crowd: Crowd, path: str | PathLike[str]) -> Iterator[Watcher]:
    """A watcher that writes a row for each person and frame. The file appears at the end, unless
    an error is raised."""
    every = round(1 / (STEP * crowd.frame_rate))
    written = np.full(len(crowd.people), -1)  # each person's latest frame

    def watch(stretch: Stretch) -> None:
        steps = np.rint((stretch.times - crowd.begins) / STEP).astype(np.int64)
        frames, poses = steps[steps % every == 0] // every, stretch.poses[steps % every == 0]
        new = np.isfinite(poses[..., 0]) & (written[stretch.people] < frames[:, None])
        row, column = np.nonzero(new)
        if len(row):
            people = stretch.people[column]
            np.maximum.at(written, people, frames[row])
            append(_rows(people + 1, frames[row], poses[row, column, :3]))

    with appending_atomically(Path(path)) as append:
        append(HEADER.format(version=VERSION, rate=crowd.frame_rate, begins=crowd.begins).encode())
        yield watch


def _rows(ids: Ints, frames: Ints, points: Floats) -> bytes:
    """Python's own formatting takes longer than the walking, so the text is looked up, in words
    of four characters that are padded with zero bytes."""
    columns = [*_digits(ids), *_words(" "), *_digits(frames)]
    signs, fractions = _words(" \0\0\0 -"), _tables()[2]
    for millimetres in np.rint(points.T * 1000.0).astype(np.int64):
        metres, rest = np.divmod(np.abs(millimetres), 1000)
        columns += [signs[(millimetres < 0).view(np.uint8)], *_digits(metres), fractions[rest]]
    columns += [*_words("\n")]
    return np.stack(np.broadcast_arrays(*columns), axis=1).tobytes().translate(None, b"\0")


def _digits(numbers: Ints) -> list[_Words]:
    bare, padded, _ = _tables()
    if numbers.max() < _GROUP:
        return [bare[numbers]]
    high, low = np.divmod(numbers, _GROUP)
    return [*(word * (high > 0) for word in _digits(high)), np.where(high, padded[low], bare[low])]


@cache
def _tables() -> tuple[_Words, _Words, _Words]:
    """Whole numbers without and with leading zeros, and thousandths."""
    return (
        _words("".join(str(n).ljust(4, "\0") for n in range(_GROUP))),
        _words("".join(f"{n:04}" for n in range(_GROUP))),
        _words("".join(f".{n:03}" for n in range(1000))),
    )


def _words(text: str) -> _Words:
    return np.frombuffer((text + "\0" * (-len(text) % 4)).encode(), np.uint32)

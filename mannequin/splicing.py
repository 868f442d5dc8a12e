"""New motions from the frames of others."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mannequin.motion import Motion
from worlds.arrays import Floats, Ints

_BY_PERSON = ("q", "capsules", "foot_contact", "hand_contact")
_BY_FRAME = (*_BY_PERSON, "T_world_load", "load_resting")


def frames_of(motion: Motion, frames: Ints | slice, time: Floats) -> Motion:
    """Some of its frames, at new times."""
    return _combined([motion], _BY_FRAME, lambda arrays: arrays[0][frames], time)


def backwards(motion: Motion) -> Motion:
    """Played from its end, which makes a lift a set-down."""
    return frames_of(motion, slice(None, None, -1), motion.time[-1] - motion.time[::-1])


def end_to_end(motions: Sequence[Motion], time: Floats) -> Motion:
    """All their frames in turn, at new times."""
    return _combined(motions, _BY_FRAME, np.concatenate, time)


def side_by_side(motions: Sequence[Motion]) -> Motion:
    """The people of motions of one length, with the first one's load."""
    return _combined(motions, _BY_PERSON, np.hstack, motions[0].time)


def _combined(
    motions: Sequence[Motion], names: Sequence[str], combine: Callable[[Any], Any], time: Floats
) -> Motion:
    arrays = {
        name: combine([getattr(motion, name) for motion in motions])
        for name in names
        if getattr(motions[0], name) is not None
    }
    return replace(motions[0], time=time, **arrays)

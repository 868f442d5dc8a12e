"""A crowd's playback, and the walks of those with whole-body motion, small enough for a page."""

import math
from collections.abc import Sequence

import numpy as np

from mannequin.body import Mannequin
from mannequin.load import Load
from planners.crowds.result import Playback, Walk
from planners.report.packing import Document
from planners.report.people import body_of, poses_of
from planners.report.walks import MAX_POSES
from worlds.arrays import Floats

MAX_PRESENT = 2_400_000  # poses of people on the floor, at up to about 4 bytes each once deflated
GRAIN = 0.01  # m
TURNS = 64  # headings in a circle
MAX_BODIES = 40  # distinct mannequins with their loads
MAX_STRIDE = 3  # frames of a walk; with fewer, its steps are lost


def thinned(playback: Playback) -> Playback:
    stride = math.ceil(np.count_nonzero(~np.isnan(playback.poses[..., 0])) / MAX_PRESENT) or 1
    times, people, origin, poses, shut = playback
    return Playback(times[::stride], people, origin, poses[::stride], shut[::stride])


def tracks_of(playback: Playback, origin: Floats) -> Document:
    """Person after person, in the frames in which they are `present`. web/tracks.js reads it."""
    present = ~np.isnan(playback.poses[..., 0].T)
    *places, headings = (playback.poses[..., axis].T[present].astype(float) for axis in range(4))
    turns = np.round(headings * TURNS / math.tau).astype(np.int64)
    shifts = playback.origin - origin
    return {
        "frames": len(playback.times),
        "step": float(np.diff(playback.times[:2]).sum()) or 1.0,
        "people": playback.people,
        "present": np.packbits(present),
        "grain": GRAIN,
        "axes": [_changes(axis + shift) for axis, shift in zip(places, shifts, strict=True)],
        "circle": TURNS,
        "turns": (np.diff(turns, prepend=0) % TURNS).astype(np.uint8),
        "shut": np.packbits(playback.shut),
    }


def _changes(metres: Floats) -> np.ndarray:
    """The second differences, with their sign in the lowest bit: all their first bytes, then all
    their second, and so on. A steady walk is then nearly all zeros, which deflate well."""
    changes = np.diff(np.round(metres / GRAIN).astype(np.int32), 2, prepend=[0, 0]).astype("<i4")
    return (changes << 1 ^ changes >> 31).view(np.uint8).reshape(-1, 4).T.ravel()


def walks_of(walks: Sequence[Walk], begins: float, origin: Floats) -> Document:
    """As many as there is room for, the earliest first. `note` tells of the rest."""
    made = [(walk, walk.motion) for walk in walks if walk.motion is not None]
    stride = min(math.ceil(sum(len(motion.time) for _, motion in made) / MAX_POSES), MAX_STRIDE)
    bodies: dict[tuple[Mannequin, Load | None], int] = {}
    shown, room = [], MAX_POSES + 2 * len(made)
    for walk, motion in sorted(made, key=lambda pair: pair[0].begins):
        person, load = kind = walk.task.mannequin, walk.task.load
        frames = np.union1d(np.arange(0, len(motion.time), stride), len(motion.time) - 1)[:room]
        if len(frames) < 2 or (kind not in bodies and len(bodies) == MAX_BODIES):
            continue
        room -= len(frames)
        T_world_load = None if motion.T_world_load is None else motion.T_world_load[frames]
        shown.append(
            {
                "person": walk.person,
                "body": bodies.setdefault(kind, len(bodies)),
                "begins": walk.begins - begins,
                "time": motion.time[frames],
                "poses": poses_of(person, motion.q[frames], origin, load, T_world_load),
            }
        )
    note = None
    if len(shown) < len(made) or not room:
        note = "Some whole-body motion is left out, and a simple figure is shown in its place."
    return {"bodies": [body_of(*kind) for kind in bodies], "walks": shown, "note": note}

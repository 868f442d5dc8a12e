"""Whether a lift keeps clear of the world, at its frames and between them."""

from collections.abc import Callable

import numpy as np

from mannequin.lifting.clips import Flaw, lift_clip
from mannequin.lifting.script import Script
from mannequin.lifting.station import Station
from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.skeleton import BODY_COUNT, BODY_NAMES
from planners.handling.refusals import flawed
from planners.handling.rests import Rest
from worlds.arrays import Floats, Ints
from worlds.index import box_hits, capsule_hits
from worlds.world import World

GAP = 0.0008  # m: more than the verifier asks, and less than a sole or a resting load has
FINEST = 0.0004  # m of travel, below which a step that touches is no longer halved


def sound_clip(rest: Rest, station: Station, script: Script) -> Motion:
    """The lift of a script. Raises Unhandled if it has a flaw, or touches the world."""
    clip, flaw = lift_clip(station, script)
    if fault := (flaw, "") if flaw else first_touch(station.world, station.load, clip):
        raise flawed(rest, clip, *fault)
    return clip


def first_touch(world: World, load: Load, motion: Motion) -> tuple[Flaw, str] | None:
    """Where a body or the load's bounds first touch the world, and the part's name."""
    assert motion.T_world_load is not None
    capsules = motion.capsules[:, 0].reshape(-1, 7)

    def body_hits(shapes: Floats, grown: Floats) -> Ints:
        return capsule_hits(world, np.column_stack([shapes[:, :6], shapes[:, 6] + grown]))

    touch = _swept(body_hits, capsules[:-BODY_COUNT], capsules[BODY_COUNT:])
    if touch is not None:
        frame, body = divmod(touch[0], BODY_COUNT)
        return _met(world, frame, BODY_NAMES[body], touch[1])
    # The load leaves its support at a slant, so it is looked at often, and not grown.
    size, poses = np.ptp(load.vertices, axis=0) + 2 * GAP, motion.T_world_load[:, :3].copy()
    poses[..., 3] += poses[..., :3] @ load._centre
    moves = np.abs(np.diff(poses, axis=0)) @ np.append(size / 2, 1.0)
    looks = (np.linalg.norm(moves, axis=1) / (2 * GAP)).astype(int) + 1
    frames = np.arange(len(looks)).repeat(looks)
    shares = (np.arange(len(frames)) - (looks.cumsum() - looks)[frames]) / looks[frames]
    between = poses[frames] + shares[:, None, None] * (poses[frames + 1] - poses[frames])
    faces = box_hits(world, size, between[..., 3], between[..., :3])
    for n in np.flatnonzero(faces >= 0)[:1]:
        return _met(world, int(frames[n]), "load", faces[n])
    return None


def _swept(
    hits: Callable[[Floats, Floats], Ints], before: Floats, after: Floats
) -> tuple[int, int] | None:
    """The first of N capsules that touches on its way, and the face."""
    numbers = np.arange(len(before))
    while len(numbers):
        middle = (before + after) / 2
        travel = np.linalg.norm((after - middle)[:, :6].reshape(-1, 2, 3), axis=2).max(axis=1)
        near = hits(middle, GAP + travel) >= 0
        before, middle, after, numbers = before[near], middle[near], after[near], numbers[near]
        faces = hits(middle, GAP + np.where(travel[near] < FINEST, FINEST, 0.0))
        if (faces >= 0).any():
            first = np.where(faces >= 0, numbers, numbers.max() + 1).argmin()
            return int(numbers[first]), int(faces[first])
        before, after = np.vstack([before, middle]), np.vstack([middle, after])
        numbers = np.tile(numbers, 2)
    return None


def _met(world: World, frame: int, mover: str, face: int) -> tuple[Flaw, str]:
    part = world.part_name(face)
    return Flaw(frame, mover, f"meets {part!r}"), part

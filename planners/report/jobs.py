"""A job as a page shows it: its places, and its phases on the timeline."""

from contextlib import suppress
from typing import Any

import numpy as np

from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.turns import rotation_by
from planners.report.packing import Document
from planners.report.people import load_poses
from planners.report.scenery import ground_point
from planners.results import Blocked
from planners.tasks import Place, Task
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.frames import transform_of
from worlds.world import World

PHASES = ("walk", "lift", "carry", "set down", "regrip")
WALK, LIFT, CARRY, SET_DOWN, REGRIP = range(len(PHASES))
RIM = 0.02  # m by which a frame lies outside the load


def places_of(task: Task[Any], motion: Motion | None, origin: Floats) -> list[Document]:
    """The pick, the waypoints and the put, in order. Without a motion, the load lies as asked."""

    def marked(kind: str, name: str, place: Place, frame: int | None = None) -> Document:
        if frame is None or (load := task.load) is None:
            return {"kind": kind, "name": name, "at": ground_point(task.world, place) - origin}
        poses = None if motion is None else motion.T_world_load
        T_world_load = _as_asked(task, load, kind, place) if poses is None else poses[frame]
        corners = _underside(load, T_world_load) - origin
        return {
            "kind": kind,
            "name": name,
            "at": corners.mean(axis=0),
            "outline": np.vstack([corners, corners[:1]]),
            "pose": load_poses(load, T_world_load[None], origin),
        }

    return [
        *([marked("pick", "pick", task.pick, 0)] if task.pick else ()),
        *(marked("via", f"via {n}", place) for n, place in enumerate(task.via, start=1)),
        *([marked("put", "put", task.put, -1)] if task.put else ()),
    ]


def _as_asked(task: Task[Any], load: Load, end: str, place: Place) -> Floats:
    """T_world_load at a place of rest, even if it is blocked."""
    base = ground_point(task.world, place)
    if len(place.position) == 2 and isinstance(task.world, World):
        from planners.handling.rests import rest_of

        with suppress(Blocked, InputError):
            base = np.array(rest_of(task, end, place).base)
    R = rotation_by((0.0, 0.0, place.heading or 0.0))
    return transform_of(R, base - R @ load._base)


def _underside(load: Load, T_world_load: Floats) -> Floats:
    """The corners (4×3) of a frame round the underside of a load that rests in this pose."""
    (west, south, bottom), (east, north, _) = load.vertices.min(axis=0), load.vertices.max(axis=0)
    x = np.array([west - RIM, east + RIM])[[0, 1, 1, 0]]
    y = np.array([south - RIM, north + RIM])[[0, 0, 1, 1]]
    return (T_world_load @ np.array([x, y, np.full(4, bottom), np.ones(4)])).T[:, :3]


def phases_of(motion: Motion) -> Ints:
    """For each frame, an index into PHASES. A lift or a set-down is the whole spell of standing in
    which the load's weight passes; two in one spell share it."""
    resting, frames = motion.resting, np.arange(len(motion.time))
    borne = np.flatnonzero(~resting)
    phases = np.where(resting, WALK, CARRY)
    if len(borne):
        phases[resting & (frames > borne[0]) & (frames < borne[-1])] = REGRIP
    passes = np.flatnonzero(np.diff(resting)) + 1
    steps = frames[~motion.foot_contact.all(axis=(1, 2))]
    bounds = [0, *(passes[:-1] + passes[1:]) // 2, len(frames)]
    for frame, earliest, latest in zip(passes, bounds, bounds[1:], strict=False):
        first = steps[steps < frame].max(initial=earliest - 1) + 1
        past = steps[steps > frame].min(initial=latest)
        phases[first:past] = SET_DOWN if resting[frame] else LIFT
    return phases


def phase_spans(motion: Motion) -> list[tuple[float, str]]:
    """When each phase begins, and its name. A motion in which the load never rests has none."""
    if not motion.resting.any():
        return []
    phases = phases_of(motion)
    begins = np.flatnonzero(np.diff(phases, prepend=-1))
    return [(float(motion.time[n] - motion.time[0]), PHASES[phases[n]]) for n in begins]

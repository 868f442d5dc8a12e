"""People and the load against a mover, in the mover's own frame, where it stands still."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES
from planners.verifier.bisection import Contact
from planners.verifier.capsules import Track, mesh_contacts
from planners.verifier.faults import LOAD, Fault, owned
from planners.verifier.loads import Cluster, load_contacts
from planners.verifier.moments import Moments, keys_passed, moments_of
from planners.verifier.rigid import RigidPath
from worlds.arrays import Bools, Floats, Ints
from worlds.moving import Mover
from worlds.referee import Tick
from worlds.series import runs_in

NEAR = 0.01  # m round all that a mover can reach, within which FCL is asked
STEPS = 512  # checked together
# Between two frames. A mover that is near and does more would take hours to check, and fails.
MAX_KEYS, MAX_TURNS = 256, 8
TOO_FAST = (
    f"it is near, and too fast to check: over {MAX_KEYS} keys or {MAX_TURNS} turns between frames"
)


def mover_faults(
    mover: Mover, motion: Motion, window: slice, load: Cluster | None, tick: Tick
) -> Iterator[Fault]:
    """What touches the mover, at a window of frames and between them."""
    tick()
    times, timetable = motion.time[window], mover.timetable
    capsules = motion.capsules[window]
    poses = None if load is None or motion.T_world_load is None else motion.T_world_load[window]
    extent, reach = _extent(capsules, load, poses), _reach(mover)

    keys, places = np.diff(keys_passed(timetable, times)), timetable.at(times)[:, :3]
    everywhere = np.sort(timetable.keys[:, 1:4], axis=0)[[0, -1], None]
    near = _within(reach, extent, np.where(keys[:, None] == 0, _swept(places), everywhere))
    faults = [(step, "body", TOO_FAST) for step in np.flatnonzero(near & ~(keys <= MAX_KEYS))]
    for frames in _runs(near & (keys <= MAX_KEYS)):
        moments = moments_of(timetable, times, frames)
        step = moments.frame[:-1]
        close = _within(reach, extent[:, step], _swept(moments.places[:, :3]))
        wild = (
            np.bincount(step, np.abs(np.diff(moments.places[:, 3])))[step] > 2 * np.pi * MAX_TURNS
        )
        faults += [(frame, "body", TOO_FAST) for frame in np.unique(step[close & wild])]
        for rows in _runs(close & ~wild):
            some = moments.part(rows)
            found = _contacts(mover, motion, some, capsules, load, poses, tick)
            for contact, name in sorted(found, key=lambda pair: (pair[0].frame, pair[0].between)):
                frame, detail = some.frame[contact.frame], "they touch"
                if contact.between or 0 < some.share[contact.frame] < 1:
                    detail += f" on the way to frame {window.start + frame + 1}"
                else:
                    frame += round(some.share[contact.frame])
                faults.append((frame, name, detail))
    for frame, name, detail in faults:
        yield Fault("collision", window.start + int(frame), (name, mover.name), detail)


def mover_path(places: Floats) -> RigidPath:
    """The path through M×4 places of a timetable. A step may be any number of turns."""
    changes = np.diff(places, axis=0, append=places[-1:])
    cos, sin = np.cos(places[:, 3]), np.sin(places[:, 3])
    rotations = np.tile(np.eye(3), (len(places), 1, 1))
    rotations[:, :2, :2] = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    axes = np.outer(np.sign(changes[:, 3]), (0.0, 0.0, 1.0))
    return RigidPath(rotations, places[:, :3], axes, np.abs(changes[:, 3]), changes[:, :3])


def _contacts(
    mover: Mover,
    motion: Motion,
    moments: Moments,
    capsules: Floats,
    load: Cluster | None,
    poses: Floats | None,
    tick: Tick,
) -> Iterator[tuple[Contact, str]]:
    base = mover_path(moments.places)
    square = np.zeros(len(moments.frame))  # boxes fit best along the mover's own axes
    for person in range(capsules.shape[1]):
        track = Track(moments.of(capsules[:, person]), base)
        for contact in mesh_contacts(mover.world, track, square, tick):
            yield contact, owned(motion, person, BODY_NAMES[contact.item])
    if load is not None and poses is not None:
        at = np.tile(np.eye(4), (len(square), 1, 1))
        at[:, :3, :3], at[:, :3, 3] = RigidPath.through(poses).at(moments.frame, moments.share)
        path = _Relative.of(RigidPath.through(at), base, _radius(load))
        for contact in load_contacts(mover.world, load, path, square, tick):
            yield contact, LOAD


@dataclass(frozen=True, eq=False)
class _Relative(RigidPath):
    """The load's path `own`, seen from `base`. It turns about no one axis, so `angles` are those
    of plain turns whose arcs stray as far from their chords: all that they are read for."""

    own: RigidPath
    base: RigidPath

    @classmethod
    def of(cls, own: RigidPath, base: RigidPath, radius: float) -> _Relative:
        # A point is at Rᵀd, where R turns by θ, and d has a part of length ρ that turns by φ. Its
        # second derivative is at most θ²|d| + 2θ|d′| + φ²ρ; in a plain turn it is angle²ρ.
        drift = np.linalg.norm(own.moves - base.moves, axis=1)
        far = np.linalg.norm(own.origins - base.origins, axis=1) + drift + radius
        bend = base.angles * (base.angles * far + 2 * (drift + own.angles * radius))
        angles = np.sqrt(bend / radius + own.angles**2)
        rotations, origins = _seen((base.rotations, base.origins), (own.rotations, own.origins))
        return cls(rotations, origins, own.axes, angles, own.moves, own, base)

    def at(self, frames: Ints, shares: Floats) -> tuple[Floats, Floats]:
        return _seen(self.base.at(frames, shares), self.own.at(frames, shares))


def _seen(base: tuple[Floats, Floats], own: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    R_base_world = base[0].swapaxes(1, 2)
    return R_base_world @ own[0], np.matvec(R_base_world, own[1] - base[1])


def _radius(load: Cluster) -> float:
    return float(np.linalg.norm(load.corners, axis=1).max())


def _reach(mover: Mover) -> tuple[float, float, float]:
    """The cylinder about its axis that holds a mover: the radius, the bottom and the top."""
    bounds = mover.world.bounds
    radius = np.hypot(*mover.world.vertices[:, :2].T).max()
    return float(radius) + NEAR, bounds[0, 2] - NEAR, bounds[1, 2] + NEAR


def _extent(capsules: Floats, load: Cluster | None, poses: Floats | None) -> Floats:
    """2×S×3: the box that holds everybody and the load, in each step."""
    a, b, radii = np.split(capsules.reshape(len(capsules), -1, 7), [3, 6], axis=2)
    low, high = (np.minimum(a, b) - radii).min(axis=1), (np.maximum(a, b) + radii).max(axis=1)
    if load is not None and poses is not None:
        low = np.minimum(low, poses[:, :3, 3] - _radius(load))
        high = np.maximum(high, poses[:, :3, 3] + _radius(load))
    return np.array([_swept(low)[0], _swept(high)[1]])


def _swept(points: Floats) -> Floats:
    """2×S×3: the box round each step from one point to the next."""
    return np.array([np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])])


def _within(reach: tuple[float, float, float], extent: Floats, origins: Floats) -> Bools:
    """Whether the cylinder can meet a box of `extent`, from anywhere in its box of `origins`."""
    (radius, bottom, top), low, high = reach, extent[0] - origins[1], extent[1] - origins[0]
    gaps = np.maximum(low, -high).clip(min=0.0)
    return (
        (np.hypot(gaps[:, 0], gaps[:, 1]) <= radius) & (low[:, 2] <= top) & (high[:, 2] >= bottom)
    )


def _runs(steps: Bools) -> Iterator[slice]:
    """The ends of each run of steps, with at most STEPS steps to a slice."""
    edges = runs_in(steps)
    for first, last in edges.tolist():
        for start in range(first, last, STEPS):
            yield slice(start, min(start + STEPS, last) + 1)

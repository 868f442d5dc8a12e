"""A pose to show at a bottleneck, and what it touches."""

import contextlib
import functools
import itertools
from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin, upright
from mannequin.covers import cover_of
from mannequin.grip import grip_of
from mannequin.load import Load
from mannequin.skeleton import BODY_NAMES, DOF_NAMES, FOOT, ROOT_YAW, SHANK
from planners.diagnosis.nearest import on_faces
from planners.search.posing import in_holds, load_poses
from planners.tasks import Task
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_of, transform_of, transformed
from worlds.index import box_hits, capsule_hits
from worlds.world import World

# Two carriers are sketched, face to face: of the stature, their hands' height and each one's
# distance from the load; and their elbows' angle.
HANDS, BACK_OFF, ELBOWS = 0.56, 0.13, np.radians(65.0)
ELBOW_DOFS = [DOF_NAMES.index(f"{side}_elbow_flexion") for side in ("left", "right")]
GROWTHS = (0.0, 0.02, 0.05, 0.1, 0.2)  # m: a search keeps more room than a body needs
A_FOOT = BODY_NAMES[FOOT[0]]
TILES, TILE = 8, 0.15  # at most along a side of the load; m
# When several bodies touch, the one that tells most about the obstacle is named.
_TRUNK = ("head", "clavicle", "upper_arm", "chest", "thorax", "lumbar", "pelvis", "neck")
_RANKS = (*_TRUNK, "thigh", "shank", "forearm", "hand", "foot")
TELLING = [n for rank in _RANKS for n, name in enumerate(BODY_NAMES) if name.endswith(rank)]
SHINS = [TELLING.index(body) for body in SHANK]


class Pose(NamedTuple):
    """`q` is P×53."""

    q: Floats
    T_world_load: Floats | None

    def moved(self, to: Floats, yaw: float) -> "Pose":
        """Turned about the origin, which then goes to a point."""
        T, q = transform_of(rotation_of((0.0, 0.0, yaw)), to), self.q.copy()
        q[:, :3] = transformed(T, q[:, :3])
        q[:, ROOT_YAW] += yaw
        return Pose(q, None if self.T_world_load is None else T @ self.T_world_load)


class Touch(NamedTuple):
    """The `mover`, "load" or a body's name, meets a face at a point."""

    mover: str
    face: int
    at: Floats


def standing(task: Task, laden: bool) -> Pose:
    """Person 0 at the origin and facing +x, empty-handed or with the load and any partner."""
    load = task.load
    if load is None or not laden:
        return Pose(upright(task.mannequin)[None], None)
    if task.partner is None:
        with contextlib.suppress(InputError):
            grip = grip_of(task.mannequin, load)
            frames = in_holds(grip, grip.neutral[None])
            poses = load_poses(load, frames.load)
            return Pose(frames.q, None if poses is None else poses[0])
    return _sketched(task.people, load)


def with_load_at(task: Task, centre: Floats, floor: float, yaw: float) -> Pose:
    """Carrying, with the middle of the load over a point and at its usual height above a floor."""
    assert task.load is not None
    pose = standing(task, True)
    ahead = middle_of(task.load, pose) * (1.0, 1.0, 0.0)
    return pose.moved(-ahead, 0.0).moved(np.array([*centre[:2], floor]), yaw)


def middle_of(load: Load, pose: Pose) -> Floats:
    assert pose.T_world_load is not None
    return np.asarray(pose.T_world_load[:3] @ np.append(load._centre, 1.0))


def _sketched(people: tuple[Mannequin, ...], load: Load) -> Pose:
    T, stature = load._T_carried_load.copy(), people[0].stature
    depth, width, _ = np.ptp(load.vertices @ T[:3, :3].T, axis=0)
    if width > depth and len(people) > 1:
        T[:3, :3] = rotation_of((0.0, 0.0, np.pi / 2)) @ T[:3, :3]
    points = load.vertices @ T[:3, :3].T
    low, (depth, width, height) = points.min(axis=0), np.ptp(points, axis=0)
    T[:3, 3] = (BACK_OFF * stature, -width / 2, max(HANDS * stature - height / 2, 0.3)) - low
    q = np.array([upright(person) for person in people])
    q[:, ELBOW_DOFS] = ELBOWS
    q[1:, 0], q[1:, ROOT_YAW] = 2 * BACK_OFF * stature + depth, np.pi
    return Pose(q, T)


def body_touches(task: Task, pose: Pose, grown: float = 0.0) -> list[Touch]:
    """The most telling first. Every body but the feet is `grown` by that much."""
    touches = []
    for person, q in zip(task.people, pose.q, strict=False):
        capsules = person.capsules(q)[TELLING]
        capsules[:-2, 6] += grown
        capsules[SHINS, 5] += max(grown, 0.0)  # or they would reach the floor
        faces = capsule_hits(task.world, capsules)
        for n in np.flatnonzero(faces >= 0):
            axis = np.linspace(capsules[n, :3], capsules[n, 3:6], 9)
            points = on_faces(task.world, faces[[n]].repeat(len(axis)), axis)
            at = points[np.linalg.norm(points - axis, axis=1).argmin()]
            touches.append(Touch(BODY_NAMES[TELLING[n]], int(faces[n]), at))
    return touches


def nearest_touches(task: Task, pose: Pose) -> list[Touch]:
    """Of the bodies that touch the world or, failing those, that come nearest to it."""
    return next(filter(None, (body_touches(task, pose, grown) for grown in GROWTHS)), [])


def load_touches(world: World, load: Load, T_world_load: Floats, grown: float = 0.0) -> list[Touch]:
    """All over the load, the nearest to its middle first. It is `grown` in its own x and y."""
    R, touches = T_world_load[:3, :3], []
    for low, high in boxes_of(load):
        counts = np.ceil((high - low) / TILE).clip(1, TILES).astype(int)
        shares = (np.array(list(itertools.product(*map(range, counts)))) + 0.5) / counts
        centres = (low + shares * (high - low)) @ R.T + T_world_load[:3, 3]
        faces = box_hits(
            world,
            (high - low) / counts + (2 * grown, 2 * grown, 0.0),
            centres,
            np.tile(R, (len(centres), 1, 1)),
        )
        points = on_faces(world, faces[faces >= 0], centres[faces >= 0])
        touches += [
            Touch("load", int(f), at) for f, at in zip(faces[faces >= 0], points, strict=True)
        ]
    middle = T_world_load[:3] @ np.append(load._centre, 1.0)
    return sorted(touches, key=lambda touch: float(np.linalg.norm(touch.at - middle)))


def touches_of(task: Task, pose: Pose, grown: float = 0.0) -> list[Touch]:
    """The load's, or failing those the bodies'."""
    if task.load is None or pose.T_world_load is None:
        return body_touches(task, pose, grown)
    return load_touches(task.world, task.load, pose.T_world_load) or body_touches(task, pose, grown)


@functools.lru_cache(maxsize=4)
def boxes_of(load: Load) -> list[Floats]:
    """Its cover, which is kept since many poses are tried."""
    return cover_of(load)

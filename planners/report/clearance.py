"""How near the body and the load come to the world in each frame, found by growing them."""

import itertools
from collections.abc import Callable

import numpy as np

from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.skeleton import BODIES
from planners.tasks import Task
from planners.verifier.loads import Cluster
from worlds.arrays import Bools, Floats, Ints
from worlds.index import box_hits, capsule_hits
from worlds.world import World

LIMIT = 0.5  # m; a walker's hands are farther than this from the floor
HALVINGS = 10  # which leave half a millimetre
SPLITS = 4  # of a mesh, which is measured by the boxes round 16 clusters of its triangles
UPPER_BODY = [n for n, body in enumerate(BODIES) if n == 0 or body.group != "locomotion"]

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_EDGES = [(a, b) for a, b in itertools.combinations(range(8), 2) if a ^ b in (1, 2, 4)]

# In some frames, whether a shape that is free when grown by so much touches when grown some more.
Touching = Callable[[Ints, Floats, float], Bools]


def motion_clearance(task: Task, motion: Motion, frames: Ints | None = None) -> dict[str, Floats]:
    """That of the "body" of anyone, and of any "load", which is NaN while it rests on something."""
    frames = np.arange(len(motion.time)) if frames is None else frames
    people = motion.capsules[frames].swapaxes(0, 1)
    clearances = {"body": np.min([body_clearance(task.world, each) for each in people], axis=0)}
    if task.load is not None and motion.T_world_load is not None:
        borne = ~motion.resting[frames]
        clearances["load"] = np.full(len(frames), np.nan)
        T_world_load = motion.T_world_load[frames[borne]]
        clearances["load"][borne] = load_clearance(task.world, task.load, T_world_load)
    return clearances


def body_clearance(world: World, capsules: Floats) -> Floats:
    """For one person's F×20×7 capsules. The legs are left out, since they meet the ground."""
    least = np.full(len(capsules), LIMIT)
    for body in UPPER_BODY:
        _lower(least, _capsule(world, capsules[:, body]))
    return least


def load_clearance(world: World, load: Load, T_world_load: Floats) -> Floats:
    """Exact for a box, and never too large for a mesh."""
    clusters = [Cluster(load.vertices[load.faces])]
    for _ in range(SPLITS if load.size is None else 0):
        clusters = [part for c in clusters for part in (c.halves if len(c.triangles) > 1 else [c])]
    least = np.full(len(T_world_load), LIMIT)
    for cluster in clusters:
        low, high = cluster.bounds
        rotations = T_world_load[:, :3, :3]
        centres = T_world_load[:, :3, 3] + rotations @ ((low + high) / 2)
        # A box grown by a gap is its edges as capsules, and its faces pushed out.
        corners = centres[:, None] + (_CORNERS * (high - low) / 2) @ rotations.swapaxes(1, 2)
        for a, b in _EDGES:
            edges = np.column_stack([corners[:, a], corners[:, b], np.zeros(len(corners))])
            _lower(least, _capsule(world, edges))
        for out in (*np.eye(3), *-np.eye(3)):
            _lower(least, _face(world, high - low, out, centres, rotations))
    return least


def _capsule(world: World, capsules: Floats) -> Touching:
    def touching(frames: Ints, free: Floats, more: float) -> Bools:
        grown = capsules[frames]
        grown[:, 6] += free + more
        return capsule_hits(world, grown) >= 0

    return touching


def _face(world: World, size: Floats, out: Floats, centres: Floats, rotations: Floats) -> Touching:
    """The face of a box that looks along `out`, which is one of its axes either way."""

    def touching(frames: Ints, free: Floats, more: float) -> Bools:
        distances = size @ np.abs(out) / 2 + free + more / 2
        middles = centres[frames] + rotations[frames] @ out * distances[:, None]
        return box_hits(world, np.where(out, more, size), middles, rotations[frames]) >= 0

    return touching


def _lower(least: Floats, touching: Touching) -> None:
    """Lower `least` to the shape's gap, in the frames where that is less."""
    frames, free = np.arange(len(least)), np.zeros(len(least))
    for more in LIMIT / 2.0 ** np.arange(HALVINGS + 1):
        free += more * ~touching(frames, free, more)
        nearer = free < least[frames]
        frames, free = frames[nearer], free[nearer]
    least[frames] = free

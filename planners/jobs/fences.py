"""A resting load as an obstacle to the person who walks up to it, round it or away from it.

It is closed off by marks, and not added to the world. So the world's index and surface are kept,
and a low load is not taken for a step.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

from mannequin.body import upright
from mannequin.load import Load
from mannequin.skeleton import BODY_NAMES
from planners._kernels.steering import HEADING
from planners.handling.rests import Rest, seated
from planners.results import Blocked
from planners.search.system import System
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.frames import transformed
from worlds.index import capsule_hits
from worlds.lines import evenly
from worlds.solids import enclosing_part
from worlds.wording import spaced
from worlds.world import Part, World

POSTS = 0.08  # m between two marks
MARGIN = 0.05  # m beyond the cylinder, for the swing of a hand or a foot
TURNS = np.radians([0.0, 90.0, 180.0, 270.0]).tolist()  # tried where a heading is free
GATE = 0.15  # m left open round each end, so that the guide's cells there are


def fenced(system: System, load: Load, T_world_load: Floats, ends: Sequence[Floats]) -> System:
    """The system in which the cylinder keeps off the load, but can still get to these states."""
    points = transformed(T_world_load, load.vertices)
    ends_at = np.array([end[:3] for end in ends])
    ground = ends_at[np.linalg.norm(ends_at - points.mean(axis=0), axis=1).argmin(), 2]
    outline = points[ConvexHull(points[:, :2], qhull_options="QJ").vertices]
    outline[:, 2] = ground
    posts = evenly(np.vstack([outline, outline[:1]]), POSTS)
    to_ends = np.linalg.norm(posts[:, None] - ends_at, axis=2).min(axis=1)
    radii = np.minimum(system.ground.room.radius + MARGIN, to_ends - GATE)
    marks = np.column_stack([posts, radii, np.full(len(posts), np.inf)])
    return replace(system, ground=system.ground._replace(marks=marks))


def check_beside(task: Task, rest: Rest, end: str, place: Place) -> None:
    """Raises Blocked if the load at a rest leaves no room to stand at an `end`, which has a
    height, whichever way the two may be turned."""
    load = task.load
    assert load is not None
    size = float(np.linalg.norm(np.ptp(load.vertices, axis=0)))
    if math.dist(rest.base, place.position) > size + task.mannequin.stature:
        return
    turns = TURNS if rest.heading is None else [rest.heading]
    facings = TURNS if place.heading is None else [math.radians(place.heading)]
    whys = [
        in_the_way(task, pose, np.array([*place.position, facing]))
        for turn in turns
        if not isinstance(pose := seated(task.world, load, rest.base, turn), str)
        for facing in facings
    ]
    if whys and all(whys):
        raise Blocked(end, place, whys[0], beside="resting load")


def in_the_way(task: Task, T_world_load: Floats, state: Floats) -> str:
    """How the resting load stops the person from standing in a state, or ''."""
    person, load = task.mannequin, task.load
    assert load is not None
    q = upright(person, state[:3], state[HEADING])
    vertices = transformed(T_world_load, load.vertices)
    world, capsules = World.from_parts([Part("load", vertices, load.faces)]), person.capsules(q)
    if (touching := np.flatnonzero(capsule_hits(world, capsules) >= 0)).size:
        return f"the {spaced(BODY_NAMES[touching[0]])} meets the resting load"
    return "it is inside the resting load" if enclosing_part(world, q[:3]) else ""

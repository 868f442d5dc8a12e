"""The bottleneck at a place where nobody can stand, or the load cannot rest."""

import math
from dataclasses import replace

import numpy as np

from mannequin.load import REST_GAP
from mannequin.skeleton import BODY_NAMES, PELVIS
from planners.diagnosis.naming import at_touches, parts_of, point_of
from planners.diagnosis.nearest import nearest
from planners.diagnosis.poses import (
    A_FOOT,
    body_touches,
    load_touches,
    nearest_touches,
    standing,
    touches_of,
)
from planners.diagnosis.stops import walker_system
from planners.results import Blocked, Bottleneck, Contact
from planners.search.ends import height_of
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.frames import rotation_of, transform_of, transformed
from worlds.solids import enclosing_part
from worlds.surface import heights_at
from worlds.world import Part, World

UNDERFOOT = 0.3  # m within which a part is the ground that is too small or too steep
PAIR_LENGTH = 8.0  # m: more than the longest load and both its carriers


def blocked_end(task: Task, blocked: Blocked) -> Bottleneck | None:
    """At the task's place that was refused."""
    places = {"start": task.start, "pick": task.pick, "put": task.put, "goal": task.goal}
    places |= {f"waypoint {n}": place for n, place in enumerate(task.via, 1)}
    name, contact = blocked.end, blocked.contact
    if (place := places.get(name)) is None:
        return None
    if name in ("pick", "put"):
        return _at_rest(task, _resting(task, name, place))
    at, rest = _position(task, name, place), "pick" if name == "start" else "put"
    if blocked.beside == "partner":
        return None if contact is None else _in_a_pair(task, at, place.heading, contact)
    onward = np.subtract(task.goal.position[:2], task.start.position[:2])
    yaw = math.atan2(*onward[::-1]) if place.heading is None else math.radians(place.heading)
    if blocked.beside == "resting load" and (rests := places[rest]) is not None:
        return _by_the_load(task, at, yaw, _resting(task, rest, rests))
    laden = not ((name == "start" and task.pick) or (name == "goal" and task.put))
    return _standing(task, at, yaw, laden, contact is not None and contact.mover == "load")


def _in_a_pair(
    task: Task, at: Floats, heading: float | None, contact: Contact
) -> Bottleneck | None:
    """On the part that is met. The first carrier may well have room."""
    if not (named := [part for part in task.world.parts() if part.name == contact.part]):
        return None
    waist, alone = at + (0.0, 0.0, task.mannequin.hip_height), World.from_parts(named)
    point = nearest(alone, waist[None], PAIR_LENGTH)[0][0]
    yaw = math.atan2(*(point - at)[1::-1]) if heading is None else math.radians(heading)
    pose = standing(task, True).moved(at, yaw)
    return Bottleneck(point_of(point), contact.mover, (contact.part,), "", *pose, kind="blocked")


def _position(task: Task, name: str, place: Place) -> Floats:
    if len(place.position) == 3:
        return np.array(place.position)
    system = walker_system(task)
    try:
        z = height_of(system, name, place, task.goal if name == "start" else task.start)
    except Blocked:
        others = (place, task.start, task.goal)
        floors = (heights_at(system.ground.surface, *other.position[:2]) for other in others)
        z = next((heights[0] for heights in floors if len(heights)), task.world.bounds[0, 2])
    return np.array([*place.position, z])


def _resting(task: Task, name: str, place: Place) -> Floats:
    """`T_world_load` at a place of rest."""
    assert task.load is not None
    R = rotation_of((0.0, 0.0, math.radians(place.heading or 0.0)))
    base = _position(task, name, place) + (0.0, 0.0, 2 * REST_GAP)
    return transform_of(R, base - R @ task.load._base)


def _at_rest(task: Task, T: Floats) -> Bottleneck:
    world, load = task.world, task.load
    assert load is not None
    middle, base = (T[:3] @ np.append(point, 1.0) for point in (load._centre, load._base))
    if touches := load_touches(world, load, T):
        at, parts, kind = touches[0].at, parts_of(world, (t.face for t in touches)), "blocked"
    elif solid := enclosing_part(world, middle):
        at, parts, kind = middle, (solid,), "blocked"
    else:
        at, parts, kind = base, parts_of(world, nearest(world, base[None], UNDERFOOT)[1]), "hole"
    return Bottleneck(point_of(at), "load", parts, T_world_load=T, kind=kind)


def _by_the_load(task: Task, at: Floats, yaw: float, T: Floats) -> Bottleneck:
    """Someone stands where the load rests, which is no part of the scene."""
    assert task.load is not None
    vertices, pose = (
        transformed(T, task.load.vertices),
        standing(task, False).moved(at, yaw),
    )
    alone = replace(task, world=World.from_parts([Part("load", vertices, task.load.faces)]))
    touches = nearest_touches(alone, pose)
    mover, point = (touches[0].mover, touches[0].at) if touches else (A_FOOT, at)
    return Bottleneck(point_of(point), mover, (), q=pose.q, T_world_load=T, kind="blocked")


def _standing(task: Task, at: Floats, yaw: float, laden: bool, by_load: bool) -> Bottleneck:
    world, pose = task.world, standing(task, laden).moved(at, yaw)
    if by_load and (touches := touches_of(task, pose)):
        return at_touches(world, "blocked", pose, touches)
    if not body_touches(task, pose) and (solid := enclosing_part(world, pose.q[0, :3])):
        return Bottleneck(
            point_of(pose.q[0, :3]), BODY_NAMES[PELVIS], (solid,), "", *pose, kind="blocked"
        )
    if touches := nearest_touches(task, pose):
        return at_touches(world, "blocked", pose, touches)
    parts = parts_of(world, nearest(world, at[None], UNDERFOOT)[1])
    return Bottleneck(point_of(at), A_FOOT, parts, "", *pose, kind="hole")

"""A bottleneck from a pose and what it meets, and the words for it."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mannequin.grasps import Point
from planners.diagnosis.nearest import Gap
from planners.diagnosis.poses import Pose, Touch
from planners.results import Bottleneck
from worlds.arrays import Floats
from worlds.index import capsule_hits
from worlds.solids import triangle_bounds
from worlds.wording import coordinates
from worlds.world import World

DOOR = re.compile(r"(?<!in)(?<!out)door|jamb|gate|(?<![a-z])frame", re.IGNORECASE)
AT_THE_DOOR, OVERHEAD = 0.3, 1.6  # m beside a gap's ends; m over its middle, as far as a lintel
HIGHEST_STEP = 0.6  # m: nobody calls a higher thing a step
MOST_PARTS, MOST_LETTERS = 4, 80


def point_of(at: Floats) -> Point:
    x, y, z = (round(float(value), 4) + 0.0 for value in at)
    return x, y, z


def parts_of(world: World, faces: Iterable[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(world.part_name(face) for face in faces if face >= 0))[:MOST_PARTS]


def at_touches(world: World, kind: str, pose: Pose, touches: list[Touch]) -> Bottleneck:
    """At the first of some touches."""
    parts = parts_of(world, (touch.face for touch in touches))
    at, mover = point_of(touches[0].at), touches[0].mover
    return Bottleneck(at, mover, parts, q=pose.q, T_world_load=pose.T_world_load, kind=kind)


def at_gap(world: World, kind: str, mover: str, pose: Pose, gap: Gap) -> Bottleneck:
    """In the middle of a gap. A door that stands in it is named first."""
    faces = [*_door_faces(world, gap), *gap.faces] if kind == "narrow" else gap.faces
    found = Bottleneck(point_of(gap.middle), mover, parts_of(world, faces), kind=kind)
    ends = point_of(gap.ends[0]), point_of(gap.ends[1])
    return replace(found, q=pose.q, T_world_load=pose.T_world_load, gap=ends)


def _door_faces(world: World, gap: Gap) -> list[int]:
    """A face of the part that is called a door and is nearest to a gap, if one is round it."""
    named = np.array([bool(DOOR.search(name)) for name in world.part_names])
    if named[world.part_of_face[list(gap.faces)]].any():
        return [face for face in gap.faces if named[world.part_of_face[face]]]
    faces = np.flatnonzero(named[world.part_of_face])
    low, high = (bound[:, faces].T for bound in triangle_bounds(world))
    first, last = gap.ends.min(axis=0) - AT_THE_DOOR, gap.ends.max(axis=0) + AT_THE_DOOR
    near = ((high >= first) & (low <= last + (0.0, 0.0, OVERHEAD))).all(axis=1)
    distances = np.linalg.norm(gap.middle.clip(low, high) - gap.middle, axis=1)
    return faces[near][np.argsort(distances[near], kind="stable")][:1].tolist()


def mover_in_words(mover: str) -> str:
    return mover.replace("clavicle", "shoulder").replace("lumbar", "waist").replace("_", " ")


def quoted(parts: Iterable[str]) -> str:
    *others, last = [repr(part[:MOST_LETTERS]) for part in parts] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def told(world: World, found: Bottleneck) -> str:
    """The place, as a noun phrase."""
    at, parts, width = f"at {coordinates(found.at)}", quoted(found.parts), found.width
    meets = f"where the {mover_in_words(found.mover)} meets {parts}"
    if found.gap is None or width is None:
        noun = {"sealed": "a wall with no opening ", "wedged": "a turn or a tight place "}
        if found.kind == "footing":
            return f"{at}, where the way is clear but the steps on {parts} failed"
        if found.kind == "hole":
            who = "the load" if found.mover == "load" else "the feet"
            return f"{at}, where there is too little ground for {who}"
        return f"{noun.get(found.kind, '')}{at}, {meets}" if found.parts else at
    (*a, low), (*b, high) = found.gap
    rise, run = abs(high - low), math.dist(a, b)
    match found.kind:
        case "narrow":
            return f"the {_opening(world, found)} {at}, {width:.2f} m wide, {meets}"
        case "low":
            return f"the opening {at}, {width:.2f} m high, {meets}"
        case "step":
            what = "step" if rise <= HIGHEST_STEP else "obstacle or ledge"
            return f"the {what} {at}, {rise:.2f} m high, {meets}"
        case "slope":
            return f"the slope {at}, of {math.degrees(math.atan2(rise, run)):.0f}°, {meets}"
        case "hole":
            return f"the gap in the floor {at}, {run:.2f} m across, at the edge of {parts}"
    return f"a turn or a tight place {at}, {width:.2f} m wide, {meets}"


def _opening(world: World, found: Bottleneck) -> str:
    if DOOR.search(found.parts[0]):
        return "door"
    upward = np.array([[*found.at, *np.add(found.at, (0.0, 0.0, OVERHEAD)), 0.01]])
    return "doorway" if capsule_hits(world, upward)[0] >= 0 else "door or gap"


def facing_through(gap: Gap, onward: Floats) -> float:
    """In radians: square to a level gap, the way nearer to a direction; or that direction."""
    across = gap.ends[1] - gap.ends[0]
    normal = onward[:2] if gap.upright else np.array([across[1], -across[0]])
    x, y = normal if normal @ onward[:2] >= 0 else -normal
    return math.atan2(y, x)

"""The ways round that two may carry a load, and where the hands of one may go on its near end."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from mannequin.body import Mannequin
from mannequin.grasps import (
    FORWARD,
    MAX_GRASP_HEIGHT,
    MAX_SIDE_SPAN,
    PALM_INSET,
    UNDER_SPAN,
    Grasp,
    Grasps,
    as_point,
    mesh_grasps,
    surface_points,
)
from mannequin.load import Load
from mannequin.seating import Seating
from mannequin.skeleton import HAND
from mannequin.turns import rotation_by
from worlds.arrays import Floats

ALIKE = 0.02  # m within which two sides are as long as each other
TOO_TALL = 1.1  # m: held upright, a taller load does not pass under a door
EDGE = 0.025  # m from a palm's middle to the edge of its face, at least
APART = 0.01  # m between the fingertips of two people
DROOPS, TRAILING = (0.0, 25.0, 45.0), (70.0, 95.0)  # degrees of fingers down; with the load behind
MESH_GRASPS = 3  # tried at each end
TURNS = np.radians(np.arange(-45.0, 45.0, 0.5))  # among which a mesh's narrowest bounds are sought
ASKEW = 0.9  # of the area of its own bounds, under which a mesh is turned to those


def ways_round(load: Load, upright: bool) -> list[Floats]:
    """R_carried_load for each way to carry a load lengthwise, along x; the most natural first.

    Unless it must stay `upright`, it may be rolled on its side, and a tall one laid down.
    """
    given = np.eye(3) if upright and not load.pinned else load._T_carried_load[:3, :3]
    if load.pinned:
        return [given]
    points = load.vertices[np.unique(load.faces)]
    standing = _lengthwise(points, given)
    if upright or load.level:
        return [standing]
    length, width, height = np.ptp(points @ standing.T, axis=0)
    ways = [standing]
    if height > length + ALIKE:
        lying = [rotation_by((roll, 0, 0)) @ rotation_by((0, 90, 0)) @ standing for roll in (90, 0)]
        return [*lying, standing] if height > TOO_TALL else [standing, *lying]
    if abs(width - height) > ALIKE or load.size is None:
        rolls = (90,) if load.size else (90, -90)
        ways += [rotation_by((roll, 0, 0)) @ standing for roll in rolls]
    return ways[::-1] if height > max(TOO_TALL, width) else ways


def _lengthwise(points: Floats, R: Floats) -> Floats:
    """R, and then a turn about z that lays the longest side of the tightest bounds along x."""
    flat = (points @ R.T)[:, :2] @ (1.0, 1j)
    turned = (flat * np.exp(1j * turn) for turn in TURNS)
    sides = np.array([(np.ptp(row.real), np.ptp(row.imag)) for row in turned])
    areas, own = sides.prod(axis=1), np.abs(TURNS).argmin()
    best = areas.argmin() if areas.min() < ASKEW * areas[own] else own
    across = sides[best, 1] > sides[best, 0] + ALIKE
    return np.asarray(rotation_by((0, 0, math.degrees(TURNS[best]) + 90.0 * across)) @ R)


def grasps_on(triangles: Floats, is_box: bool, person: Mannequin, behind: bool) -> Iterator[Grasps]:
    """Grasps on the end of a surface (T×3×3) that has the least x, for someone who looks along x.
    With the load `behind` them they look the other way, and the pair's order is still by y."""
    if not is_box:
        return iter(()) if behind else itertools.islice(_on_mesh(triangles, person), MESH_GRASPS)
    return _on_box(triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)), person, behind)


def fingers_of(person: Mannequin) -> float:
    """The metres from the middle of the palm to the fingertips."""
    hand = person.sizes.capsules[HAND[0]]
    return float(hand[6] - hand[5] - person.sizes.palm)


def _on_box(low: Floats, high: Floats, person: Mannequin, behind: bool) -> Iterator[Grasps]:
    (length, width, _), middle = high - low, (low + high) / 2
    hand = person.sizes.capsules[HAND[0]]
    inset = min(PALM_INSET, (length - APART) / 2 - fingers_of(person))
    if inset < 0.0:
        return
    for droop in (TRAILING if behind else DROOPS) if width <= MAX_SIDE_SPAN else ():
        # Fingers that point down need the wrist outside the face, so they go by its upper corner.
        x = low[0] + (min(inset, EDGE) if droop else inset)
        z = max(high[2] - EDGE, middle[2]) if droop else min(low[2] + MAX_GRASP_HEIGHT, middle[2])
        way = as_point((math.cos(math.radians(droop)), 0.0, -math.sin(math.radians(droop))))
        yield (
            Grasp(as_point((x, high[1], z)), (0.0, 1.0, 0.0), way),
            Grasp(as_point((x, low[1], z)), (0.0, -1.0, 0.0), way),
        )
    half = min(UNDER_SPAN / 2, width / 2 - EDGE)
    if not behind and half > 2 * hand[6]:
        yield (
            Grasp(as_point((low[0] + inset, middle[1] + half, low[2])), (0.0, 0.0, -1.0), FORWARD),
            Grasp(as_point((low[0] + inset, middle[1] - half, low[2])), (0.0, 0.0, -1.0), FORWARD),
        )


def _on_mesh(triangles: Floats, person: Mannequin) -> Iterator[Grasps]:
    seating = Seating(triangles, person.sizes)
    for flat in mesh_grasps(surface_points(triangles), person.sizes):
        left, right = map(seating.touching, flat)
        if left and right:
            yield left, right

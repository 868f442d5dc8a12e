"""Where a load comes to rest at a place, or why it cannot."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.posing import rest_balls
from mannequin.load import REST_GAP, Load
from planners.results import Blocked
from planners.search.ends import HEIGHT_SLACK
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_about, rotation_of, transform_of
from worlds.index import box_hits, index_of
from worlds.solids import enclosing_part
from worlds.world import World

HEADINGS = np.radians(sorted(range(0, 180, 15), key=lambda degrees: degrees % 90))  # if it is free
MOST_TILT, LEVEL_TILT = math.radians(9.0), math.radians(0.9)  # on a ramp; of a level load
FLAT = 0.001  # m within which a face of the load is its underside, or a ramp is one plane
BEARS = 0.0042  # m below the underside, within which the world bears it
FIRM = 0.004  # m by which the support must reach past the centre of mass, every way
SETTLING = np.arange(0.02, -0.004, -0.0002)  # m above a surface, at which the load is tried
PROBES, MOST_PROBES = 12, 600  # along a side of a face of the underside; in all
SAME_LEVEL = 0.03  # m
STOREY = 2.3  # m: a last surface that is farther above the one before is a roof

_WAYS = np.exp(2j * np.pi * np.arange(360) / 360)


class Rest(NamedTuple):
    """At the `end` "pick" or "put", the middle of the load's underside is at `base`. `heading` is
    of its x axis, in radians; None leaves it free."""

    end: str
    base: tuple[float, float, float]
    heading: float | None


def rest_of(task: Task, end: str, place: Place) -> Rest:
    """Raises Blocked where the load cannot rest, and InputError where it is unclear on what."""
    world, load, (x, y) = task.world, task.load, place.position[:2]
    assert load is not None
    heading = None if place.heading is None else math.radians(place.heading % 360.0)
    headings = HEADINGS if heading is None else np.array([heading])
    levels = _levels(world, load, x, y, headings[0])
    meant = levels
    if len(place.position) == 3:
        near = [z for z in levels if abs(z - place.position[2]) <= HEIGHT_SLACK]
        meant = sorted(near, key=lambda z: abs(z - place.position[2]))
    found, whys = [], []
    for level in meant:
        for tried in headings:
            pose = seated(world, load, (x, y, level), tried)
            if not isinstance(pose, str):
                found.append(float(pose[2] @ (*load._base, 1.0)))
                break
            whys += [pose] * bool(tried == headings[0])
    found = [z for n, z in enumerate(found) if not n or abs(z - found[n - 1]) > SAME_LEVEL]
    if len(place.position) == 2 and len(found) > 1:
        if found[-1] - found[-2] > STOREY and found[-1] >= levels[-1]:
            found.pop()
        if len(found) > 1:
            raise InputError(
                f"{end}: position has surfaces that can bear the load at z = "
                f"{_listed([z - REST_GAP for z in found])}; give it as [x, y, z]"
            )
    if found:
        return Rest(end, (x, y, found[0]), heading)
    if whys:
        raise Blocked(end, place, whys[0 if len(place.position) == 3 else -1])
    there = f" at that height; there are surfaces at z = {_listed(levels)}" if levels else ""
    raise Blocked(end, place, f"there is nothing for the load to rest on{there}")


def seated(world: World, load: Load, base: tuple[float, ...], heading: float) -> Floats | str:
    """`T_world_load` of a load that is let down onto what is near `base`, or why it cannot be."""
    R, sole = rotation_of((0.0, 0.0, heading)), _sole(load)
    R, height = _tilted(world, load, np.array(base), R, sole)
    size = np.ptp(load.vertices, axis=0)
    bases = np.array([*base[:2], height]) + SETTLING[:, None] * (0.0, 0.0, 1.0)
    hits = box_hits(world, size, bases + R[:, 2] * size[2] / 2, np.tile(R, (len(bases), 1, 1)))
    free = np.flatnonzero(hits < 0)
    if not len(free):
        return f"the load meets {world.part_name(hits[0])!r}"
    at = bases[free[-1]] + (0.0, 0.0, REST_GAP - 0.0001)
    if (face := box_hits(world, size, (at + R[:, 2] * size[2] / 2)[None], R[None])[0]) >= 0:
        return f"the load meets {world.part_name(face)!r}"
    if solid := enclosing_part(world, at + R[:, 2] * size[2] / 2):
        return f"it is inside the solid {solid!r}"
    under = at + sole @ R.T
    borne = (sole @ (1.0, 1j, 0.0))[np.isfinite(tops(world, under - (0, 0, BEARS / 2), BEARS / 2))]
    if (borne[:, None] * _WAYS).real.max(axis=0, initial=0.0).min() < FIRM:
        return "the load would tip, since it is not borne all round its centre of mass"
    return transform_of(R, at - R @ load._base)


def _tilted(
    world: World, load: Load, base: Floats, R: Floats, sole: Floats
) -> tuple[Floats, float]:
    """The load's rotation and the height of its base, on a ramp if it is over one."""
    under = base + sole @ R.T
    heights = tops(world, under, math.tan(MOST_TILT) * np.abs(sole).max() + SAME_LEVEL)
    if np.isfinite(heights).all() and np.ptp(heights) > FLAT:
        plan = np.column_stack([under[:, :2] - base[:2], np.ones(len(under))])
        plane = np.linalg.lstsq(plan, heights)[0]
        tilt = math.atan(math.hypot(*plane[:2]))
        if np.abs(plan @ plane - heights).max() < FLAT and tilt < (
            LEVEL_TILT if load.level else MOST_TILT
        ):
            return rotation_about(np.array([plane[1], -plane[0], 0.0]), tilt) @ R, float(plane[2])
    return R, float(base[2])


def _sole(load: Load) -> Floats:
    """Points (N×3) all over the load's underside, from its middle."""
    triangles = load.vertices[load.faces] - load._base
    corners = triangles[triangles[..., 2] <= FLAT]
    flat = triangles[(triangles[..., 2] <= FLAT).all(axis=1)]
    steps = max(min(PROBES, int(math.sqrt(2 * MOST_PROBES / max(len(flat), 1)))), 1)
    shares = [(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]
    points = np.vstack([corners, (np.array(shares) / steps @ flat).reshape(-1, 3)])
    return np.asarray(points[:: len(points) // (2 * MOST_PROBES) + 1])


def tops(world: World, points: Floats, reach: float) -> Floats:
    """The highest face within `reach` above or below each point, or -inf."""
    balls = np.column_stack([points, np.zeros(len(points))])
    rest_balls(index_of(world), balls, reach)
    return balls[:, 2]


def _levels(world: World, load: Load, x: float, y: float, heading: float) -> list[float]:
    """The heights of the faces under a place, lowest first. Slats may leave none at its middle."""
    size = np.ptp(load.vertices, axis=0) * (1.0, 1.0, 0.0)
    spread = np.array(
        [(0, 0, 0), (0.13, 0.11, 0), (-0.23, 0.29, 0), (0.37, -0.19, 0), (-0.31, -0.41, 0)]
    )
    levels: list[float] = []
    for point in (x, y, 0.0) + spread * size @ rotation_of((0.0, 0.0, heading)).T:
        low, high = world.bounds[:, 2] + (-1.0, 1.0)
        known = list(levels)
        while np.isfinite(
            high := tops(world, point[None] + (0, 0, (low + high) / 2), (high - low) / 2)[0]
        ):
            levels += [float(high)] * all(abs(high - z) > SAME_LEVEL / 2 for z in known)
            known.append(high)
            high -= FLAT
    return sorted(levels)


def _listed(heights: list[float]) -> str:
    return ", ".join(f"{round(z, 3) + 0.0:.3f}" for z in heights[:8])

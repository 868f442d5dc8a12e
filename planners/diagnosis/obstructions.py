"""What stops a person who has no way on foot: a door, a beam, a step, a hole or a wall."""

import math
from dataclasses import replace

import numpy as np

from mannequin.skeleton import BODY_NAMES, CHEST
from planners.clock import Clock
from planners.diagnosis.ground import POST_RADIUS, posts_hit
from planners.diagnosis.naming import at_gap, at_touches, facing_through, parts_of, point_of
from planners.diagnosis.nearest import Gap, gap_at, nearest, on_faces
from planners.diagnosis.poses import A_FOOT, GROWTHS, Pose, body_touches, nearest_touches, standing
from planners.diagnosis.trespass import BANDS, Trespass, least_trespass
from planners.results import Bottleneck
from planners.search.cylinder import cylinder_of
from planners.search.explored import DeadEnd
from planners.search.guide import guide
from planners.search.system import System
from planners.tasks import Task
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.footing import SILL
from worlds.frames import unit
from worlds.index import cylinder_hits
from worlds.world import World

NEAR = 14  # cells from the last one that can be walked to, within which the fault lies
TOES = 0.15  # m ahead of the ankles
SUNK = 0.04  # m that a pose is taken past its first touch, to show it


class Timeless(Clock):
    """For work that is bounded by the size of the ground, and is done after any timeout."""

    @property
    def expired(self) -> bool:
        return False


def way_on_foot(system: System, ends: Floats) -> Floats | DeadEnd:
    """The guide (A×4) between two points of the surface (2×3), or how its search ended."""
    try:
        return guide(system, ends[0].copy(), ends[1].copy(), Timeless())
    except DeadEnd as dead_end:
        return dead_end


def obstruction(task: Task, ends: Floats, sides: tuple[Floats, Floats]) -> Bottleneck:
    """Between two points (2×3), from each of which only its own side (N×3) can be walked to."""
    size = cylinder_of(task)
    way = least_trespass(task.world, size, ends, sides)
    if way is None:
        at = sides[0][np.linalg.norm(sides[0] - ends[1], axis=1).argmin()]
        onward = ends[1] - at
        return at_a_squeeze(task, at[None], onward) or _on_a_ledge(task, at, _bearing(onward))
    # On the level, what is met below the knees is no tread, though it leaves a place uncramped.
    met = posts_hit(task.world, way.points, size.step, size.crouched, size.radius)
    hindered = way.points[met & (np.ptp(way.points[:, 2]) < SILL)][:NEAR]
    way = Trespass(way.points[:NEAR], way.blocked[:NEAR], way.cramped[:NEAR])
    moves = np.diff(way.points, axis=0, append=way.points[-1:])
    feats = (np.abs(moves[:, :2]).sum(axis=1) > 1.5 * CELL) | (abs(moves[:, 2]) > size.step + 1e-3)
    faults = np.flatnonzero(feats | way.blocked.any(axis=1))
    onward = way.points[-1] - way.points[0]
    if len(faults) and feats[faults[0] : faults[0] + 2].any():
        return _at_a_feat(task, way.points[feats.argmax() :][:2])
    if len(faults):
        return _at_a_barrier(task, way, faults[0], onward)
    found = at_a_squeeze(task, way.points[way.cramped], onward)
    found = found or at_a_squeeze(task, hindered, onward)
    return found or _on_a_ledge(task, way.points[len(way.points) // 2], _bearing(onward))


def _bearing(way: Floats) -> float:
    return math.atan2(way[1], way[0])


def _on_a_ledge(task: Task, at: Floats, yaw: float) -> Bottleneck:
    parts = parts_of(task.world, nearest(task.world, at[None], 2 * CELL)[1])
    return Bottleneck(
        point_of(at), A_FOOT, parts, q=standing(task, False).moved(at, yaw).q, kind="hole"
    )


def _at_a_feat(task: Task, pair: Floats) -> Bottleneck:
    """A climb or a leap from one span to another."""
    world, move = task.world, pair[1] - pair[0]
    ends, faces = nearest(world, pair + (0.0, 0.0, 1e-3), 2 * CELL)
    run, pose = math.hypot(*move[:2]), standing(task, False)
    pose = pose.moved(pair[0] - TOES * move / run * (1.0, 1.0, 0.0), _bearing(move))
    if run < 1.5 * CELL:
        top = int(move[2] > 0)
        riser = np.array([[*ends[top, :2], z] for z in np.sort(pair[:, 2])])
        return at_gap(world, "step", A_FOOT, pose, Gap(riser, (int(faces[top]),)))
    between = int(nearest(world, pair.mean(axis=0)[None], CELL / 2)[1][0])
    if between >= 0 and abs(move[2]) > run / 2:
        return at_gap(world, "slope", A_FOOT, pose, Gap(ends, (between,)))
    # The leap runs along the grid, from the middle of a cell; the brinks are nearer to each other.
    gap = gap_at(world, pair.mean(axis=0), run)
    if gap is None or gap.upright or gap.width < run / 2:
        return at_gap(world, "hole", A_FOOT, pose, Gap(ends, tuple(faces.tolist())))
    near, far = gap.ends[np.argsort(gap.ends @ move)]
    feet = np.append((near - TOES * unit(far - near))[:2], pair[0, 2])
    pose = standing(task, False).moved(feet, _bearing(far - near))
    return at_gap(world, "hole", A_FOOT, pose, gap)


def _at_a_barrier(task: Task, way: Trespass, first: int, onward: Floats) -> Bottleneck:
    """Something across the way."""
    world, at, bands = task.world, way.points[first], way.blocked[first : first + 3].max(axis=0)
    # Square to it: the way itself runs along the grid.
    blocked = at + (0.0, 0.0, (bands.argmax() + 1.5) / (BANDS + 1) * cylinder_of(task).crouched)
    behind = blocked - 3 * CELL * unit(onward * (1.0, 1.0, 0.0))
    toward = nearest(world, behind[None], 5 * CELL)[0][0] - behind
    yaw = _bearing(toward if unit(toward) @ unit(onward) > 0.5 else onward)
    pose, ahead = standing(task, False), np.array([math.cos(yaw), math.sin(yaw), 0.0])
    pose = _walked_into(task, pose, at + np.outer(np.arange(-0.5, 0.3, 0.02), ahead), yaw)
    touches = nearest_touches(task, pose)
    if not touches:
        return _on_a_ledge(task, at, yaw)
    if bands.all():
        chest = [touch for touch in touches if touch.mover == BODY_NAMES[CHEST]]
        return at_touches(world, "sealed", pose, chest or touches)
    if bands[: BANDS // 2].any():
        return at_touches(world, "contact", pose, touches)
    gap = _headroom(world, way.points[first : first + 3], cylinder_of(task).crouched)
    at = np.array([*gap.middle[:2], gap.ends[1, 2]])
    return replace(at_gap(world, "low", touches[0].mover, pose, gap), at=point_of(at))


def _walked_into(task: Task, pose: Pose, track: Floats, yaw: float) -> Pose:
    """A little past the first place on a track (N×3) at which more than the feet touch."""
    for at in track:
        moved = pose.moved(at, yaw)
        if any("foot" not in touch.mover for touch in body_touches(task, moved, -SUNK / 2)):
            break
    return moved


def _headroom(world: World, floors: Floats, most: float) -> Gap:
    """From the one of some points that has least room above it, up to what is there."""
    heights = np.arange(3 * CELL, most + CELL, 0.002)
    met = np.array([posts_hit(world, floors, heights[0], top, POST_RADIUS) for top in heights])
    level, n = np.argwhere(met)[0]
    x, y, z = floors[n]
    face = cylinder_hits(world, np.array([[x, y, z + heights[0], z + heights[level], POST_RADIUS]]))
    top = on_faces(world, face, np.array([[x, y, z + heights[level] - 0.002]]))[0]
    return Gap(np.array([[*top[:2], z], top]), (int(face[0]),))


def at_a_squeeze(task: Task, floors: Floats, onward: Floats) -> Bottleneck | None:
    """The narrowest gap over some points of the ground."""
    world, size = task.world, cylinder_of(task)
    heights = np.linspace(size.crouched, 0.4 * size.crouched, 3)
    gaps = [
        (gap, floor[2])
        for height in heights
        for floor in floors
        if (gap := gap_at(world, floor + (0.0, 0.0, height), size.limit)) and not gap.upright
    ]
    if not gaps:
        poses = [standing(task, False).moved(floor, _bearing(onward)) for floor in floors]
        found = ((pose, body_touches(task, pose, grown)) for grown in GROWTHS for pose in poses)
        return next((at_touches(world, "contact", *each) for each in found if each[1]), None)
    gap, z = min(gaps, key=lambda found: round(found[0].width, 3))
    pose = standing(task, False).moved(np.array([*gap.middle[:2], z]), facing_through(gap, onward))
    touches = nearest_touches(task, pose)
    return at_gap(world, "narrow", touches[0].mover if touches else BODY_NAMES[CHEST], pose, gap)

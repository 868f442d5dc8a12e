"""Where a load jams, along a way that its carrier can walk.

The load is let float along the way: turned, shifted aside and raised. Each such place is priced by
how far the load must shrink to be free there, and the cheapest passage shows its worst one.
"""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mannequin.load import Load
from planners.diagnosis.naming import at_gap, at_touches, facing_through
from planners.diagnosis.nearest import gap_at
from planners.diagnosis.poses import (
    Pose,
    body_touches,
    boxes_of,
    load_touches,
    middle_of,
    standing,
    with_load_at,
)
from planners.results import Bottleneck
from planners.tasks import Task
from worlds.arrays import Floats, Ints
from worlds.frames import rotation_of, unit
from worlds.graphs import way_back
from worlds.index import box_hits, lines_clear
from worlds.series import stretches_of
from worlds.world import World

ASIDE = np.arange(-6, 7) * 0.1  # m
RAISED = np.array([0.0, 0.35])  # m
TURNS = 24
SCALES = (1.0, 0.95, 0.9, 0.82, 0.72, 0.6, 0.45, 0.3)
DEARER = 20.0  # times, for each of those at which the load still touches
MOST_ANCHORS = 350  # of a longer way, only the stretch about its first jam is looked at
NEARLY = 0.07  # m: the lattice is too coarse to press the load against all that holds it
STEPS_IN = np.arange(0.0, 1.5, 0.05)  # m
SMOOTHING = 3.0  # anchors


def wedge(task: Task, anchors: Floats) -> Bottleneck | None:
    """Along a guide (A×4); None if the load passes."""
    for first in range(0, max(len(anchors) - 1, 1), MOST_ANCHORS - 50):
        if found := _wedge(task, anchors[first : first + MOST_ANCHORS, :3]):
            return found
    return None


def _wedge(task: Task, floors: Floats) -> Bottleneck | None:
    world, load, pose = task.world, task.load, standing(task, True)
    if load is None or pose.T_world_load is None or len(floors) < 2:
        return None
    onward = unit(
        np.gradient(gaussian_filter1d(floors, SMOOTHING, axis=0), axis=0) * (1.0, 1.0, 0.0)
    )
    over = floors[:, None, None] + np.outer(RAISED + middle_of(load, pose)[2], (0.0, 0.0, 1.0))
    centres = over + ASIDE[:, None, None] * np.cross((0.0, 0.0, 1.0), onward)[:, None, None]
    lines = np.stack(np.broadcast_arrays(over, centres), axis=-2).reshape(-1, 2, 3)
    yaws = np.arange(TURNS) * (math.pi if load.size else 2 * math.pi) / TURNS
    turns = np.array([rotation_of((0.0, 0.0, yaw)) @ pose.T_world_load[:3, :3] for yaw in yaws])
    depths = np.full((len(lines), TURNS), len(SCALES))
    seen = lines_clear(world, lines)
    depths[seen] = _depths(world, load, lines[seen, 1], turns)
    depths = depths.reshape(*centres.shape[:3], TURNS)
    if (worst := _worst(depths)) is None:
        return None
    n, aside, raised, turn = worst
    yaw, centre = yaws[turn], centres[n, aside, raised]
    if load.size and onward[n] @ (math.cos(yaw), math.sin(yaw), 0.0) < 0.0:
        yaw += math.pi
    pose = with_load_at(task, centre, floors[n, 2], yaw)
    assert pose.T_world_load is not None
    if not (touches := load_touches(world, load, pose.T_world_load, NEARLY)):
        return None
    # The way on foot leads through the middle of a door, wherever the load has been shifted to.
    narrowest = float(np.ptp(load.vertices @ turns[0].T, axis=0)[:2].min())
    points = over[np.linalg.norm(floors - floors[n], axis=1) < narrowest, 0, 0]
    gaps = [one for point in points if (one := gap_at(world, point, narrowest)) and not one.upright]
    if gaps and (gap := min(gaps, key=lambda gap: round(gap.width, 3))).width < narrowest:
        pose = with_load_at(task, gap.middle, floors[n, 2], facing_through(gap, onward[n]))
        return at_gap(world, "narrow", "load", pose, gap)
    return at_touches(world, "wedged", _stepped_in(task, pose, yaw), touches)


def _stepped_in(task: Task, pose: Pose, yaw: float) -> Pose:
    """Forward, if that frees the carrier: it is the load that is to be seen not to fit."""
    for step in STEPS_IN:
        moved = pose.moved(step * np.array([math.cos(yaw), math.sin(yaw), 0.0]), 0.0)
        if not body_touches(task, moved._replace(q=moved.q[:1])):
            return moved
    return pose


def _depths(world: World, load: Load, centres: Floats, turns: Floats) -> Ints:
    """For N centres and T rotations, at how many of the SCALES the load touches the world."""
    depths, rows = (
        np.zeros((len(centres), len(turns)), np.int64),
        np.arange(len(centres) * len(turns)),
    )
    for scale in SCALES:
        place, turn = np.divmod(rows, len(turns))
        touching = np.zeros(len(rows), bool)
        for low, high in boxes_of(load):
            offsets = turns @ (scale * ((low + high) / 2 - load._centre))
            middles = centres[place] + offsets[turn]
            touching |= box_hits(world, scale * (high - low), middles, turns[turn]) >= 0
        rows = rows[touching]
        depths.flat[rows] += 1
    return depths


def _worst(depths: Ints) -> tuple[int, ...] | None:
    """The index of the deepest place on the cheapest passage through a lattice, from its first
    anchor to its last; None if that is free."""
    numbers, prices = np.arange(depths.size).reshape(depths.shape), DEARER ** depths.ravel()
    pairs = [(numbers, np.roll(numbers, 1, axis=-1))]
    pairs += [(rows[:-1], rows[1:]) for rows in (np.moveaxis(numbers, n, 0) for n in range(3))]
    a, b = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in range(2))
    # Any touch at all is dearer than the longest way round it.
    prices[prices > 1.0] *= len(depths)
    graph = csr_array((prices[a] + prices[b], (a, b)), shape=(depths.size,) * 2)
    costs, before, _ = dijkstra(
        graph, False, numbers[0].ravel(), return_predecessors=True, min_only=True
    )
    nodes = way_back(before, numbers[-1].ravel()[costs[numbers[-1]].argmin()])
    along = depths.ravel()[nodes[::-1]]
    if not along.any():
        return None
    first = stretches_of(np.flatnonzero(along == along.max()), gap=10)[0]
    return tuple(map(int, np.unravel_index(nodes[::-1][first[len(first) // 2]], depths.shape)))

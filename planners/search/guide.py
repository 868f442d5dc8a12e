"""Anchors for the sampler, found on the walkable surface.

Uniform samples in a large building seldom land in a door. For a query the anchors follow the way
that the cylinder alone would take; for learning they cover all that it can reach, and crowd along
the middle of narrow passages.
"""

import numpy as np

from planners._kernels.flood import CLOSED, FOUND, SEARCHING, Flood, advance, trace
from planners.clock import Clock, NotFound
from planners.search.system import System
from worlds._kernels.ground import CELL, UNDERFOOT, Surface
from worlds.arrays import Floats, Ints
from worlds.index import cylinder_hits
from worlds.surface import span_under

SLICE = 4000  # spans between two looks at the clock
SMOOTHING, AIMING = 2, 5  # anchors each side that round off a position, and that give a heading


def guide(system: System, start: Floats, goal: Floats, clock: Clock) -> Floats:
    """Anchors (A×4: x, y, z, heading) about a cell apart, from the start to the goal."""
    surface = system.ground.surface
    target = span_under(surface, goal)
    flood, outcome = _flood(system, start, target, clock)
    if outcome != FOUND:
        raise NotFound(_dead_end(system, np.flatnonzero(flood.stage == CLOSED), goal))
    spans = np.empty(len(surface.height), dtype=np.int32)
    points = _centres(surface, spans[: trace(flood.parent, target, spans)][::-1])
    padded = points[np.clip(np.arange(-AIMING, len(points) + AIMING), 0, len(points) - 1), :2]
    sums = np.cumsum(padded - points[0, :2], axis=0)
    window = sums[AIMING + SMOOTHING :][: len(points)] - sums[AIMING - SMOOTHING - 1 :][: len(points)]
    points[:, :2] = points[0, :2] + window / (2 * SMOOTHING + 1)
    along = padded[2 * AIMING :] - padded[: -2 * AIMING]
    return np.column_stack([points, np.arctan2(along[:, 1], along[:, 0])])


def spread(system: System, start: Floats, rng: np.random.Generator, clock: Clock) -> Floats:
    """Anchors (A×4) all over the part of the surface that can be reached from the start."""
    surface, room = system.ground.surface, system.ground.room
    spans = np.flatnonzero(_flood(system, start, -1, clock)[0].stage == CLOSED)
    anchors = np.column_stack([_centres(surface, spans), rng.uniform(-np.pi, np.pi, len(spans))])
    free = np.zeros((surface.nx + 4, surface.ny + 4), dtype=np.float32)
    i, j = np.divmod(surface.column[spans], surface.ny) + np.array([[2], [2]])
    here = free[i, j] = room.free[spans, 0]
    narrow = []
    for di, dj in ((2, 0), (0, 2), (1, 1), (1, -1)):
        middle = (here < 0.99 * room.limit) & (here > np.maximum(free[i + di, j + dj], free[i - di, j - dj]))
        narrow.append(anchors[middle])
        narrow[-1][:, 3] = np.arctan2(di, -dj) + np.pi * rng.integers(2, size=middle.sum())
    passages = np.concatenate(narrow)
    return np.concatenate([anchors, np.resize(passages, anchors.shape if len(passages) else (0, 4))])


def _flood(system: System, start: Floats, target: int, clock: Clock) -> tuple[Flood, int]:
    count = len(system.ground.surface.height)
    flood = Flood(
        stage=np.zeros(count, np.uint8),
        cost=np.empty(count, np.float32),
        price=np.empty(count, np.float32),
        parent=np.empty(count, np.int32),
        heap=np.empty((count + 16, 2)),
        size=np.ones(1, np.int64),
    )
    source = span_under(system.ground.surface, start)
    flood.heap[0], flood.cost[source], flood.parent[source] = (0.0, source), 0.0, -1
    while (outcome := advance(system.ground, flood, target, SLICE)) == SEARCHING:
        clock.check()
    return flood, outcome


def _centres(surface: Surface, spans: Ints) -> Floats:
    i, j = np.divmod(surface.column[spans], surface.ny)
    x, y = surface.x0 + (i + 0.5) * CELL, surface.y0 + (j + 0.5) * CELL
    return np.column_stack([x, y, surface.height[spans]])


def _dead_end(system: System, reached: Ints, goal: Floats) -> str:
    cylinder, world = system.ground.cylinder, system.task.world
    points = _centres(system.ground.surface, reached)
    gaps = np.linalg.norm(points - goal[:3], axis=1)
    x, y, z = nearest = points[gaps.argmin()]
    ahead = nearest + (goal[:3] - nearest) * 1.5 * CELL / max(gaps.min(), CELL)
    probe = [[*ahead[:2], z + UNDERFOOT, z + cylinder.height, cylinder.radius]]
    face = cylinder_hits(world, np.array(probe))[0]
    return (
        f"no level way {2 * cylinder.radius:.2f} m wide and {cylinder.height:.2f} m high joins the "
        f"start to the goal; the nearest that one gets is ({x:.2f}, {y:.2f}, {z:.2f}), "
        f"{gaps.min():.2f} m short"
        + (f", where {world.part_name(face)!r} is in the way" if face >= 0 else "")
    )

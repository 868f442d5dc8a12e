"""Anchors for the sampler, found on the walkable surface.

Uniform samples in a large building seldom land in a door. For a query the anchors follow the way
that the cylinder alone would take; for learning they cover all that it can reach, and crowd along
the middle of narrow passages.
"""

import math

import numpy as np
from scipy.spatial import KDTree

from planners._kernels.clearances import Storey
from planners._kernels.flood import (
    CLOSED,
    FOUND,
    SEARCHING,
    SIZE,
    TARGET,
    Flood,
    advance,
    begin,
    trace,
)
from planners._kernels.hubs import SPOKES, Hubs
from planners._kernels.lattice import SPAN, Lattice
from planners._kernels.survey import supported
from planners.clock import Clock, NotFound
from planners.search.explored import DeadEnd, Explored
from planners.search.system import System
from worlds._kernels.ground import CELL, UNDERFOOT
from worlds._kernels.room import CROUCHED
from worlds.arrays import Floats, Ints
from worlds.footing import MAX_SLOPE
from worlds.index import cylinder_hits
from worlds.lines import evenly
from worlds.surface import blank, centres_of
from worlds.wording import coordinates

SLICE = 3000  # nodes between two looks at the clock
OFF_GUIDE = 0.45  # m
SPANS_PER_HUB = 8  # at the least; open ground has 64


def guide(system: System, start: Floats, goal: Floats, clock: Clock) -> Floats:
    """Anchors (A×4: x, y, z, heading) about a cell apart, from the start to the goal."""
    if system.along is not None and not system.set_back:
        return _anchors_along(np.vstack([start[:3], system.along, goal[:3]]))
    system = system.unfussy()
    lattice, flood, outcome = _flood(system, start, goal, clock)
    if outcome != FOUND:
        raise _dead_end(system, _reached(lattice, flood), goal)
    return trace(system.ground, lattice, flood)


def joined(system: System, ends: Floats) -> bool:
    """Whether the cylinder alone has a way between two points (2×3) of the surface."""
    standing = all(supported(system.ground, end[None].copy()) for end in ends)
    return standing and _flood(system, ends[0], ends[1], Clock())[2] == FOUND


def close_marks(system: System, start: Floats, goal: Floats, clock: Clock) -> System:
    """The system with those marks closed that the guide goes round.

    A roadmap stops growing at the first way that it finds, however dear, so a price alone would not
    keep it from a marked place.
    """
    anchors = guide(system, start, goal, clock)[:, :3]
    for mark in system.ground.marks:
        if np.linalg.norm(anchors - mark[:3], axis=1).min() > mark[3] - CELL:
            system = system.with_mark(mark, mark[3] - 2 * CELL, np.inf)
    return system


def close_off_guide(
    system: System,
    places: Floats,
    start: Floats,
    goal: Floats,
    clock: Clock,
    near: float = OFF_GUIDE,
) -> System:
    """The system closed round the one of N×3 places that is farthest from the guide, as widely as
    leaves the guide open. Raises NotFound if the guide passes `near` them all."""
    gaps = KDTree(guide(system, start, goal, clock)[:, :3]).query(places)[0]
    if gaps.max() < near:
        raise NotFound("the guide goes round none of the places")
    return system.with_mark(places[gaps.argmax()], gaps.max() - 2 * CELL, np.inf)


def spread(system: System, start: Floats, rng: np.random.Generator, clock: Clock) -> Floats:
    """Anchors (A×4) all over the part of the surface that can be reached from the start."""
    surface, room = system.ground.surface, system.ground.room
    spans = _reached(*_flood(system, start, np.empty(0), clock)[:2])
    anchors = np.column_stack([centres_of(surface, spans), rng.uniform(-np.pi, np.pi, len(spans))])
    free = np.zeros((surface.nx // 2 + 3, surface.ny // 2 + 3), dtype=np.float32)
    i, j = (cell // 2 + 1 for cell in np.divmod(surface.column[spans], surface.ny))
    here = free[i, j] = room.spans[spans, CROUCHED]
    narrow = []
    for di, dj in ((1, 0), (0, 1), (1, 1), (1, -1)):
        beside = np.maximum(free[i + di, j + dj], free[i - di, j - dj])
        middle = anchors[(beside < here) & (here < 0.99 * room.limit)]
        middle[:, 3] = np.arctan2(di, -dj) + np.pi * rng.integers(2, size=len(middle))
        narrow.append(middle)
    passages = np.concatenate(narrow)
    return np.vstack([anchors, np.resize(passages, anchors.shape)]) if len(passages) else anchors


def _anchors_along(points: Floats) -> Floats:
    x, y, z = evenly(points, CELL).T
    return np.column_stack([x, y, z, np.arctan2(np.gradient(y), np.gradient(x))])


def costs_round(
    system: System, source: Floats, far: Floats, beyond: float, clock: Clock
) -> tuple[Lattice, Floats, np.ndarray]:
    """Each node's cost from a point, and its parent. Costs are known out to `beyond` that of a
    `far` point, and are infinite elsewhere."""
    _, flood, outcome = _flood(system, source, far, clock)
    most = flood.cost[flood.counts[TARGET]] + beyond if outcome == FOUND else 0.0
    lattice, flood, _ = _flood(system, source, np.empty(0), clock, most)
    return lattice, np.where(flood.stage == CLOSED, flood.cost, np.inf), flood.parent


def graphs_of(system: System) -> tuple[Lattice, Hubs, dict[float, Storey]]:
    """What is kept with the world for a walker of this size: two graphs, and storeys by height."""
    surface, room = system.ground.surface, system.ground.room
    key = "graphs", surface[:4], room[:-1]
    return system.task.world._derive(key, lambda: (*_blank_graphs(len(surface.height) + 1), {}))


def _blank_graphs(nodes: int) -> tuple[Lattice, Hubs]:
    """The sizes are upper bounds: what stays unused is never touched."""
    hubs = nodes // SPANS_PER_HUB + 64
    lattice = Lattice(
        node_of=blank((nodes,), np.int32),
        nodes=blank((nodes, 4), np.int32),
        links=blank((nodes, 8), np.int32),
        lengths=blank((nodes, 8, 2), np.float32),
        used=np.zeros(1, np.int64),
    )
    return lattice, Hubs(
        members=blank((nodes, 2), np.int32),
        depths=blank((nodes,), np.float32),
        rows=blank((hubs, 8), np.int32),
        links=blank((hubs, SPOKES, 3), np.int32),
        prices=blank((hubs, SPOKES), np.float32),
        costs=blank((hubs,), np.float32),
        heap=blank((hubs, 2), np.float64),
        counts=np.zeros(2, np.int64),
    )


def _flood(
    system: System, start: Floats, goal: Floats, clock: Clock, most: float = np.inf
) -> tuple[Lattice, Flood, int]:
    ground, lattice = system.ground, graphs_of(system)[0]
    count = len(lattice.nodes)
    flood = Flood(
        stage=np.zeros(count, np.uint8),
        cost=np.empty(count, np.float32),
        parent=np.empty(count, np.int32),
        heap=np.empty((16 * SLICE, 2)),
        counts=np.zeros(2, np.int64),
    )
    begin(ground, lattice, flood, start, goal)
    while (outcome := advance(ground, lattice, flood, SLICE)) == SEARCHING:
        clock.check()
        if flood.heap[0, 0] > most:
            break
        if flood.counts[SIZE] + 8 * SLICE >= len(flood.heap):
            flood = flood._replace(heap=np.vstack([flood.heap, flood.heap]))
    return lattice, flood, outcome


def _reached(lattice: Lattice, flood: Flood) -> Ints:
    """The spans of the closed nodes, in an order that earlier searches have no part in."""
    return np.sort(lattice.nodes[np.flatnonzero(flood.stage == CLOSED), SPAN])


def _dead_end(system: System, reached: Ints, goal: Floats) -> DeadEnd:
    room, world = system.ground.room, system.task.world
    points = centres_of(system.ground.surface, reached)
    gaps = np.linalg.norm(points - goal[:3], axis=1)
    x, y, z = nearest = points[gaps.argmin()]
    ahead = nearest + (goal[:3] - nearest) * 1.5 * CELL / max(gaps.min(), CELL)
    # What is high up comes first: on stairs, the next treads are always near.
    lows, top = (0.5 * room.crouched, UNDERFOOT), z + room.crouched + room.step
    probes = np.array([[*ahead[:2], z + low, top, room.radius] for low in lows])
    face = next((face for face in cylinder_hits(world, probes) if face >= 0), -1)
    reason = (
        f"no way {2 * room.radius:.2f} m wide and {room.crouched:.2f} m high, with steps up to "
        f"{room.step:.2f} m and slopes up to {math.degrees(MAX_SLOPE):.0f}°, joins the start to "
        f"the goal; the nearest that one gets is {coordinates((x, y, z))}, "
        f"{gaps.min():.2f} m short"
        + (f", where {world.part_name(face)!r} is in the way" if face >= 0 else "")
    )
    return DeadEnd(reason, Explored(reached=points, nearest=nearest[None]))

"""The cells where a person fits, in joined regions, and which of those are ground to walk on.

The planner's surface has every gentle face: roofs, table tops and the insides of solids too.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from planners.clock import Clock
from planners.routes._kernels.field import CLOSED, STAIRS, Field
from planners.routes._kernels.storeys import MINUS_X, MINUS_Y, PLUS_X, PLUS_Y
from planners.routes.building_chart import BuildingChart
from planners.search.ends import FAR_ABOVE
from planners.search.guide import joined
from planners.search.system import System
from worlds._kernels.ground import CELL, UNDERFOOT
from worlds._kernels.room import CROUCHED, RISE
from worlds.arrays import Bools, Floats, Ints
from worlds.graphs import components
from worlds.index import cylinder_hits
from worlds.solids import enclosing_part
from worlds.surface import centres_of
from worlds.world import World

LEAST_AREA, ROOM_AREA, DECK_AREA = 1.0, 4.0, 50.0  # m²: worth a look; a room; too large for a shelf
HEADROOM, HEAD = 1.9, 1.6  # m: of a room; above any parapet
OFF_THE_FLOOR = 1.8  # m above the foot of the walls
BESIDE = 1.0  # m in plan between a top and the ground round it
OVERLOOKED = 0.25  # of a region's area: lower ground that is smaller than this is a pit in it
GENTLE = 0.02  # the grade of level ground
SAMPLES = 400  # of a region's cells


@dataclass(frozen=True, eq=False)
class Region:
    """Cells that a person can walk between: their centres (N×3), and which are on steps and which
    on slopes. It is `fenced` if most of its rim is obstacles, and not a drop."""

    points: Floats
    stepped: Bools
    sloped: Bools
    fenced: bool
    rim: Floats

    @property
    def area(self) -> float:
        return len(self.points) * CELL**2

    @property
    def level(self) -> Bools:
        return ~self.stepped & ~self.sloped


def regions_of(system: System, clock: Clock) -> list[Region]:
    """Those outside solids, the largest first."""
    field, room = BuildingChart(system, clock).field, system.ground.room
    clock.say("finding the storeys")
    is_open = field.kind != CLOSED
    on_rim = ~is_open[field.links[:, [PLUS_X, MINUS_X, PLUS_Y, MINUS_Y]]].all(axis=1)
    labels, loosely = _labels(field, is_open), _labels(field, field.links[:, 4] > 0)
    groups = _grouped(labels, np.bincount(labels)[labels] * CELL**2 >= LEAST_AREA)
    kept: list[list[Ints]] = []
    for nodes in sorted(groups, key=len, reverse=True):
        here = _roomiest(system, nodes)
        if enclosing_part(system.task.world, here + (0.0, 0.0, room.crouched / 2)):
            continue
        # A plan passes doors that are too tight for the centre of any cell.
        for others in kept:
            if loosely[others[0][0]] == loosely[nodes[0]] and joined(
                system, np.array([here, _roomiest(system, others[0])])
            ):
                others.append(nodes)
                break
        else:
            kept.append([nodes])
    regions = []
    for nodes in map(np.concatenate, kept):
        points, rim = centres_of(system.ground.surface, nodes - 1), on_rim[nodes]
        stepped = field.kind[nodes] == STAIRS
        sloped = ~stepped & (np.hypot(*room.spans[nodes - 1, RISE : RISE + 2].T) > GENTLE)
        hemmed = room.spans[nodes[rim] - 1, CROUCHED] < room.radius + 1.5 * CELL
        regions.append(Region(points, stepped, sloped, bool(hemmed.mean() > 0.5), points[rim]))
    return sorted(regions, key=lambda region: -region.area)


def ground_among(regions: list[Region], world: World, foot: float | None) -> list[Region]:
    """Those with no ground beneath them, and the rooms among the rest. `foot` is the height at
    which the walls begin, so that a roof is known even where there is no floor."""
    ground: list[Region] = []
    lower: list[tuple[float, Floats, KDTree]] = []
    for region in sorted(regions, key=lambda region: region.points[:, 2].min()):
        few = sample(region.points)
        beneath = 0.0
        for area, points, tree in lower:
            gaps, nearest = tree.query(few[:, :2], distance_upper_bound=BESIDE)
            near = np.isfinite(gaps)
            beneath += area * (points[nearest[near], 2] < few[near, 2] - UNDERFOOT).any()
        aloft = foot is not None and region.points[:, 2].min() > foot + OFF_THE_FLOOR
        if not (aloft or beneath >= OVERLOOKED * region.area) or _is_room(region, world):
            ground.append(region)
            points = region.points[:: 3 if region.area > DECK_AREA else 1]
            lower.append((region.area, points, KDTree(points[:, :2], balanced_tree=False)))
    return [region for region in regions if region in ground]


def meets(world: World, points: Floats, low: float, high: float, radius: float) -> Bools:
    """Which of N×3 points have geometry within `radius`, between two heights above them."""
    x, y, z = points.T
    upright = np.column_stack([x, y, z + low, z + high, np.full(len(z), radius)])
    return cylinder_hits(world, upright) >= 0


def covered(world: World, points: Floats) -> Bools:
    return meets(world, points, HEAD, FAR_ABOVE, CELL / 10)


def sample(points: Floats, count: int = SAMPLES) -> Floats:
    """The same few every time, and with no pattern that the grid could fall in with."""
    return points[np.random.default_rng(0).permutation(len(points))[:count]]


def _is_room(region: Region, world: World) -> bool:
    few = sample(region.points)
    if region.area < ROOM_AREA or region.level.mean() < 0.5:
        return False
    if meets(world, few, UNDERFOOT, HEADROOM, CELL / 10).mean() > 0.5:
        return False
    walled = meets(world, sample(region.rim), HEAD, HEADROOM, BESIDE / 2).mean() > 0.6
    sheltered = covered(world, few).mean() > 0.5
    return bool(walled or (sheltered and (region.fenced or region.area >= DECK_AREA)))


def _roomiest(system: System, nodes: Ints) -> Floats:
    best = nodes[system.ground.room.spans[nodes - 1, CROUCHED].argmax()]
    return np.asarray(centres_of(system.ground.surface, np.array([best - 1]))[0])


def _labels(field: Field, usable: Bools) -> Ints:
    """A number for each node, shared by the usable ones that are joined by their sides."""
    links = field.links[:, [PLUS_X, PLUS_Y]]
    nodes, side = np.nonzero(usable[:, None] & usable[links])
    return components(len(links), np.column_stack([nodes, links[nodes, side]]))


def _grouped(labels: Ints, usable: Bools) -> list[Ints]:
    nodes = np.flatnonzero(usable)
    nodes = nodes[np.argsort(labels[nodes], kind="stable")]
    return np.split(nodes, np.flatnonzero(np.diff(labels[nodes], prepend=-1)))[1:]

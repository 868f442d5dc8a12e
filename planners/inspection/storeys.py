"""A mesh's ground as storeys, and the stairs and ramps between them."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from planners.clock import Clock
from planners.inspection.proportions import Proportions
from planners.inspection.regions import (
    OFF_THE_FLOOR,
    ROOM_AREA,
    Region,
    covered,
    ground_among,
    regions_of,
    sample,
)
from planners.search.cylinder import cylinder_of
from planners.search.system import System, system_of
from planners.tasks import Place, Task
from worlds._kernels.ground import CELL, SAME_SPAN
from worlds.arrays import Floats, Ints
from worlds.footing import MAX_STEP, SILL
from worlds.surface import room_of, surface_between
from worlds.world import World

MOST_SPANS = 5_000_000  # of the surface, which take about a gigabyte to survey
BRIEF_AREA = 2500.0  # m² to survey, where the scale is in doubt
GROUNDS = 20.0  # m round the walls, in a world too large to survey whole
APART = 1.8  # m between two storeys; nearer levels are platforms and landings
MINOR = 0.005  # of the largest storey's area, under which a level is a landing
SUNKEN = 0.6  # m below a storey, down to which ground is still part of it
FLOORED = 0.3  # of the plan's area: open ground that is too large to be furniture
SOME = 0.2  # of the way between two storeys, or of a storey


@dataclass(frozen=True, eq=False)
class Storey:
    """Its level, the centres of its cells (N×3), and the region of each."""

    z: float
    points: Floats
    regions: Ints

    @property
    def area(self) -> float:
        return len(self.points) * CELL**2


@dataclass(frozen=True, eq=False)
class Layout:
    """`ground` is the largest region first, and `tops` are the other places with room to stand.
    `joins` has what leads between two storeys, by their numbers from 0. `window` (2×2) is the part
    that was surveyed, unless that is the whole."""

    system: System
    ground: list[Region]
    tops: list[Region]
    storeys: list[Storey]
    joins: dict[tuple[int, int], str]
    window: Floats | None

    @property
    def area(self) -> float:
        return sum(region.area for region in self.ground)


def layout_of(task: Task, shape: Proportions, clock: Clock, brief: bool = False) -> Layout:
    """For the task's person. Of a large world only the middle is surveyed, and less if `brief`."""
    world, middle = task.world, Place(shape.bounds.mean(axis=0)[:2])
    walk = replace(task, load=None, pick=None, via=(), put=None, partner=None)
    system = system_of(replace(walk, start=middle, goal=middle))
    surface = system.ground.surface
    layers = max(len(surface.height) / (surface.nx * surface.ny), 2.0)  # a slab has two
    window = _window(
        world, shape, min(BRIEF_AREA if brief else np.inf, MOST_SPANS * CELL**2 / layers)
    )
    if window is not None:
        surface = surface_between(world, *window)
        room = room_of(world, surface, *cylinder_of(task))
        system = replace(system, ground=system.ground._replace(surface=surface, room=room))
    regions = regions_of(system, clock)
    ground = ground_among(regions, world, shape.foot)
    levels = [_indoors(z, ground, world) for z in _levels(ground)]
    # What is left of a floor behind furniture or a shut door is no top, and no storey by itself.
    ground = [region for region in ground if region.area >= ROOM_AREA or _is_on(region, levels)]
    tops = [region for region in regions if region not in ground]
    storeys = _storeys(ground, levels)
    return Layout(system, ground, tops, storeys, _joins(ground, storeys), window)


def lacks_floor(layout: Layout, shape: Proportions) -> bool:
    """Whether all that there is to stand on at the foot of the walls might be furniture."""
    ceiling = np.inf if shape.foot is None else shape.foot + OFF_THE_FLOOR
    bounds = (
        shape.bounds[:, :2] if layout.window is None else shape.bounds[:, :2].clip(*layout.window)
    )
    large = FLOORED * np.ptp(bounds, axis=0).prod()
    areas = [np.count_nonzero(r.points[:, 2] < ceiling) * CELL**2 for r in layout.ground]
    rooms = (a for a, r in zip(areas, layout.ground, strict=True) if r.fenced or shape.land)
    return bool(sum(areas) <= large and max(rooms, default=0.0) < ROOM_AREA)


def _window(world: World, shape: Proportions, area: float) -> Floats | None:
    """The middle of the walls and the ground round them, if the whole is larger than `area`."""
    bounds = world.bounds[:, :2]
    if np.prod(np.ptp(bounds, axis=0) + CELL) <= area:
        return None
    wanted = (shape.bounds[:, :2] + [[-GROUNDS], [GROUNDS]]).clip(*bounds)
    sides = np.ptp(wanted, axis=0)
    sides = np.minimum(sides, max(area**0.5, area / max(sides.min(), CELL)))
    return np.asarray(wanted.mean(axis=0) + np.outer([-0.5, 0.5], sides))


def _levels(ground: list[Region]) -> list[float]:
    """The heights with the most level ground, lowest first."""
    if not ground:
        return []
    heights = np.sort(np.concatenate([region.points[region.level, 2] for region in ground]))
    levels: list[float] = []
    least = ROOM_AREA / CELL**2
    while len(heights):
        counts = np.searchsorted(heights, heights + SAME_SPAN) - np.arange(len(heights))
        first = counts.argmax()
        if counts[first] < least:
            break
        levels.append(float(heights[first + counts[first] // 2]))
        least = max(least, min(MINOR * counts[first], 5 * ROOM_AREA / CELL**2))
        heights = heights[np.abs(heights - levels[-1]) >= APART]
    return sorted(levels) or [float(np.quantile(ground[0].points[:, 2], 0.5, method="lower"))]


def _indoors(level: float, ground: list[Region], world: World) -> float:
    """The commonest height near a level, to the millimetre: under a roof if much of it is, since a
    terrace may be larger than the rooms and a little lower."""
    near = sample(np.vstack([r.points[np.abs(r.points[:, 2] - level) <= SILL] for r in ground]))
    roofed = covered(world, near)
    near = near[roofed] if roofed.mean() > SOME else near
    heights, counts = np.unique(near[:, 2].round(3), return_counts=True)
    return float(heights[counts.argmax()])


def _is_on(region: Region, levels: list[float]) -> bool:
    return bool(np.abs(np.subtract(levels, np.median(region.points[:, 2]))).min() <= MAX_STEP)


def _storeys(ground: list[Region], levels: list[float]) -> list[Storey]:
    """Stairs and ramps count with the storey from which they rise."""
    if not ground:
        return []
    points = np.vstack([region.points for region in ground])
    regions = np.repeat(np.arange(len(ground)), [len(region.points) for region in ground])
    which = np.searchsorted(levels[1:], points[:, 2] + SUNKEN)
    return [Storey(z, points[which == n], regions[which == n]) for n, z in enumerate(levels)]


def _joins(ground: list[Region], storeys: list[Storey]) -> dict[tuple[int, int], str]:
    kinds: dict[tuple[int, int], set[str]] = {}
    for region in ground:
        z = region.points[:, 2]
        visited = [n for n, storey in enumerate(storeys) if (np.abs(z - storey.z) < SILL).any()]
        for pair in itertools.pairwise(visited):
            low, high = (storeys[n].z for n in pair)
            between = (z > low + SUNKEN) & (z < high - SUNKEN) & ~region.level
            shares = {"stairs": region.stepped[between], "a ramp": region.sloped[between]}
            found = {kind for kind, cells in shares.items() if cells.sum() >= SOME * len(cells)}
            kinds.setdefault(pair, set()).update(found)
    return {pair: " and ".join(sorted(kinds[pair], reverse=True)) for pair in sorted(kinds)}

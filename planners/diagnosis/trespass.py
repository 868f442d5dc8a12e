"""The way on foot that breaks the fewest rules, where no way keeps them all.

The point that a search gets nearest to its goal is often a blank wall. The place at fault is the
one that is nearest to being passable: a narrow door before a low beam, and anything before a wall.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from planners.diagnosis.ground import (
    POST_RADIUS,
    STEP,
    Ground,
    ground_between,
    links_of,
    paired,
    posts_hit,
)
from planners.search.cylinder import Cylinder
from worlds._kernels.ground import CELL
from worlds.arrays import Bools, Floats, Ints
from worlds.footing import SILL
from worlds.graphs import way_back
from worlds.index import lines_clear
from worlds.surface import spans_in
from worlds.world import World

BANDS = 4  # of height, from a step up to a crouching head
ABOVE_STAIRS = 0.65  # m: the treads that are beside a walker stay under this
HIGHEST, WIDEST = 4.0, 50  # m of a climb, and cells of a leap, that are thought of
AROUND, FARTHEST = 8.0, 40.0  # m round one side, and from its nearest point to the other end
SCALED = 1.3  # m: a higher climb counts as worse than a wall, since it is usually up one
# Prices: of a cell; of one that is cramped, on a ledge, or blocked in a band or in all of them;
WALKED, CRAMPED, LEDGE, BLOCKED, WALLED = 0.1, 30.0, 10.0, 60.0, 30_000.0
FEAT, CLIMBED, LEAPT = 300.0, 3000.0, 1000.0  # and of any climb or leap, and each metre of them


@dataclass(frozen=True, eq=False)
class Trespass:
    """N spans in a row, at `points`. A thin post on each is `blocked` in some bands (N×BANDS), and
    the walker's whole cylinder is `cramped` on some."""

    points: Floats
    blocked: Bools
    cramped: Bools


def least_trespass(
    world: World, size: Cylinder, ends: Floats, sides: tuple[Floats, Floats]
) -> Trespass | None:
    """From what can be walked to (N×3) from one of two points (2×3), to the same for the other;
    None if not even a leap joins them."""
    if (ground := _ground_round(world, ends, sides)) is None:
        return None
    points = ground.points
    blocked, cramped = np.zeros((len(points), BANDS), bool), np.zeros((len(points), 2), bool)
    near = np.flatnonzero(posts_hit(world, points, STEP, size.crouched, size.radius))
    for n, share in enumerate((1.0, 0.6)):
        cramped[near, n] = posts_hit(
            world, points[near], ABOVE_STAIRS, size.crouched, share * size.radius
        )
    near = near[posts_hit(world, points[near], STEP, size.crouched, POST_RADIUS)]
    edges = np.linspace(STEP, size.crouched, BANDS + 1)
    for band in range(BANDS):
        blocked[near, band] = posts_hit(
            world, points[near], edges[band], edges[band + 1], POST_RADIUS
        )
    links, feats, ledges = _links(world, ground, size.step)
    prices = WALKED + CRAMPED * cramped.sum(axis=1) + LEDGE * ledges
    prices += BLOCKED * blocked.sum(axis=1) + WALLED * blocked.all(axis=1)
    weights, first, last = feats + prices[links].mean(axis=1), len(points), len(points) + 1
    for node, end, side in zip((first, last), ends, sides, strict=True):
        spans = _spans_at(ground, side)
        links = np.concatenate([links, np.column_stack([spans, np.full(len(spans), node)])])
        walks = np.linalg.norm(points[spans] - end, axis=1) / CELL + 1.0
        weights = np.concatenate([weights, WALKED * walks])
    graph = csr_array((weights, links.T), shape=(last + 1,) * 2)
    before = dijkstra(graph, False, last, return_predecessors=True)[1]
    if before[first] < 0:
        return None
    way = way_back(before, first)[1:-1]
    return Trespass(points[way], blocked[way], cramped[way, 0])


def _ground_round(world: World, ends: Floats, sides: tuple[Floats, Floats]) -> Ground | None:
    """Round the smaller side, on whose edge the fault must lie; or that of it near the other."""
    n = int(len(sides[1]) < len(sides[0]))
    plan, (corner, far) = sides[n][:, :2], world.bounds[:, :2]
    middle = plan[np.linalg.norm(plan - ends[1 - n, :2], axis=1).argmin()]
    low = np.maximum(plan.min(axis=0) - AROUND, middle - FARTHEST)
    high = np.minimum(plan.max(axis=0) + AROUND, middle + FARTHEST)
    # Whole metres from the world's corner, so that the cells are the search's own.
    return ground_between(
        world, corner + np.floor(low - corner).clip(min=0.0), np.minimum(high, far)
    )


def _spans_at(ground: Ground, points: Floats) -> Ints:
    """The spans at those of N×3 points that are on this ground."""
    surface = ground.surface
    i, j = np.floor((points[:, :2] - (surface.x0, surface.y0)) / CELL).astype(np.int64).T
    rows = np.flatnonzero((i >= 0) & (i < surface.nx) & (j >= 0) & (j < surface.ny))
    rows, spans = spans_in(surface, rows, i[rows] * surface.ny + j[rows])
    return np.unique(spans[np.abs(surface.height[spans] - points[rows, 2]) < SILL])


def _links(world: World, ground: Ground, step: float) -> tuple[Ints, Floats, Bools]:
    """Steps, climbs and leaps (L×2), the price of each, and the spans that are by an edge."""
    points, links = ground.points, links_of(ground.surface, HIGHEST)
    # Nobody ducks under a beam by walking on the underside of the floor.
    covered = np.diff(ground.surface.column, append=-1) == 0
    covered &= np.diff(points[:, 2], append=np.inf) <= STEP
    links = links[~covered[links].any(axis=1)]
    rises = np.abs(np.diff(points[links, 2], axis=1))[:, 0]
    steps, climbs = links[rises <= step + 1e-3], links[rises > step + 1e-3]
    sides = np.zeros((2, 2, len(points)), bool)  # by end and axis, whether a step leads that way
    axes = (points[steps[:, 0], 0] == points[steps[:, 1], 0]).astype(np.int64)
    sides[0, axes, steps[:, 0]] = sides[1, axes, steps[:, 1]] = True
    brink = ~(sides[0] & sides[1]).all(axis=0).reshape(-1)
    ledges = brink.copy()
    ledges[steps[brink[steps].any(axis=1)]] = True
    climbs = np.take_along_axis(climbs, np.argsort(points[climbs, 2], axis=1), axis=1)
    climbs = climbs[brink[climbs[:, 1]]]
    shafts = points[climbs[:, [0, 0]]] + (0.0, 0.0, CELL)
    shafts[:, 1, 2] = points[climbs[:, 1], 2] + STEP
    climbs, leaps = climbs[lines_clear(world, shafts)], _leaps(ground, ~sides & ~covered)
    leaps = leaps[lines_clear(world, points[leaps] + (0.0, 0.0, ABOVE_STAIRS))]
    feats = np.concatenate([climbs, leaps])
    x, y, z = np.abs(points[feats[:, 1]] - points[feats[:, 0]]).T
    prices = FEAT + CLIMBED * (z - step).clip(min=0.0) + LEAPT * (x + y)
    prices += 4 * WALLED * (z > SCALED)
    return np.concatenate([steps, feats]), np.append(np.zeros(len(steps)), prices), ledges


def _leaps(ground: Ground, brinks: Bools) -> Ints:
    """From each brink, along an axis, to the next one that faces it."""
    surface, leaps = ground.surface, []
    cells = np.divmod(surface.column, surface.ny)
    for axis, (count, stride) in enumerate(((surface.nx, surface.ny), (surface.ny, 1))):
        spans = np.flatnonzero(brinks[0, axis] & (ground.island >= 0))
        for far in range(2, WIDEST):
            spans = spans[cells[axis][spans] + far < count]
            pairs = paired(surface, spans, surface.column[spans] + far * stride, HIGHEST)
            pairs = pairs[brinks[1, axis, pairs[:, 1]]]
            leaps.append(pairs)
            level = np.abs(np.diff(surface.height[pairs], axis=1))[:, 0] <= STEP
            spans = spans[~np.isin(spans, pairs[level, 0])]
    return np.concatenate(leaps)

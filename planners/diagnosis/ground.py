"""The walkable surface as a graph, and a generous bound on where the feet can get to."""

from dataclasses import dataclass

import numpy as np

from worlds._kernels.ground import Surface
from worlds.arrays import Bools, Floats, Ints
from worlds.footing import MAX_STEP
from worlds.graphs import components
from worlds.index import cylinder_hits
from worlds.surface import centres_of, spans_in, surface_between
from worlds.world import World

STEP = MAX_STEP + 0.02  # m; the grid's heights are a little off on a slope
# A person has to fit at least this post: so thin and so low that anyone who walks, however they
# turn and crouch, has room for it. It is still too thick to slip between two cells.
POST_RADIUS, POST_BOTTOM, POST_TOP = 0.075, 0.6, 0.8  # m
WHOLE_AREA, MAX_AREA = 5_000.0, 15_000.0  # m²
MAX_SPANS = 3_000_000
BORDER = 10.0  # m: a window is rounded outward to this, and has one and a half to spare


@dataclass(frozen=True, eq=False)
class Ground:
    """`points` (S×3) are the middles of the surface's spans. Those that feet can walk between
    share an `island` (S), which is -1 where there is no room to stand. `window` (2×2) has the
    corners of the part of the plan that was looked at, infinite where the world ends first."""

    surface: Surface
    points: Floats
    island: Ints
    window: Floats

    def inside(self, plan: Floats, margin: float) -> Bools:
        """Which of …×2 points are that far inside the window."""
        return np.asarray(
            ((plan > self.window[0] + margin) & (plan < self.window[1] - margin)).all(axis=-1)
        )

    def near(self, at: Floats, across: float, below: float, above: float) -> Ints:
        """The spans with room to stand that are about a point."""
        offsets = self.points - at
        close = np.hypot(offsets[:, 0], offsets[:, 1]) <= across
        close &= (offsets[:, 2] >= -below) & (offsets[:, 2] <= above)
        return np.flatnonzero(close & (self.island >= 0))


def ground_of(world: World, places: Floats) -> Ground | None:
    """Of the whole world or, if that is large, round N×3 places; None if they are too far apart."""
    low, high = bounds = world.bounds[:, :2]
    if np.prod(high - low) > WHOLE_AREA:
        low = np.clip(np.floor(places[:, :2].min(axis=0) / BORDER - 1.5) * BORDER, *bounds)
        high = np.clip(np.ceil(places[:, :2].max(axis=0) / BORDER + 1.5) * BORDER, *bounds)
    if np.prod(high - low) > MAX_AREA:
        return None
    return ground_between(world, low, high)


def ground_between(world: World, low: Floats, high: Floats) -> Ground | None:
    """Between two corners of the plan, unless there is too much. It is kept with the world."""
    window = np.where([low, high] == world.bounds[:, :2], [[-np.inf], [np.inf]], [low, high])

    def build() -> Ground | None:
        surface = surface_between(world, low, high)
        if len(surface.height) > MAX_SPANS:
            return None
        points = centres_of(surface, np.arange(len(surface.height)))
        roomy = ~posts_hit(world, points, POST_BOTTOM, POST_TOP, POST_RADIUS)
        links = links_of(surface, STEP)
        island = components(len(points), links[roomy[links].all(axis=1)])
        return Ground(surface, points, np.where(roomy, island, -1), window)

    return world._derive(("ground graph", *low, *high), build)


def posts_hit(world: World, feet: Floats, bottom: float, top: float, radius: float) -> Bools:
    """Whether an upright cylinder over each of N×3 points meets anything."""
    posts = np.column_stack([feet, feet[:, 2] + top, np.full(len(feet), radius)])
    posts[:, 2] += bottom
    return cylinder_hits(world, posts) >= 0


def links_of(surface: Surface, rise: float) -> Ints:
    """L×2: the pairs of spans in cells side by side whose heights differ by at most `rise`."""
    i, j = np.divmod(surface.column, surface.ny)
    pairs = []
    for inside, stride in ((i + 1 < surface.nx, surface.ny), (j + 1 < surface.ny, 1)):
        spans = np.flatnonzero(inside)
        pairs.append(paired(surface, spans, surface.column[spans] + stride, rise))
    return np.concatenate(pairs)


def paired(surface: Surface, spans: Ints, columns: Ints, rise: float) -> Ints:
    """L×2: each span with every span of its entry in `columns` that is within `rise` of it."""
    here, there = spans_in(surface, spans, columns)
    return np.column_stack([here, there])[abs(surface.height[here] - surface.height[there]) <= rise]

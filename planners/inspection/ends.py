"""Starts and goals for a first task: far apart, roomy, joined, and indoors if they can be."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from planners.inspection.regions import HEAD, HEADROOM, Region, covered, meets, sample
from planners.inspection.storeys import Layout
from planners.routes.chart import RasterChart
from worlds._kernels.ground import CELL, UNDERFOOT
from worlds.arrays import Bools, Floats
from worlds.index import capsule_hits
from worlds.terrain import Terrain
from worlds.world import World

CANDIDATES, MOST_REGIONS = 3000, 8
ELBOW_ROOMS = (0.9, 0.7, 0.5, 0.35)  # m round an end, the best first
ENOUGH = 0.15  # of the candidates: what a wish must leave, or it is given up
SPREAD = 0.7  # of the candidates' extent: likewise, for room
RAYS, RAY, HEMMED = 8, 150.0, 7  # level rays from a point; m; how many meet a wall indoors
CLIMB = 4.0  # m of distance that a metre of height counts for, so that a walk takes the stairs
FOOTHOLD = 0.4  # m of level ground round an end
HIKE = 1500.0  # m: the farthest apart on terrain, which `plan` can still walk
SHARES = (1.0, 0.6, 0.3)  # of the greatest distance, to fall back on


def pairs_in_mesh(layout: Layout) -> Iterator[Floats]:
    """Starts with their goals (2×3), the best first."""
    world, options = layout.system.task.world, []
    for region in layout.ground[:MOST_REGIONS]:
        points = footholds(region)
        inside = walled_in(world, points)
        options.append((region.area * inside.mean(), points, inside))
    if not options:
        return
    most = max(indoors for indoors, *_ in options)
    _, points, inside = next(option for option in options if option[0] >= 0.99 * most)
    if inside.sum() >= 2 and most >= 1.0:
        points = points[inside]
        sheltered = covered(world, points)
        points = points[sheltered] if sheltered.mean() >= 2 * ENOUGH else points
    for radius in ELBOW_ROOMS:
        roomy = points[~meets(world, points, UNDERFOOT, HEADROOM, radius)]
        if len(roomy) >= 2 and _extent(roomy) >= SPREAD * _extent(points):
            points = roomy
            break
    yield from _far_apart(points, CLIMB)


def pairs_on_map(chart: RasterChart) -> Iterator[Floats]:
    """Likewise (2×2), in the largest area of a terrain or a floor plan."""
    raster, wanted = chart.raster, chart.passable
    areas = ndimage.label(wanted)[0]
    if not isinstance(raster, Terrain):
        inside = wanted & _between_walls(np.isnan(raster.heights))
        wanted = inside if inside.sum() >= ENOUGH * wanted.sum() else wanted
    if not wanted.any():
        return
    wanted = wanted & (areas == np.bincount(areas[wanted]).argmax())
    cell = raster.cell_sizes.mean()
    for radius in ELBOW_ROOMS:
        side = 2 * max(round(radius / cell), 1) + 1
        roomy = wanted & ndimage.minimum_filter(chart.passable, side, mode="constant")
        if roomy.sum() >= ENOUGH * wanted.sum():
            wanted = roomy
            break
    cells = np.flatnonzero(wanted)
    cells = np.random.default_rng(0).choice(cells, min(len(cells), 10 * CANDIDATES), replace=False)
    places = np.column_stack(np.divmod(cells, wanted.shape[1])[::-1]).astype(float)
    if isinstance(raster, Terrain):
        middle = places[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
        away = np.linalg.norm(places - middle, axis=1)
        places = places[away <= max(HIKE / 2 / cell, np.sort(away)[:10].max())]
    yield from _far_apart(raster.to_world(places), 1.0)


def footholds(region: Region) -> Floats:
    """Level cells that are away from the rim and from steps, as far as there are any."""
    points = sample(
        region.points[region.level] if region.level.any() else region.points, CANDIDATES
    )
    edges = KDTree(np.vstack([region.rim, region.points[region.stepped]]), balanced_tree=False)
    gaps = edges.query(points)[0]
    clear = gaps >= min(FOOTHOLD, np.quantile(gaps, 0.5))
    return np.asarray(points[clear])


def walled_in(world: World, points: Floats) -> Bools:
    turns = np.exp(2j * np.pi * (np.arange(RAYS) + 0.3) / RAYS)
    eyes = np.repeat(points + (0.0, 0.0, HEAD), RAYS, axis=0)
    rays = np.tile(
        RAY * np.column_stack([turns.real, turns.imag, np.zeros(RAYS)]), (len(points), 1)
    )
    hits = capsule_hits(world, np.column_stack([eyes, eyes + rays, np.full(len(eyes), CELL / 100)]))
    return np.asarray((hits >= 0).reshape(-1, RAYS).sum(axis=1) >= HEMMED)


def _between_walls(walls: Bools) -> Bools:
    inside = np.ones_like(walls)
    for axis in (0, 1):
        inside &= np.logical_or.accumulate(walls, axis)
        inside &= np.flip(np.logical_or.accumulate(np.flip(walls, axis), axis), axis)
    return inside


def _extent(points: Floats) -> float:
    return float(np.linalg.norm(np.ptp(points, axis=0) * (1.0, 1.0, CLIMB)))


def _far_apart(points: Floats, climb: float) -> Iterator[Floats]:
    """The two that are farthest apart, and then each of them with nearer ones."""
    places = points * (1.0, 1.0, climb)[: points.shape[1]]

    def gaps(origin: Floats) -> Floats:
        return np.asarray(np.linalg.norm(places - origin, axis=1))

    first = gaps(places[gaps(places.mean(axis=0)).argmax()]).argmax()
    ends = sorted(
        (first, gaps(places[first]).argmax()), key=lambda n: tuple(points[n].round(1)[::-1])
    )
    for share in SHARES:
        for end in ends[: 1 if share == 1.0 else 2]:
            away = gaps(places[end])
            if away.max() > 0.0:
                yield points[[end, np.abs(away - share * away.max()).argmin()]]

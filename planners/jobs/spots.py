"""Places near the way at which the load can be set down, to be taken again with another grip."""

import contextlib
from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from planners.handling.rests import Rest, rest_of
from planners.results import Blocked
from planners.search.cylinder import cylinder_of
from planners.search.system import System
from planners.tasks import Place, Task
from worlds._kernels.ground import CELL, Surface
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError
from worlds.footing import SILL
from worlds.index import RAY, cylinder_hits, lines_clear
from worlds.surface import centres_of, spans_in

NAME = "place for a new grip"
ASIDE = 3.0  # m from the way
SHORT_OF = 8  # anchors, about 0.1 m each, that are kept between a place and where the load stuck
LOWEST_TABLE, BEST_TABLE, HIGHEST_TABLE = 0.15, 0.45, 0.7  # of the stature
EYES = 0.8  # of the stature: a place is seen from the way, so no wall stands between
HANDS, REACH, ROOM = 0.08, 0.12, 0.5  # m from the load: for the hands; to stand; to walk round it
BEARINGS = np.exp(2j * np.pi * np.arange(8) / 8)
APART = 0.7  # m between two places that are tried
MOST_LOOKED_AT = 4000  # cells
# Each in metres of walking. They are assumed, and only order the tries.
BACK, STOOPING, OFF_BEST, CRAMPED, ONE_SIDED = 0.25, 6.0, 8.0, 6.0, 14.0


def spots(
    task: Task, system: System, way: Floats, stuck: int | None, turning: bool
) -> Iterator[Rest]:
    """The best first: on a table rather than the floor, near `way` (A×4), and with room round it.

    They lie short of the anchor `stuck`, and near it; or without one, near the way's end. Unless
    the grip is for `turning` the load, it is for another height, and only a table will do.
    """
    assert task.load is not None
    last = len(way) - 1 if stuck is None else max(stuck - SHORT_OF, 0)
    spans = _spans_near(system.ground.surface, way[: last + 1])
    points = centres_of(system.ground.surface, spans)
    aside, nearest = KDTree(way[:, :2]).query(points[:, :2])
    heights = (points[:, 2] - way[nearest, 2]) / task.mannequin.stature
    on_floor = np.abs(points[:, 2] - way[nearest, 2]) <= SILL
    on_floor &= turning
    on_table = (heights >= LOWEST_TABLE) & (heights <= HIGHEST_TABLE)
    prices = 2 * aside + BACK * CELL * (last - nearest)
    prices += np.where(on_floor, STOOPING, OFF_BEST * np.abs(heights - BEST_TABLE))
    kept = np.flatnonzero((on_floor | on_table) & (nearest <= last) & (aside <= ASIDE))
    kept = kept[np.argsort(prices[kept], kind="stable")][:MOST_LOOKED_AT]
    kept = kept[_in_sight(task, way[nearest[kept], :3], points[kept])]
    prices = prices[kept] + _awkwardness(task, points[kept], way[nearest[kept], 2], turning)
    tried = np.empty((0, 3))
    for point in points[kept][np.argsort(prices, kind="stable")][: np.isfinite(prices).sum()]:
        if np.linalg.norm(tried - point, axis=1).min(initial=np.inf) >= APART:
            with contextlib.suppress(Blocked, InputError):
                rest = rest_of(task, NAME, Place(point))
                tried = np.vstack([tried, point])
                yield rest


def _spans_near(surface: Surface, way: Floats) -> Ints:
    reach = round(ASIDE / CELL)
    cells = ((way[:: reach // 3, :2] - (surface.x0, surface.y0)) / CELL).astype(np.int64)
    offsets = np.arange(-reach, reach + 1)
    i = np.clip(cells[:, 0, None, None] + offsets[:, None], 0, surface.nx - 1)
    j = np.clip(cells[:, 1, None, None] + offsets, 0, surface.ny - 1)
    columns = np.unique(i * surface.ny + j)
    return spans_in(surface, columns, columns)[1]


def _in_sight(task: Task, anchors: Floats, points: Floats) -> Bools:
    eyes = anchors + (0.0, 0.0, EYES * task.mannequin.stature)
    return lines_clear(task.world, np.stack([eyes, points + (0.0, 0.0, CELL)], axis=1))


def _awkwardness(task: Task, points: Floats, grounds: Floats, turning: bool) -> Floats:
    """What is added to the price of each point, beside which the ground is at `grounds`; infinite
    where the load and the hands have no room, or the load is not borne."""
    assert task.load is not None
    world, stature = task.world, task.mannequin.stature
    depth, width, height = np.ptp(task.load.vertices, axis=0)
    inner, outer = min(depth, width) / 2, max(depth, width) / 2

    def free(away: float, levels: Floats, low: float, high: float, radius: float) -> Bools:
        """N×8: upright cylinders on eight bearings from each point; N×1 at the point itself."""
        ring = away * BEARINGS if away else np.zeros(1)
        shapes = np.empty((len(points), len(ring), 5))
        shapes[..., 0], shapes[..., 1] = points[:, :1] + ring.real, points[:, 1:2] + ring.imag
        shapes[..., 2:4], shapes[..., 4] = levels[:, None, None] + (low, high), radius
        return (cylinder_hits(world, shapes.reshape(-1, 5)) < 0).reshape(shapes.shape[:2])

    tops, body = points[:, 2], (SILL, EYES * stature, cylinder_of(task).radius)
    fits = free(0.0, tops, SILL, SILL + height + HANDS, outer + HANDS)[:, 0]
    borne = ~free(0.8 * inner, tops, -SILL, SILL, RAY).any(axis=1)
    sides = free(outer + body[2] + REACH, grounds, *body)
    one_sided = (1.0 - sides.mean(axis=1)) * ~(sides[:, :4] & sides[:, 4:]).any(axis=1)
    cramped = 1.0 - free(outer + body[2] + ROOM, grounds, *body).mean(axis=1)
    price = CRAMPED * cramped + ONE_SIDED * turning * one_sided
    return np.where(fits & borne & sides.any(axis=1), price, np.inf)

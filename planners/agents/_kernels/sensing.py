"""An agent's sight: which cells of the ground it sees, and what its body could do on each.

A cell is seen when a line from the eye reaches the ground there. Its column is then measured, out
to a body's radius.
"""

import math
from typing import NamedTuple

import numpy as np

from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.queries import capsule_hit, cylinder_hit, nearest_in_band, top_under
from worlds._kernels.vectors import Vec, sub, unapply, vec, yawed
from worlds.arrays import Bools, Floats, Ints
from worlds.footing import MAX_SLOPE, SILL

CELL = 0.1  # m
UNSEEN, OPEN, DUCK, CRAWL, NARROW, CROSSING, CLOSED = range(7)
NEAR = 1.5  # m within which it sees on every side, and leans to look over what is low
GLIMPSE, LEANING = 0.15, 0.7  # m over the ground that it must see: from afar; from near
LEVEL_CHANGE = 0.3  # m that it climbs before it measures again what it has seen
SPARSE_FROM, SPARSE = 25, 4  # rings beyond which a shadow is only tried at every so many
KNEE, LEG_SHARE = 0.3, 0.8  # of the height, below which a body is this share as wide
SLACK = 0.75 * CELL  # of room that a cell may lack, so that those of a slit join at any angle
BRINK, RIM = 16, 3  # cells of a void that it maps, since farther out there may be another floor
HALVINGS = 6


class Build(NamedTuple):
    """What a body needs and can do, in metres. What it cannot do at all is 0, or infinite."""

    radius: float
    trunk: float  # the radius without the load, which is all above `under`
    under: float
    slim: float
    height: float
    lowest: float
    crawl_height: float
    crawl_radius: float
    step: float
    hurdle: float
    hurdle_depth: float
    up: float
    down: float
    gap: float
    jump_rise: float
    easy_gap: float  # that it takes in its stride


class Cells(NamedTuple):
    """The map, in rows along y. (`x0`, `y0`) is the middle of the first cell."""

    x0: float
    y0: float
    seen_at: np.ndarray  # float32, s
    seen_from: np.ndarray  # float32: the height from which its ground was looked for
    ground: np.ndarray  # float32; -inf over a void
    level: np.ndarray  # float32: the ground, or over a void the last ground before it
    room: np.ndarray  # float32: to the side, up to a body's radius
    head: np.ndarray  # float32: the headroom, up to a body's height
    clutter: np.ndarray  # float32: the height over which a body has room, if that is low
    rough: np.ndarray  # uint8: whether something under a step high is within it
    fit: np.ndarray  # uint8: the kind, by its own column alone


@inline
def cell_at(cells: Cells, x: float, y: float) -> tuple[int, int]:
    """The row and the column. Off the map it is the nearest cell of the border."""
    rows, columns = cells.fit.shape
    j, i = int((y - cells.y0) / CELL + 0.5), int((x - cells.x0) / CELL + 0.5)
    return min(max(j, 0), rows - 1), min(max(i, 0), columns - 1)


@inner
def _box_in_the_way(box: Floats, eye: Vec, point: Vec) -> bool:
    """A box is its centre, its heading and its half sizes."""
    axes = yawed(box[3])
    a, b = unapply(axes, sub(eye, vec(box, 0))), unapply(axes, sub(point, vec(box, 0)))
    enter, leave = 0.0, 1.0
    for axis in range(3):
        along = b[axis] - a[axis] + 1e-12
        one, other = (-box[4 + axis] - a[axis]) / along, (box[4 + axis] - a[axis]) / along
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    return enter < leave


@inner
def _in_sight(index: Index, boxes: Floats, eye: Vec, point: Vec) -> bool:
    if capsule_hit(index, eye, point, 1e-4) >= 0:
        return False
    for n in range(len(boxes)):  # noqa: SIM110
        if _box_in_the_way(boxes[n], eye, point):
            return False
    return True


@leaf
def sees_each(index: Index, boxes: Floats, eye: Vec, points: Floats, out: Bools) -> None:
    for n in range(len(points)):
        out[n] = _in_sight(index, boxes, eye, vec(points[n], 0))


@inner
def _boundary(index: Index, x: float, y: float, radius: float, free: float, far: float) -> float:
    """How far from the height `free` toward `far` a cylinder can grow."""
    reached = free
    for _ in range(HALVINGS):
        middle = 0.5 * (reached + far)
        if cylinder_hit(index, x, y, min(free, middle), max(free, middle), radius) < 0:
            reached = middle
        else:
            far = middle
    return reached


@inline
def _gap(index: Index, x: float, y: float, low: float, high: float, limit: float) -> float:
    return nearest_in_band(index, x, y, low, max(high, low), limit, 0.0)[0]


@inner
def _measure(index: Index, cells: Cells, build: Build, j: int, i: int, firm: bool) -> None:
    x, y, z = cells.x0 + CELL * i, cells.y0 + CELL * j, np.float64(cells.level[j, i])
    radius, top = build.radius, z + build.height
    cells.room[j, i], cells.head[j, i], cells.clutter[j, i] = radius, build.height, z
    cells.fit[j, i], cells.rough[j, i] = OPEN if firm else CLOSED, 0
    if cylinder_hit(index, x, y, z + SILL, top, radius) < 0:
        return
    shin, knee = z + build.step + 0.01, z + KNEE * build.height
    cells.rough[j, i] = cylinder_hit(index, x, y, z + SILL, shin, 0.75 * CELL) >= 0
    waist, wide = z + min(build.crawl_height, build.lowest), max(radius, build.crawl_radius)
    under, spare = min(max(z + build.under, knee), waist), radius - build.trunk
    low = _gap(index, x, y, shin, knee, wide) / LEG_SHARE + spare
    if under > knee:
        low = min(low, _gap(index, x, y, knee, under, wide) + spare)
    low = min(low, _gap(index, x, y, under, waist, wide))
    room = min(low, _gap(index, x, y, waist, z + build.lowest, radius))
    cells.room[j, i], fit = room, CLOSED
    if room >= radius - 1e-9:
        fit = OPEN
        if cylinder_hit(index, x, y, z + build.lowest, top, radius) >= 0:
            fit, cells.head[j, i] = DUCK, _boundary(index, x, y, radius, z + build.lowest, top) - z
    elif low >= build.crawl_radius - 1e-9 and build.crawl_height < build.lowest:
        fit = CRAWL
    elif room >= min(build.slim, radius) - SLACK:
        fit, slight = NARROW, min(room, build.slim) - 0.01
        if cylinder_hit(index, x, y, z + build.lowest, top, slight) >= 0:
            cells.head[j, i] = _boundary(index, x, y, slight, z + build.lowest, top) - z
    cells.fit[j, i] = fit if firm else CLOSED
    highest = z + max(build.up, build.hurdle, build.step) + 0.03
    if cylinder_hit(index, x, y, highest, top, radius) >= 0:
        cells.clutter[j, i] = np.inf
    else:
        cells.clutter[j, i] = _boundary(index, x, y, radius, highest, z)


@inline
def _highest_beside(cells: Cells, j: int, i: int, level: float) -> float:
    """A level, or that of a higher cell beside this one where a body can stand."""
    for row, column in ((j - 1, i), (j + 1, i), (j, i - 1), (j, i + 1)):
        if UNSEEN < cells.fit[row, column] <= DUCK:
            level = max(level, np.float64(cells.ground[row, column]))
    return level


@inline
def _is_known(cells: Cells, j: int, i: int, base: float, near_firm: bool, level: float) -> bool:
    """`base` is the height from which it would now look for the ground there."""
    if cells.fit[j, i] == UNSEEN:
        return False
    # What was in the way may be the next tread of some stairs.
    if cells.fit[j, i] > DUCK and _highest_beside(cells, j, i, base) > cells.seen_from[j, i] + SILL:
        return False
    if abs(cells.seen_from[j, i] - base) > LEVEL_CHANGE:
        return abs(cells.ground[j, i] - level) <= LEVEL_CHANGE
    # What was a void from one level may be the stairs down from another.
    return not (near_firm and cells.ground[j, i] < -1e30 and abs(cells.level[j, i] - level) > SILL)


@inline
def _is_under(index: Index, x: float, y: float, level: float, wanted: float) -> bool:
    """Whether the floor that it must get to is overhead."""
    return (
        wanted > level + LEANING and top_under(index, x, y, wanted - SILL, wanted + SILL)[0] > level
    )


@kernel
def look(
    index: Index,
    boxes: Floats,
    cells: Cells,
    build: Build,
    eye: Vec,
    own: float,
    view: tuple[float, float, float],
    time: float,
    wanted: float,
) -> Ints:
    """See from `eye`, standing at the height `own`, past the mesh and some moving boxes. `view` is
    the gaze, half the field of view and the range. `wanted` is the goal's height: of a void under
    that floor only the rim is mapped, to leave room for the floor. Gives the cells (N×2) that it
    measured.

    The height of the ground is carried outward ring by ring, so that it follows slopes and stairs.
    """
    rings, (j0, i0) = int(view[2] / CELL), cell_at(cells, eye[0], eye[1])
    rows, columns = cells.fit.shape
    carried, count = np.empty((2 * rings + 1, 2 * rings + 1)), 0
    fresh, brink = np.empty((carried.size, 2), np.int64), np.zeros(carried.shape, np.int64)
    ahead_x, ahead_y, widest = math.cos(view[0]), math.sin(view[0]), math.cos(view[1])
    carried[rings, rings], reach = own, max(build.up, build.step) + 0.03
    for ring in range(rings + 1):
        inward = (ring - 1.0) / max(ring, 1)
        for dj in range(max(-ring, 1 - j0), min(ring, rows - 2 - j0) + 1):
            for di in range(-ring, ring + 1, 1 if abs(dj) == ring else 2 * ring):
                j, i, away = j0 + dj, i0 + di, CELL * math.sqrt(di * di + dj * dj)
                if away > view[2] or not 0 < i < columns - 1:
                    continue
                pj, pi = round(dj * inward), round(di * inward)
                level = carried[rings + dj, rings + di] = carried[rings + pj, rings + pi]
                joined = cells.fit[j0 + pj, i0 + pi] != UNSEEN
                firm = joined and cells.ground[j0 + pj, i0 + pi] > -1e30
                brink[rings + dj, rings + di] = 0 if firm else brink[rings + pj, rings + pi] + 1
                if _is_known(cells, j, i, max(level, own), firm, level):
                    carried[rings + dj, rings + di] = cells.level[j, i]
                    continue
                if away > NEAR and CELL * (di * ahead_x + dj * ahead_y) < widest * away:
                    continue
                if not joined and ring > SPARSE_FROM and ring % SPARSE:
                    continue
                x, y = cells.x0 + CELL * i, cells.y0 + CELL * j
                low = min(level, own) - max(build.down, build.step) - 0.05
                base = _highest_beside(cells, j, i, max(level, own))
                z, normal = top_under(index, x, y, low, base + reach)
                if z > -np.inf:
                    level = z
                elif not joined or (cells.fit[j, i] != UNSEEN and cells.ground[j, i] > -1e30):
                    continue  # What it knows there is another floor.
                under = z == -np.inf and _is_under(index, x, y, level, wanted)
                if z == -np.inf and brink[rings + dj, rings + di] > (RIM if under else BRINK):
                    continue
                if not _in_sight(index, boxes, eye, (x, y, level + GLIMPSE)) and not (
                    away <= NEAR and _in_sight(index, boxes, eye, (x, y, max(z, own) + LEANING))
                ):
                    continue
                cells.seen_at[j, i], cells.seen_from[j, i] = min(cells.seen_at[j, i], time), base
                cells.ground[j, i], cells.level[j, i] = z, level
                carried[rings + dj, rings + di] = level
                gentle = z > -np.inf and normal[2] >= math.cos(MAX_SLOPE) - 1e-3
                _measure(index, cells, build, j, i, gentle)
                if under:
                    cells.clutter[j, i] = np.inf
                fresh[count, 0], fresh[count, 1], count = j, i, count + 1
    return fresh[:count]

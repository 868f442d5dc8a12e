"""The lie of the ground round each span, and the room that a walker has on it."""

import math
from typing import NamedTuple

import numpy as np

from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner
from worlds._kernels.ground import (
    CELL,
    UNDERFOOT,
    Surface,
    span_beyond,
    span_centre,
    span_in,
)
from worlds._kernels.queries import nearest_in_band, top_under
from worlds.footing import MAX_SLOPE, SILL

HALF_DIAGONAL = CELL * math.sqrt(0.5)
FOOTING = 2  # cells of ground needed on every side of a walker's centre
FOOTING_CELLS, FOOTING_MOMENT = 21, 34.0  # in that patch, without its corners; their sum of di²
STEEPEST = 1.4  # rise over run within the footing: past any stair, however it lies on the grid
UNDER_STAIRS = 0.8  # m over a floor, within which may be a tread that the feet would reach instead
EVEN = 1e-3  # m of difference in height that counts as none

# A span's row. The first three are the horizontal distances to the nearest obstacle below each of
# the walker's heights: -1 where there is no footing, and 0 until the row is worked out. LEVEL is
# the mean height of the footing, and TOP that of the highest ground under the walker, both above
# the span. RISE (x, y) is the gradient, and BUMP the most that the footing strays from its plane.
# SHEER is 1 where a face too steep for a foot lies over the span.
CROUCHED, DUCKED, UPRIGHT, LEVEL, TOP, BUMP, SHEER, RISE = range(8)
COLUMNS = 9


class Room(NamedTuple):
    """A walker's size, and a row of `spans` for each span, worked out when it is first needed.

    Obstacles are looked for up to `limit` away. Whatever the feet can reach in steps of up to
    `step` is ground, and no obstacle.
    """

    radius: float
    crouched: float
    ducked: float
    upright: float
    step: float
    limit: float
    spans: np.ndarray  # float32


@inline
def _is_under(surface: Surface, span: int, within: float) -> bool:
    over = span + 1 < surface.first[surface.column[span] + 1]
    return over and surface.height[span + 1] < surface.height[span] + within


@inline
def _rise_to(surface: Surface, room: Room, i: int, j: int, z: float, di: int, dj: int) -> float:
    """How far above z the ground is some cells away; NaN if the feet cannot get there."""
    span = span_in(surface, i + di, j + dj, z, room.step)
    if span < 0 or abs(surface.height[span] - z) > EVEN or _is_under(surface, span, UNDER_STAIRS):
        span = span_beyond(surface, i, j, z, di, dj, room.step)
    return np.nan if span < 0 else surface.height[span] - z


@inner
def _fit_footing(surface: Surface, room: Room, i: int, j: int, z: float, row: np.ndarray) -> bool:
    """Fill in the plane through the ground round a cell; false if there is no footing."""
    level = along_x = along_y = bump = 0.0
    for sweep in range(2):
        for di in range(-FOOTING, FOOTING + 1):
            for dj in range(-FOOTING, FOOTING + 1):
                if abs(di) + abs(dj) == 2 * FOOTING:
                    continue
                rise = _rise_to(surface, room, i, j, z, di, dj)
                if math.isnan(rise):
                    return False
                if sweep == 0:
                    level += rise / FOOTING_CELLS
                    along_x += rise * di / FOOTING_MOMENT
                    along_y += rise * dj / FOOTING_MOMENT
                else:
                    bump = max(bump, abs(rise - level - along_x * di - along_y * dj))
        if level == along_x == along_y == 0.0:
            break
    row[LEVEL], row[BUMP], row[RISE], row[RISE + 1] = level, bump, along_x / CELL, along_y / CELL
    return math.hypot(along_x, along_y) <= STEEPEST * CELL


@inner
def highest_ground(surface: Surface, room: Room, i: int, j: int, z: float) -> float:
    """Above z, under a walker who stands anywhere in a cell or on the way to the next."""
    reach = (room.radius + 2.0 * HALF_DIAGONAL) / CELL + 0.3
    top = 0.0
    for di in range(-int(reach), int(reach) + 1):
        for dj in range(-int(reach), int(reach) + 1):
            if di * di + dj * dj <= reach * reach:
                rise = _rise_to(surface, room, i, j, z, di, dj)
                top = rise if rise > top else top
    return top


@inner
def measure_room(index: Index, surface: Surface, room: Room, span: int) -> None:
    """Fill in the row of one span."""
    x, y, z = span_centre(surface, span)
    i, j = divmod(surface.column[span], surface.ny)
    row = room.spans[span]
    row[CROUCHED] = row[DUCKED] = row[UPRIGHT] = -1.0
    if not _fit_footing(surface, room, i, j, z, row):
        return
    level = z + row[LEVEL]
    free = nearest_in_band(index, x, y, z + UNDERFOOT, level + room.crouched, room.limit, CELL)[0]
    if free < room.radius + 2.0 * HALF_DIAGONAL or row[RISE] or row[RISE + 1]:
        row[TOP] = highest_ground(surface, room, i, j, z)
        if row[TOP] > EVEN:
            normal = top_under(index, x, y, z - SILL, z + room.step)[1]
            row[SHEER] = normal[2] < math.cos(MAX_SLOPE + 1e-4)
            bottom = z + row[TOP] + UNDERFOOT
            free = nearest_in_band(index, x, y, bottom, level + room.crouched, room.limit, CELL)[0]
    row[CROUCHED] = max(free, EVEN)
    free = nearest_in_band(index, x, y, level + room.crouched, level + room.ducked, free, 0.0)[0]
    row[DUCKED] = free
    row[UPRIGHT] = nearest_in_band(
        index, x, y, level + room.ducked, level + room.upright, free, 0.0
    )[0]


@inline
def must_crouch(room: Room, span: int) -> bool:
    """Whether something too low to duck under hangs over a measured span."""
    free = room.spans[span, DUCKED]
    return free < min(room.radius + HALF_DIAGONAL, room.spans[span, CROUCHED] - 0.01)


@inline
def is_stepped(room: Room, span: int) -> bool:
    """Whether a measured span is on or beside something higher than a sill."""
    return room.spans[span, BUMP] > 0.6 * SILL

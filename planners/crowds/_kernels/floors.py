"""The ground of a crowd: a field of square cells, in the world's metres, and the walls round it."""

import math
from typing import NamedTuple

import numpy as np

from planners.routes._kernels.field import Field, beside, cell_of, is_open, widened
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, leaf
from worlds._kernels.ground import CELL, UNDERFOOT, Surface, span_centre
from worlds._kernels.overlap import band_gap_squared
from worlds._kernels.queries import nearest_in_band
from worlds._kernels.room import HALF_DIAGONAL, Room, highest_ground
from worlds._kernels.vectors import sub, vec
from worlds.arrays import Floats, Ints

NOWHERE = -1
HORIZON = 0.2  # m beside a body, within which walls are known
SPARE = 0.015  # m by which a cell's room must exceed a radius, as it is known only at the centres
NUDGE = 1e-4  # m, over which the way to a wall is measured
EXCUSED = 0.2  # m at the start of a line, which may be tight since the walker is there already


class Floor(NamedTuple):
    """What counts as a wall depends on a walker's *build*, since a wide one spans more of a stair.

    `walls` has the way from each centre to the nearest wall, or NaN if none is near, and `room` the
    largest radius that can pass through the cell. A walker's centre keeps their radius, but no more
    than `verge`, from closed cells; `rim` marks the cells beside those.
    """

    field: Field
    x0: float  # the centre of the cell (0, 0)
    y0: float
    cell: float
    verge: float
    first: np.ndarray  # a Surface's; empty with one storey
    rim: np.ndarray  # bool, N
    walls: np.ndarray  # float32, builds×N×2
    room: np.ndarray  # float32, builds×N


@inline
def centre_of(floor: Floor, node: int) -> tuple[float, float]:
    i, j = cell_of(floor.field, node)
    return floor.x0 + i * floor.cell, floor.y0 + j * floor.cell


@inline
def _cell_at(floor: Floor, x: float, y: float) -> tuple[int, int]:
    scale = 1.0 / floor.cell
    return math.floor((x - floor.x0) * scale + 0.5), math.floor((y - floor.y0) * scale + 0.5)


@inline
def node_toward(floor: Floor, node: int, x: float, y: float) -> int:
    """The node at a point that is a cell or two from another's, if open cells lead there."""
    (i, j), (to_i, to_j) = cell_of(floor.field, node), _cell_at(floor, x, y)
    while i != to_i or j != to_j:
        di, dj = (to_i > i) - (to_i < i), (to_j > j) - (to_j < j)
        node, i, j = beside(floor.field, node, di, dj), i + di, j + dj
        if not is_open(floor.field, node):
            return NOWHERE
    return node


@leaf
def node_at(floor: Floor, x: float, y: float, z: float, within: float) -> int:
    """The open node at a point. Of several storeys, the nearest to z, if that is `within`."""
    (i, j), field, found = _cell_at(floor, x, y), floor.field, NOWHERE
    rows = len(field.sizes)
    if not (0 <= i < field.width and 0 <= j < rows):
        return NOWHERE
    if not len(floor.first):
        return j * field.width + i if is_open(field, j * field.width + i) else NOWHERE
    for node in range(widened(floor.first[i * rows + j]) + 1, floor.first[i * rows + j + 1] + 1):
        if is_open(field, node) and abs(field.height[node] - z) <= within:
            found, within = node, abs(field.height[node] - z)
    return found


@inline
def _has_ground(floor: Floor, node: int) -> bool:
    """A terrain's slope goes on into its closed cells."""
    if len(floor.first):
        return is_open(floor.field, node)
    return not math.isnan(floor.field.height[node])


@inline
def ground_at(floor: Floor, node: int, x: float, y: float) -> tuple[float, float, float]:
    """The bilinear height at a point of a cell, and its gradient."""
    field, own = floor.field, np.float64(floor.field.height[node])
    cx, cy = centre_of(floor, node)
    u, v = (x - cx) / floor.cell, (y - cy) / floor.cell
    di, dj = 1 if u >= 0.0 else -1, 1 if v >= 0.0 else -1
    a, b, c = beside(field, node, di, 0), beside(field, node, 0, dj), beside(field, node, di, dj)
    across = field.height[a] - own if _has_ground(floor, a) else 0.0
    along = field.height[b] - own if _has_ground(floor, b) else 0.0
    twist = field.height[c] - own - across - along if _has_ground(floor, c) else 0.0
    u, v = abs(u), abs(v)
    z = own + across * u + along * v + twist * u * v
    return z, di * (across + twist * v) / floor.cell, dj * (along + twist * u) / floor.cell


@leaf
def line_end(
    floor: Floor, build: int, radius: float, node: int, x: float, y: float, tx: float, ty: float
) -> int:
    """The node at (tx, ty), if a walker can go straight there from (x, y)."""
    length = math.hypot(tx - x, ty - y)
    count = int(2.0 * length / floor.cell) + 1
    for k in range(1, count + 1):
        share = k / count
        node = node_toward(floor, node, x + share * (tx - x), y + share * (ty - y))
        if node == NOWHERE or (floor.room[build, node] < radius and share * length > EXCUSED):
            return NOWHERE
    return node


@inline
def _gap_squared(corners: Floats, x: float, y: float, bottom: float, top: float) -> float:
    axis = (x, y, 0.0)
    a, b, c = sub(vec(corners, 0), axis), sub(vec(corners, 3), axis), sub(vec(corners, 6), axis)
    return band_gap_squared(a, b, c, bottom, top)


@leaf
def find_walls(
    index: Index, places: Ints, surface: Surface, room: Room, floor: Floor, build: int
) -> None:
    """Fill in one build's walls, up to `room.limit` away and `room.ducked` high. Ground within
    `room.radius` is no wall. `places` gives each face's row in the index."""
    for node in range(1, len(floor.rim)):
        if not is_open(floor.field, node):
            continue
        x, y, z = span_centre(surface, node - 1)
        bottom, top = z + UNDERFOOT, floor.field.height[node] + room.ducked
        free, face = nearest_in_band(index, x, y, bottom, top, room.limit, 0.0)
        if face >= 0:
            i, j = divmod(surface.column[node - 1], surface.ny)
            climb = highest_ground(surface, room, i, j, z)
            if climb > 0.0:
                # Beside a single step, whatever is too high to be one is still a wall.
                most = z + room.step + 0.01 if climb <= room.step else top - CELL
                bottom = min(bottom + climb, most)
                free, face = nearest_in_band(index, x, y, bottom, top, room.limit, 0.0)
        floor.room[build, node] = free
        if face >= 0:  # Half the gradient of the squared distance is the way from the wall.
            corners = index.triangles[places[face]]
            for axis in range(2):
                dx, dy = NUDGE * (1 - axis), NUDGE * axis
                before = _gap_squared(corners, x - dx, y - dy, bottom, top)
                after = _gap_squared(corners, x + dx, y + dy, bottom, top)
                floor.walls[build, node, axis] = (before - after) / (4.0 * NUDGE)


@leaf
def widen_ridges(floor: Floor, build: int) -> None:
    """Where the middle of a gap runs between two centres, give both the gap's own half width."""
    walls = floor.walls[build]
    for node in range(1, len(floor.rim)):
        ax, ay = walls[node, 0], walls[node, 1]
        if math.isnan(ax):
            continue
        own, half = math.hypot(ax, ay), np.inf
        for k in range(9):
            near = floor.field.links[node, k]
            bx, by = walls[near, 0], walls[near, 1]
            if ax * bx + ay * by < -0.85 * own * math.hypot(bx, by):
                dx, dy = (k % 3 - 1) * CELL + bx - ax, (k // 3 - 1) * CELL + by - ay
                half = min(half, 0.5 * math.hypot(dx, dy))
        if half < np.inf:
            floor.room[build, node] = max(own, min(half, own + HALF_DIAGONAL))


@leaf
def find_regions(floor: Floor, regions: np.ndarray, stack: np.ndarray) -> None:
    """Number the joined sets of open nodes from 1, and mark the rim."""
    field, count = floor.field, 0
    for seed in range(len(regions)):
        if regions[seed] or not is_open(field, seed):
            continue
        count += 1
        regions[seed], stack[0], size = count, seed, 1
        while size:
            size -= 1
            node = widened(stack[size])
            for k in range(9):
                near = beside(field, node, k % 3 - 1, k // 3 - 1)
                if not is_open(field, near):
                    floor.rim[node] = True
                elif k % 2 and not regions[near]:
                    regions[near], stack[size] = count, near
                    size += 1

"""Flow fields: from every cell of a floor, the direction of the cheapest way to a goal.

The search is Dijkstra's, but a way may leave a cell toward any point between two neighbours
(Tsitsiklis 1995), so it has no waypoints to circle and no bias toward the grid's axes.
"""

import math

import numpy as np

from planners._kernels.heap import pop, push
from planners.crowds._kernels.floors import HORIZON, SPARE, Floor, centre_of, line_end
from planners.routes._kernels.field import Tariff, beside, is_open, price
from worlds._kernels.compile import inline, leaf
from worlds.arrays import Floats, Ints

UNREACHED, GOAL, FIRST = 0, 1, 2  # the codes of a flow; from FIRST on they are directions
OCTANT = 31  # directions
_ANGLES = (np.arange(256) - FIRST) * math.pi / (4 * OCTANT)
UNITS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * (np.arange(256) >= FIRST)[:, None]
DI, DJ = (1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1)
BRUSHING, BRINK = 0.15, 0.3  # the dislikes of touching a wall, and of the rim


@inline
def _code(octants: float) -> int:
    return FIRST + int(octants * OCTANT + 8 * OCTANT + 0.5) % (8 * OCTANT)


@inline
def _between(
    tariff: Tariff, kind: int, step: float, straight: float, aslant: float, drop: float
) -> tuple[float, float]:
    """The best share of the way from a side neighbour to a corner one, which costs `drop` less,
    and what going there adds to the side's. The two lie `straight` and `aslant` cells higher, and
    `step` is the cell's size with its tolls. The price is taken to be linear in the grade."""
    low, tilt = price(tariff, kind, straight), 0.0
    change = aslant * math.sqrt(0.5) - straight
    if abs(change) > 1e-4:
        tilt = (price(tariff, kind, straight + change) - low) / change
    level, gain = low - tilt * straight, drop / step - tilt * (aslant - straight)
    if not 0.0 < gain < level * math.sqrt(0.5):
        return 0.0, np.inf
    root = math.sqrt(level * level - gain * gain)
    return gain / root, step * (root + tilt * straight)


@leaf
def flood(
    floor: Floor,
    build: int,
    radius: float,
    tariff: Tariff,
    tolls: np.ndarray,
    seeds: Ints,
    stop: int,
    cost: Floats,
    codes: np.ndarray,
    heap: Floats,
) -> None:
    """Fill in `codes` and `cost`, which come as 0, wherever there is room for a radius, or until
    the node `stop`. A metre of a node is dearer by its share in `tolls`. A cost is negative while
    it is tentative."""
    field, room, need, size = floor.field, floor.room[build], radius + SPARE, 0
    for seed in seeds:
        codes[seed], cost[seed] = GOAL, -1.0
        size = push(heap, size, 1.0, seed)
    while size:
        node = int(heap[0, 1])
        size = pop(heap, size)
        if cost[node] > 0.0:
            continue
        cost[node] = -cost[node]
        if node == stop:
            return
        for k in range(8):
            near = beside(field, node, -DI[k], -DJ[k])
            if cost[near] > 0.0 or room[near] < need:
                continue
            kind, z = field.kind[near], field.height[near]
            tight = max(1.0 - (room[near] - radius) / HORIZON, 0.0)
            step = floor.cell * (1.0 + tolls[near] + BRUSHING * tight**2 + BRINK * floor.rim[near])
            rise, run = (field.height[node] - z) / floor.cell, math.sqrt(2.0) if k & 1 else 1.0
            if abs(rise) > run * tariff.steepest[kind]:
                continue
            best, toward = cost[node] + step * run * price(tariff, kind, rise / run), float(k)
            for turn in (-1, 1):
                other = beside(field, near, DI[(k + turn) & 7], DJ[(k + turn) & 7])
                if k & 1 and room[other] < need:
                    best = np.inf  # It would cut a corner.
                    break
                climb = (field.height[other] - z) / floor.cell
                if cost[other] <= 0.0 or k & 1 or abs(climb) > tariff.steepest[kind] * 1.414:
                    continue
                share, more = _between(tariff, kind, step, rise, climb, cost[node] - cost[other])
                if cost[node] + more < best:
                    best, toward = cost[node] + more, k + turn * math.atan(share) * 4.0 / math.pi
            if best < (-cost[near] if cost[near] else np.inf):
                cost[near], codes[near] = -best, _code(toward)
                size = push(heap, size, best, near)


@leaf
def lead_out(floor: Floor, build: int, radius: float, cost: Floats, codes: np.ndarray) -> None:
    """Point the cells that are too tight to pass, where one may yet be, to those beside them."""
    field, room = floor.field, floor.room[build]
    for _ in range(int(radius / floor.cell) + 2):
        for node in range(len(codes)):
            if room[node] >= radius + SPARE or codes[node] or not is_open(field, node):
                continue
            least = np.inf
            for k in range(8):
                near = beside(field, node, DI[k], DJ[k])
                known = cost[near]
                if 0.0 < known < least and room[near] > 0.0:  # Not through a door's leaf.
                    least, cost[node], codes[node] = known, -known, _code(k)
        for node in range(len(codes)):
            cost[node] = abs(cost[node])


@inline
def direction_at(floor: Floor, codes: np.ndarray, node: int, x: float, y: float) -> complex:
    """A blend of the four nearest cells', without those across a parting of the ways."""
    cx, cy = centre_of(floor, node)
    u, v = (x - cx) / floor.cell, (y - cy) / floor.cell
    di, dj, u, v = 1 if u >= 0.0 else -1, 1 if v >= 0.0 else -1, abs(u), abs(v)
    ox, oy = UNITS[codes[node], 0], UNITS[codes[node], 1]
    gx, gy = ox * (1.0 - u) * (1.0 - v), oy * (1.0 - u) * (1.0 - v)
    for a, b, weight in ((di, 0, u * (1.0 - v)), (0, dj, (1.0 - u) * v), (di, dj, u * v)):
        code = codes[beside(floor.field, node, a, b)]
        if UNITS[code, 0] * ox + UNITS[code, 1] * oy > -0.1:
            gx, gy = gx + weight * UNITS[code, 0], gy + weight * UNITS[code, 1]
        elif a * b == 0 and 0.0 < ox * a + oy * b < 0.75 and code >= FIRST:
            # Its way leads back, so pass the corner on this side of it.
            gx, gy, ox, oy = gx * abs(b), gy * abs(a), ox * abs(b), oy * abs(a)
    length = math.sqrt(gx * gx + gy * gy) + 1e-12
    return complex(gx / length, gy / length)


@leaf
def follow(
    floor: Floor, tariff: Tariff, tolls: np.ndarray, codes: np.ndarray, node: int, path: Ints
) -> tuple[float, float, int]:
    """The price of the way from a node to the goal, the tolls on top of it, and its number of
    nodes, of which `path` gets as many as it holds."""
    field, u, v, total, extra, count = floor.field, 0.0, 0.0, 0.0, 0.0, 0
    while codes[node] != GOAL:
        code = codes[node]
        if code == UNREACHED or count > len(codes):
            return np.inf, 0.0, 0
        run = 1.0 / max(abs(UNITS[code, 0]), abs(UNITS[code, 1]))
        u, v = u + run * UNITS[code, 0], v + run * UNITS[code, 1]
        di, dj = (u > 0.5) - (u < -0.5), (v > 0.5) - (v < -0.5)
        near, u, v = beside(field, node, di, dj), u - di, v - dj
        if codes[near] == UNREACHED:  # Of the two neighbours that it points between, the other.
            k = (code - FIRST) // OCTANT
            k = (k + ((DI[k], DJ[k]) == (di, dj))) & 7
            near, u, v = beside(field, node, DI[k], DJ[k]), 0.0, 0.0
        grade = (field.height[near] - field.height[node]) / (run * floor.cell)
        piece = run * floor.cell * price(tariff, field.kind[node], min(max(grade, -2.0), 2.0))
        total, extra, node = total + piece, extra + piece * tolls[node], near
        if count < len(path):
            path[count] = node
        count += 1
    return total, extra, count


@leaf
def corners_of(
    floor: Floor, build: int, radius: float, node: int, path: Ints, corners: Floats
) -> int:
    """The fewest points of a path from a node, as far as `corners` holds, with a straight way from
    each to the next. Gives their number; the path's end is not among them."""
    count = 0
    x, y = centre_of(floor, node)
    for k in range(1, len(path)):
        tx, ty = centre_of(floor, path[k])
        if line_end(floor, build, radius, node, x, y, tx, ty) != path[k]:
            node = path[k - 1]
            corners[count, 0], corners[count, 1] = x, y = centre_of(floor, node)
            count += 1
            if count == len(corners):
                break
    return count

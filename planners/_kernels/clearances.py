"""A distance field of one storey at a byte a cell, and the check of a curve that leans on it.

A room's own rows say the same, but a path reads them through three tables and misses the
processor's cache in each.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip, load_pose
from planners._kernels.steering import HOLD, legs, most_acceleration, position_at, velocity_at
from planners._kernels.survey import Ground
from planners._kernels.sweeps import (
    BEGIN,
    BOTTOM,
    CEILING,
    HIGHEST,
    LOAD_MARGIN,
    LOWEST,
    STOP,
    cylinder_clear,
    load_clear,
)
from worlds._kernels.compile import inline, inner
from worlds._kernels.ground import CELL, UNDERFOOT, span_in
from worlds._kernels.room import (
    BUMP,
    CROUCHED,
    LEVEL,
    SHEER,
    TOP,
    UPRIGHT,
    is_stepped,
    measure_room,
)
from worlds._kernels.vectors import Vec, absolute, add, apply, norm, vec
from worlds.arrays import Floats
from worlds.footing import SILL

UNEVEN = 2.0 * SILL  # m above or below a storey's height, within which ground belongs to it
SAME_HEIGHT = 1e-4  # m
# A cell is 0 until it is known, and then its clearance in STEPS of the room's limit, rounded down,
# plus 1; and plus FLAT if all the ground under a walker there is at the storey's height.
STEPS, FLAT = 126, 128
STRIDE = 0.2  # m at most between the cells that a curve is tried at; a footing reaches as far
BRINK = 0.42  # m from the storey's end, within which a cell with no footing may lie between two
FREE, BLOCKED, NOT_FLAT = range(3)


class Storey(NamedTuple):
    """`cells` (uint8) is as large as the surface, from whose corner `x0`, `y0` it starts."""

    x0: float
    y0: float
    z: float
    unit: float  # m of clearance
    cells: np.ndarray


@inline
def _span_on(ground: Ground, storey: Storey, i: int, j: int) -> int:
    span = span_in(ground.surface, i, j, storey.z, ground.room.step)
    return span if span >= 0 and abs(ground.surface.height[span] - storey.z) <= UNEVEN else -1


@inner
def _brinks(ground: Ground, storey: Storey, i0: int, j0: int) -> tuple[int, int, int, int]:
    """For each of four cells, the squared cells to the nearest that is not on the storey, as far as
    the room's limit."""
    reach = int(ground.room.limit / CELL)
    a = b = c = d = 2 * (reach + 1) ** 2
    for di in range(-reach, reach + 2):
        for dj in range(-reach, reach + 2):
            if _span_on(ground, storey, i0 + di, j0 + dj) < 0:
                a, b = min(a, di**2 + dj**2), min(b, di**2 + (dj - 1) ** 2)
                c, d = min(c, (di - 1) ** 2 + dj**2), min(d, (di - 1) ** 2 + (dj - 1) ** 2)
    return a, b, c, d


@inner
def _fill(ground: Ground, storey: Storey, i0: int, j0: int) -> None:
    """Work out four cells. Someone upright has no clearance on steps, and keeps as far from where
    the storey ends as from a wall."""
    surface, room, brinks = ground.surface, ground.room, _brinks(ground, storey, i0, j0)
    for corner in range(4):
        i, j, code = i0 + (corner >> 1), j0 + (corner & 1), 1
        span = _span_on(ground, storey, i, j)
        if span >= 0:
            row = room.spans[span]
            if row[CROUCHED] == 0.0:
                measure_room(ground.obstacles, surface, room, span)
            if row[UPRIGHT] > 0.0 and row[SHEER] == 0.0 and not is_stepped(room, span):
                off = abs(surface.height[span] - storey.z) + abs(row[LEVEL]) + row[BUMP] + row[TOP]
                brink = CELL * math.sqrt(brinks[corner])
                code += min(int(min(row[UPRIGHT], brink) / storey.unit + 1e-3), STEPS)
                code += FLAT * (off < SAME_HEIGHT and brink >= min(row[UPRIGHT], BRINK))
        storey.cells[i, j] = code


@inline
def _metres(storey: Storey, code: int) -> float:
    return ((code & (FLAT - 1)) - 1) * storey.unit


@inline
def _cell(ground: Ground, storey: Storey, x: float, y: float) -> tuple[int, float]:
    """The cell that holds a point, and how far its centre is from the point."""
    u, v = (x - storey.x0) * (1.0 / CELL), (y - storey.y0) * (1.0 / CELL)
    if not (0.0 <= u < storey.cells.shape[0] - 1 and 0.0 <= v < storey.cells.shape[1] - 1):
        return 1, 0.0
    i, j = int(u), int(v)
    if storey.cells[i, j] == 0:
        _fill(ground, storey, i, j)
    return int(storey.cells[i, j]), CELL * math.sqrt((u - i - 0.5) ** 2 + (v - j - 0.5) ** 2)


@inline
def cell_clearance(ground: Ground, storey: Storey, x: float, y: float) -> float:
    return _metres(storey, _cell(ground, storey, x, y)[0])


@inline
def clearance_at(ground: Ground, storey: Storey, x: float, y: float) -> float:
    """Between the four nearest cells."""
    u, v = (x - storey.x0) * (1.0 / CELL) - 0.5, (y - storey.y0) * (1.0 / CELL) - 0.5
    cells = storey.cells
    if not (0.0 <= u < cells.shape[0] - 1 and 0.0 <= v < cells.shape[1] - 1):
        return 0.0
    i, j = int(u), int(v)
    if min(cells[i, j], cells[i, j + 1], cells[i + 1, j], cells[i + 1, j + 1]) == 0:
        _fill(ground, storey, i, j)
    a, b = _metres(storey, cells[i, j]), _metres(storey, cells[i, j + 1])
    c, d = _metres(storey, cells[i + 1, j]), _metres(storey, cells[i + 1, j + 1])
    near, far = a + (b - a) * (v - j), c + (d - c) * (v - j)
    return near + (far - near) * (u - i)


@inner
def load_disc(ground: Ground, grip: Grip, state: Floats) -> Vec:
    """Ahead of a walker and to their left, the centre of a disc that holds the load's plan; and its
    radius, which is infinite if the load reaches heights that the clearances say nothing of."""
    if len(grip.boxes) == 0:
        return 0.0, 0.0, 0.0
    origin, axes = load_pose((0.0, 0.0, 0.0), 0.0, vec(state, HOLD), vec(state, HOLD + 3))
    x, y, z = add(origin, apply(axes, vec(grip.boxes[0], 0)))
    half = add(vec(grip.boxes[0], 3), (LOAD_MARGIN, LOAD_MARGIN, LOAD_MARGIN))
    a, b, c = apply((absolute(axes[0]), absolute(axes[1]), absolute(axes[2])), half)
    within = z - c > UNDERFOOT + SAME_HEIGHT and z + c < ground.room.upright - SAME_HEIGHT
    return x, y, math.sqrt(a * a + b * b) if within else np.inf


@inner
def check_on_flat(ground: Ground, grip: Grip, storey: Storey, piece: Floats, disc: Vec) -> int:
    """Whether a forward curve with a steady hold is FREE or BLOCKED; or else that it is NOT_FLAT.
    The triangles are asked only where the field cannot vouch for the body, or for the load."""
    first, middle, last = legs(piece)
    fastest, swerve = 3.0 * max(norm(first), norm(middle), norm(last)), most_acceleration(piece)
    count, stretch = int(fastest / STRIDE) + 1, ground.stretches[0]
    stretch[LOWEST] = stretch[HIGHEST] = storey.z
    stretch[BOTTOM], stretch[CEILING] = storey.z + UNDERFOOT, storey.z + ground.room.ducked
    half = 0.5 / count
    for by_load in range(2 if len(grip.boxes) else 1):
        ahead, left, radius = disc if by_load else (0.0, 0.0, ground.room.radius)
        lever, doubted = math.sqrt(ahead * ahead + left * left), 0
        for k in range(count + 1):
            t = (2 * k + 1) * half
            if k < count:
                (x, y, _), (dx, dy, _) = position_at(piece, t), velocity_at(piece, t)
                speed = math.sqrt(dx * dx + dy * dy)
                turn_rate = swerve / max(speed - swerve * half, 1e-9)
                x, y = x + (ahead * dx - left * dy) / speed, y + (ahead * dy + left * dx) / speed
                code, off = _cell(ground, storey, x, y)
                if code < FLAT and not by_load:
                    return NOT_FLAT
                moved = (speed + swerve * half + turn_rate * lever) * half
                if code < FLAT or _metres(storey, code) <= radius + off + moved + SAME_HEIGHT:
                    doubted += 1
                    continue
            if doubted:
                stretch[BEGIN], stretch[STOP], doubted = (k - doubted) / count, k / count, 0
                if not (
                    load_clear(ground.obstacles, grip.boxes, grip.radius, piece, stretch)
                    if by_load
                    else cylinder_clear(ground.obstacles, radius, piece, stretch)
                ):
                    return BLOCKED
    return FREE

"""Following the ground along a piece: what it costs to walk there, and at what height."""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.steering import END, position_at, velocity_at
from planners._kernels.sweeps import BEGIN, BOTTOM, CEILING, HIGHEST, LOWEST, STOP, stretch_hit
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.ground import CELL, UNDERFOOT, Surface, cell_at, span_at, span_beyond, span_in
from worlds._kernels.room import (
    BUMP,
    CROUCHED,
    EVEN,
    HALF_DIAGONAL,
    LEVEL,
    RISE,
    SHEER,
    STEEPEST,
    TOP,
    UPRIGHT,
    Room,
    is_stepped,
    measure_room,
    must_crouch,
)
from worlds._kernels.vectors import Vec, clamp, norm, sub, vec
from worlds.arrays import Floats

FORWARD, SIDEWAYS, BACKWARD, GAITS = range(4)

# Dislikes, for each metre.
CROWDED, MOST_CROWDED = 1.0, 3.0  # touching a wall; having to duck
CROUCHING, SLIPPING = 6.0, 15.0  # with bent knees; over a sheer face
ASLANT = 8.0  # times the square of the grade across the way
UNSEEING = 12.0  # times the grade, when not walking forward

OPEN_STRIDE = 3  # cells between the points surveyed in the open, where footing reaches that far
SAME_STRETCH = 0.012  # m by which the ground may change within a stretch
MAX_STRETCHES = 1024  # of one edge: about 100 m of stairs


class Ground(NamedTuple):
    """What the walker stands on, and what it costs to walk there."""

    obstacles: Index
    surface: Surface
    room: Room
    per_metre: Floats  # 3 gaits, and the same on steps, × G grades from -STEEPEST to STEEPEST
    cheapest: Floats  # 3: no metre of a way that ends as high as it began costs less
    per_radian: float  # of turning on the spot
    per_reach: float  # for each metre walked with the load a metre farther out or higher
    marks: Floats  # M×5: x, y, z, radius, and a price for each metre within it
    stretches: Floats  # scratch, where a survey leaves the stretches of its piece


@inline
def crowding(ground: Ground, span: int) -> float:
    """The dislike of each metre on a span; infinite where the cylinder cannot be."""
    room = ground.room
    if room.spans[span, CROUCHED] == 0.0:
        measure_room(ground.obstacles, ground.surface, room, span)
    if room.spans[span, CROUCHED] < room.radius - HALF_DIAGONAL:
        return np.inf
    closeness = (room.limit - room.spans[span, UPRIGHT]) / (room.limit - room.radius)
    price = SLIPPING * room.spans[span, SHEER]
    if closeness > 1e-4:
        price += min(CROWDED * closeness * closeness, MOST_CROWDED)
        price += CROUCHING * must_crouch(room, span)
    return price


@inline
def level_of(ground: Ground, span: int) -> float:
    """The height of a walker's frame on a measured span: on stairs, that of a ramp through them."""
    return ground.surface.height[span] + ground.room.spans[span, LEVEL]


@inline
def is_sloped(ground: Ground, span: int) -> bool:
    row = ground.room.spans[span]
    return abs(row[RISE]) + abs(row[RISE + 1]) > EVEN or is_stepped(ground.room, span)


@inline
def climbing(ground: Ground, span: int, gait: int, dx: float, dy: float) -> float:
    """The price of a metre in a gait over a measured span, along the unit vector (dx, dy)."""
    x, y = ground.room.spans[span, RISE], ground.room.spans[span, RISE + 1]
    last = ground.per_metre.shape[1] - 1
    at = clamp(0.5 * ((x * dx + y * dy) / STEEPEST + 1.0), 0.0, 1.0) * last
    k, row = min(int(at), last - 1), gait + GAITS * is_stepped(ground.room, span)
    low, high = ground.per_metre[row, k], ground.per_metre[row, k + 1]
    price = low + (high - low) * (at - k) + ASLANT * (x * dy - y * dx) ** 2
    return price if gait == FORWARD else price + UNSEEING * math.sqrt(x * x + y * y)


@inline
def marked(marks: Floats, at: Vec) -> float:
    """What the marks add to each metre at a point."""
    price = 0.0
    for m in range(len(marks)):
        if norm(sub(at, vec(marks[m], 0))) < marks[m, 3]:
            price += marks[m, 4]
    return price


@inline
def follow(ground: Ground, i: int, j: int, z: float, to_i: int, to_j: int) -> int:
    """The span of one cell that is reached from the height z in another, near cell; or -1."""
    span = span_in(ground.surface, to_i, to_j, z, ground.room.step)
    if span >= 0 and abs(ground.surface.height[span] - z) <= EVEN:
        return span
    return span_beyond(ground.surface, i, j, z, to_i - i, to_j - j, ground.room.step)


@inline
def _heights(ground: Ground, span: int) -> Vec:
    """The level on a span, and the bottom and the top of the cylinder."""
    room, level = ground.room, level_of(ground, span)
    bottom = ground.surface.height[span] + room.spans[span, TOP] + UNDERFOOT
    return level, bottom, level + (room.crouched if must_crouch(room, span) else room.ducked)


@inline
def _open(stretch: Floats, begin: float, a: Vec, b: Vec) -> None:
    """Start a stretch between two places, given by their `_heights`."""
    stretch[BEGIN], stretch[STOP] = begin, 1.0
    stretch[LOWEST], stretch[HIGHEST] = min(a[0], b[0]), max(a[0], b[0])
    stretch[BOTTOM], stretch[CEILING] = max(a[1], b[1]), min(a[2], b[2])


@inner
def survey(ground: Ground, piece: Floats, gait: int, budget: float) -> tuple[float, int]:
    """The price of walking a piece, with its discomfort, and the number of its stretches.

    The price is infinite if the piece leaves the ground, or ends on another storey than its last
    state. Counting stops at `budget`.
    """
    surface, stretches = ground.surface, ground.stretches
    span = span_at(surface, vec(piece, 0), ground.room.step)
    before = np.inf if span < 0 else crowding(ground, span)
    if before == np.inf:
        return np.inf, 0
    flat = ground.per_metre[gait, ground.per_metre.shape[1] // 2]
    count = int(norm(velocity_at(piece, 0.0)) / CELL) + 2
    last, total, k, stride, used = vec(piece, 0), 0.0, 0, 1, 1
    opened = behind = _heights(ground, span)
    _open(stretches[0], 0.0, opened, opened)
    i, j = cell_at(surface, last[0], last[1])
    before += marked(ground.marks, last)
    while k < count and total < budget:
        left, k = k / count, min(k + stride, count)
        x, y, _ = position_at(piece, k / count)
        to_i, to_j = cell_at(surface, x, y)
        span = follow(ground, i, j, surface.height[span], to_i, to_j)
        price = np.inf if span < 0 else crowding(ground, span)
        if price == np.inf:
            return np.inf, 0
        dx, dy, here = x - last[0], y - last[1], _heights(ground, span)
        run, rate, stride = math.sqrt(dx * dx + dy * dy), flat, 1 if price else OPEN_STRIDE
        if is_sloped(ground, span) and run > 0.0:
            rate, stride = climbing(ground, span, gait, dx / run, dy / run), 1
        price += marked(ground.marks, (x, y, here[0]))
        if price == np.inf or before == np.inf:
            return np.inf, 0
        total += run * (rate + 0.5 * (before + price))
        if here != behind or behind != opened:
            stretch = stretches[used - 1]
            if norm(sub(here, opened)) > SAME_STRETCH:
                if used == len(stretches):
                    return np.inf, 0
                stretch[STOP], opened, used = left, behind, used + 1
                _open(stretches[used - 1], left, behind, here)
            else:
                stretch[LOWEST] = min(stretch[LOWEST], here[0])
                stretch[HIGHEST] = max(stretch[HIGHEST], here[0])
                stretch[BOTTOM] = max(stretch[BOTTOM], here[1])
        last, before, behind, i, j = (x, y, 0.0), price, here, to_i, to_j
    if k == count and abs(behind[0] - piece[END + 2]) > ground.room.step:
        return np.inf, 0
    return total, used


@inner
def unevenness(ground: Ground, used: int) -> float:
    """The metres up and down over the stretches that the last survey left."""
    total = 0.0
    for n in range(used):
        total += ground.stretches[n, HIGHEST] - ground.stretches[n, LOWEST]
    return total


@inner
def settle(ground: Ground, state: Floats) -> bool:
    """Put a state on the span under it; false where there is none that the cylinder may fit on."""
    span = span_at(ground.surface, vec(state, 0), ground.room.step)
    if span < 0 or crowding(ground, span) == np.inf:
        return False
    state[2] = level_of(ground, span)
    return True


@inner
def stand(ground: Ground, state: Floats, stretch: Floats) -> None:
    """Fill in the stretch of a piece that stays where a state is."""
    span = span_at(ground.surface, vec(state, 0), ground.room.step)
    here = (state[2], state[2] + UNDERFOOT, state[2] + ground.room.ducked)
    if span >= 0 and crowding(ground, span) < np.inf:
        here = _heights(ground, span)
    _open(stretch, 0.0, here, here)


@inner
def state_hit(ground: Ground, boxes: Floats, state: Floats) -> tuple[int, bool]:
    """A face that touches the system, or -1; and whether it is the load that touches."""
    stand(ground, state, ground.stretches[0])
    return stretch_hit(ground.obstacles, ground.room.radius, boxes, state, ground.stretches[0])


@leaf
def underfoot(ground: Ground, at: Floats) -> float:
    """The bottom of the cylinder at a point."""
    stand(ground, at, ground.stretches[0])
    return ground.stretches[0, BOTTOM]


@leaf
def lie_at(ground: Ground, at: Floats) -> Vec:
    """The gradient (x, y) of the footing at a point, and the most that it strays from its plane."""
    span = span_at(ground.surface, vec(at, 0), ground.room.step)
    if span < 0 or crowding(ground, span) == np.inf:
        return 0.0, 0.0, 0.0
    row = ground.room.spans[span]
    return float(row[RISE]), float(row[RISE + 1]), float(row[BUMP])


@leaf
def supported(ground: Ground, states: Floats) -> bool:
    """Settle each state in turn, from the height of the one before; false if one cannot be."""
    for n in range(len(states)):
        states[n, 2] = states[max(n - 1, 0), 2]
        if not settle(ground, states[n]):
            return False
    return True

"""The weight of an edge, and the search for the cheapest free way between two states.

Weights are in metres of level forward walking. The task's cost prices the way itself; on top come
a person's dislikes, which keep a path forward, smooth and clear of walls wherever it can be.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip
from planners._kernels.steering import (
    CURVE,
    HEADING,
    HOLD,
    MODES,
    NO_TURN,
    PIECE,
    SHORTEST,
    SLIDE,
    STRAIGHT,
    departures,
    expand,
    hold_change,
    is_curve,
    position_at,
    velocity_at,
)
from planners._kernels.sweeps import Cylinder, cylinder_clear, holds_work, load_clear, state_hit
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.ground import CELL, MAX_SLOPE, Room, Surface, measure_room, span_at
from worlds._kernels.vectors import Vec, clamp, norm, sub, vec, wrap
from worlds.arrays import Floats, Ints

FORWARD, SIDEWAYS, BACKWARD = range(3)
GAIT = (FORWARD, FORWARD, SIDEWAYS, SIDEWAYS, SIDEWAYS, BACKWARD, BACKWARD)  # of each mode
STEEPEST = math.tan(MAX_SLOPE)

DISLIKE = (0.0, 2.5, 2.5)  # for each metre in each gait
STOP = 0.8  # for coming to a halt
SPOT_TURN = 0.45  # for each radian
BENDING = 0.25  # m², times the integral of squared curvature
AWKWARD = 1.2  # for each metre walked with the load a metre from the comfortable hold
HANDLING = 1.5  # for each metre that the load is moved in the arms
LEVER = 0.4  # m: a radian of the load's turn counts as this much movement
CROWDED, MOST_CROWDED = 1.0, 3.0  # for each metre: touching a wall; having to duck
OPEN_STRIDE = 3  # cells between the points surveyed in the open, where footing reaches that far
HALF_DIAGONAL = CELL * math.sqrt(0.5)


class Ground(NamedTuple):
    """What the walker stands on, and what it costs to walk there."""

    obstacles: Index
    surface: Surface
    room: Room
    cylinder: Cylinder
    per_metre: Floats  # 3 gaits × G grades, evenly from -STEEPEST to STEEPEST
    per_radian: float  # of turning on the spot
    marks: Floats  # M×5: x, y, z, radius, and a price for each metre within it


@inline
def price_per_metre(ground: Ground, gait: int, grade: float) -> float:
    last = ground.per_metre.shape[1] - 1
    at = clamp(0.5 * (grade / STEEPEST + 1.0), 0.0, 1.0) * last
    k = min(int(at), last - 1)
    low, high = ground.per_metre[gait, k], ground.per_metre[gait, k + 1]
    return low + (high - low) * (at - k)


@inline
def crowding(ground: Ground, span: int) -> float:
    """The dislike of each metre on a span; infinite where the cylinder cannot be."""
    room, radius = ground.room, ground.cylinder.radius
    if math.isnan(room.free[span, 0]):
        measure_room(ground.obstacles, ground.surface, room, span)
    if room.free[span, 0] < radius - HALF_DIAGONAL:
        return np.inf
    closeness = (room.limit - room.free[span, 1]) / (room.limit - radius)
    return min(CROWDED * closeness * closeness, MOST_CROWDED) if closeness > 1e-4 else 0.0


@inline
def marked(marks: Floats, at: Vec) -> float:
    """What the marks add to each metre at a point."""
    price = 0.0
    for m in range(len(marks)):
        if norm(sub(at, vec(marks[m], 0))) < marks[m, 3]:
            price += marks[m, 4]
    return price


@inner
def _survey(ground: Ground, piece: Floats, rate: float, budget: float) -> float:
    """The weight of walking a piece at `rate` a metre, plus its discomfort. It is infinite where
    the piece leaves the ground, and counting stops at `budget`."""
    count = int(norm(velocity_at(piece, 0.0)) / CELL) + 2
    last, total, before, k, stride = vec(piece, 0), 0.0, -1.0, 0, 1
    while k < count and total < budget:
        k = min(k + stride, count)
        x, y, z = position_at(piece, k / count)
        span = span_at(ground.surface, x, y, z)
        price = np.inf if span < 0 else crowding(ground, span)
        stride = 1 if price else OPEN_STRIDE
        price += marked(ground.marks, (x, y, z))
        if price == np.inf:
            return np.inf
        mean = price if before < 0.0 else 0.5 * (before + price)
        total += math.sqrt((x - last[0]) ** 2 + (y - last[1]) ** 2) * (rate + mean)
        last, before = (x, y, z), price
    return total


@inline
def awkwardness(neutral: Floats, state: Floats) -> float:
    """How far, in metres, a state's hold is from the comfortable one."""
    turn = norm(sub(vec(state, HOLD + 3), vec(neutral, 3)))
    return norm(sub(vec(state, HOLD), vec(neutral, 0))) + LEVER * turn


@inner
def _manoeuvre(
    a: Floats, b: Floats, chord: float, bearing: float, mode: int, turning: float
) -> float:
    """The price of an edge's stops, turns and bends."""
    if mode == SLIDE:
        turn = abs(wrap(b[HEADING] - a[HEADING]))
        return 2.0 * STOP + turn * (turning + SPOT_TURN)
    if chord < SHORTEST:
        return np.inf
    before, leave, arrive, after = departures(a, b, bearing, mode)
    price = (abs(before) + abs(after)) * (turning + SPOT_TURN)
    price += STOP * ((abs(before) > NO_TURN) + (abs(after) > NO_TURN) + (mode > STRAIGHT))
    return price + BENDING * 4.0 * (leave * leave + leave * arrive + arrive * arrive) / chord


@inner
def _carrying(neutral: Floats, a: Floats, b: Floats, chord: float) -> float:
    moved, turned = hold_change(a, b)
    held = 0.5 * (awkwardness(neutral, a) + awkwardness(neutral, b))
    return HANDLING * (moved + LEVER * turned) + AWKWARD * held * chord


@inline
def _rate(ground: Ground, mode: int, chord: float, rise: float) -> float:
    return price_per_metre(ground, GAIT[mode], rise / max(chord, CELL)) + DISLIKE[GAIT[mode]]


@inner
def weigh(
    ground: Ground, neutral: Floats, a: Floats, b: Floats, mode: int, pieces: Floats
) -> float:
    """The weight of an edge, free or not. It leaves the edge's pieces in `pieces`."""
    dx, dy, dz = sub(vec(b, 0), vec(a, 0))
    chord = math.sqrt(dx * dx + dy * dy)
    expand(a, b, mode, pieces)
    weight = _manoeuvre(a, b, chord, math.atan2(dy, dx), mode, ground.per_radian)
    weight += _survey(ground, pieces[1], _rate(ground, mode, chord, dz), np.inf)
    return weight + _carrying(neutral, a, b, chord)


@inner
def least_weight(ground: Ground, neutral: Floats, a: Floats, b: Floats, bounds: Floats) -> float:
    """Fill `bounds` with a lower bound on the weight of each mode; gives the least."""
    dx, dy, dz = sub(vec(b, 0), vec(a, 0))
    chord, bearing, least = math.sqrt(dx * dx + dy * dy), math.atan2(dy, dx), np.inf
    carrying = _carrying(neutral, a, b, chord)
    for mode in range(MODES):
        bounds[mode] = chord * _rate(ground, mode, chord, dz) + carrying
        bounds[mode] += _manoeuvre(a, b, chord, bearing, mode, ground.per_radian)
        least = min(least, bounds[mode])
    return least


@inner
def steer(
    ground: Ground, grip: Grip, a: Floats, b: Floats, budget: float, check: bool, pieces: Floats
) -> tuple[int, float]:
    """A cheap mode from a to b that weighs under `budget` and, with `check`, is free; or -1.

    `pieces` is scratch of 4 rows. Modes are tried in the order of a lower bound on their weight.
    """
    dx, dy, dz = sub(vec(b, 0), vec(a, 0))
    chord, bounds, line_clear = math.sqrt(dx * dx + dy * dy), pieces[3], False
    least_weight(ground, grip.neutral, a, b, bounds)
    for _ in range(MODES):
        mode = CURVE
        for other in range(MODES):
            if bounds[other] < bounds[mode]:
                mode = other
        if bounds[mode] >= budget:
            break
        rate = _rate(ground, mode, chord, dz)
        weight, bounds[mode] = bounds[mode] - chord * rate, np.inf
        expand(a, b, mode, pieces)
        walked = _survey(ground, pieces[1], rate, budget - weight)
        weight = weight + walked if walked < budget - weight else max(walked, budget)
        if weight < budget and not check:
            return mode, weight
        blocked = weight == np.inf
        if weight < budget and (is_curve(mode) or not line_clear):
            blocked = not cylinder_clear(ground.obstacles, ground.cylinder, pieces[1])
            line_clear |= not (blocked or is_curve(mode))
        if blocked and not is_curve(mode):  # Every straight mode follows the same line.
            for other in range(STRAIGHT, MODES - 1):
                bounds[other] = np.inf
        if blocked or weight >= budget:
            continue
        for n in (0, 2, 1):
            blocked = blocked or not load_clear(
                ground.obstacles, grip.boxes, grip.radius, pieces[n]
            )
        if not blocked:
            return (mode, weight) if holds_work(grip, a, b) else (-1, np.inf)
    return -1, np.inf


@inner
def settle(ground: Ground, state: Floats) -> bool:
    """Put a state on the span under it; false where there is none that the cylinder may fit on."""
    span = span_at(ground.surface, state[0], state[1], state[2])
    if span < 0:
        return False
    state[2] = ground.surface.height[span]
    return crowding(ground, span) < np.inf


@leaf
def first_free(ground: Ground, grip: Grip, states: Floats, blame: Ints) -> int:
    """The first of some states that touches nothing, or -1. `blame` gets what the first one
    touches: a face or -1, and 1 if it is the load that does."""
    for n in range(len(states)):
        face, by_load = state_hit(ground.obstacles, ground.cylinder, grip.boxes, states[n])
        if n == 0:
            blame[0], blame[1] = face, by_load
        if face < 0:
            return n
    return -1


@leaf
def supported(ground: Ground, states: Floats) -> bool:
    """Settle each state in turn, from the height of the one before; false if one cannot be."""
    for n in range(len(states)):
        states[n, 2] = states[max(n - 1, 0), 2]
        if not settle(ground, states[n]):
            return False
    return True


@leaf
def slide_weight(ground: Ground, grip: Grip, a: Floats, b: Floats, pieces: Floats) -> float:
    """The weight of the straight line between two states; infinite unless it is free."""
    weight = weigh(ground, grip.neutral, a, b, SLIDE, pieces)
    free = (
        weight < np.inf
        and cylinder_clear(ground.obstacles, ground.cylinder, pieces[1])
        and load_clear(ground.obstacles, grip.boxes, grip.radius, pieces[1])
        and holds_work(grip, a, b)
    )
    return weight if free else np.inf


@kernel
def weigh_all(ground: Ground, neutral: Floats, states: Floats, edges: Ints, out: Floats) -> None:
    """The weights of E×3 edges: the node left, the node reached and the mode."""
    pieces = np.empty((3, PIECE))
    for n in range(len(edges)):
        a, b = states[edges[n, 0]], states[edges[n, 1]]
        out[n] = weigh(ground, neutral, a, b, edges[n, 2], pieces)

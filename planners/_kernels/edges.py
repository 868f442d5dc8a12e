"""The weight of an edge, and the search for the cheapest free way between two states.

Weights are in metres of level forward walking. The task's cost prices the way itself; on top come
a person's dislikes, which keep a path forward, smooth and clear of walls wherever it can be.
"""

import math

import numpy as np

from mannequin._kernels.holding import Grip
from planners._kernels.steering import (
    CURVE,
    END,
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
)
from planners._kernels.survey import (
    BACKWARD,
    FORWARD,
    SIDEWAYS,
    Ground,
    stand,
    state_hit,
    survey,
    unevenness,
)
from planners._kernels.sweeps import cylinder_clear, holds_work, load_clear
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.ground import span_at
from worlds._kernels.room import is_stepped
from worlds._kernels.vectors import norm, sub, vec, wrap
from worlds.arrays import Floats, Ints

GAIT = (FORWARD, FORWARD, SIDEWAYS, SIDEWAYS, SIDEWAYS, BACKWARD, BACKWARD)  # of each mode

DISLIKE = (0.0, 2.5, 2.5)  # for each metre in each gait
STOP = 0.8  # for coming to a halt
SPOT_TURN = 0.45  # for each radian
BENDING = 0.25  # m², times the integral of squared curvature
AWKWARD = 1.2  # for each metre walked with the load a metre from the comfortable hold
HANDLING = 1.5  # for each metre that the load is moved in the arms
LEVER = 0.4  # m: a radian of the load's turn counts as this much movement
TURN_ON_STEPS = 2.0  # more for each radian on the spot


@inline
def awkwardness(neutral: Floats, state: Floats) -> float:
    """How far, in metres, a state's hold is from the comfortable one."""
    turn = norm(sub(vec(state, HOLD + 3), vec(neutral, 3)))
    return norm(sub(vec(state, HOLD), vec(neutral, 0))) + LEVER * turn


@inline
def _reach(neutral: Floats, state: Floats) -> float:
    """As `reach_of`."""
    outward = math.hypot(state[HOLD], state[HOLD + 1]) - math.hypot(neutral[0], neutral[1])
    return max(outward, 0.0) + max(state[HOLD + 2] - neutral[2], 0.0)


@leaf
def reach_of(neutral: Floats, states: Floats, out: Floats) -> None:
    """The metres by which each state holds the load farther out, and higher, than at ease."""
    for n in range(len(states)):
        out[n] = _reach(neutral, states[n])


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
def _carrying(ground: Ground, neutral: Floats, a: Floats, b: Floats, chord: float) -> float:
    moved, turned = hold_change(a, b)
    held = 0.5 * (awkwardness(neutral, a) + awkwardness(neutral, b))
    reach = 0.5 * (_reach(neutral, a) + _reach(neutral, b))
    return HANDLING * (moved + LEVER * turned) + (AWKWARD * held + ground.per_reach * reach) * chord


@inner
def _walking(
    ground: Ground, mode: int, chord: float, pieces: Floats, budget: float
) -> tuple[float, int]:
    """The weight of walking an edge's pieces, and the number of stretches of the middle one."""
    weight = chord * DISLIKE[GAIT[mode]]
    for n in (0, 2):
        turn = abs(pieces[n, END + HEADING] - pieces[n, HEADING])
        if turn > NO_TURN:
            span = span_at(ground.surface, vec(pieces[n], 0), ground.room.step)
            weight += TURN_ON_STEPS * turn * (span >= 0 and is_stepped(ground.room, span))
    price, stretches = survey(ground, pieces[1], GAIT[mode], budget - weight)
    return weight + price, stretches


@inner
def _body_clear(ground: Ground, piece: Floats, stretches: int) -> bool:
    for n in range(stretches):
        if not cylinder_clear(ground.obstacles, ground.room.radius, piece, ground.stretches[n]):
            return False
    return True


@inner
def _load_clear(ground: Ground, grip: Grip, pieces: Floats, stretches: int) -> bool:
    """Over the stretches that the last survey left, which it uses up, and in the two turns."""
    for n in range(stretches):
        stretch = ground.stretches[n]
        if not load_clear(ground.obstacles, grip.boxes, grip.radius, pieces[1], stretch):
            return False
    for n in (0, 2):
        if abs(pieces[n, END + HEADING] - pieces[n, HEADING]) > NO_TURN:
            stretch = ground.stretches[0]
            stand(ground, pieces[n], stretch)
            if not load_clear(ground.obstacles, grip.boxes, grip.radius, pieces[n], stretch):
                return False
    return True


@inline
def _least_rate(ground: Ground, mode: int) -> float:
    return ground.cheapest[GAIT[mode]] + DISLIKE[GAIT[mode]]


@inner
def weigh(
    ground: Ground, neutral: Floats, a: Floats, b: Floats, mode: int, pieces: Floats
) -> tuple[float, int]:
    """The weight of an edge, free or not, and the number of its stretches. It leaves the edge's
    pieces in `pieces`."""
    dx, dy, _ = sub(vec(b, 0), vec(a, 0))
    chord = math.sqrt(dx * dx + dy * dy)
    expand(a, b, mode, pieces)
    weight, stretches = _walking(ground, mode, chord, pieces, np.inf)
    weight += _manoeuvre(a, b, chord, math.atan2(dy, dx), mode, ground.per_radian)
    return weight + _carrying(ground, neutral, a, b, chord), stretches


@inner
def least_weight(ground: Ground, neutral: Floats, a: Floats, b: Floats, bounds: Floats) -> float:
    """Fill `bounds` with a lower bound on the weight of each mode; gives the least."""
    dx, dy, _ = sub(vec(b, 0), vec(a, 0))
    chord, bearing, least = math.sqrt(dx * dx + dy * dy), math.atan2(dy, dx), np.inf
    carrying = _carrying(ground, neutral, a, b, chord)
    for mode in range(MODES):
        bounds[mode] = chord * _least_rate(ground, mode) + carrying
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
    dx, dy, _ = sub(vec(b, 0), vec(a, 0))
    chord, bounds, line_clear = math.sqrt(dx * dx + dy * dy), pieces[3], False
    least_weight(ground, grip.neutral, a, b, bounds)
    for _ in range(MODES):
        mode = CURVE
        for other in range(MODES):
            if bounds[other] < bounds[mode]:
                mode = other
        if bounds[mode] >= budget:
            break
        weight, bounds[mode] = bounds[mode] - chord * _least_rate(ground, mode), np.inf
        expand(a, b, mode, pieces)
        walked, stretches = _walking(ground, mode, chord, pieces, budget - weight)
        weight = weight + walked if walked < budget - weight else max(walked, budget)
        if weight < budget and not check:
            return mode, weight
        blocked = weight == np.inf
        if weight < budget and (is_curve(mode) or not line_clear):
            blocked = not _body_clear(ground, pieces[1], stretches)
            line_clear |= not (blocked or is_curve(mode))
        if blocked and not is_curve(mode):  # Every straight mode follows the same line.
            for other in range(STRAIGHT, MODES - 1):
                bounds[other] = np.inf
        if blocked or weight >= budget:
            continue
        if _load_clear(ground, grip, pieces, stretches):
            return (mode, weight) if holds_work(grip, a, b) else (-1, np.inf)
    return -1, np.inf


@leaf
def first_free(ground: Ground, grip: Grip, states: Floats, blame: Ints) -> int:
    """The first of some states that touches nothing, or -1. `blame` gets what the first one
    touches: a face or -1, and 1 if it is the load that does."""
    for n in range(len(states)):
        face, by_load = state_hit(ground, grip.boxes, states[n])
        if n == 0:
            blame[0], blame[1] = face, by_load
        if face < 0:
            return n
    return -1


@inner
def free_weight(
    ground: Ground, grip: Grip, a: Floats, b: Floats, mode: int, pieces: Floats
) -> tuple[float, int]:
    """As `weigh`, but the weight is infinite unless the edge is free."""
    weight, stretches = weigh(ground, grip.neutral, a, b, mode, pieces)
    free = (
        weight < np.inf
        and _body_clear(ground, pieces[1], stretches)
        and _load_clear(ground, grip, pieces, stretches)
        and holds_work(grip, a, b)
    )
    return weight if free else np.inf, stretches


@leaf
def slide_weight(ground: Ground, grip: Grip, a: Floats, b: Floats, pieces: Floats) -> float:
    """The weight of the straight line between two states; infinite unless it is free."""
    return free_weight(ground, grip, a, b, SLIDE, pieces)[0]


@kernel
def weigh_all(ground: Ground, neutral: Floats, states: Floats, edges: Ints, out: Floats) -> None:
    """The weight and the unevenness (E×2) of E×3 edges: the node left, the node reached and the
    mode."""
    pieces = np.empty((3, PIECE))
    for n in range(len(edges)):
        a, b = states[edges[n, 0]], states[edges[n, 1]]
        out[n, 0], stretches = weigh(ground, neutral, a, b, edges[n, 2], pieces)
        out[n, 1] = unevenness(ground, stretches)

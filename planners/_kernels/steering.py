"""Steering between two states of the reduced system (Arechavaleta et al. 2004, section IV-A).

A state is a row of 10: the cylinder's x, y, z and heading, then the hold. Nine are free, since z
follows from the ground. An edge is two states and a mode, and expands into up to three pieces: a
turn on the spot, a cubic Bézier curve during which the load moves along a straight line, and
another turn. A piece is a row of 25: two states, the curve's two handles, and whether the heading
follows the tangent (1) or changes evenly (0).
"""

import math

from worlds._kernels.compile import inline, inner
from worlds._kernels.vectors import Vec, add, clamp, lerp, norm, scale, smoothstep, sub, vec, wrap
from worlds.arrays import Floats

HEADING, HOLD, STATE = 3, 4, 10
END, HANDLES, CURVED, PIECE = 10, 20, 24, 25

# Mode m, played backward in time, is mode REVERSE - m: whatever a can reach can reach a.
CURVE, STRAIGHT, FACE_LEFT, SLIDE, FACE_RIGHT, BACK_STRAIGHT, BACK_CURVE = range(7)
REVERSE, MODES = 6, 7
# Where the body faces, from the direction of travel. A slide turns evenly as it goes instead.
FACING = (0.0, 0.0, math.pi / 2, 0.0, -math.pi / 2, math.pi, math.pi)
MAX_DEPARTURE = 1.05  # rad between a curve's ends and its chord; the rest is turned on the spot
SHORTEST = 0.03  # m: only a slide is shorter
NO_TURN = 1e-9  # rad


@inline
def is_curve(mode: int) -> bool:
    return mode % REVERSE == CURVE


@inline
def departures(
    a: Floats, b: Floats, bearing: float, mode: int
) -> tuple[float, float, float, float]:
    """The turn before the curve, its ends' angles to the chord, and the turn after it."""
    first = wrap(a[HEADING] - bearing - FACING[mode])
    last = wrap(b[HEADING] - bearing - FACING[mode])
    limit = MAX_DEPARTURE if is_curve(mode) else 0.0
    leave, arrive = clamp(first, -limit, limit), clamp(last, -limit, limit)
    return leave - first, leave, arrive, last - arrive


@inline
def copy_state(source: Floats, target: Floats) -> None:
    for k in range(STATE):
        target[k] = source[k]


@inner
def _straight(piece: Floats, a: Floats, b: Floats, heading: float, turn: float) -> None:
    for k in range(STATE):
        piece[k], piece[END + k] = a[k], b[k]
    piece[HEADING], piece[END + HEADING], piece[CURVED] = heading, heading + turn, 0.0
    for k in range(2):
        piece[HANDLES + k] = piece[HANDLES + 2 + k] = (b[k] - a[k]) / 3.0


@inner
def expand(a: Floats, b: Floats, mode: int, pieces: Floats) -> None:
    """Fill three pieces; a turn that is not needed stands still."""
    before = after = 0.0
    turn, dx, dy = wrap(b[HEADING] - a[HEADING]), b[0] - a[0], b[1] - a[1]
    bearing, leave, arrive = math.atan2(dy, dx), 0.0, 0.0
    if mode != SLIDE:
        before, leave, arrive, after = departures(a, b, bearing, mode)
        turn = arrive - leave
    _straight(pieces[0], a, a, a[HEADING], before)
    _straight(pieces[1], a, b, a[HEADING] + before, turn)
    _straight(pieces[2], b, b, a[HEADING] + before + turn, after)
    if is_curve(mode):
        # Handles of this length make a symmetric curve all but a circular arc.
        handle = math.sqrt(dx * dx + dy * dy) / (
            3.0 * math.cos((abs(leave) + abs(arrive)) / 4) ** 2
        )
        for k, angle in ((0, bearing + leave), (2, bearing + arrive)):
            pieces[1, HANDLES + k] = handle * math.cos(angle)
            pieces[1, HANDLES + k + 1] = handle * math.sin(angle)
        pieces[1, CURVED] = 1.0


@inline
def legs(piece: Floats) -> tuple[Vec, Vec, Vec]:
    """The three sides of the control polygon. Curves are level: the ground gives the height."""
    chord = (piece[END] - piece[0], piece[END + 1] - piece[1], 0.0)
    first = (piece[HANDLES], piece[HANDLES + 1], 0.0)
    last = (piece[HANDLES + 2], piece[HANDLES + 3], 0.0)
    return first, sub(sub(chord, first), last), last


@inline
def position_at(piece: Floats, t: float) -> Vec:
    first, middle, last = legs(piece)
    u = 1.0 - t
    moved = add(scale(first, 1.0 - u * u * u), scale(middle, t * t * (3.0 - 2.0 * t)))
    return add(vec(piece, 0), add(moved, scale(last, t * t * t)))


@inline
def velocity_at(piece: Floats, t: float) -> Vec:
    first, middle, last = legs(piece)
    return scale(lerp(lerp(first, middle, t), lerp(middle, last, t), t), 3.0)


@inline
def most_acceleration(piece: Floats) -> float:
    first, middle, last = legs(piece)
    return 6.0 * max(norm(sub(middle, first)), norm(sub(last, middle)))


@inner
def heading_at(piece: Floats, t: float) -> float:
    if piece[CURVED] == 0.0:
        return piece[HEADING] + (piece[END + HEADING] - piece[HEADING]) * t
    x, y, _ = velocity_at(piece, t)
    x0, y0 = piece[HANDLES], piece[HANDLES + 1]
    return piece[HEADING] + math.atan2(x0 * y - y0 * x, x0 * x + y0 * y)


@inline
def hold_at(piece: Floats, t: float) -> tuple[Vec, Vec]:
    """The hold's position and angles, eased so that the load never jerks at a node."""
    s = smoothstep(t)
    position = lerp(vec(piece, HOLD), vec(piece, END + HOLD), s)
    return position, lerp(vec(piece, HOLD + 3), vec(piece, END + HOLD + 3), s)


@inline
def hold_change(a: Floats, b: Floats) -> tuple[float, float]:
    """How far the load moves (m) and, at most, turns (rad) between the holds of two states."""
    turn = abs(b[7] - a[7]) + abs(b[8] - a[8]) + abs(b[9] - a[9])
    return norm(sub(vec(b, HOLD), vec(a, HOLD))), turn


@inner
def state_at(piece: Floats, t: float, state: Floats) -> None:
    """The state on a piece, at a height that is only a guess from those of its ends."""
    state[0], state[1], _ = position_at(piece, t)
    state[2] = piece[2] + (piece[END + 2] - piece[2]) * t
    state[HEADING] = heading_at(piece, t)
    (state[4], state[5], state[6]), (state[7], state[8], state[9]) = hold_at(piece, t)

"""The velocity that someone would take if nobody were in their way. Vectors are complex."""

import math

from planners.crowds._kernels.floors import NOWHERE, Floor, line_end
from planners.crowds._kernels.flows import direction_at
from planners.crowds._kernels.folk import (
    BUILD,
    EX,
    EY,
    FLOW,
    FLOWING,
    FORCE,
    LEADER,
    LEG,
    LEGS,
    LEVELS,
    LISTED,
    LOST,
    MODE,
    NODE,
    RADIUS,
    SHUNNED,
    SIDE,
    TOP,
    VX,
    VY,
    WALKING,
    Folk,
    Rules,
    Scene,
    X,
    Y,
    Z,
)
from worlds._kernels.compile import inline, inner

REACHED, SETTLED = 0.15, 0.06  # m from a spot: to have arrived, and to stop
BRAKING = 0.5  # s, in which the rest of the way to a spot would be walked
PEER_EVERY = 5  # steps between two looks for the next corner
COMPANY, BEHIND, AHEAD = 4.0, 0.5, 0.7  # m: to keep company; to follow at; to look for room
CATCHING_UP, CLOSING = 1.3, 1.0  # times one's own speed; s in which to close a gap
BERTH, WARY = 2.5, 7.0  # m from someone who is shunned: to pass at, and to begin to turn


@inline
def size_of(z: complex) -> float:
    return math.sqrt(z.real * z.real + z.imag * z.imag)


@inline
def unit_of(z: complex) -> complex:
    scale = 1.0 / (size_of(z) + 1e-12)
    return complex(z.real * scale, z.imag * scale)


@inline
def _is_straight(floor: Floor, folk: Folk, n: int, to: complex) -> bool:
    row, orders = folk.state[n], folk.orders[n]
    build, node = orders[BUILD], orders[NODE]
    return line_end(floor, build, row[RADIUS], node, row[X], row[Y], to.real, to.imag) != NOWHERE


@inner
def _to_spot(floor: Floor, folk: Folk, n: int, tick: int) -> tuple[complex, float]:
    """A corner is left as soon as the next is in view, so nobody has to touch it."""
    row, orders, legs = folk.state[n], folk.orders[n], folk.legs[n]
    here, leg = complex(row[X], row[Y]), orders[LEG]
    to = complex(legs[leg, 0], legs[leg, 1])
    if (tick + n) % PEER_EVERY == 0:
        following = legs[min(leg + 1, orders[LEGS] - 1)]
        after = complex(following[0], following[1])
        if after != to and (size_of(to - here) < REACHED or _is_straight(floor, folk, n, after)):
            orders[LEG], to = leg + 1, after
        elif size_of(to - here) > 2.0 * REACHED:
            orders[LOST] = not _is_straight(floor, folk, n, to)
    left = size_of(to - here)
    if orders[LEG] < orders[LEGS] - 1:
        return row[TOP] * unit_of(to - here), math.inf
    folk.arrived[n] |= left < REACHED
    at_rest = row[VX] == 0.0 and row[VY] == 0.0
    if left < (REACHED if at_rest else SETTLED):
        return 0j, 0.0
    return min(row[TOP], left / BRAKING) * unit_of(to - here), left


@inner
def _in_company(floor: Floor, folk: Folk, scene: Scene, n: int, alone: complex) -> complex:
    """Beside the leader, or behind where there is no room; `alone` if they cannot be joined, or
    are stuck, as one may be what is in their way."""
    row = folk.state[n]
    leader = scene.rows[scene.row_of[folk.orders[n, LEADER]]]
    here, there = complex(row[X], row[Y]), complex(leader[X], leader[Y])
    if size_of(there - here) > COMPANY or abs(leader[Z] - row[Z]) > LEVELS or leader[FORCE] > 0.0:
        return alone
    forward = complex(leader[EX], leader[EY])
    for offset in (1j * row[SIDE], complex(-BEHIND - row[RADIUS] - leader[RADIUS], 0.0)):
        to = there + forward * offset
        if offset.real and ((here - there) * forward.conjugate()).real > 0.0:
            break  # Whoever is in front goes first.
        if _is_straight(floor, folk, n, to + AHEAD * forward):
            wanted = complex(leader[VX], leader[VY]) + (to - here) * (1.0 / CLOSING)
            back = min((wanted * forward.conjugate()).real, 0.0)  # One waits, and does not return.
            wanted -= back * forward
            return min(size_of(wanted), CATCHING_UP * row[TOP]) * unit_of(wanted)
    return alone


@inner
def _shying(folk: Folk, scene: Scene, n: int, wanted: complex, left: float) -> complex:
    """Turned aside from those who are shunned, by less than a right angle."""
    row, ahead, aside = folk.state[n], unit_of(wanted), 0.0
    for place in range(SHUNNED, SHUNNED + LISTED):
        if folk.orders[n, place] < 0:
            break
        shown = scene.row_of[folk.orders[n, place]]
        if shown < 0 or abs(scene.rows[shown, Z] - row[Z]) > LEVELS:
            continue
        other = scene.rows[shown]
        to = complex(other[X] - row[X], other[Y] - row[Y]) * ahead.conjugate()
        if -0.5 < to.real < min(WARY, left) and abs(to.imag) < BERTH:
            turn = min(2.0 * (BERTH - abs(to.imag)) / max(to.real, 1.0), 1.0)
            aside -= math.copysign(turn * min(WARY - to.real, 1.0), to.imag + 1e-3)
    return wanted * unit_of(complex(1.0, min(max(aside, -1.0), 1.0)))


@inline
def aim(
    floor: Floor, rules: Rules, folk: Folk, scene: Scene, n: int, tick: int
) -> tuple[complex, float]:
    """The velocity as on level road, and the metres to the spot where it ends, or infinity."""
    row, orders, wanted, left = folk.state[n], folk.orders[n], 0j, 0.0
    if orders[MODE] == WALKING:
        wanted, left = _to_spot(floor, folk, n, tick)
    elif orders[MODE] == FLOWING and folk.arrived[n]:
        wanted, left = row[TOP] * complex(row[EX], row[EY]), math.inf
    elif orders[MODE] == FLOWING:
        codes = rules.flows[orders[FLOW]]
        wanted, left = row[TOP] * direction_at(floor, codes, orders[NODE], row[X], row[Y]), math.inf
        if orders[LEADER] >= 0 and scene.row_of[orders[LEADER]] >= 0:
            wanted = _in_company(floor, folk, scene, n, wanted)
    if orders[SHUNNED] >= 0:
        wanted = _shying(folk, scene, n, wanted, left)
    return wanted, left

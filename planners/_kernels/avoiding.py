"""How people get past each other: the anticipation velocity model (Xu, Chraibi and Seyfried 2021),
a limit on the speed in a throng, and an order of precedence for when all are stuck."""

import math

import numpy as np

from planners._kernels.aims import size_of, unit_of
from planners._kernels.contacts import add_limit, slid
from planners._kernels.folk import EX, EY, FORCE, GX, GY, RADIUS, VX, VY, WANT_X, WANT_Y, Rules
from planners._kernels.neighbours import APART, DX, DY, ORDER, ROW, TOUCH
from worlds._kernels.compile import inline, inner
from worlds.arrays import Floats

FELT = 6.0  # times the model's range: the gap beyond which a turn is too small to work out
FAR, WIDE = 2.0, 1.0  # m ahead and to each side, within which people make up the density
WINDOW = (2.0 / 3.0 * FAR) * (4.0 / 3.0 * WIDE)  # m², weighted
USUAL = 0.2  # m, the radius of someone who counts as one
SHUFFLE = 0.12  # the share of their speed that the densest throng leaves people
ELBOWS = 0.05  # m kept from the body ahead
WALL_TIME = 0.15  # s, in which the gap to a wall may be closed
PRESSED = 0.12  # m between bodies, within which one makes way for the other
LANE = 0.9  # m ahead of someone who presses on, which those who come the other way clear
GETTING_ON = 0.2  # m/s
MAKING_WAY, DRAWING_BACK = 0.7, 0.3  # m/s
HANDED_ON = 1e-3  # the precedence that is lost with each person who passes it on


@inline
def thronged(rules: Rules, density: float) -> float:
    """The share of their speed that people keep at a density (Weidmann 1993)."""
    return max(1.0 - math.exp(-rules.caution * (1.0 / (density + 1e-3) - 1.0 / rules.jam)), SHUFFLE)


@inner
def look_ahead(
    rules: Rules, rows: Floats, own: int, near: Floats, way: complex, left: float, bias: float
) -> tuple[float, float, float]:
    """The turns to the left of `way`, as tangents, that are asked by those who go the same way and
    by the others; and the density of them all.

    Each turns one away from the side where they will be, the more so the nearer they will be and
    the more they come the other way. Those beyond the metres that are `left` do not matter.
    """
    me, passing, meeting, count, ta = rows[own], 0.0, 0.0, 0.0, rules.anticipation
    gx, gy = way.real, way.imag
    for one in near:
        dx, dy = one[DX], one[DY]
        along, aside = dx * gx + dy * gy, dy * gx - dx * gy
        if (along <= 0.0 and dx * me[EX] + dy * me[EY] <= 0.0) or along > left:
            continue
        other = rows[np.uintp(one[ROW])]
        if 0.0 < other[FORCE] < me[FORCE] and one[ORDER] == 0.0:
            continue  # They are making way.
        share = min(max(along * (1.0 / FAR), 0.0), 1.0)
        weight = 4.0 * share * (1.0 - share) * max(1.0 - aside * aside * (1.0 / WIDE**2), 0.0)
        count += weight * other[RADIUS] * (1.0 / USUAL)
        parting = (other[VX] - me[VX]) * dx + (other[VY] - me[VY]) * dy
        # Someone who will pass well clear is no reason to turn.
        gap = max(one[APART] + ta * parting / one[APART], abs(aside)) - one[TOUCH]
        if gap < FELT * rules.range and one[ORDER] >= 0.0:
            against = 1.5 - 0.5 * (gx * other[EX] + gy * other[EY])
            push = rules.repulsion * against * math.exp(-max(gap, 0.0) / rules.range)
            push = math.copysign(push, aside + ta * (other[VY] * gx - other[VX] * gy) + bias)
            passing, meeting = passing - push * one[ORDER], meeting - push * (1.0 - one[ORDER])
    return passing * min(left, 1.0), meeting * min(left, 1.0), count / WINDOW


@inner
def free_run(near: Floats, way: complex) -> float:
    """The metres that someone can go in a direction before they come up to a neighbour."""
    least = np.inf
    for one in near:
        along = one[DX] * way.real + one[DY] * way.imag
        aside = one[DY] * way.real - one[DX] * way.imag
        if (along > 0.0) & (abs(aside) < one[TOUCH]) & (one[ORDER] >= 0.0):
            least = min(least, along - math.sqrt(one[TOUCH] ** 2 - aside * aside) - ELBOWS)
    return max(least, 0.0)


@inner
def edge_past(rules: Rules, near: Floats, wanted: complex, limits: Floats, count: int) -> complex:
    """The velocity nearest to one that keeps within the walls' limits, and closes on nobody faster
    than the time gap allows. From someone ahead who is too near, it draws back."""
    reach = ELBOWS + rules.time_gap * size_of(wanted)
    for one in near:
        if one[APART] < one[TOUCH] + reach:
            keep = one[TOUCH] + ELBOWS * (one[ORDER] > 0.0)
            count = add_limit(limits, count, one[DX], one[DY], keep)
            if one[ORDER] >= 0.0:
                limits[count - 1, 2] *= WALL_TIME / rules.time_gap
    return slid(limits, count, wanted * WALL_TIME, 6, -np.inf) * (1.0 / WALL_TIME)


@inner
def give_way(rows: Floats, near: Floats, claim: float) -> tuple[complex, float, float]:
    """The velocity at which to make way, or 0; the precedence with which to go; and, if anyone near
    presses another way, the greatest precedence of those who are getting on ahead, or else -1.

    Of those who go one way, the one behind makes way, and lends the one ahead their precedence.
    Of others, the one with less of it does, and hands it on. So room is made through any depth.
    """
    force, against, followed, opposed = claim, 0.0, 0.0, False
    aside = back = 0j
    for one in near:
        other, gap, order = rows[np.uintp(one[ROW])], one[APART] - one[TOUCH], one[ORDER]
        if other[FORCE] <= 0.0:
            continue
        opposed |= order == 0.0
        if gap > LANE:
            continue
        theirs = other[FORCE] - HANDED_ON
        if order > 0.0 and other[VX] * other[GX] + other[VY] * other[GY] > GETTING_ON:
            followed = max(followed, theirs)
        away, want = complex(-one[DX], -one[DY]), complex(other[WANT_X], other[WANT_Y])
        onward = order == 0.0 and want.real * other[GX] + want.imag * other[GY] > 0.7
        length, width = (LANE, one[TOUCH] + ELBOWS) if onward else (PRESSED, one[TOUCH] + 0.01)
        at = away * want.conjugate()
        if gap > length or at.real <= 0.0 or abs(at.imag) > width:
            continue
        side = want * complex(0.0, math.copysign(1.0, at.imag))
        if order < 0.0:
            force = max(force, theirs)
        elif order > 0.0:
            back, force = back + unit_of(away) + 0.5 * side, max(force, HANDED_ON)
        elif theirs > against:
            deep = min((width - abs(at.imag)) / (2.0 * ELBOWS), 1.0)
            against, aside = theirs, deep * unit_of(side + want * (one[TOUCH] / one[APART]))
    followed = followed if opposed else -1.0
    if against > force:
        return MAKING_WAY * aside, against, followed
    return (DRAWING_BACK * unit_of(back) if back != 0j else 0j), force, followed

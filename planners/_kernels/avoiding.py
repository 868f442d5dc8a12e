"""How people get past each other: the anticipation velocity model (Xu, Chraibi and Seyfried 2021),
a limit on the speed in a throng, and an order of precedence for when all are stuck."""

import math

import numpy as np

from planners._kernels.aims import size_of, unit_of
from planners._kernels.folk import (
    EX,
    EY,
    FORCE,
    RADIUS,
    VX,
    VY,
    WALL_X,
    WALL_Y,
    WANT_X,
    WANT_Y,
    Rules,
    X,
    Y,
)
from worlds._kernels.compile import inline, inner
from worlds.arrays import Floats, Ints

FELT = 7.0  # times the model's range: the gap beyond which a turn is too small to work out
FAR, WIDE = 2.0, 0.7  # m ahead and to each side, within which people make up the density
WINDOW = (2.0 / 3.0 * FAR) * (4.0 / 3.0 * WIDE)  # m², weighted
USUAL = 0.2  # m, the radius of someone who counts as one
SHUFFLE = 0.12  # the share of their speed that the densest throng leaves people
ELBOWS = 0.03  # m kept between bodies
PRESSED = 0.15  # m between bodies, within which one makes way for the other
HANDED_ON = 1e-3  # the precedence that is lost with each person who passes it on


@inline
def _is_beyond_wall(row: Floats, dx: float, dy: float) -> bool:
    return row[WALL_X] * (dx - row[WALL_X]) + row[WALL_Y] * (dy - row[WALL_Y]) > 0.0


@inner
def look_ahead(
    rules: Rules, rows: Floats, own: int, near: Ints, way: complex, left: float, bias: float
) -> tuple[float, float]:
    """The turn to the left of `way` that the neighbours ask, as a tangent, and their density.

    Each turns one away from the side where they will be, the more so the nearer they will be and
    the more they come the other way. Those beyond the metres that are `left` do not matter.
    """
    me, turn, count, ta = rows[own], 0.0, 0.0, rules.anticipation
    gx, gy, walled = way.real, way.imag, not math.isnan(rows[own, WALL_X])
    for k in near:
        other = rows[np.uintp(k)]
        dx, dy = other[X] - me[X], other[Y] - me[Y]
        along, aside = dx * gx + dy * gy, dy * gx - dx * gy
        if (along <= 0.0 and dx * me[EX] + dy * me[EY] <= 0.0) or along > left:
            continue
        if walled and _is_beyond_wall(me, dx, dy) and _is_beyond_wall(other, -dx, -dy):
            continue
        share = min(max(along * (1.0 / FAR), 0.0), 1.0)
        weight = 4.0 * share * (1.0 - share) * max(1.0 - aside * aside * (1.0 / WIDE**2), 0.0)
        count += weight * other[RADIUS] * (1.0 / USUAL)
        apart = math.sqrt(dx * dx + dy * dy)
        parting = (other[VX] - me[VX]) * dx + (other[VY] - me[VY]) * dy
        gap = max(apart + ta * parting / apart - me[RADIUS] - other[RADIUS], 0.0)
        if gap < FELT * rules.range:
            against = 1.5 - 0.5 * (gx * other[EX] + gy * other[EY])
            side = aside + ta * (other[VY] * gx - other[VX] * gy) + bias
            # Someone who will pass well clear is no reason to turn.
            miss = max(abs(aside) - me[RADIUS] - other[RADIUS], 0.0)
            push = rules.repulsion * against * math.exp(-max(gap, miss) / rules.range)
            turn -= math.copysign(push, side)
    seen = 1.0
    if walled:  # The share of the window that a wall at one's side leaves.
        clear = min(math.sqrt(me[WALL_X] ** 2 + me[WALL_Y] ** 2) / WIDE, 1.0)
        seen = 0.5 + 0.75 * clear * (1.0 - clear * clear / 3.0)
    return turn * min(left, 1.0), count / (WINDOW * seen)


@inline
def thronged(rules: Rules, density: float) -> float:
    """The share of their speed that people keep at a density (Weidmann 1993)."""
    return max(1.0 - math.exp(-rules.caution * (1.0 / (density + 1e-3) - 1.0 / rules.jam)), SHUFFLE)


@inner
def free_run(rows: Floats, own: int, near: Ints, way: complex) -> float:
    """The metres that someone can go in a direction before they touch a neighbour."""
    me, least = rows[own], np.inf
    for k in near:
        other = rows[np.uintp(k)]
        dx, dy, reach = other[X] - me[X], other[Y] - me[Y], me[RADIUS] + other[RADIUS]
        along, aside = dx * way.real + dy * way.imag, dy * way.real - dx * way.imag
        if (along > 0.0) & (abs(aside) < reach):
            least = min(least, along - math.sqrt(reach * reach - aside * aside) - ELBOWS)
    return max(least, 0.0)


@inner
def give_way(
    rows: Floats, own: int, near: Ints, way: complex, claim: float
) -> tuple[complex, float]:
    """The direction in which to make way, or 0, and the precedence with which to go.

    Whoever is in the way of someone with more precedence takes that on. Unless their own way leads
    off already, they step aside and back. So room is made through any depth of people.
    """
    me, force, aside = rows[own], claim, 0j
    for k in near:
        other = rows[np.uintp(k)]
        if other[FORCE] - HANDED_ON <= force:
            continue
        away, reach = complex(me[X] - other[X], me[Y] - other[Y]), me[RADIUS] + other[RADIUS]
        want = complex(other[WANT_X], other[WANT_Y])
        at = away * want.conjugate()
        if at.real > 0.0 and abs(at.imag) < reach + ELBOWS and size_of(away) < reach + PRESSED:
            force, away = other[FORCE] - HANDED_ON, unit_of(away)
            leaving = (way * away.conjugate()).real > 0.1
            aside = (
                0j if leaving else unit_of(away + want * complex(0.0, math.copysign(0.8, at.imag)))
            )
    return aside, force

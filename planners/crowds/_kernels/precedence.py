"""Who makes way for whom when people are stuck, so that no jam lasts."""

import math

import numpy as np

from planners.crowds._kernels.aims import unit_of
from planners.crowds._kernels.avoiding import ELBOWS
from planners.crowds._kernels.flows import FIRST, UNITS
from planners.crowds._kernels.folk import (
    AT,
    CLAIM,
    FORCE,
    GX,
    GY,
    HEADWAY,
    STALLED,
    TOWARD,
    VX,
    VY,
    WANT_X,
    WANT_Y,
    Rules,
)
from planners.crowds._kernels.neighbours import APART, CLOSE, DX, DY, ORDER, ROW, TOUCH
from worlds._kernels.compile import inline
from worlds.arrays import Floats

PRESSED = 0.12  # m between bodies, within which one makes way for the other
LANE = CLOSE  # m ahead of someone who presses on, which those who come the other way clear
MAKING_WAY, DRAWING_BACK = 0.7, 0.3  # m/s
STUCK, GETTING_ON, FREE = 0.1, 0.2, 0.5  # m/s of headway: to claim; to be followed; to give it up
HESITATION, PATIENCE = 0.3, 2.0  # s stuck: before a claim; and up to twice, before it is renewed
EARLIEST = 1e7  # the precedence of a claim at the first step
HANDED_ON = 1e-3  # the precedence that is lost with each person who passes it on


@inline
def stake(row: Floats, top: float, opposed: bool, step: float, tick: int, luck: float) -> None:
    """Whoever was stuck first has precedence, until they are free or it has got them nowhere."""
    row[STALLED] = row[STALLED] + step if row[HEADWAY] < min(STUCK, 0.3 * top) else 0.0
    if row[HEADWAY] > min(FREE, 0.7 * top) and not opposed:
        row[CLAIM] = 0.0
    elif row[STALLED] > (PATIENCE * (1.0 + luck) if row[CLAIM] else HESITATION):
        row[CLAIM], row[STALLED] = EARLIEST - tick - luck, 0.0


@inline
def give_way(
    rules: Rules, rows: Floats, me: Floats, near: Floats, claim: float
) -> tuple[complex, float, float]:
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
        if order < 0.0:
            force = max(force, theirs)
        elif order > 0.0:
            back += (
                unit_of(away)
                + want * complex(0.0, math.copysign(0.5, at.imag))
                - 0.7 * complex(me[GX], me[GY])
            )
            force = max(force, HANDED_ON)
        elif theirs > against:
            deep = min((width - abs(at.imag)) / (2.0 * ELBOWS), 1.0)
            if onward and other[TOWARD] >= 0.0:  # Their way from here on, which may bend.
                code = rules.flows[int(other[TOWARD]), int(me[AT])]
                want = complex(UNITS[code, 0], UNITS[code, 1]) if code >= FIRST else want
            against = theirs
            aside = (
                deep * want * unit_of(complex(one[TOUCH] / one[APART], math.copysign(1.0, at.imag)))
            )
    followed = followed if opposed else -1.0
    if against > force:
        return MAKING_WAY * aside, against, followed
    return (DRAWING_BACK * unit_of(back) if back != 0j else 0j), force, followed

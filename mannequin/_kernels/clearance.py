"""Lifting a swinging foot over whatever is in its way: a nosing, a sill or a bump."""

import math

import numpy as np

from mannequin._kernels.feet import SWUNG, early
from mannequin._kernels.footholds import CLEAR
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.queries import box_hit, capsule_hit
from worlds._kernels.vectors import (
    Vec,
    add,
    apply,
    clamp,
    least,
    lerp,
    most,
    rot,
    scale,
    smoothstep,
    sub,
    unapply,
    vec,
    yawed,
)
from worlds.arrays import Floats

MARGIN = 0.014  # m kept clear in the middle of a swing
NOTCH, HIGHEST = 0.006, 0.3  # m: the lifts that are tried, and the greatest
LOOKS = 90.0  # a second, at least
ROUNDS, MOST_RAISED = 8, 0.45  # humps on one swing; their metres together
HURDLE, HOLDING_BACK = 0.15, 0.17  # m of height, from which this share of the stride is put off


@inline
def _ends(foot: Floats, row: Floats) -> tuple[Vec, Vec]:
    ankle, axes = vec(row, 0), rot(row, 3)
    return add(ankle, apply(axes, vec(foot, 0))), add(ankle, apply(axes, vec(foot, 3)))


@inline
def _hump(u: float, peak: float) -> float:
    return smoothstep(u / peak if u < peak else (1.0 - u) / (1.0 - peak))


@inner
def _in_the_open(index: Index, foot: Floats, swing: Floats) -> bool:
    """Whether a box round a whole swing is free, which on a level floor it is."""
    axes = yawed(math.atan2(swing[0, 4], swing[0, 3]))
    low, high = (np.inf, np.inf, np.inf), (-np.inf, -np.inf, -np.inf)
    for frame in range(len(swing)):
        for end in _ends(foot, swing[frame]):
            low, high = least(low, unapply(axes, end)), most(high, unapply(axes, end))
    half = add(scale(sub(high, low), 0.5), (foot[6] + MARGIN, foot[6] + MARGIN, foot[6] + CLEAR))
    return box_hit(index, apply(axes, lerp(low, high, 0.5)), axes, half) < 0


@inner
def _worst(index: Index, foot: Floats, swing: Floats, looks: int) -> tuple[float, float]:
    """The height and the peak of the hump that the part of a swing in most need asks for."""
    height, peak = 0.0, 0.5
    for frame in range(len(swing) - 1):
        (heel, toe), (next_heel, next_toe) = (
            _ends(foot, swing[frame]),
            _ends(foot, swing[frame + 1]),
        )
        now, then = swing[frame, SWUNG], swing[frame + 1, SWUNG] or 1.0
        for look in range(frame == 0, looks):
            share = look / looks
            p, q, u = (
                lerp(heel, next_heel, share),
                lerp(toe, next_toe, share),
                now + (then - now) * share,
            )
            radius, up = foot[6] + CLEAR + MARGIN * (4.0 * u * (1.0 - u)) ** 2, (0.0, 0.0, 0.0)
            while up[2] <= HIGHEST and capsule_hit(index, add(p, up), add(q, up), radius) >= 0:
                up = (0.0, 0.0, up[2] + NOTCH)
            # Near either end a hump is lopsided, but never so much that the foot jerks.
            at = clamp(u, 0.3, 0.7)
            gain = _hump(now, at) * (1.0 - share) + _hump(then, at) * share
            if up[2] <= HIGHEST and up[2] / max(gain, 0.3) > height:
                height, peak = up[2] / max(gain, 0.3), at
    return height, peak


@inner
def _clear_swing(index: Index, foot: Floats, swing: Floats, looks: int) -> None:
    """`swing` has the rows of one foot, from its last frame on the ground to its next."""
    if _in_the_open(index, foot, swing):
        return
    chord, raised = sub(vec(swing[len(swing) - 1], 0), vec(swing[0], 0)), 0.0
    for attempt in range(ROUNDS):
        height, peak = _worst(index, foot, swing, looks)
        height = min(height, MOST_RAISED - raised)
        if height <= 0.0:
            return
        # Over a hurdle the foot goes up before it goes on, and is past before it comes down.
        held = 0.0
        if attempt == 0 and abs(chord[2]) < HURDLE and height > HURDLE / 2:
            held, height = HOLDING_BACK * smoothstep(height / HURDLE), HURDLE / 2
            peak = 0.5
        for frame in range(1, len(swing) - 1):
            u = swing[frame, SWUNG]
            for axis in range(2):
                swing[frame, axis] += held * chord[axis] * (early(1.0 - u) - early(u))
            swing[frame, 2] += height * _hump(u, peak)
        raised += height


@leaf
def clear_swings(index: Index, foot: Floats, feet: Floats, rate: float) -> None:
    """Raise each swing in `feet` (F×2 rows) by smooth humps. `foot` is the foot's capsule."""
    for side in range(2):
        first = 0
        for frame in range(1, len(feet)):
            if feet[frame, side, SWUNG] == 0.0:
                if frame > first + 1:
                    _clear_swing(
                        index, foot, feet[first : frame + 1, side], math.ceil(LOOKS / rate)
                    )
                first = frame

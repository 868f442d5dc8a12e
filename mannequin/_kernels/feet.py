"""Where each foot is on its way from one foothold to the next: heel rise, toe-off, swing, heel
strike and roll."""

import math

import numpy as np

from mannequin._kernels.footholds import YAW, X, ankle_height
from mannequin._kernels.footsteps import SIDE
from mannequin._kernels.strides import (
    APEX,
    ARCH,
    BOW,
    EARLY_ON,
    EARLY_PITCH,
    EARLY_UP,
    FULL_RISER,
    LAND,
    LATE_ON,
    LATE_PITCH,
    LATE_UP,
    LIFT,
    MOVES,
    OVERLAP,
    PERIOD,
    POWER,
    RISE,
    ROCK,
    STEPPED,
    STRIKE,
    TOE_OFF,
)
from mannequin.anthropometry import Proportions
from mannequin.skeleton import FOOT
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import (
    Vec,
    add,
    apply,
    from_euler,
    lerp,
    put,
    put_rot,
    scale,
    smoothstep,
    sub,
    turned,
    vec,
)
from worlds.arrays import Floats

# A foot's row in a frame: its frame, the share of its swing that is done or 0, and 1 if it is flat.
SWUNG, FLAT, FOOT_ROW = 12, 13, 14


@inline
def early(u: float) -> float:
    """A hump that is 1 at a third, and level at both ends."""
    return 45.5625 * u * u * (1.0 - u) ** 4


@inner
def _swing_at(last: Floats, step: Floats, stride: Floats, u: float) -> Vec:
    """Where a foot would be, were it flat, at the share u of its swing."""
    soon, late, stepped = early(u), early(1.0 - u), stride[STEPPED]
    on = smoothstep(u) + stride[EARLY_ON] * soon + stride[LATE_ON] * late
    # Going up, the foot rises before it advances; going down, it advances before it sinks.
    stair_on = smoothstep((u - 0.12) / 0.88 if stepped > 0.0 else u / 0.8)
    stair_up = smoothstep(u / 0.72 if stepped > 0.0 else (u - 0.25) / 0.75)
    on += (stair_on - on) * smoothstep(abs(stepped) / FULL_RISER)
    x, y, z = add(
        lerp(vec(last, X), vec(step, X), on), scale(vec(stride, BOW), 4.0 * on * (1.0 - on))
    )
    airborne = 4.0 * u * (1.0 - u)
    z += stepped * (stair_up - on) + airborne * (stride[ARCH] + airborne * stride[APEX])
    return x, y, z + stride[EARLY_UP] * soon + stride[LATE_UP] * late


@inner
def _foot_at(
    foot: Floats, last: Floats, step: Floats, stride: Floats, time: float, rest: float, out: Floats
) -> None:
    """Fill a foot's row, on the way from `last`, where it lies for `rest` seconds, to `step`."""
    stance, swing = (1.0 + stride[OVERLAP]) * stride[PERIOD], stride[LAND] - stride[LIFT]
    rise, toe_off, strike = min(stride[RISE] * stance, 0.65 * rest), stride[TOE_OFF], stride[STRIKE]
    since = time - stride[LIFT] if stride[MOVES] else -np.inf
    place, share, pitch, u = vec(last, X), 0.0, 0.0, 0.0
    if since >= swing:
        place, share = vec(step, X), 1.0
        pitch = -strike * (1.0 - smoothstep((since - swing) / (stride[ROCK] * stance)))
    elif since > 0.0:
        u = since / swing
        place, share = _swing_at(last, step, stride, u), smoothstep(u)
        # A Hermite curve that leaves toe-off at the rate with which the heel was rising.
        pitch = toe_off - (toe_off + strike) * share
        pitch += stride[POWER] * toe_off * swing / rise * u * (1.0 - u) ** 6
        pitch += stride[EARLY_PITCH] * early(u) + stride[LATE_PITCH] * early(1.0 - u)
    elif since > -rise:
        pitch = toe_off * (1.0 + since / rise) ** stride[POWER]
    yaw, tilt, roll = lerp(vec(last, YAW), vec(step, YAW), share)
    # On the ground the foot rocks on its toe or its heel; in the air the pivot passes between them.
    toward_toe = pitch / math.sqrt(pitch**2 + (u * (1.0 - u)) ** 2 + 1e-18)
    pivot = (0.5 * (foot[3] + foot[0] + (foot[3] - foot[0]) * toward_toe), 0.0, foot[2])
    lying = from_euler(roll, tilt, yaw)
    turn = turned(lying, 1, pitch)
    ankle = add(place, (0.0, 0.0, ankle_height(foot)))
    put(out, 0, add(ankle, sub(apply(lying, pivot), apply(turn, pivot))))
    put_rot(out, 3, turn)
    out[SWUNG], out[FLAT] = u, pitch == 0.0 and u == 0.0


@kernel
def move_feet(
    sizes: Proportions, steps: Floats, strides: Floats, rate: float, count: int
) -> Floats:
    """The rows of both feet in each of `count` frames."""
    feet = np.empty((count, 2, FOOT_ROW))
    for first in (2, 3):
        n = first
        for frame in range(count):
            time = frame / rate
            while n + 2 < len(steps) and time > 0.6 * strides[n, LAND] + 0.4 * strides[n + 2, LIFT]:
                n += 2
            rest = strides[n, LIFT] - (strides[n - 2, LAND] if n > 3 else 0.0)
            out = feet[frame, int(steps[n, SIDE])]
            _foot_at(sizes.capsules[FOOT[0]], steps[n - 2], steps[n], strides[n], time, rest, out)
    return feet

"""Footsteps along a track, and where a foot is between them.

A track is F×4: the carrier's x, y, z and unwrapped heading at even times. Each foot lands beside
the place where the carrier will be in the middle of that stance. That one rule gives curves,
starts, stops, side steps, back steps and turns on the spot.
"""

import math

import numpy as np

from mannequin.anthropometry import REFERENCE_LEG, SOLE, Proportions
from mannequin.skeleton import FOOT, SHANK, THIGH
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.ground import UNDERFOOT, ground_top
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    clamp,
    dot,
    lerp,
    norm,
    put,
    scale,
    smoothstep,
    sub,
    turned,
    unit,
    vec,
    yawed,
)
from worlds.arrays import Floats

# A footstep's row: where the foot lands, when it leaves its last place, and how long the step is.
# ANCHOR is when the carrier passes it. The swing bows out by BOW (x, y, 0) and arches by ARC.
X, Y, Z, YAW, SIDE, LIFT, PERIOD, ANCHOR, STRIDE, ARC, BOW = range(11)
COLUMNS = 13

WALK_RATIO = 0.0065  # m of step for each step a minute (Sekiya and Nagasaki 1998)
SLOW_PERIOD, SHUFFLE_PERIOD = 0.62, 0.48  # s a step: the longest when walking; on the spot
LONGEST_STEP = 0.68  # m with the reference leg; beyond it the cadence alone rises
SWING = 0.8  # of a step, which makes stance 60% of the cycle
HEEL_RISE, HEEL_ROCK = 0.5, 0.15  # of a step: before toe-off, and from heel strike to flat
FULL_STRIDE = 1.3  # m, with the reference leg, at which the angles below apply
TOE_OFF, HEEL_STRIKE, IN_PLACE = 0.95, 0.3, 0.15  # rad of foot pitch
TOE_OUT, MAX_TOE_IN = 0.08, 0.1  # rad: each foot at ease; one foot against the other
PUSH_OFF = 3.0  # how much sooner than evenly a swinging foot gets under way
SWING_HEIGHT = 0.03  # m
SWING_SAMPLES = 12  # at which the ground under a swing is looked at
UNMOVED = 1e-4  # m or rad: no step is taken for less


@inline
def leg_scale(sizes: Proportions) -> float:
    return -(sizes.offsets[SHANK[0], 2] + sizes.offsets[FOOT[0], 2]) / REFERENCE_LEG


@inner
def track_at(track: Floats, rate: float, time: float) -> tuple[Vec, float]:
    """The position and the heading at any time; the track stands still beyond its ends."""
    at = clamp(time * rate, 0.0, len(track) - 1.0)
    frame = min(int(at), len(track) - 2)
    a, b, share = track[frame], track[frame + 1], at - frame
    return lerp(vec(a, 0), vec(b, 0), share), a[3] + (b[3] - a[3]) * share


@inner
def forward_speed(track: Floats, rate: float, time: float, window: float) -> float:
    """The mean speed along the heading, or 0 when that is backward."""
    before, _ = track_at(track, rate, time - window / 2)
    after, _ = track_at(track, rate, time + window / 2)
    return max(dot(sub(after, before), yawed(track_at(track, rate, time)[1])[0]) / window, 0.0)


@inner
def _place(step: Floats, track: Floats, rate: float, half_width: float) -> None:
    position, heading = track_at(track, rate, step[ANCHOR])
    outward = 1.0 - 2.0 * step[SIDE]
    put(step, X, add(position, scale(yawed(heading)[1], outward * half_width)))
    step[YAW] = heading + outward * TOE_OUT


@inner
def _part(a: Floats, b: Floats, share_a: float, width: float) -> None:
    """Move two successive footsteps outward until the feet neither cross nor point inward."""
    outward = 1.0 - 2.0 * a[SIDE]
    across = scale(yawed(0.5 * (a[YAW] + b[YAW]))[1], outward)
    lacking = max(width - dot(sub(vec(a, X), vec(b, X)), across), 0.0)
    put(a, X, add(vec(a, X), scale(across, lacking * share_a)))
    put(b, X, sub(vec(b, X), scale(across, lacking * (1.0 - share_a))))
    toe_in = max(outward * (b[YAW] - a[YAW]) - MAX_TOE_IN, 0.0)
    a[YAW] += outward * toe_in * share_a
    b[YAW] -= outward * toe_in * (1.0 - share_a)


@inner
def _under_foot(index: Index, foot: Floats, at: Vec, yaw: float, low: float, high: float) -> float:
    for k in range(4):
        x, y, _ = add(at, scale(yawed(yaw)[0], foot[0] + (foot[3] - foot[0]) * k / 3.0))
        low = ground_top(index, x, y, 1.5 * foot[6], low, high)
    return low


@inner
def _swing_at(last: Floats, step: Floats, u: float) -> tuple[Vec, float]:
    """The place and the yaw of a foot, were it flat, at the share u of its swing."""
    s = smoothstep(u)
    on = s + PUSH_OFF * u * u * (1.0 - u) ** 4
    x, y, z = add(
        lerp(vec(last, X), vec(step, X), on), scale(vec(step, BOW), 4.0 * on * (1.0 - on))
    )
    return (x, y, z + step[ARC] * 4.0 * u * (1.0 - u)), last[YAW] + (step[YAW] - last[YAW]) * s


@inner
def _shape_swing(index: Index, sizes: Proportions, last: Floats, step: Floats, via: Vec) -> None:
    """Bow the swing out toward `via`, and arch it over whatever is in its way."""
    chord, foot = sub(vec(step, X), vec(last, X)), sizes.capsules[FOOT[0]]
    across = unit((-chord[1], chord[0], 0.0))
    limit = 0.3 * norm(chord)
    bow = clamp(dot(sub(via, lerp(vec(last, X), vec(step, X), 0.5)), across), -limit, limit)
    put(step, BOW, scale(across, bow))
    step[STRIDE] = max(dot(chord, yawed(0.5 * (last[YAW] + step[YAW]))[0]), 0.0)
    step[ARC], ceiling = SWING_HEIGHT * leg_scale(sizes), max(last[Z], step[Z]) + UNDERFOOT
    for k in range(1, SWING_SAMPLES):
        u = k / SWING_SAMPLES
        at, yaw = _swing_at(last, step, u)
        low = at[2] - 0.3 * SWING_HEIGHT * 4.0 * u * (1.0 - u)
        if low < ceiling:
            step[ARC] += (_under_foot(index, foot, at, yaw, low, ceiling) - low) / (
                4.0 * u * (1.0 - u)
            )


@kernel
def plan_steps(
    index: Index, sizes: Proportions, track: Floats, rate: float, begin: float, end: float
) -> Floats:
    """The footsteps for a track that moves from `begin` to `end` (s). The first two rows are the
    starting stance; from there the sides alternate, and a foot that need not move repeats its row
    with an ARC of NaN."""
    size, half_width = leg_scale(sizes), sizes.offsets[THIGH[0], 1]
    tempo = math.sqrt(size)
    steps = np.zeros((int((end - begin) / (0.25 * tempo)) + 8, COLUMNS))
    origin, heading = track_at(track, rate, 0.0)
    soon, turn = track_at(track, rate, begin + 1.0)
    leftward = dot(sub(soon, origin), yawed(heading)[1]) + 0.2 * (turn - heading)
    leading = 0 if leftward >= 0.0 else 1
    time, count, arrived = begin, 0, 0
    while arrived < 2:
        step = steps[count]
        step[SIDE] = (leading + count) % 2
        if count >= 2:
            # The faster of now and soon, so that no step is overlong while the speed changes.
            speed = max(
                forward_speed(track, rate, time + 0.1, 0.4),
                forward_speed(track, rate, time + 0.8, 0.4),
            )
            walking = smoothstep(speed / 0.5)
            period = min(math.sqrt(60.0 * WALK_RATIO * size / max(speed, 0.1)), SLOW_PERIOD * tempo)
            period = min(period, LONGEST_STEP * size / max(speed, 0.1))
            period += (SHUFFLE_PERIOD * tempo - period) * (1.0 - walking)
            step[LIFT], step[PERIOD] = time, period
            # Walking, the body passes over the foot early, as the heel rises behind it.
            step[ANCHOR] = time + period * (SWING + 0.6 - 0.18 * walking)
            if step[ANCHOR] > end - 0.15:
                step[ANCHOR], arrived = end + 1.0, arrived + 1
            time += period
        _place(step, track, rate, half_width)
        count += 1
    for n in range(1, count - 2):
        share = 0.0 if n == 1 else 1.0 if n == count - 3 else 0.5
        _part(steps[n], steps[n + 1], share, 2.0 * half_width)
    foot = sizes.capsules[FOOT[0]]
    for n in range(count):
        step = steps[n]
        low, high = step[Z] - 2.0 * UNDERFOOT, step[Z] + UNDERFOOT
        ground = _under_foot(index, foot, vec(step, X), step[YAW], low, high)
        if ground > low:  # Otherwise the foot bridges a crack, level with the track.
            step[Z] = ground
        step[ARC] = np.nan
        if n >= 2:
            last = steps[n - 2]
            if norm(sub(vec(step, X), vec(last, X))) + abs(step[YAW] - last[YAW]) < UNMOVED:
                put(step, X, vec(last, X))
                step[YAW] = last[YAW]
                continue
            via, heading = track_at(track, rate, steps[n - 1, ANCHOR])
            via = add(via, scale(yawed(heading)[1], half_width * (1.0 - 2.0 * step[SIDE])))
            _shape_swing(index, sizes, last, step, via)
    return steps[:count]


@inner
def foot_at(sizes: Proportions, last: Floats, step: Floats, time: float) -> tuple[Vec, Rot, bool]:
    """The ankle, the foot's rotation and whether it is flat, on the way from `last` to `step`."""
    foot, size, period = sizes.capsules[FOOT[0]], leg_scale(sizes), step[PERIOD]
    vigour = min(step[STRIDE] / (FULL_STRIDE * size), 1.05)
    toe_off, strike = IN_PLACE + (TOE_OFF - IN_PLACE) * vigour, HEEL_STRIKE * vigour
    rise, swing = HEEL_RISE * period * (0.5 + 0.5 * min(vigour, 1.0)), SWING * period
    since = 0.0 if math.isnan(step[ARC]) else time - step[LIFT]
    place, yaw, pitch, airborne = vec(last, X), last[YAW], 0.0, 0.0
    if since >= swing:
        place, yaw = vec(step, X), step[YAW]
        pitch = -strike * (1.0 - smoothstep((since - swing) / (HEEL_ROCK * period)))
    elif since > 0.0:
        u = since / swing
        s, airborne = smoothstep(u), 4.0 * u * (1.0 - u)
        place, yaw = _swing_at(last, step, u)
        # A Hermite curve that leaves toe-off at the rate with which the heel was rising.
        pitch = toe_off - (toe_off + strike) * s + 1.5 * toe_off * swing / rise * u * (1.0 - u) ** 4
    elif -rise < since and not math.isnan(step[ARC]):
        pitch = toe_off * (1.0 + since / rise) ** 1.5
    # On the ground the foot rocks on its toe or its heel; in the air the pivot passes between them.
    toward_toe = pitch / math.sqrt(pitch**2 + (0.25 * airborne) ** 2 + 1e-18)
    pivot = (0.5 * (foot[3] + foot[0] + (foot[3] - foot[0]) * toward_toe), 0.0, foot[2])
    turn = turned(yawed(yaw), 1, pitch)
    over_pivot = apply(yawed(yaw), (pivot[0], 0.0, SOLE + foot[6]))
    return sub(add(place, over_pivot), apply(turn, pivot)), turn, pitch == 0.0 and airborne == 0.0

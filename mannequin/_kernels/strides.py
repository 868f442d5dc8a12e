"""The timing and the shape of each stride, from its length, its climb and the pace."""

import math

import numpy as np

from mannequin._kernels.footholds import PITCH, ROLL, YAW, X, Z
from mannequin._kernels.footsteps import ANCHOR, SIDE
from mannequin._kernels.tracks import RUNNING, frame_at, leg_scale, track_at
from mannequin.anthropometry import Proportions
from mannequin.skeleton import THIGH
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import (
    add,
    clamp,
    dot,
    from_euler,
    lerp,
    norm,
    put,
    scale,
    smoothstep,
    sub,
    unit,
    vec,
    yawed,
)
from worlds.arrays import Floats

# The shape of a stride; `mannequin.gait.normal` says what each value is.
LEAD, OVERLAP, RISE, POWER, ROCK, TOE_OFF, STRIKE = range(7)
EARLY_ON, LATE_ON, EARLY_PITCH, LATE_PITCH, EARLY_UP, LATE_UP, ARCH, APEX = range(7, 15)
# A stride's row is its shape and then: when the foot lifts and lands; the time of the step; whether
# the foot moves at all; the share of its climb that is steps, and not slope; how far it bows out.
LIFT, LAND, PERIOD, MOVES, STEPPED, BOW = range(15, 21)
STRIDE = 23

FULL_STRIDE = 1.35  # m, with the reference leg, at which a walk has its whole shape
MOST_VIGOUR = 1.2  # of that, beyond which the shape grows no more
SHUFFLE_LEAD, SHUFFLE_RISE, SHUFFLE_TOE_OFF = 0.6, 0.2, 0.15  # the shape with no stride at all
TRAILING = (0.64, 0.52)  # m that the reference body may be past a foot at toe-off: walk, run
HEEL_DOWN = 0.17  # m, likewise, before the heel rises
JOGGING_STRIDE, GATHERING = 2.1, 0.06  # m; share of the stride, for each such length more
FULL_RISER = 0.12  # m, from which a stride is wholly one of stairs
STAIR_TOE_OFF, TOE_FIRST = 0.7, 0.42  # rad of foot pitch: leaving a tread; landing on a lower one
FULL_CLIMB = 0.2  # m in a stride, from which the heel rises early and gently, as these say
CLIMBING_RISE, CLIMBING_POWER = 0.5, 2.0
UPHILL, UPHILL_LEAD = 0.33, 0.75  # m in a stride, from which the foot lands this far ahead
STEEP, STEEP_LEAD = 0.27, 0.2  # rad of slope, from which it lands farther, to get the heel down
STAIR_ARCH = 0.025  # m
UNMOVED = 1e-4  # m or rad: no step is taken for less


@inline
def stepped_rise(a: Floats, b: Floats) -> float:
    """The part of the rise from one foothold to another that their slope does not account for."""
    chord, rise = sub(vec(b, X), vec(a, X)), b[Z] - a[Z]
    sloped = 0.0
    for hold in (a, b):
        x, y, z = from_euler(hold[ROLL], hold[PITCH], hold[YAW])[2]
        sloped -= 0.5 * (x * chord[0] + y * chord[1]) / z
    return clamp(rise - sloped, min(rise, 0.0), max(rise, 0.0))


@inner
def _shape(size: float, shapes: Floats, steps: Floats, n: int, run: float, out: Floats) -> None:
    """The shape of the stride to footstep n: between a shuffle, a walk and a run, or on stairs."""
    last, step = steps[n - 2], steps[n]
    forward = dot(sub(vec(step, X), vec(last, X)), yawed(0.5 * (last[YAW] + step[YAW]))[0])
    vigour = clamp(forward / (FULL_STRIDE * size), 0.0, MOST_VIGOUR)
    for k in range(LIFT):
        out[k] = shapes[0, k] * (vigour if STRIKE <= k < ARCH else 1.0)
    # A foot that is left far behind pushes off in full, however short the stride that follows.
    behind = dot(sub(vec(steps[n - 1], X), vec(last, X)), yawed(last[YAW])[0])
    push = clamp(2.0 * behind / (FULL_STRIDE * size), vigour, MOST_VIGOUR)
    out[LEAD] += (SHUFFLE_LEAD - out[LEAD]) * (1.0 - smoothstep(2.0 * vigour))
    out[RISE] += (SHUFFLE_RISE - out[RISE]) * (1.0 - push)
    out[TOE_OFF] += (SHUFFLE_TOE_OFF - out[TOE_OFF]) * (1.0 - push)
    for k in range(LIFT):
        out[k] += (shapes[1, k] - out[k]) * run
    # The longer a runner's stride, the less of it the foot may reach ahead of the body or trail it.
    sprint = run * max(forward / (JOGGING_STRIDE * size) - 1.0, 0.0)
    out[LEAD] /= 1.0 + 0.3 * sprint
    out[RISE] /= 1.0 + 0.3 * sprint
    out[EARLY_ON] += 0.5 * GATHERING * sprint
    out[LATE_ON] -= GATHERING * sprint
    out[STEPPED] = stepped_rise(last, step)
    stairs = smoothstep(abs(out[STEPPED]) / FULL_RISER) * smoothstep(forward / 0.2)
    below = smoothstep(-stepped_rise(steps[n - 1], step) / FULL_RISER)
    climb = smoothstep(abs(step[Z] - last[Z]) / (FULL_CLIMB * size))
    out[RISE] += (max(CLIMBING_RISE, out[RISE]) - out[RISE]) * climb
    out[LEAD] += (
        (UPHILL_LEAD - out[LEAD]) * smoothstep((step[Z] - last[Z]) / (UPHILL * size)) * (1.0 - run)
    )
    out[LEAD] += STEEP_LEAD * smoothstep(-step[PITCH] / STEEP - 1.0) * (1.0 - run)
    out[POWER] += (CLIMBING_POWER - out[POWER]) * climb
    out[TOE_OFF] += (STAIR_TOE_OFF - out[TOE_OFF]) * stairs
    out[STRIKE] *= (1.0 - stairs) * (1.0 - smoothstep(max(step[PITCH], -1.4 * step[PITCH]) / 0.5))
    out[STRIKE] += (-TOE_FIRST - out[STRIKE]) * below
    out[ROCK] *= 1.0 + 0.8 * below
    for k in range(EARLY_ON, ARCH):
        out[k] *= (1.0 - stairs) * (size if k >= EARLY_UP else 1.0)
    out[APEX] *= 1.0 - stairs  # A riser already bends the knee as far as it goes.
    out[ARCH] = size * out[ARCH] + STAIR_ARCH * stairs


@inner
def _in_time(track: Floats, rate: float, anchor: float, lift: float, trailing: float) -> float:
    """The time `lift`, or an earlier one if by then the body is over `trailing` past the foot."""
    for _round in range(3):
        x, y, _ = sub(track_at(track, rate, lift)[0], track_at(track, rate, anchor)[0])
        if math.hypot(x, y) > trailing:
            lift = anchor + (lift - anchor) * trailing / math.hypot(x, y)
    return lift


@kernel
def shape_strides(
    sizes: Proportions, shapes: Floats, track: Floats, pace: Floats, rate: float, steps: Floats
) -> Floats:
    """A row for the stride that ends in each footstep. `shapes` is a walk's and a run's."""
    size, strides = leg_scale(sizes), np.zeros((len(steps), STRIDE))
    for n in range(2, len(steps)):
        last, step, stride = steps[n - 2], steps[n], strides[n]
        beat = step[ANCHOR] - steps[n - 1, ANCHOR]
        run = pace[frame_at(len(pace), rate, steps[n - 1, ANCHOR]), RUNNING]
        _shape(size, shapes, steps, n, run, stride)
        stride[LAND] = step[ANCHOR] - stride[LEAD] * beat
        if n == 2:
            strides[1, LAND] = stride[LAND] - beat
        stride[PERIOD] = stride[LAND] - strides[n - 1, LAND]
        stride[LIFT] = strides[n - 1, LAND] + stride[OVERLAP] * stride[PERIOD]
        if n > 3:
            run = pace[frame_at(len(pace), rate, last[ANCHOR]), RUNNING]
            trailing = size * (TRAILING[0] + (TRAILING[1] - TRAILING[0]) * run)
            stride[LIFT] = _in_time(track, rate, last[ANCHOR], stride[LIFT], trailing)
            stride[OVERLAP] = (stride[LIFT] - strides[n - 1, LAND]) / stride[PERIOD]
            rise = stride[LIFT] - _in_time(
                track, rate, last[ANCHOR], stride[LIFT], HEEL_DOWN * size
            )
            stride[RISE] = max(stride[RISE], rise / ((1.0 + stride[OVERLAP]) * stride[PERIOD]))
        chord = sub(vec(step, X), vec(last, X))
        stride[MOVES] = norm(chord) + abs(step[YAW] - last[YAW]) >= UNMOVED
        # The foot passes the standing one a hip's width away, which on a curve is no straight line.
        via, heading = track_at(track, rate, steps[n - 1, ANCHOR])
        aside = sizes.offsets[THIGH[0], 1] * (1.0 - 2.0 * step[SIDE])
        via = sub(add(via, scale(yawed(heading)[1], aside)), lerp(vec(last, X), vec(step, X), 0.5))
        across, limit = unit((-chord[1], chord[0], 0.0)), 0.3 * math.hypot(chord[0], chord[1])
        put(stride, BOW, scale(across, clamp(dot(via, across), -limit, limit)))
    return strides

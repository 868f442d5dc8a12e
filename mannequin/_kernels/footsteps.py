"""Footsteps along a track.

Each foot lands beside the place where the carrier will be in the middle of that stance, at the
step's anchor time. That one rule gives curves, starts, stops, side steps, back steps and turns on
the spot. On open floor the anchors keep the gait's beat. Elsewhere dynamic programming moves them,
as little as it can, until every foot has a sound place.
"""

import math

import numpy as np

from mannequin._kernels.footholds import PROBES, UNSOUND, YAW, X, Y, Z, put_down
from mannequin._kernels.tracks import BRISK, LEFTWARD, TURNING, frame_at, track_at
from mannequin.anthropometry import Proportions
from mannequin.skeleton import FOOT, SHANK, THIGH
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import add, dot, put, scale, smoothstep, sub, vec, yawed
from worlds.arrays import Floats
from worlds.footing import MAX_STEP, SILL

# A footstep's row is a foothold, and then its side (0 for left), its anchor time and what its place
# costs. The first two rows are the starting stance, and from there the sides alternate.
SIDE, ANCHOR, COST = range(6, 9)
COLUMNS = 9

FIRST_ANCHOR = 0.4  # of a step after the track begins to move: the beat before the first footstep
STRAIGHT = 1e-4  # m of swerve within which the left foot leads, so that rounding does not choose
ARRIVED = 0.15  # s before the track stops, from when a foot goes to its last place
CLOSING = 0.45  # s, at most, for each of the last two steps once it has stopped
TOE_OUT, MAX_TOE_IN = 0.08, 0.1  # rad: each foot at ease; one foot against the other
NARROWING = 0.18  # share by which the feet are closer than the hips, in a straight walk
NUDGE, NUDGES = 0.02, 7  # m, and how many each way, by which an unsound foothold is moved

TICK = 1.0 / 80.0  # s between the anchor times that are weighed
QUICKEST, SLOWEST = 0.48, 1.6  # of the beat
OFF_BEAT, HIGH, LUNGE = 3.0, 8.0, 12.0  # a step's cost: for its time, its rise, and rise × length
EASY_REACH = 0.35  # m that a step may be long, up or down, for nothing
EASY_RISE, VAULT = 0.18, 40.0  # m; the cost of a metre more, so that low treads go one at a time


@inner
def _place(sizes: Proportions, track: Floats, pace: Floats, rate: float, step: Floats) -> None:
    position, heading = track_at(track, rate, step[ANCHOR])
    now = pace[frame_at(len(pace), rate, step[ANCHOR])]
    straight = smoothstep(now[BRISK] - 0.2 - 2.0 * abs(now[LEFTWARD]) - abs(now[TURNING]))
    outward, half = 1.0 - 2.0 * step[SIDE], sizes.offsets[THIGH[0], 1]
    aside = outward * half * (1.0 - NARROWING * straight)
    put(step, X, add(position, scale(yawed(heading)[1], aside)))
    step[YAW] = heading + outward * TOE_OUT


@inner
def _part(a: Floats, b: Floats, share_a: float, hips: float) -> None:
    """Move two successive footsteps outward until the feet neither cross nor point inward."""
    outward, axes = 1.0 - 2.0 * a[SIDE], yawed(0.5 * (a[YAW] + b[YAW]))
    across, gap = scale(axes[1], outward), sub(vec(a, X), vec(b, X))
    width = hips * (1.0 - NARROWING * smoothstep(abs(dot(gap, axes[0])) / hips - 1.0))
    lacking = max(width - dot(gap, across), 0.0)
    put(a, X, add(vec(a, X), scale(across, lacking * share_a)))
    put(b, X, sub(vec(b, X), scale(across, lacking * (1.0 - share_a))))
    toe_in = max(outward * (b[YAW] - a[YAW]) - MAX_TOE_IN, 0.0)
    a[YAW] += outward * toe_in * share_a
    b[YAW] -= outward * toe_in * (1.0 - share_a)


@inline
def _put_down(index: Index, sizes: Proportions, step: Floats, probes: Floats) -> float:
    return put_down(index, sizes.capsules[FOOT[0]], sizes.capsules[SHANK[0]], step, probes)


@inner
def _nudge(index: Index, sizes: Proportions, step: Floats, probes: Floats, near: Floats) -> None:
    """Put a foot down at the nearest sound place before or behind `near`, if there is one."""
    for k in range(2, 2 * NUDGES + 2):
        shift = NUDGE * (k // 2) * (1.0 - 2.0 * (k % 2))
        put(step, X, add(vec(near, X), scale(yawed(step[YAW])[0], shift)))
        step[COST] = _put_down(index, sizes, step, probes)
        if step[COST] < UNSOUND:
            return
    put(step, X, vec(near, X))
    step[COST] = _put_down(index, sizes, step, probes)


@kernel
def put_all_down(index: Index, sizes: Proportions, steps: Floats, nudging: bool) -> None:
    """Fit each footstep to the ground. The stances at the two ends are never nudged."""
    probes, near = np.empty((PROBES, 2)), np.empty(3)
    for n in range(len(steps)):
        put(near, X, vec(steps[n], X))
        steps[n, COST] = _put_down(index, sizes, steps[n], probes)
        if nudging and steps[n, COST] >= UNSOUND and 2 <= n < len(steps) - 2:
            _nudge(index, sizes, steps[n], probes, near)


@inline
def _beat(periods: Floats, rate: float, time: float) -> float:
    """The time of the step that follows an anchor."""
    half = 0.5 * periods[frame_at(len(periods), rate, time)]
    return periods[frame_at(len(periods), rate, time + half)]


@inline
def _stride_cost(a: Floats, b: Floats, off_beat: float) -> float:
    rise = abs(b[Z] - a[Z])
    cost = b[COST] + OFF_BEAT * off_beat * off_beat
    if rise > 0.0:
        reach = max(math.hypot(b[X] - a[X], b[Y] - a[Y]) - EASY_REACH, 0.0)
        cost += rise * (HIGH * rise + LUNGE * reach) + 2.0 * UNSOUND * (rise > MAX_STEP + 0.01)
        cost += VAULT * max(rise - EASY_RISE, 0.0)
    return cost


@kernel
def best_anchors(
    index: Index, sizes: Proportions, track: Floats, pace: Floats, periods: Floats, rate: float
) -> np.ndarray:
    """For an anchor at each tick and side, the tick of the next on the cheapest way to the end."""
    ticks = int(len(track) / rate / TICK) + 1
    holds, probes = np.zeros((ticks, 2, COLUMNS)), np.empty((PROBES, 2))
    to_go, following = np.zeros((ticks, 2)), np.zeros((ticks, 2), np.int64)
    for tick in range(ticks - 1, -1, -1):
        beat = _beat(periods, rate, tick * TICK) / TICK
        for side in range(2):
            hold, least = holds[tick, side], np.inf
            hold[SIDE], hold[ANCHOR] = side, tick * TICK
            _place(sizes, track, pace, rate, hold)
            hold[COST] = _put_down(index, sizes, hold, probes)
            for later in range(tick + int(QUICKEST * beat), tick + int(SLOWEST * beat) + 1):
                then = min(later, ticks - 1)
                cost = _stride_cost(hold, holds[then, 1 - side], (later - tick) / beat - 1.0)
                if cost + to_go[then, 1 - side] < least:
                    least, following[tick, side] = cost + to_go[then, 1 - side], later
            to_go[tick, side] = least if tick < ticks - 1 else 0.0
    return following


@kernel
def plan_steps(
    sizes: Proportions,
    track: Floats,
    pace: Floats,
    periods: Floats,
    rate: float,
    moving: tuple[float, float],
    following: np.ndarray,
) -> Floats:
    """The footsteps, not yet on the ground, for a track that is `moving` between two times.

    `periods` (F) is the beat, in seconds a step. It is kept if `following` is empty.
    """
    begin, end = moving
    steps = np.zeros((int((end - begin) / (0.9 * QUICKEST * periods.min())) + 8, COLUMNS))
    origin, heading = track_at(track, rate, 0.0)
    soon, turn = track_at(track, rate, begin + 1.0)
    leftward = dot(sub(soon, origin), yawed(heading)[1]) + 0.2 * (turn - heading)
    leading = 0 if leftward >= -STRAIGHT else 1
    time, count, arrived = begin + FIRST_ANCHOR * _beat(periods, rate, begin), 0, 0
    while arrived < 2:
        step = steps[count]
        step[SIDE] = (leading + count) % 2
        if count >= 2:
            if len(following) and time < end - ARRIVED:
                time = TICK * following[int(time / TICK + 0.5), 1 - int(step[SIDE])]
            else:
                time += _beat(periods, rate, time)
            time = min(time, max(end, steps[count - 1, ANCHOR]) + CLOSING)
            arrived += time > end - ARRIVED
            step[ANCHOR] = np.inf if arrived else time
        _place(sizes, track, pace, rate, step)
        step[ANCHOR], count = time, count + 1
    for n in range(1, count - 2):
        share = 0.0 if n == 1 else 1.0 if n == count - 3 else 0.5
        _part(steps[n], steps[n + 1], share, 2.0 * sizes.offsets[THIGH[0], 1])
    return steps[:count]


def are_easy(steps: Floats) -> bool:
    """Whether every foot is on open floor, and no step is higher than a sill."""
    return not steps[2:-2, COST].any() and bool(np.abs(np.diff(steps[:, Z])).max() <= SILL)

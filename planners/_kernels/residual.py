"""Finding the residual collisions of an animation, and trying warps that may remove them."""

from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import (
    LOAD,
    Grip,
    fault_of,
    limit_faults,
    load_faults,
    self_faults,
)
from mannequin._kernels.warp import DEFORMATION, pose_body
from mannequin.skeleton import BODY_COUNT, DOF_COUNT, THIGH
from planners._kernels.sweeps import load_hit
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.queries import box_hit, capsule_hit
from worlds._kernels.vectors import (
    Vec,
    add,
    least,
    lerp,
    most,
    norm,
    rot,
    scale,
    smoothstep,
    sub,
    vec,
    yawed,
)
from worlds.arrays import Floats, Ints

GAP = 0.003  # m between the body and anything else
FOOT_GAP = 0.001  # m for the legs: less than a sole
GROUPS = ((0, THIGH[0] - 1), (THIGH[0], BODY_COUNT - 1))  # of bodies that are tried together first
FINEST = 0.0005  # m: as in Stage I, the least growth of a shape that covers an interval


class Frames(NamedTuple):
    """An animation of F frames. The last three follow from the first three."""

    walking: Floats  # F×53: the gait's poses
    carrier: Floats  # F×10: the trajectory of Stage I
    deformation: Floats  # F×24
    q: Floats  # F×53
    capsules: Floats  # F×20×7
    load: Floats  # F×12: the frame between the grasps


class Window(NamedTuple):
    """A warp holds in full from frame `first` to `last`, and fades over `ramp` frames each side."""

    first: int
    last: int
    ramp: int


@inner
def _bounds_clear(index: Index, a: Floats, b: Floats, first: int, last: int, gap: float) -> bool:
    """Whether a box round the bodies `first` to `last`, in both poses a and b, is free."""
    low, high = (np.inf, np.inf, np.inf), (-np.inf, -np.inf, -np.inf)
    for body in range(first, last + 1):
        size = (a[body, 6] + gap, a[body, 6] + gap, a[body, 6] + gap)
        for end in (vec(a[body], 0), vec(a[body], 3), vec(b[body], 0), vec(b[body], 3)):
            low, high = least(low, sub(end, size)), most(high, add(end, size))
    return box_hit(index, lerp(low, high, 0.5), yawed(0.0), scale(sub(high, low), 0.5)) < 0


@inner
def _capsule_sweep(index: Index, a: Floats, b: Floats, gap: float) -> int:
    """A face within `gap` of a capsule on its way from a to b, or -1."""
    radius = a[6] + gap
    travel = max(norm(sub(vec(b, 0), vec(a, 0))), norm(sub(vec(b, 3), vec(a, 3))))
    t, half = 0.0, 0.5
    while t < 1.0 - 1e-12:
        half = min(half, 0.5 * (1.0 - t))
        p, q = lerp(vec(a, 0), vec(b, 0), t + half), lerp(vec(a, 3), vec(b, 3), t + half)
        face = capsule_hit(index, p, q, radius + travel * half)
        if face < 0:
            t, half = t + 2.0 * half, 1.5 * half
        elif travel * half < FINEST:
            return face
        else:
            half *= 0.4
    return -1


@inline
def _blend(a: Floats, b: Floats, at: int, t: float) -> Vec:
    return lerp(vec(a, at), vec(b, at), t)


@inner
def _load_sweep(index: Index, boxes: Floats, radius: float, a: Floats, b: Floats) -> int:
    """The same for the load. A frame's turn is small enough to blend the axes linearly."""
    turn = 0.0
    for at in (3, 6, 9):
        turn = max(turn, norm(sub(vec(b, at), vec(a, at))))
    travel = norm(sub(vec(b, 0), vec(a, 0))) + 1.25 * turn * radius
    t, half = 0.0, 0.5
    while t < 1.0 - 1e-12:
        half = min(half, 0.5 * (1.0 - t))
        axes = (_blend(a, b, 3, t + half), _blend(a, b, 6, t + half), _blend(a, b, 9, t + half))
        grown = GAP + travel * half
        face = load_hit(index, boxes, _blend(a, b, 0, t + half), axes, (grown, grown, grown))
        if face < 0:
            t, half = t + 2.0 * half, 1.5 * half
        elif travel * half < FINEST:
            return face
        else:
            half *= 0.4
    return -1


@inner
def _faults(index: Index, grip: Grip, out: Frames, before: int, now: int, ignored: int) -> int:
    """The faults of row `now`, and of the way there from row `before`. `ignored` ones may be
    missed."""
    capsules, load = out.capsules[now], out.load[now]
    faults = limit_faults(out.q[now], 1, BODY_COUNT - 1, 0.0) | self_faults(capsules, GAP)
    earlier = out.capsules[before]
    for first, last in GROUPS:
        gap = GAP if last < THIGH[0] else FOOT_GAP
        if _bounds_clear(index, earlier, capsules, first, last, gap):
            continue
        for body in range(first, last + 1):
            if (faults | ignored) & fault_of(body):
                continue
            if _bounds_clear(index, earlier, capsules, body, body, gap):
                continue
            if _capsule_sweep(index, earlier[body], capsules[body], gap) >= 0:
                faults |= fault_of(body)
    if len(grip.boxes):
        faults |= load_faults(grip.surface, capsules, vec(load, 0), rot(load, 3), GAP)
        if _load_sweep(index, grip.boxes, grip.radius, out.load[before], load) >= 0:
            faults |= LOAD
    return faults


@inner
def _pose(grip: Grip, source: Frames, frame: int, out: Frames, row: int, bodies: Floats) -> int:
    """Pose a frame of `source`, under the deformation in a row of `out`, into that row."""
    walking, carrier, deformation = (
        source.walking[frame],
        source.carrier[frame],
        out.deformation[row],
    )
    return pose_body(
        grip, walking, carrier, deformation, out.q[row], bodies, out.capsules[row], out.load[row]
    )


@kernel
def pose_frames(grip: Grip, frames: Frames, first: int, last: int, short: Ints) -> None:
    """Bring some frames up to date with their deformation; `short` gets the arms out of reach."""
    bodies = np.empty((BODY_COUNT, 12))
    for frame in range(first, last + 1):
        short[frame] = _pose(grip, frames, frame, frames, frame, bodies)


@kernel
def scan(index: Index, grip: Grip, frames: Frames, first: int, last: int, faults: Ints) -> None:
    """Add to `faults` those of some frames."""
    for frame in range(first, last + 1):
        faults[frame] |= _faults(index, grip, frames, max(frame - 1, 0), frame, 0)


@inline
def _fade(window: Window, frame: int) -> float:
    return 1.0 - smoothstep(max(window.first - frame, frame - window.last) / window.ramp)


@kernel
def warp(frames: Frames, window: Window, change: Floats) -> None:
    """Add a change to the deformation, by motion warping (Witkin and Popović 1995)."""
    for frame in range(len(frames.q)):
        for k in range(DEFORMATION):
            frames.deformation[frame, k] += _fade(window, frame) * change[k]


@kernel
def first_cure(
    index: Index, grip: Grip, frames: Frames, window: Window, changes: Floats, tolerated: Ints
) -> int:
    """The first of some changes whose warp leaves no frame with more faults than `tolerated`."""
    trial = Frames(
        frames.walking,
        frames.carrier,
        np.empty((2, DEFORMATION)),
        np.empty((2, DOF_COUNT)),
        np.empty((2, BODY_COUNT, 7)),
        np.empty((2, 12)),
    )
    bodies, hardest = np.empty((BODY_COUNT, 12)), (window.first + window.last) // 2
    begin, end = (
        max(window.first - window.ramp, 0),
        min(window.last + window.ramp, len(tolerated) - 1),
    )
    for n in range(len(changes)):
        failed = False
        # Most changes fail where the last one did, so that frame goes first.
        for first, last in ((max(hardest - 1, 0), hardest), (begin, end)):
            for frame in range(first, last + 1):
                row = frame % 2
                for k in range(DEFORMATION):
                    fading = _fade(window, frame) * changes[n, k]
                    trial.deformation[row, k] = frames.deformation[frame, k] + fading
                faults = _pose(grip, frames, frame, trial, row, bodies)
                if not faults & ~tolerated[frame]:
                    before = row if frame == first else 1 - row
                    faults = _faults(index, grip, trial, before, row, tolerated[frame])
                if faults & ~tolerated[frame]:
                    failed, hardest = True, frame
                    break
            if failed:
                break
        if not failed:
            return n
    return -1

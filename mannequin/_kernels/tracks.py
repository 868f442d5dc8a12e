"""Tracks, and how fast they go.

A track is F×4: the x, y and z of the ground between the feet, and the unwrapped heading, at even
times. It stands still beyond its ends.
"""

import math

import numpy as np

from mannequin.anthropometry import REFERENCE_LEG, Proportions
from mannequin.skeleton import FOOT, SHANK
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import Vec, clamp, lerp, smoothstep, sub, unapply, vec, yawed
from worlds.arrays import Floats

# A frame's pace: its speeds forward, to the left and up, and its rate of turn; the greatest forward
# speed of the moments round it; and how far it is a run, from 0 to 1.
FORWARD, LEFTWARD, UPWARD, TURNING, BRISK, RUNNING = range(6)
PACE = 6

WINDOW = 0.4  # s over which speeds are taken
BEHIND, AHEAD = 0.5, 0.8  # s round a frame, so that steps keep their beat while the speed changes
RUN_SPEED = 2.1  # m/s with the reference leg: a Froude number of 0.5
CHANGE_OF_GAIT = 0.8  # s from a walk to a run


@inline
def leg_scale(sizes: Proportions) -> float:
    return -(sizes.offsets[SHANK[0], 2] + sizes.offsets[FOOT[0], 2]) / REFERENCE_LEG


@inline
def frame_at(count: int, rate: float, time: float) -> int:
    return int(clamp(time * rate + 0.5, 0.0, count - 1.0))


@inner
def track_at(track: Floats, rate: float, time: float) -> tuple[Vec, float]:
    """The position and the heading at any time."""
    at = clamp(time * rate, 0.0, len(track) - 1.0)
    frame = min(int(at), len(track) - 2)
    a, b, share = track[frame], track[frame + 1], at - frame
    return lerp(vec(a, 0), vec(b, 0), share), a[3] + (b[3] - a[3]) * share


@inner
def blur(values: Floats, half: int, out: Floats) -> None:
    """A triangular filter that reaches `half` frames each side."""
    last = len(values) - 1
    for frame in range(last + 1):
        total = 0.0
        for k in range(-half, half + 1):
            total += values[min(max(frame + k, 0), last)] * (half + 1 - abs(k))
        out[frame] = total / (half + 1) ** 2


@kernel
def pace_of(sizes: Proportions, track: Floats, rate: float) -> Floats:
    """The pace of each frame."""
    count, pace = len(track), np.zeros((len(track), PACE))
    for frame in range(count):
        before, turned = track_at(track, rate, frame / rate - WINDOW / 2)
        after, turning = track_at(track, rate, frame / rate + WINDOW / 2)
        moved = unapply(yawed(track[frame, 3]), sub(after, before))
        for k in range(3):
            pace[frame, k] = moved[k] / WINDOW
        pace[frame, TURNING] = (turning - turned) / WINDOW
    threshold, half = RUN_SPEED * math.sqrt(leg_scale(sizes)), int(CHANGE_OF_GAIT / 2 * rate)
    for frame in range(count):
        for other in range(
            max(frame - int(BEHIND * rate), 0), min(frame + int(AHEAD * rate) + 1, count)
        ):
            pace[frame, BRISK] = max(pace[frame, BRISK], pace[other, FORWARD])
        if pace[frame, BRISK] > threshold:
            fast = 0
            for other in range(max(frame - half, 0), min(frame + half + 1, count)):
                fast += pace[other, FORWARD] > threshold
            pace[frame, RUNNING] = smoothstep(fast / (2 * half + 1))
    return pace

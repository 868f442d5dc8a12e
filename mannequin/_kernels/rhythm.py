"""What the body takes from its footsteps: the phase of the cycle, and the ground that bears it."""

import numpy as np

from mannequin._kernels.footholds import PITCH, Z
from mannequin._kernels.footsteps import ANCHOR, SIDE
from mannequin._kernels.strides import LAND, MOVES, PERIOD, stepped_rise
from mannequin._kernels.tracks import blur
from worlds._kernels.compile import inner, kernel
from worlds._kernels.vectors import (
    clamp,
    smoothstep,
)
from worlds.arrays import Floats
from worlds.footing import MAX_SLOPE

# A frame's rhythm: the phase of the cycle, from the left heel strike; how far the body is stepping
# at all, from 0 to 1; and the height of the ground that carries it.
PHASE, STEPPING, GROUND = range(3)

LAG_ON_STEPS, LAG_ON_SLOPES = 0.12, 0.05  # of a step's rise, by which the body rides lower
TIPTOE = 0.22  # of it, by which it rides higher up the steepest slope, where the heels rise early
STIRRING = 0.35  # s in which the body begins to sway, from standing quite still
GROUND_BLUR = 0.3  # s each side


@inner
def _riding(steps: Floats, n: int) -> float:
    """The height of the ground that carries the body over footstep n."""
    if n <= 1 or n == len(steps) - 1:
        return min(steps[max(n, 1) - 1, Z], steps[max(n, 1), Z])
    lag = 0.0
    for a, b in ((steps[n - 1], steps[n]), (steps[n], steps[n + 1])):
        if b[Z] != a[Z]:
            lag += LAG_ON_SLOPES * abs(b[Z] - a[Z])
            lag += (LAG_ON_STEPS - LAG_ON_SLOPES) * abs(stepped_rise(a, b))
    tiptoe = TIPTOE * smoothstep(-steps[n, PITCH] / MAX_SLOPE) ** 2
    return steps[n, Z] - 0.5 * lag + tiptoe * abs(steps[n + 1, Z] - steps[n, Z])


@kernel
def rhythm_of(steps: Floats, strides: Floats, rate: float, count: int) -> Floats:
    """The rhythm of each of `count` frames."""
    rhythm, ground, smooth = np.empty((count, 3)), np.empty(count), np.empty(count)
    riding = [_riding(steps, n) for n in range(len(steps))]
    n = over = 2
    for frame in range(count):
        time = frame / rate
        while n + 1 < len(steps) and strides[n, LAND] <= time:
            n += 1
        while over + 1 < len(steps) and steps[over, ANCHOR] <= time:
            over += 1
        phase = 0.5 * (steps[n, SIDE] + (time - strides[n, LAND]) / strides[n, PERIOD])
        stepping = 0.0
        for k in range(max(n - 2, 2), min(n + 2, len(steps))):
            u = (time - strides[k - 1, LAND]) / strides[k, PERIOD]
            earlier = u if k == 2 else (time - strides[k - 1, LAND]) / strides[k - 1, PERIOD]
            stepping += strides[k, MOVES] * (
                smoothstep(1.5 * earlier + 0.5) - smoothstep(1.5 * u - 1.0)
            )
        share = (time - steps[over - 1, ANCHOR]) / (steps[over, ANCHOR] - steps[over - 1, ANCHOR])
        ground[frame] = riding[over - 1] + (riding[over] - riding[over - 1]) * clamp(
            share, 0.0, 1.0
        )
        rhythm[frame, PHASE], rhythm[frame, STEPPING] = (
            phase % 1.0,
            clamp(stepping, 0.0, 1.0) * smoothstep(time / STIRRING),
        )
    blur(ground, int(GROUND_BLUR * rate), smooth)
    for frame in range(count):
        rhythm[frame, GROUND] = smooth[frame]
    return rhythm

"""The pelvis, the torso and the arms in sinusoids (Reich, Ko, Becket and Badler 1994, 4.2)."""

import math

import numpy as np

from mannequin._kernels.kinematics import bend_spine
from mannequin._kernels.rhythm import PHASE, STEPPING
from mannequin._kernels.tracks import FORWARD, RUNNING, leg_scale
from mannequin.anthropometry import Proportions
from mannequin.skeleton import (
    CHEST,
    DOF_COUNT,
    FIRST_DOF,
    FOREARM,
    LUMBAR,
    ROOT_YAW,
    UPPER_ARM,
)
from worlds._kernels.compile import inline, kernel
from worlds._kernels.vectors import clamp
from worlds.arrays import Floats

# A wave's row. The waves are the pelvis's x, y, z, roll, pitch and yaw; the torso's flexion, bend
# and twist; and the left shoulder's flexion and abduction and the left elbow's flexion.
AMPLITUDE, DISPLACEMENT, CYCLES, PEAK, BY_PACE = range(5)
TORSO, ARMS, WAVES = 6, 9, 12

FULL_PACE = 1.25  # m/s, with the reference leg, at which a walk's waves have their stated size
AT_EASE = (-0.05, 0.09, 0.2)  # rad: the shoulder and the elbow of someone standing


@inline
def _cosine(wave: Floats, phase: float) -> float:
    return math.cos(2.0 * math.pi * wave[CYCLES] * (phase - wave[PEAK]))


@inline
def _normal(waves: Floats, k: int, phase: float, stepping: float, pace: float, run: float) -> float:
    walk, running = waves[0, k], waves[1, k]
    value = walk[AMPLITUDE] * _cosine(walk, phase) * (stepping + walk[BY_PACE] * (pace - stepping))
    value += walk[DISPLACEMENT] * (stepping + walk[BY_PACE] * (abs(pace) - stepping))
    if run > 0.0:
        value += run * (
            running[AMPLITUDE] * _cosine(running, phase) + running[DISPLACEMENT] - value
        )
    return value


@kernel
def sway(sizes: Proportions, waves: Floats, style: Floats, pace: Floats, rhythm: Floats) -> Floats:
    """Poses without legs, whose root is given from where it would stand on the track.

    `waves` has those of a walk and of a run. `style` (9×2) adds an amplitude and a displacement to
    those of the pelvis and the torso.
    """
    size, q = leg_scale(sizes), np.zeros((len(pace), DOF_COUNT))
    for frame in range(len(pace)):
        pose, run = q[frame], pace[frame, RUNNING]
        phase, stepping = rhythm[frame, PHASE], rhythm[frame, STEPPING]
        going = stepping * clamp(pace[frame, FORWARD] / (FULL_PACE * math.sqrt(size)), -1.0, 1.4)
        for k in range(ARMS):
            value = _normal(waves, k, phase, stepping, going, run) * (size if k < 3 else 1.0)
            if style[k, AMPLITUDE]:
                value += style[k, AMPLITUDE] * _cosine(waves[0, k], phase) * stepping
            # A stance faces the way that it was asked to; in all else it keeps its style.
            value += style[k, DISPLACEMENT] * (stepping if k == ROOT_YAW else 1.0)
            if k < TORSO:
                pose[k] = value
            else:
                bend_spine(pose, LUMBAR, CHEST, k - TORSO, value)
        for side in range(2):
            for k in range(3):
                dof = FIRST_DOF[UPPER_ARM[side]] + k if k < 2 else FIRST_DOF[FOREARM[side]]
                swing = _normal(waves, ARMS + k, phase + 0.5 * side, stepping, going, run)
                pose[dof] = AT_EASE[k] + swing
    return q

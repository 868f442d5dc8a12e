"""The track that follows from single steps, and how the upper body is carried along it."""

import math

import numpy as np

from mannequin._kernels.footholds import YAW
from mannequin._kernels.footsteps import ANCHOR
from mannequin._kernels.kinematics import bend_spine
from mannequin.skeleton import CHEST, FIRST_DOF, FOREARM, HEAD, LUMBAR, NECK, ROOT_YAW, UPPER_ARM
from planners.agents._kernels.stepping import (
    ASIDE,
    BOW,
    DOWN,
    INTENT,
    KNEES,
    RUN,
    SIDLE,
    STEP,
    TUCK,
)
from worlds._kernels.compile import inline, kernel, leaf
from worlds._kernels.vectors import clamp, smoothstep
from worlds.arrays import Floats

ROUNDING = 0.3  # s each side, over which the corners of a track are rounded
MOST_TWIST, MOST_NOD = 0.95, 0.6  # rad of the neck and the head together
CRANING = 0.3  # of a bow, which the neck undoes
# Ducked, the arms are held by the flanks, where they meet neither the knees nor what is beside.
HELD_ARM, HOLDING = (-0.4, 0.09, 1.05), 0.85  # rad of flexion, abduction and elbow; share of that
FULL_DUCK = (0.08, 0.3)  # m of knees or rad of bow, from which they are
# Holding the hips back keeps the knees behind the toes, and a bow keeps the balance.
HIPS_BACK, SIDLING_BOW = 0.055, 0.13  # m, rad
STEADYING = 0.5  # of the torso's twist, which is given up in a narrow place
TUCKED = (0.065, 0.25)  # rad: less abduction, and more elbow, of an arm that is drawn in


@kernel
def carriage_of(steps: Floats, rate: float, count: int) -> Floats:
    """For `count` frames, rows with the columns of a step: the track in the first four, and the
    carriage. Halfway between two anchors the body is halfway between those feet."""
    half = int(ROUNDING * rate)
    sharp, smooth = np.zeros((count + 2 * half, STEP)), np.zeros((count, STEP))
    n = 2
    for row in range(len(sharp)):
        time = (row - half) / rate
        while n + 1 < len(steps) and 0.5 * (steps[n - 1, ANCHOR] + steps[n, ANCHOR]) <= time:
            n += 1
        a, b, c = steps[n - 2], steps[n - 1], steps[n]
        share = clamp((2.0 * time - a[ANCHOR] - b[ANCHOR]) / (c[ANCHOR] - a[ANCHOR]), 0.0, 1.0)
        for k in range(YAW + 1):
            sharp[row, k] = 0.5 * (a[k] + b[k] + share * (c[k] - a[k]))
        for k in range(RUN, STEP):
            sharp[row, k] = b[k] + share * (c[k] - b[k])
    for shift in range(2 * half + 1):
        weight = math.sin(math.pi * (shift + 1) / (2 * half + 2)) ** 2 / (half + 1)
        for frame in range(count):
            for k in range(STEP):
                smooth[frame, k] += weight * sharp[frame + shift, k]
    return smooth


@inline
def _total(q: Floats, first: int, last: int, axis: int) -> float:
    total = 0.0
    for body in range(first, last + 1):
        total += q[FIRST_DOF[body] + axis]
    return total


@leaf
def carry(carriage: Floats, q: Floats) -> None:
    """Add to a gait's poses the bow, the arms that go with it, and the gaze."""
    for frame in range(len(q)):
        pose, now = q[frame], carriage[frame]
        bow = now[BOW] + SIDLING_BOW * now[SIDLE]
        bend_spine(pose, LUMBAR, CHEST, 0, bow)
        held = HOLDING * smoothstep(max(now[KNEES] / FULL_DUCK[0], now[BOW] / FULL_DUCK[1]))
        bend_spine(pose, LUMBAR, CHEST, 2, -STEADYING * now[TUCK] * _total(pose, LUMBAR, CHEST, 2))
        for side in range(2):
            shoulder, elbow = FIRST_DOF[UPPER_ARM[side]], FIRST_DOF[FOREARM[side]]
            pose[elbow] += TUCKED[1] * now[TUCK] * (1.0 - now[SIDLE])
            pose[shoulder] += held * (HELD_ARM[0] - pose[shoulder])
            pose[shoulder + 1] += held * (HELD_ARM[1] - pose[shoulder + 1])
            pose[shoulder + 1] -= TUCKED[0] * now[TUCK]
            pose[elbow] += held * (HELD_ARM[2] - pose[elbow])
        nod, twist = _total(pose, NECK, HEAD, 0), _total(pose, NECK, HEAD, 2)
        wanted = nod + now[DOWN] - CRANING * bow
        bend_spine(pose, NECK, HEAD, 0, clamp(wanted, -MOST_NOD, MOST_NOD) - nod)
        facing = pose[ROOT_YAW] - now[YAW] + _total(pose, LUMBAR, HEAD, 2)
        wanted = twist + now[ASIDE] - now[INTENT] * facing
        bend_spine(pose, NECK, HEAD, 2, clamp(wanted, -MOST_TWIST, MOST_TWIST) - twist)

"""The track that follows from single steps, and how the upper body is carried along it."""

import math

import numpy as np

from mannequin._kernels.footholds import YAW
from mannequin._kernels.footsteps import ANCHOR
from mannequin._kernels.kinematics import bend_spine
from mannequin.skeleton import CHEST, FIRST_DOF, FOREARM, HEAD, LUMBAR, NECK, ROOT_YAW, UPPER_ARM
from planners._kernels.stepping import ASIDE, BOW, DOWN, INTENT, KNEES, RUN, STEP, TUCK
from worlds._kernels.compile import inline, kernel, leaf
from worlds._kernels.vectors import clamp
from worlds.arrays import Floats

ROUNDING = 0.3  # s each side, over which the corners of a track are rounded
MOST_TWIST, MOST_NOD = 0.95, 0.6  # rad of the neck and the head together
CRANING = 0.3  # of a bow, which the neck undoes
ARMS_HANG = 0.55  # of a bow, by which the shoulders flex
ELBOWS_OUT, ELBOWS_BENT = 0.5, 3.0  # rad for each metre of crouch: the hands keep off the knees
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
        bend_spine(pose, LUMBAR, CHEST, 0, now[BOW])
        for side in range(2):
            shoulder = FIRST_DOF[UPPER_ARM[side]]
            pose[shoulder] += ARMS_HANG * now[BOW] - now[KNEES]
            pose[shoulder + 1] += ELBOWS_OUT * now[KNEES] - TUCKED[0] * now[TUCK]
            pose[FIRST_DOF[FOREARM[side]]] += ELBOWS_BENT * now[KNEES] + TUCKED[1] * now[TUCK]
        nod, twist = _total(pose, NECK, HEAD, 0), _total(pose, NECK, HEAD, 2)
        wanted = nod + now[DOWN] - CRANING * now[BOW]
        bend_spine(pose, NECK, HEAD, 0, clamp(wanted, -MOST_NOD, MOST_NOD) - nod)
        facing = pose[ROOT_YAW] - now[YAW] + _total(pose, LUMBAR, HEAD, 2)
        wanted = twist + now[ASIDE] - now[INTENT] * facing
        bend_spine(pose, NECK, HEAD, 2, clamp(wanted, -MOST_TWIST, MOST_TWIST) - twist)

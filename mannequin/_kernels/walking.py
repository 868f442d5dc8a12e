"""The walking body over its footsteps: sinusoids for the pelvis and torso, IK for the legs."""

import math

import numpy as np

from mannequin._kernels.footsteps import (
    ARC,
    HEEL_ROCK,
    LIFT,
    PERIOD,
    SIDE,
    SWING,
    Z,
    foot_at,
    forward_speed,
    leg_scale,
    track_at,
)
from mannequin._kernels.kinematics import place_bodies
from mannequin._kernels.limbs import solve_leg
from mannequin.anthropometry import REFERENCE_LEG, Proportions
from mannequin.skeleton import (
    BODY_COUNT,
    CHEST,
    FIRST_DOF,
    FOREARM,
    HEAD,
    LUMBAR,
    NECK,
    PELVIS,
    THIGH,
    UPPER_ARM,
)
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import (
    add,
    apply,
    clamp,
    from_euler,
    put,
    put_rot,
    rot,
    smoothstep,
    sub,
    vec,
    yawed,
)
from worlds.arrays import Bools, Floats

# A wave's row; the rows are the pelvis's x, y, z, roll, pitch and yaw, the torso's flexion, bend
# and twist, and the arms' swing.
AMPLITUDE, DISPLACEMENT, CYCLES, PEAK, BY_PACE = range(5)
TORSO, ARMS = 6, 9

FULL_PACE = 1.2  # m/s, with the reference leg, at which the waves have their stated size
LEG_USED = 0.996  # of its length, at most: the knee keeps 10 degrees and never snaps straight
SMOOTHING = 0.1  # s, each side, over which the pelvis anticipates the reach of the legs
GAZE_AHEAD, GAZE_SHARE = 0.5, 0.25  # s; of the coming turn, for the neck and for the head
ARM_ABDUCTION, ELBOW_AT_EASE = 0.09, 0.2  # rad


@inline
def _wave(wave: Floats, phase: float, stepping: float, pace: float) -> float:
    swing = wave[AMPLITUDE] * math.cos(2.0 * math.pi * wave[CYCLES] * (phase - wave[PEAK]))
    return (swing + wave[DISPLACEMENT]) * (pace if wave[BY_PACE] else stepping)


@inner
def _rhythm(steps: Floats, n: int, time: float) -> tuple[float, float, float]:
    """During step n: the phase of the cycle, from the left toe-off; how far the body is stepping
    at all, from 0 to 1; and the height of the ground that carries it."""
    step = steps[n]
    phase = 0.5 * (step[SIDE] + (time - step[LIFT]) / step[PERIOD])
    stepping, ground = 0.0, steps[max(n - 3, 0), Z]
    for k in range(max(n - 2, 1), min(n + 2, len(steps))):
        if k < 2:
            ground = 0.5 * (steps[0, Z] + steps[1, Z])
            continue
        u = (time - steps[k, LIFT]) / steps[k, PERIOD]
        if not math.isnan(steps[k, ARC]):
            stepping += smoothstep(2.0 * u + 0.8) - smoothstep(2.0 * u - 1.2)
        # The body sinks before a foot lands lower, and rises after one has landed higher.
        delay = 0.5 if steps[k, Z] > steps[k - 1, Z] else 0.0
        ground += (steps[k, Z] - ground) * smoothstep((u - delay) / 0.9)
    return phase, min(stepping, 1.0), ground


@inner
def _upper_body(q: Floats, waves: Floats, phase: float, stepping: float, pace: float) -> None:
    for axis in range(3):
        share = _wave(waves[TORSO + axis], phase, stepping, pace) / 3.0
        for body in range(LUMBAR, CHEST + 1):
            q[FIRST_DOF[body] + axis] = share
    for side in range(2):
        swing = _wave(waves[ARMS], phase + 0.5 * side, stepping, pace)
        q[FIRST_DOF[UPPER_ARM[side]]] = swing - 0.25 * ELBOW_AT_EASE
        q[FIRST_DOF[UPPER_ARM[side]] + 1] = ARM_ABDUCTION
        q[FIRST_DOF[FOREARM[side]]] = ELBOW_AT_EASE + 0.25 * pace + 0.5 * swing


@inner
def _headroom(sizes: Proportions, q: Floats, feet: Floats) -> float:
    """How far the pelvis could rise before a leg is too straight; negative if it must sink."""
    leg, spare = LEG_USED * REFERENCE_LEG * leg_scale(sizes), np.inf
    for side in range(2):
        hip = add(
            vec(q, 0), apply(from_euler(q[3], q[4], q[5]), vec(sizes.offsets[THIGH[side]], 0))
        )
        x, y, z = sub(hip, vec(feet[side], 0))
        spare = min(spare, math.sqrt(max(leg**2 - x**2 - y**2, 0.0)) - z)
    return spare


@inner
def _sink(q: Floats, spare: Floats, lowest: Floats, half: int) -> None:
    """Lower the pelvis by a smooth curve that is nowhere above `spare`: erode, then blur."""
    last = len(q) - 1
    for frame in range(last + 1):
        lowest[frame] = 0.0
        for other in range(max(frame - half, 0), min(frame + half, last) + 1):
            lowest[frame] = min(lowest[frame], spare[other])
    for frame in range(last + 1):
        for k in range(-half, half + 1):
            q[frame, 2] += (
                lowest[min(max(frame + k, 0), last)] * (half + 1 - abs(k)) / (half + 1) ** 2
            )


@kernel
def animate(
    sizes: Proportions,
    hip_height: float,
    waves: Floats,
    track: Floats,
    rate: float,
    steps: Floats,
    q: Floats,
    contact: Bools,
) -> None:
    """Fill `q` (F×53, zeroed) and `contact` (F×2)."""
    count, size = len(track), leg_scale(sizes)
    feet, spare = np.empty((count, 2, 12)), np.empty(count)
    standing = hip_height - (1.0 - LEG_USED) * REFERENCE_LEG * size
    current, moving = 2, np.empty(2, np.int64)
    moving[int(steps[2, SIDE])], moving[int(steps[3, SIDE])] = 2, 3
    for frame in range(count):
        time, pose = frame / rate, q[frame]
        while current + 1 < len(steps) and steps[current + 1, LIFT] <= time:
            current += 1
        for side in range(2):
            n = moving[side]
            flat_again = steps[n, LIFT] + (SWING + HEEL_ROCK) * steps[n, PERIOD]
            if time > flat_again and n + 2 < len(steps):
                n = moving[side] = n + 2
            ankle, turn, contact[frame, side] = foot_at(sizes, steps[n - 2], steps[n], time)
            put(feet[frame, side], 0, ankle)
            put_rot(feet[frame, side], 3, turn)
        phase, stepping, ground = _rhythm(steps, current, time)
        pace = stepping * forward_speed(track, rate, time, 0.4) / (FULL_PACE * math.sqrt(size))
        for k in range(6):
            pose[k] = _wave(waves[k], phase, stepping, pace) * (size if k < 3 else 1.0)
        x, y, _, heading = track[frame, 0], track[frame, 1], track[frame, 2], track[frame, 3]
        put(pose, 0, add((x, y, ground + standing), apply(yawed(heading), vec(pose, 0))))
        pose[5] += heading
        _upper_body(pose, waves, phase, stepping, pace)
        coming = clamp(track_at(track, rate, time + GAZE_AHEAD)[1] - heading, -1.0, 1.0)
        pose[FIRST_DOF[NECK] + 2] = pose[FIRST_DOF[HEAD] + 2] = GAZE_SHARE * coming * stepping
        spare[frame] = _headroom(sizes, pose, feet[frame])
    _sink(q, spare, np.empty(count), int(SMOOTHING * rate + 0.5))
    frames = np.empty((BODY_COUNT, 12))
    for frame in range(count):
        place_bodies(sizes, q[frame], frames, PELVIS, PELVIS)
        for side in range(2):
            foot = feet[frame, side]
            solve_leg(sizes, q[frame], frames, side, vec(foot, 0), rot(foot, 3))

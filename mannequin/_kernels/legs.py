"""Joining the pelvis to the feet, so that no knee snaps straight and no ankle passes its limits."""

import math

import numpy as np

from mannequin._kernels.feet import FLAT, SWUNG
from mannequin._kernels.kinematics import place_bodies
from mannequin._kernels.limbs import solve_leg
from mannequin._kernels.tracks import RUNNING, blur, leg_scale
from mannequin.anthropometry import REFERENCE_LEG, Proportions
from mannequin.skeleton import BODY_COUNT, FIRST_DOF, FOOT, LOWER, PELVIS, THIGH, UPPER
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    clamp,
    from_euler,
    lerp,
    norm,
    put,
    rot,
    sub,
    turned,
    vec,
)
from worlds.arrays import Bools, Floats

LEG_USED = 0.998  # of its length, at most: the knee keeps 7 degrees
# Near straight, a small change of a leg's length is a large turn of its knee. So a leg whose length
# peaks sharply is kept more bent: enough for this acceleration of the knee, and at most this much.
KNEE_ACCELERATION, MOST_SOFTENING = 180.0, 0.55  # rad/s², rad
GLANCE = 1.0 / 30.0  # s each side, over which that sharpness is taken
SMOOTHING = 0.1  # s each side, over which the pelvis anticipates the reach of the legs
RUNNER_SLACK = 0.6  # of the leg, in mid-swing: a runner's foot yields, and not the pelvis
RUNNER_USED, RUNNER_GIVE = 0.983, 0.04  # of the leg: a runner's knee keeps 21°; it yields this soon
ANKLE_GIVE = 0.05  # rad short of its limits, from where an ankle moves the foot instead


@inline
def _airborne(foot: Floats) -> float:
    return 4.0 * foot[SWUNG] * (1.0 - foot[SWUNG])


@inline
def _used(run: float) -> float:
    return LEG_USED + (RUNNER_USED - LEG_USED) * min(3.0 * run, 1.0)


@inline
def _softly(value: float, limit: float, give: float) -> float:
    """`value` until it is within `give` of an upper limit, which it then only approaches."""
    past = value - limit + give
    return value if past <= 0.0 else limit - give + give * math.tanh(past / give)


@inline
def _ankle(foot: Floats, hip: Vec, leg: float, run: float) -> Vec:
    """Where the ankle goes, once a runner's swinging foot has been drawn within reach."""
    if run == 0.0 or foot[SWUNG] == 0.0:
        return vec(foot, 0)
    used = norm(sub(vec(foot, 0), hip)) / leg
    drawn = _softly(used, RUNNER_USED - 0.005, RUNNER_GIVE) - used
    drawn = min(drawn * min(4.0 * run, 1.0) * min(2.0 * _airborne(foot), 1.0), _used(run) - used)
    return lerp(hip, vec(foot, 0), 1.0 + drawn / used)


@inner
def _sink(spare: Floats, half: int, lowest: Floats, sunk: Floats) -> None:
    """A smooth curve that is nowhere less than the lack of reach: erode, then blur."""
    for frame in range(len(spare)):
        lowest[frame] = 0.0
        for other in range(max(frame - half, 0), min(frame + half + 1, len(spare))):
            lowest[frame] = max(lowest[frame], -spare[other])
    blur(lowest, half, sunk)


@inner
def _spare(hips: Floats, feet: Floats, reach: Floats, slack: float) -> float:
    """How far the hips could rise before a leg is past its `reach`; negative if they must sink."""
    spare = np.inf
    for side in range(2):
        leg = reach[side] + slack * _airborne(feet[side])
        x, y, z = sub(vec(hips[side], 0), vec(feet[side], 0))
        spare = min(spare, math.sqrt(max(leg**2 - x**2 - y**2, 0.0)) - z)
    return spare


@inner
def _rocked(
    sizes: Proportions, q: Floats, frames: Floats, side: int, ankle: Vec, axes: Rot, pitch: float
) -> Vec:
    """Solve a leg with its foot rocked onto the toe, or back onto the heel; gives the ankle's
    place. Either lifts the foot, so neither can press it into the ground."""
    pivot = vec(sizes.capsules[FOOT[0]], 3 if pitch > 0.0 else 0)
    turn = turned(axes, 1, pitch)
    moved = add(ankle, sub(apply(axes, pivot), apply(turn, pivot)))
    solve_leg(sizes, q, frames, side, moved, turn)
    return moved


@inner
def _reach(sizes: Proportions, q: Floats, frames: Floats, side: int, ankle: Vec, axes: Rot) -> Vec:
    """Solve one leg. Gives the ankle's place, which is `ankle` unless the foot had to rock."""
    dof, moved = FIRST_DOF[FOOT[side]], ankle
    solve_leg(sizes, q, frames, side, ankle, axes)
    angle, spare = q[dof], 0.1 * ANKLE_GIVE
    wanted = -_softly(
        -_softly(angle, UPPER[dof] - spare, ANKLE_GIVE), -LOWER[dof] - spare, ANKLE_GIVE
    )
    before, pitch = 0.0, angle - wanted
    for _ in range(6 if abs(pitch) > 1e-7 else 0):  # The secant method.
        moved = _rocked(sizes, q, frames, side, ankle, axes, pitch)
        if abs(q[dof] - wanted) < 1e-5:
            break
        slope = min((q[dof] - angle) / (pitch - before), -0.2)
        before, angle, pitch = pitch, q[dof], pitch + (wanted - q[dof]) / slope
    return moved


@kernel
def join_legs(
    sizes: Proportions, rate: float, pace: Floats, feet: Floats, q: Floats, contact: Bools
) -> None:
    """Lower the pelvis to within the legs' reach, and solve them. The first round shows where a
    knee would snap, and the second keeps it more bent there."""
    count, leg = len(q), REFERENCE_LEG * leg_scale(sizes)
    half, glance = int(SMOOTHING * rate + 0.5), int(GLANCE * rate + 0.5)
    hips, reach, lengths = np.empty((count, 2, 3)), np.empty((count, 2)), np.empty((count, 2))
    spare, lowest, sunk = np.empty(count), np.empty(count), np.empty(count)
    heights, frames = np.empty(count), np.empty((BODY_COUNT, 12))
    for frame in range(count):
        pose, heights[frame] = q[frame], q[frame, 2]
        pelvis = from_euler(pose[3], pose[4], pose[5])
        for side in range(2):
            hip = add(vec(pose, 0), apply(pelvis, vec(sizes.offsets[THIGH[side]], 0)))
            put(hips[frame, side], 0, hip)
            reach[frame, side] = _used(pace[frame, RUNNING]) * leg
    for second in range(2):
        for frame in range(count):
            for side in range(2 * second):
                before, after = max(frame - glance, 0), min(frame + glance, count - 1)
                peak = 2.0 * lengths[frame, side] - lengths[before, side] - lengths[after, side]
                sine = peak * (rate / glance) ** 2 / (0.5 * leg * KNEE_ACCELERATION)
                sine = clamp(sine, 0.0, math.sin(0.5 * MOST_SOFTENING))
                reach[frame, side] = min(reach[frame, side], leg * math.sqrt(1.0 - sine * sine))
            slack = RUNNER_SLACK * leg * pace[frame, RUNNING]
            spare[frame] = _spare(hips[frame], feet[frame], reach[frame], slack)
        _sink(spare, half, lowest, sunk)
        for frame in range(count):
            q[frame, 2] = heights[frame] - sunk[frame]
            place_bodies(sizes, q[frame], frames, PELVIS, PELVIS)
            for side in range(2):
                foot, hip = (
                    feet[frame, side],
                    sub(vec(hips[frame, side], 0), (0.0, 0.0, sunk[frame])),
                )
                ankle = _ankle(foot, hip, leg, pace[frame, RUNNING])
                moved = _reach(sizes, q[frame], frames, side, ankle, rot(foot, 3))
                lengths[frame, side] = norm(sub(moved, hip))
                contact[frame, side] = moved == ankle and foot[FLAT] > 0.0

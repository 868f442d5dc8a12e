"""The whole body over its moving feet: its bearing, its gaze, and the legs that join the two."""

import math

import numpy as np

from mannequin._kernels.kinematics import place_bodies
from mannequin._kernels.limbs import solve_leg
from mannequin._kernels.strides import FLAT, GROUND, STEPPING, SWUNG
from mannequin._kernels.tracks import (
    FORWARD,
    LEFTWARD,
    RUNNING,
    TURNING,
    UPWARD,
    blur,
    leg_scale,
    track_at,
)
from mannequin._kernels.waves import bend_spine
from mannequin.anthropometry import REFERENCE_LEG, Proportions
from mannequin.skeleton import (
    BODY_COUNT,
    CHEST,
    FIRST_DOF,
    FOOT,
    HEAD,
    LOWER,
    LUMBAR,
    NECK,
    PELVIS,
    THIGH,
    UPPER,
    UPPER_ARM,
)
from worlds._kernels.compile import inline, inner, kernel, leaf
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
    yawed,
)
from worlds.arrays import Bools, Floats

GRAVITY = 9.81  # m/s²
LEG_USED = 0.998  # of its length, at most: the knee keeps 7 degrees and never snaps straight
SMOOTHING = 0.1  # s, each side, over which the pelvis anticipates the reach of the legs
RUNNER_SLACK, RUNNER_FOLD = 0.6, 0.02  # of the leg, in mid-swing: the foot yields, not the pelvis
ANKLE_GIVE = 0.05  # rad short of its limits, from where an ankle moves the foot instead

# For each metre of crouch, the pelvis sits back (m) and pitches, and the trunk bends (rad).
SITTING, STOOPING, BOWING = 0.45, 0.9, 0.4
INTO_THE_HILL = 0.5  # rad of forward lean for each m/s of climbing
GAZE_AHEAD = 0.7  # s
GAZE_ASIDE, GAZE_DOWN = 2.0, 1.0  # rad for each m/s to the side; up or down
MOST_GAZE, MOST_NOD = 0.9, 0.6  # rad


@inline
def _leg(sizes: Proportions) -> float:
    return REFERENCE_LEG * leg_scale(sizes)


@inline
def _hip(sizes: Proportions, q: Floats, pelvis: Rot, side: int) -> Vec:
    return add(vec(q, 0), apply(pelvis, vec(sizes.offsets[THIGH[side]], 0)))


@inner
def _look(q: Floats, aside: float, down: float) -> None:
    """Turn the head `aside` and `down` from the heading, whatever the trunk does under it."""
    pitch, roll, yaw = q[4], q[3], q[5]
    for body in range(LUMBAR, HEAD + 1):
        first = FIRST_DOF[body]
        pitch, roll, yaw = pitch + q[first], roll + q[first + 1], yaw + q[first + 2]
    bend_spine(q, NECK, HEAD, 0, clamp(down - 0.6 * pitch, -0.5 * MOST_NOD, MOST_NOD))
    bend_spine(q, NECK, HEAD, 1, clamp(-0.7 * roll, -MOST_NOD, MOST_NOD))
    bend_spine(q, NECK, HEAD, 2, clamp(aside - yaw, -MOST_GAZE, MOST_GAZE))


@leaf
def bear(
    standing: float,
    track: Floats,
    rate: float,
    crouch: Floats,
    pace: Floats,
    rhythm: Floats,
    q: Floats,
) -> None:
    """Add the crouch, the leans and the gaze to poses from `sway`, and put them on the track."""
    for frame in range(len(q)):
        pose, now, low = q[frame], pace[frame], crouch[frame]
        stepping, heading = rhythm[frame, STEPPING], track[frame, 3]
        pose[0] -= SITTING * low
        pose[3] -= now[RUNNING] * now[FORWARD] * now[TURNING] / GRAVITY
        forward = STOOPING * low + INTO_THE_HILL * max(now[UPWARD], 0.0) * stepping
        pose[4] += forward
        bend_spine(pose, LUMBAR, CHEST, 0, BOWING * low)
        for side in range(2):  # The arms still hang.
            pose[FIRST_DOF[UPPER_ARM[side]]] += forward + BOWING * low
        coming = track_at(track, rate, frame / rate + GAZE_AHEAD)[1] - heading
        aside = stepping * (coming + GAZE_ASIDE * now[LEFTWARD])
        _look(pose, MOST_GAZE * math.tanh(aside / MOST_GAZE), GAZE_DOWN * abs(now[UPWARD]))
        over = (track[frame, 0], track[frame, 1], rhythm[frame, GROUND] + standing - low)
        put(pose, 0, add(over, apply(yawed(heading), vec(pose, 0))))
        pose[5] += heading


@inline
def _airborne(foot: Floats) -> float:
    return 4.0 * foot[SWUNG] * (1.0 - foot[SWUNG])


@inner
def _headroom(sizes: Proportions, q: Floats, feet: Floats, run: float) -> float:
    """How far the pelvis could rise before a leg is too straight; negative if it must sink."""
    pelvis, spare = from_euler(q[3], q[4], q[5]), np.inf
    for side in range(2):
        leg = _leg(sizes) * (LEG_USED + RUNNER_SLACK * run * _airborne(feet[side]))
        x, y, z = sub(_hip(sizes, q, pelvis, side), vec(feet[side], 0))
        spare = min(spare, math.sqrt(max(leg**2 - x**2 - y**2, 0.0)) - z)
    return spare


@inner
def _rocked(
    sizes: Proportions, q: Floats, frames: Floats, side: int, ankle: Vec, axes: Rot, pitch: float
) -> float:
    """Solve a leg with its foot rocked onto the toe, or back onto the heel; gives the ankle's
    dorsiflexion. Either lifts the foot, so neither can press it into the ground."""
    pivot = vec(sizes.capsules[FOOT[0]], 3 if pitch > 0.0 else 0)
    turn = turned(axes, 1, pitch)
    solve_leg(sizes, q, frames, side, add(ankle, sub(apply(axes, pivot), apply(turn, pivot))), turn)
    return q[FIRST_DOF[FOOT[side]]]


@inner
def _reach(
    sizes: Proportions, q: Floats, frames: Floats, side: int, foot: Floats, run: float
) -> bool:
    """Solve one leg. Gives false if the foot had to rock to spare the ankle."""
    ankle, axes, dof = vec(foot, 0), rot(foot, 3), FIRST_DOF[FOOT[side]]
    if run > 0.0 and foot[SWUNG] > 0.0:
        hip = _hip(sizes, q, rot(frames[PELVIS], 3), side)
        leg = _leg(sizes) * (LEG_USED - RUNNER_FOLD * run * _airborne(foot))
        ankle = lerp(hip, ankle, min(leg / norm(sub(ankle, hip)), 1.0))
    angle = _rocked(sizes, q, frames, side, ankle, axes, 0.0)
    easy = clamp(angle, LOWER[dof] + ANKLE_GIVE, UPPER[dof] - ANKLE_GIVE)
    if angle == easy:
        return True
    wanted = easy + 0.9 * ANKLE_GIVE * math.tanh((angle - easy) / (0.9 * ANKLE_GIVE))
    before, pitch = 0.0, angle - wanted
    for _ in range(5):  # The secant method.
        reached = _rocked(sizes, q, frames, side, ankle, axes, pitch)
        if abs(reached - wanted) < 1e-5:
            break
        slope = min((reached - angle) / (pitch - before), -0.2)
        before, angle, pitch = pitch, reached, pitch + (wanted - reached) / slope
    return False


@kernel
def join_legs(
    sizes: Proportions, rate: float, pace: Floats, feet: Floats, q: Floats, contact: Bools
) -> Floats:
    """Lower the pelvis to within the legs' reach, and solve them; gives how far it sank.

    It sinks along a smooth curve that is nowhere too high: the spare reach, eroded and blurred.
    """
    count, half = len(q), int(SMOOTHING * rate + 0.5)
    spare, lowest, frames = np.empty(count), np.zeros(count), np.empty((BODY_COUNT, 12))
    for frame in range(count):
        spare[frame] = _headroom(sizes, q[frame], feet[frame], pace[frame, RUNNING])
    for frame in range(count):
        for other in range(max(frame - half, 0), min(frame + half + 1, count)):
            lowest[frame] = max(lowest[frame], -spare[other])
    sunk = spare
    blur(lowest, half, sunk)
    for frame in range(count):
        q[frame, 2] -= sunk[frame]
        place_bodies(sizes, q[frame], frames, PELVIS, PELVIS)
        for side in range(2):
            foot = feet[frame, side]
            easy = _reach(sizes, q[frame], frames, side, foot, pace[frame, RUNNING])
            contact[frame, side] = easy and foot[FLAT] > 0.0
    return sunk

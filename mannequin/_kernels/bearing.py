"""The bearing of the body on its track: its crouch, its leans and its gaze."""

import math

from mannequin._kernels.kinematics import bend_spine
from mannequin._kernels.rhythm import GROUND, STEPPING
from mannequin._kernels.tracks import (
    FORWARD,
    LEFTWARD,
    RUNNING,
    TURNING,
    UPWARD,
    track_at,
)
from mannequin.skeleton import (
    CHEST,
    FIRST_DOF,
    HEAD,
    LUMBAR,
    NECK,
    UPPER_ARM,
)
from worlds._kernels.compile import inner, leaf
from worlds._kernels.vectors import (
    add,
    apply,
    clamp,
    put,
    vec,
    yawed,
)
from worlds.arrays import Floats

GRAVITY = 9.81  # m/s²

# For each metre of crouch, the pelvis sits back (m) and pitches, and the trunk bends (rad).
SITTING, STOOPING, BOWING = 0.85, 1.5, 0.5
INTO_THE_HILL = 0.7  # rad of forward lean for each m/s of climbing
GAZE_AHEAD = 0.7  # s
GAZE_ASIDE, GAZE_DOWN = 2.0, 1.0  # rad for each m/s to the side; up or down
MOST_GAZE, MOST_NOD = 0.9, 0.6  # rad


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

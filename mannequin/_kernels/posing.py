"""From where the trunk, the feet and the hands are to the angles of the limbs."""

import math

import numpy as np

from mannequin._kernels.kinematics import place_bodies
from mannequin._kernels.legs import LEG_USED, _softly
from mannequin._kernels.limbs import _angles_yxz, _solve, _write, solve_arm
from mannequin.anthropometry import Proportions
from mannequin.skeleton import (
    BODY_COUNT,
    CHEST,
    CLAVICLE,
    DOF_COUNT,
    FIRST_DOF,
    FOOT,
    FOREARM,
    HAND,
    PELVIS,
    SHANK,
    THIGH,
    UPPER_ARM,
)
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.queries import top_under
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    lerp,
    norm,
    relative,
    rot,
    sub,
    turned,
    vec,
    yawed,
)
from worlds.arrays import Floats

# A limb's part of a row: the front end of the foot's or the hand's capsule; its rotation,
# Rz(yaw) Rx(roll) Ry(pitch), from lying flat; the knee's or the elbow's swivel to the left; and for
# an arm, the share by which it obeys all that and not its own angles. A leg has there the metres
# short of its reach from where the pelvis yields, so that the knee does not snap straight.
X, Y, Z, YAW, ROLL, PITCH, SWIVEL, PLACED = range(8)
GIVE = PLACED
LIMB = 8
# A row: a pose without its legs, then the left and the right foot, then the hands.
FEET, HANDS, ROW = DOF_COUNT, DOF_COUNT + 2 * LIMB, DOF_COUNT + 4 * LIMB

ARM_USED, ARM_GIVE = (
    0.995,
    0.025,
)  # of an arm's length: at most; short of that, from where it yields


@inline
def _axes(limb: Floats) -> Rot:
    return turned(turned(yawed(limb[YAW]), 0, limb[ROLL]), 1, limb[PITCH])


@inline
def _ankle(sizes: Proportions, limb: Floats) -> Vec:
    return sub(vec(limb, X), apply(_axes(limb), vec(sizes.capsules[FOOT[0]], 3)))


@inline
def _joint(sizes: Proportions, parent: Floats, body: int) -> Vec:
    return add(vec(parent, 0), apply(rot(parent, 3), vec(sizes.offsets[body], 0)))


@inner
def _legs(sizes: Proportions, row: Floats, q: Floats, frames: Floats) -> None:
    """Lower the pelvis to within reach of both feet, and solve the legs."""
    leg, sunk = -LEG_USED * (sizes.offsets[SHANK[0], 2] + sizes.offsets[FOOT[0], 2]), 0.0
    place_bodies(sizes, q, frames, PELVIS, PELVIS)
    for side in range(2):
        limb = row[FEET + side * LIMB :]
        x, y, z = sub(_joint(sizes, frames[PELVIS], THIGH[side]), _ankle(sizes, limb))
        highest = math.sqrt(max(leg**2 - x**2 - y**2, 0.0))
        sunk = z - _softly(z - sunk, highest, max(limb[GIVE], 1e-12))
    q[2] -= sunk
    frames[PELVIS, 2] -= sunk
    for side in range(2):
        limb = row[FEET + side * LIMB :]
        ankle, across = _ankle(sizes, limb), yawed(limb[YAW])[1]
        shank, _ = _solve(sizes, q, frames[PELVIS], THIGH[side], ankle, across, limb[SWIVEL])
        _write(q, FOOT[side], _angles_yxz(relative(shank, _axes(limb))))


@inner
def _arm(sizes: Proportions, row: Floats, q: Floats, frames: Floats, side: int) -> None:
    """Lay a hand palm down, or stretch toward its place if that is too far."""
    limb, outward = row[HANDS + side * LIMB :], 1.0 - 2.0 * side
    place_bodies(sizes, q, frames, PELVIS + 1, CHEST)
    place_bodies(sizes, q, frames, CLAVICLE[side], CLAVICLE[side])
    hand = turned(turned(_axes(limb), 1, -0.5 * math.pi), 2, -0.5 * math.pi * outward)
    wrist = sub(vec(limb, X), apply(hand, vec(sizes.capsules[HAND[side]], 3)))
    shoulder = _joint(sizes, frames[CLAVICLE[side]], UPPER_ARM[side])
    used = -norm(sub(wrist, shoulder)) / (sizes.offsets[FOREARM[0], 2] + sizes.offsets[HAND[0], 2])
    wrist = lerp(shoulder, wrist, _softly(used, ARM_USED, ARM_GIVE) / used)
    solve_arm(sizes, q, frames, side, wrist, hand, outward * limb[SWIVEL])
    for dof in range(FIRST_DOF[UPPER_ARM[side]], FIRST_DOF[HAND[side] + 1]):
        q[dof] = row[dof] + limb[PLACED] * (q[dof] - row[dof])


@kernel
def poses_of(sizes: Proportions, rows: Floats) -> Floats:
    """The poses (F×53) of F rows."""
    q, frames = np.empty((len(rows), DOF_COUNT)), np.empty((BODY_COUNT, 12))
    for frame in range(len(rows)):
        for dof in range(DOF_COUNT):
            q[frame, dof] = rows[frame, dof]
        _legs(sizes, rows[frame], q[frame], frames)
        for side in range(2):
            if rows[frame, HANDS + side * LIMB + PLACED] > 0.0:
                _arm(sizes, rows[frame], q[frame], frames, side)
    return q


@leaf
def rest_balls(index: Index, balls: Floats, reach: float) -> None:
    """Lay balls (N×4: a centre and a radius) on the highest ground within `reach` of their
    bottoms. Where there is none, the height becomes -inf."""
    for n in range(len(balls)):
        x, y, bottom = balls[n, 0], balls[n, 1], balls[n, 2] - balls[n, 3]
        top, normal = top_under(index, x, y, bottom - reach, bottom + reach)
        balls[n, 2] = top + balls[n, 3] / normal[2]

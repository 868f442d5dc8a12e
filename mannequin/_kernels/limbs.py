"""Analytic inverse kinematics of a limb with 7 degrees of freedom (Tolani, Goswami, Badler 2000).

Given the pose of the hand or foot, the elbow or knee is free to move on a circle round the line
through both ends. The swivel angle picks the point: 0 keeps the hinge across the body, and
positive angles move it outward. Both functions write the limb's angles into `q`, and need only
the frame of the limb's parent to be current.
"""

import math

from mannequin.anthropometry import Proportions
from mannequin.skeleton import (
    CHEST,
    CLAVICLE,
    DOF_SIGN,
    FIRST_DOF,
    PELVIS,
    THIGH,
    UPPER_ARM,
)
from worlds._kernels.compile import inline, inner
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    clamp,
    cross,
    dot,
    norm,
    relative,
    rot,
    scale,
    sub,
    turned,
    unit,
    vec,
)
from worlds.arrays import Floats


@inline
def _write(q: Floats, body: int, angles: Vec) -> None:
    first = FIRST_DOF[body]
    for k in range(3):
        q[first + k] = DOF_SIGN[first + k] * angles[k]


@inline
def _angles_yxz(r: Rot) -> Vec:
    tilt = math.asin(clamp(-r[2][1], -1.0, 1.0))
    return (math.atan2(r[2][0], r[2][2]), tilt, math.atan2(r[0][1], r[1][1]))


@inline
def _angles_zxy(r: Rot) -> Vec:
    tilt = math.asin(clamp(r[1][2], -1.0, 1.0))
    return (math.atan2(-r[1][0], r[1][1]), tilt, math.atan2(-r[0][2], r[2][2]))


@inner
def _solve(
    sizes: Proportions, q: Floats, parent: Floats, body: int, end: Vec, across: Vec, swivel: float
) -> tuple[Rot, float]:
    """Set the first two joints; gives the lower segment's rotation and the share of reach used."""
    upper, lower = -sizes.offsets[body + 1, 2], -sizes.offsets[body + 2, 2]
    fold = DOF_SIGN[FIRST_DOF[body + 1]]  # knees fold backward (+1) and elbows forward (-1)
    line = sub(end, add(vec(parent, 0), apply(rot(parent, 3), vec(sizes.offsets[body], 0))))
    n, reach = unit(line), max(norm(line), 1e-6)
    lateral = unit(sub(across, scale(n, dot(across, n))))
    out = add(scale(cross(n, lateral), fold * math.cos(swivel)), scale(lateral, math.sin(swivel)))
    cosine = clamp((upper**2 + reach**2 - lower**2) / (2.0 * upper * reach), -1.0, 1.0)
    z = scale(add(scale(n, cosine), scale(out, math.sqrt(1.0 - cosine**2))), -1.0)
    y = scale(cross(out, n), fold)
    segment = (cross(y, z), y, z)
    bend = math.acos(clamp((reach**2 - upper**2 - lower**2) / (2.0 * upper * lower), -1.0, 1.0))
    _write(q, body, _angles_yxz(relative(rot(parent, 3), segment)))
    q[FIRST_DOF[body + 1]] = bend
    return turned(segment, 1, fold * bend), reach / (upper + lower)


@inner
def solve_arm(
    sizes: Proportions, q: Floats, frames: Floats, side: int, wrist: Vec, hand: Rot, swivel: float
) -> float:
    """Put a hand at a pose. Gives the share of the arm's length used; above 1 it falls short."""
    body, across = UPPER_ARM[side], vec(frames[CHEST], 6)
    outward = swivel if side == 0 else -swivel
    forearm, used = _solve(sizes, q, frames[CLAVICLE[side]], body, wrist, across, outward)
    _write(q, body + 2, _angles_zxy(relative(forearm, hand)))
    return used


@inner
def solve_leg(
    sizes: Proportions, q: Floats, frames: Floats, side: int, ankle: Vec, foot: Rot
) -> None:
    """Put a foot at a pose, with the knee pointing nearly the way that the foot does."""
    across = add(scale(foot[1], 0.75), scale(vec(frames[PELVIS], 6), 0.25))
    shank, _ = _solve(sizes, q, frames[PELVIS], THIGH[side], ankle, across, 0.0)
    _write(q, THIGH[side] + 2, _angles_yxz(relative(shank, foot)))

"""Whether some frames of the whole body are sound: the verifier's demands, with a little margin."""

import math

import numpy as np

from mannequin._kernels.holding import Grip, limit_faults, load_faults
from mannequin.skeleton import BODY_COUNT, DOF_COUNT, FOOT, HEAD, ROOT_DOFS, SELF_PAIRS
from planners._kernels.residual import FOOT_GAP, GROUPS, _bounds_clear, _capsule_sweep, _load_sweep
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.overlap import segment_gap_squared
from worlds._kernels.queries import capsule_hit
from worlds._kernels.vectors import Vec, add, cross, from_euler, lerp, norm, rot, scale, sub, vec
from worlds.arrays import Bools, Floats

SOUND, JOINT, JOLT, FOOTING, ITSELF, MESH, LOAD_ON_BODY, LOAD_ON_MESH, SHORT = range(9)
SELF_GAP, LOAD_GAP = 0.001, 0.004  # m; the second is only tested at the frames
MOST_SLIDE = 0.003  # m
MOST_DROP, END_SHARE = 0.0049, 0.39  # m within which, and share of a foot in which, it is borne
AIRBORNE = 0.019  # m of both feet from the ground
# Seconds of a walk without a planted foot, and in the air: a runner's arc is not quite a free fall.
PATIENCE = (0.9, 0.199)


@inline
def _turn(a: Floats, b: Floats) -> Vec:
    """The small rotation of the root from one pose to the next."""
    r, s = from_euler(a[3], a[4], a[5]), from_euler(b[3], b[4], b[5])
    return scale(add(add(cross(r[0], s[0]), cross(r[1], s[1])), cross(r[2], s[2])), 0.5)


@inner
def _jolts(limits: Floats, a: Floats, b: Floats, c: Floats) -> bool:
    for dof, before, now in (
        (0, sub(vec(b, 0), vec(a, 0)), sub(vec(c, 0), vec(b, 0))),
        (3, _turn(a, b), _turn(b, c)),
    ):
        if not (norm(now) < limits[0, dof] and norm(sub(now, before)) < limits[1, dof]):
            return True
    for dof in range(ROOT_DOFS, DOF_COUNT):
        change = c[dof] - b[dof]
        if not (abs(change) < limits[0, dof] and abs(change - b[dof] + a[dof]) < limits[1, dof]):
            return True
    return False


@inline
def _moved(a: Floats, b: Floats, shift: Vec) -> float:
    """How far a capsule has moved, apart from a common shift."""
    first, second = sub(vec(b, 0), vec(a, 0)), sub(vec(b, 3), vec(a, 3))
    return max(norm(sub(first, shift)), norm(sub(second, shift)))


@inner
def _meets_itself(a: Floats, b: Floats, travels: Floats, slack: Floats) -> int:
    """A body that meets another from pose a to b, an arm's if either is, or -1; by conservative
    advancement. `slack` keeps, from frame to frame, how far each pair may still move unmeasured."""
    for body in range(BODY_COUNT):
        travels[body] = _moved(a[body], b[body], sub(vec(b[0], 0), vec(a[0], 0)))
    for pair in range(len(SELF_PAIRS)):
        i, j = SELF_PAIRS[pair, 0], SELF_PAIRS[pair, 1]
        travel = travels[i] + travels[j] + 1e-12
        t = slack[pair] / travel
        while t < 1.0:
            p, q = lerp(vec(a[i], 0), vec(b[i], 0), t), lerp(vec(a[i], 3), vec(b[i], 3), t)
            r, s = lerp(vec(a[j], 0), vec(b[j], 0), t), lerp(vec(a[j], 3), vec(b[j], 3), t)
            gap = math.sqrt(segment_gap_squared(p, q, r, s)) - a[i, 6] - a[j, 6]
            if gap < SELF_GAP:
                return i if i > HEAD else j
            t += (gap - 0.5 * SELF_GAP) / travel
        slack[pair] = (t - 1.0) * travel
    return -1


@inner
def _meets_mesh(index: Index, a: Floats, b: Floats) -> int:
    for first, last in GROUPS:
        if _bounds_clear(index, a, b, first, last, FOOT_GAP):
            continue
        for body in range(first, last + 1):
            clear = _bounds_clear(index, a, b, body, body, FOOT_GAP)
            if not clear and _capsule_sweep(index, a[body], b[body], FOOT_GAP) >= 0:
                return body
    return -1


@inner
def _first_slip(capsules: Floats, contact: Bools, patience: float, first: int) -> int:
    """The first frame at which a planted foot has slid, or none has been for `patience` frames."""
    held = 0
    for frame in range(1, len(contact)):
        for side in range(2):
            if contact[frame, side] and contact[frame - 1, side]:
                held = frame
        if frame - held > patience and frame >= first:
            return frame
    for side in range(2):
        planted, foot = 0, FOOT[side]
        for frame in range(len(contact)):
            if not contact[frame, side]:
                planted = frame + 1
            elif (
                _moved(capsules[planted, foot], capsules[frame, foot], (0.0, 0.0, 0.0)) > MOST_SLIDE
            ):
                return frame
    return -1


@inner
def _is_borne(index: Index, foot: Floats) -> bool:
    """Whether there is ground under both the heel and the toe of a foot's capsule."""
    heel, toe = add(vec(foot, 0), (0.0, 0.0, -MOST_DROP)), add(vec(foot, 3), (0.0, 0.0, -MOST_DROP))
    if capsule_hit(index, heel, lerp(heel, toe, END_SHARE), foot[6]) < 0:
        return False
    return capsule_hit(index, toe, lerp(toe, heel, END_SHARE), foot[6]) >= 0


@inner
def _first_soaring(
    index: Index, capsules: Floats, contact: Bools, patience: float, first: int
) -> int:
    """The first frame at which both feet have been in the air for more than `patience` frames."""
    left = 0
    for frame in range(len(contact)):
        grounded = contact[frame, 0] or contact[frame, 1]
        for body in FOOT:
            foot = capsules[frame, body]
            near = foot[6] + AIRBORNE
            grounded = grounded or capsule_hit(index, vec(foot, 0), vec(foot, 3), near) >= 0
        if grounded:
            left = frame + 1
        elif frame - left > patience and frame >= first:
            return frame
    return -1


@kernel
def first_fault(
    index: Index,
    grip: Grip,
    limits: Floats,
    q: Floats,
    capsules: Floats,
    load: Floats,
    contact: Bools,
    walking: float,
    first: int,
) -> tuple[int, int, int]:
    """What is first wrong from frame `first` on, the frame, and the body or -1. `limits` (2×53)
    bounds the first and the second differences of the poses. `walking` is the frames a second of a
    walk, or infinite for a manoeuvre, which may fly or kneel."""
    slip = _first_slip(capsules, contact, PATIENCE[0] * walking, first)
    if slip < 0 and walking < np.inf:
        slip = _first_soaring(index, capsules, contact, PATIENCE[1] * walking, first)
    if slip >= 0:
        return FOOTING, slip, -1
    travels, slack = np.empty(BODY_COUNT), np.zeros(len(SELF_PAIRS))
    for now in range(first, len(q)):
        before = max(now - 1, 0)
        for body in range(1, BODY_COUNT):
            if limit_faults(q[now], body, body, -1e-7):
                return JOINT, now, body
        for side in range(2):
            lands = contact[now, side] and (now == 0 or not contact[before, side])
            if lands and not _is_borne(index, capsules[now, FOOT[side]]):
                return FOOTING, now, FOOT[side]
        if now > 1 and _jolts(limits, q[now - 2], q[before], q[now]):
            return JOLT, now, -1
        body = _meets_mesh(index, capsules[before], capsules[now])
        if body >= 0:
            return MESH, now, body
        body = _meets_itself(capsules[before], capsules[now], travels, slack)
        if body >= 0:
            return ITSELF, now, body
        if len(grip.boxes):
            held = load[now]
            if load_faults(grip.surface, capsules[now], vec(held, 0), rot(held, 3), LOAD_GAP):
                return LOAD_ON_BODY, now, -1
            if _load_sweep(index, grip.boxes, grip.radius, load[before], held) >= 0:
                return LOAD_ON_MESH, now, -1
    last = len(q) - 1  # The last pose may be held.
    if last > 0 and _jolts(limits, q[last - 1], q[last], q[last]):
        return JOLT, last, -1
    return SOUND, 0, -1

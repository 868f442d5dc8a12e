"""The closed chain of arms and load, and the faults of a pose that do not involve the world.

A hold is the load's pose in the carrier's frame, which stands on the ground between the feet:
the position of the point midway between the grasps, then roll, pitch and yaw.
"""

from typing import NamedTuple

from mannequin._kernels.kinematics import place_bodies, place_capsules
from mannequin._kernels.limbs import solve_arm
from mannequin.anthropometry import Proportions
from mannequin.skeleton import (
    BODY_COUNT,
    CLAVICLE,
    FIRST_DOF,
    HAND,
    LOWER,
    PELVIS,
    SELF_PAIRS,
    THIGH,
    UPPER,
    UPPER_ARM,
)
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.overlap import segment_gap_squared
from worlds._kernels.queries import capsule_hit
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    compose,
    from_euler,
    rot,
    sub,
    unapply,
    vec,
    yawed,
)
from worlds.arrays import Bools, Floats

# Faults are bits, named after what has to move to mend them.
SPINE, LEFT_ARM, RIGHT_ARM, LOAD, LEGS = 1, 2, 4, 8, 16
MAX_REACH = 0.99  # of the arm's length: a straight elbow snaps
# What Stage I keeps in hand for the sway of the walk.
SPARE_GAP = 0.008  # m
SPARE_ANGLE = 0.04  # rad


class Grip(NamedTuple):
    """A person holding a load. Geometry is in the load's frame, moved to between the grasps.

    Without a load `boxes` is empty, and nothing else is read but `sizes`.
    """

    sizes: Proportions
    hands: Floats  # 2×12, frames
    surface: Index  # the load's own triangles
    boxes: Floats  # B×6, centres and half sizes: one round everything, then a tighter cover
    radius: float  # m from the origin to the farthest corner of the first box
    swivel: float  # rad: where the elbows rest
    neutral: Floats  # 6: the comfortable hold
    low: Floats  # 6: with `high`, the box that bounds the holds within reach
    high: Floats
    lean: Floats  # 53: added to every pose, to balance the load
    stances: Floats  # S×53: the extremes of the walk, in all of which a hold must work
    frames: Floats  # S×20×12, for the stances; the arms' rows are scratch
    capsules: Floats  # S×20×7, likewise


@inline
def fault_of(body: int) -> int:
    """The chain that a body belongs to."""
    if body == PELVIS or body >= THIGH[0]:
        return LEGS
    if UPPER_ARM[0] <= body <= HAND[0]:
        return LEFT_ARM
    return RIGHT_ARM if body > CLAVICLE[1] else SPINE


@inline
def load_pose(ground: Vec, heading: float, position: Vec, angles: Vec) -> tuple[Vec, Rot]:
    """A hold in the world."""
    axes = from_euler(angles[0], angles[1], angles[2] + heading)
    return add(ground, apply(yawed(heading), position)), axes


@inner
def close_chain(
    grip: Grip, q: Floats, frames: Floats, origin: Vec, axes: Rot, swivels: tuple[float, float]
) -> int:
    """Put both hands on the load, and place the arms' frames. Gives the arms that fall short."""
    faults = 0
    for side in range(2):
        hand = grip.hands[side]
        wrist, turn = add(origin, apply(axes, vec(hand, 0))), compose(axes, rot(hand, 3))
        if solve_arm(grip.sizes, q, frames, side, wrist, turn, swivels[side]) > MAX_REACH:
            faults |= LEFT_ARM << side
        place_bodies(grip.sizes, q, frames, UPPER_ARM[side], HAND[side])
    return faults


@inner
def limit_faults(q: Floats, first: int, last: int, spare: float) -> int:
    """The chains, among bodies `first` to `last`, with a joint within `spare` of a limit."""
    faults = 0
    for body in range(first, last + 1):
        for dof in range(FIRST_DOF[body], FIRST_DOF[body + 1]):
            if not LOWER[dof] + spare <= q[dof] <= UPPER[dof] - spare:
                faults |= fault_of(body)
    return faults


@inline
def _apart(a: Floats, b: Floats, axis: int, reach: float) -> bool:
    a0, a1, b0, b1 = a[axis], a[axis + 3], b[axis], b[axis + 3]
    return max(min(a0, a1) - max(b0, b1), min(b0, b1) - max(a0, a1)) > reach


@inner
def self_faults(capsules: Floats, gap: float) -> int:
    """The chains that come within `gap` of the rest of the body. An arm gives way to anything."""
    faults = 0
    for pair in range(len(SELF_PAIRS)):
        a, b = capsules[SELF_PAIRS[pair, 0]], capsules[SELF_PAIRS[pair, 1]]
        reach = a[6] + b[6] + gap
        if _apart(a, b, 2, reach) or _apart(a, b, 1, reach) or _apart(a, b, 0, reach):
            continue
        if segment_gap_squared(vec(a, 0), vec(a, 3), vec(b, 0), vec(b, 3)) < reach * reach:
            both = fault_of(SELF_PAIRS[pair, 0]) | fault_of(SELF_PAIRS[pair, 1])
            faults |= both & (LEFT_ARM | RIGHT_ARM) or both & SPINE or both
    return faults


@inner
def load_faults(surface: Index, capsules: Floats, origin: Vec, axes: Rot, gap: float) -> int:
    """What comes within `gap` of the load: an arm, or LOAD for any other body but the hands."""
    faults = 0
    for body in range(BODY_COUNT):
        fault = fault_of(body) & (LEFT_ARM | RIGHT_ARM) or LOAD
        if body == HAND[0] or body == HAND[1] or faults & fault:
            continue
        p = unapply(axes, sub(vec(capsules[body], 0), origin))
        q = unapply(axes, sub(vec(capsules[body], 3), origin))
        if capsule_hit(surface, p, q, capsules[body, 6] + gap) >= 0:
            faults |= fault
    return faults


@inner
def can_hold(grip: Grip, position: Vec, angles: Vec, swivel: float, spare: float) -> bool:
    """Whether a hold works throughout the walk, with `spare` times the usual margins."""
    axes = from_euler(angles[0], angles[1], angles[2])
    for stance in range(len(grip.stances)):
        q, frames = grip.stances[stance], grip.frames[stance]
        if close_chain(grip, q, frames, position, axes, (swivel, swivel)):
            return False
        for side in range(2):
            if limit_faults(q, UPPER_ARM[side], HAND[side], spare * SPARE_ANGLE):
                return False
    for stance in range(len(grip.stances)):
        capsules = grip.capsules[stance]
        place_capsules(grip.sizes, grip.frames[stance], capsules, UPPER_ARM[0], HAND[1])
        if load_faults(grip.surface, capsules, position, axes, SPARE_GAP):
            return False
        if self_faults(capsules, SPARE_GAP) & (LEFT_ARM | RIGHT_ARM):
            return False
    return True


@leaf
def can_hold_each(grip: Grip, holds: Floats, spare: float, out: Bools) -> None:
    """`can_hold` for N×7 rows: a hold and a swivel angle."""
    for n in range(len(holds)):
        out[n] = can_hold(grip, vec(holds[n], 0), vec(holds[n], 3), holds[n, 6], spare)

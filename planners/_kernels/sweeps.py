"""Whether the cylinder and the load are free, at a state and all along a piece.

A piece is covered by intervals, each tested once with shapes grown by a bound on the motion within
it. An interval that touches is halved, so no obstacle is too thin to be seen.
"""

import math

from mannequin._kernels.holding import Grip, can_hold, load_pose
from planners._kernels.steering import (
    CURVED,
    END,
    HEADING,
    HOLD,
    NO_TURN,
    heading_at,
    hold_at,
    hold_change,
    most_acceleration,
    position_at,
    velocity_at,
)
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inner
from worlds._kernels.queries import box_hit, cylinder_hit
from worlds._kernels.vectors import (
    Rot,
    Vec,
    absolute,
    add,
    apply,
    lerp,
    norm,
    scale,
    unapply,
    vec,
)
from worlds.arrays import Floats

LOAD_MARGIN = 0.01  # m kept between the load and the world
FINEST = 0.002  # m: an interval that still touches when it is grown by less than this collides
AT_NODES = 0.003  # m of extra room at a state, so that edges can leave it
FIRST_STRIDE = 1.0  # m
HOLD_STEP = 0.05  # m, or rad / 3, between the holds that are tried along a piece

# A stretch of a piece, over which the ground hardly changes: where it begins and ends, the lowest
# and the highest level of the ground, and the heights between which the cylinder must be free.
BEGIN, STOP, LOWEST, HIGHEST, BOTTOM, CEILING = range(6)
STRETCH = 6


@inner
def load_hit(index: Index, boxes: Floats, origin: Vec, axes: Rot, grown: Vec) -> int:
    """A face that touches the load's boxes, each grown along its own axes; or -1."""
    for n in range(len(boxes)):
        centre = add(origin, apply(axes, vec(boxes[n], 0)))
        face = box_hit(index, centre, axes, add(vec(boxes[n], 3), grown))
        if (face < 0) == (n == 0):  # The first box holds all the others.
            return face
    return -1


@inner
def stretch_hit(
    index: Index, radius: float, boxes: Floats, state: Floats, stretch: Floats
) -> tuple[int, bool]:
    """A face that touches the system at a state, or -1; and whether it is the load that does."""
    x, y, _ = vec(state, 0)
    face = cylinder_hit(index, x, y, stretch[BOTTOM], stretch[CEILING], radius + AT_NODES)
    if face >= 0:
        return face, False
    ground = (x, y, stretch[LOWEST])
    origin, axes = load_pose(ground, state[HEADING], vec(state, HOLD), vec(state, HOLD + 3))
    margin = LOAD_MARGIN + AT_NODES
    return load_hit(index, boxes, origin, axes, (margin, margin, margin)), True


@inner
def cylinder_clear(index: Index, radius: float, piece: Floats, stretch: Floats) -> bool:
    swerve, low, high = most_acceleration(piece), stretch[BOTTOM], stretch[CEILING]
    t, half = stretch[BEGIN], 0.5 * FIRST_STRIDE / max(norm(velocity_at(piece, 0.0)), FIRST_STRIDE)
    while t < stretch[STOP] - 1e-12:
        half = min(half, 0.5 * (stretch[STOP] - t))
        (x, y, _), (dx, dy, _) = position_at(piece, t + half), velocity_at(piece, t + half)
        speed = math.sqrt(dx * dx + dy * dy)
        along, aside = speed * half, 0.5 * swerve * half * half
        if along > 0.1:  # A box is tight at the sides, and so takes long strides beside a wall.
            axes = ((dx / speed, dy / speed, 0.0), (-dy / speed, dx / speed, 0.0), (0.0, 0.0, 1.0))
            size = (radius + aside + along, radius + aside, 0.5 * (high - low))
            face = box_hit(index, (x, y, 0.5 * (low + high)), axes, size)
        else:
            face = cylinder_hit(index, x, y, low, high, radius + aside + along)
        if face < 0:
            t, half = t + 2.0 * half, 1.5 * half
        elif along + aside < FINEST:
            return False
        else:
            half *= 0.4
    return True


@inner
def load_clear(index: Index, boxes: Floats, radius: float, piece: Floats, stretch: Floats) -> bool:
    """`radius` is the grip's: from the load's origin to its farthest corner."""
    moved, turned = hold_change(piece, piece[END:])
    turn_rate, swerve = abs(piece[END + HEADING] - piece[HEADING]), most_acceleration(piece)
    length = norm(velocity_at(piece, 0.0))
    if len(boxes) == 0 or (turn_rate < NO_TURN and length + moved + turned == 0.0):
        return True
    shift_rate = 1.5 * (moved + turned * radius)
    lever = radius + max(
        math.hypot(piece[HOLD], piece[HOLD + 1]),
        math.hypot(piece[END + HOLD], piece[END + HOLD + 1]),
    )
    z, heave = (
        0.5 * (stretch[LOWEST] + stretch[HIGHEST]),
        0.5 * (stretch[HIGHEST] - stretch[LOWEST]),
    )
    t, half = stretch[BEGIN], 0.5 * FIRST_STRIDE / max(length, FIRST_STRIDE)
    while t < stretch[STOP] - 1e-12:
        half = min(half, 0.5 * (stretch[STOP] - t))
        velocity = velocity_at(piece, t + half)
        if piece[CURVED]:
            turn_rate = swerve / max(math.hypot(velocity[0], velocity[1]) - swerve * half, 1e-9)
        level, any_way = (0.5 * swerve * half + turn_rate * lever) * half, shift_rate * half
        position, angles = hold_at(piece, t + half)
        x, y, _ = position_at(piece, t + half)
        origin, axes = load_pose((x, y, z), heading_at(piece, t + half), position, angles)
        travel = add(
            absolute(unapply(axes, scale(velocity, half))),
            absolute(unapply(axes, (0.0, 0.0, heave))),
        )
        fixed = LOAD_MARGIN + any_way
        grown = (
            travel[0] + fixed + level * math.hypot(axes[0][0], axes[0][1]),
            travel[1] + fixed + level * math.hypot(axes[1][0], axes[1][1]),
            travel[2] + fixed + level * math.hypot(axes[2][0], axes[2][1]),
        )
        if load_hit(index, boxes, origin, axes, grown) < 0:
            t, half = t + 2.0 * half, 1.5 * half
        elif norm(velocity) * half + level + any_way < FINEST:
            return False
        else:
            half *= 0.4
    return True


@inner
def holds_work(grip: Grip, a: Floats, b: Floats) -> bool:
    """Whether the arms can follow the load from one state's hold to another's."""
    moved, turned = hold_change(a, b)
    count = int((moved + turned / 3.0) / HOLD_STEP) + 1
    for k in range(1, count):
        position = lerp(vec(a, HOLD), vec(b, HOLD), k / count)
        angles = lerp(vec(a, HOLD + 3), vec(b, HOLD + 3), k / count)
        if not can_hold(grip, position, angles, grip.swivel, 0.5):
            return False
    return True

"""Putting a foot down on the mesh: how it lies there, and how good a place that is."""

import math

import numpy as np

from mannequin.anthropometry import SOLE
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner
from worlds._kernels.queries import box_hit, capsule_hit, top_under
from worlds._kernels.vectors import (
    Rot,
    Vec,
    add,
    apply,
    clamp,
    dot,
    from_euler,
    lerp,
    put,
    scale,
    unit,
    vec,
    yawed,
)
from worlds.arrays import Floats
from worlds.footing import MAX_SLOPE, MAX_STEP

# A foothold's row: the ankle of the planted foot less its height on level ground, and the foot's
# angles.
X, Y, Z, YAW, PITCH, ROLL = range(6)

PROBES = 8  # verticals from the heel to the toe
ABOVE, BELOW = 0.3, 0.4  # m from the expected height, between which the ground is looked for
MOST_ROLL = math.radians(10.0)  # beyond which the foot stands on its edge
CLEAR, BORNE = 0.0017, 0.0045  # m that a planted foot keeps clear; within which it is supported
END_SHARE = 0.38  # of the foot, at each end, that must be supported somewhere
MARGINS = (0.07, 0.045, 0.02)  # m of room wanted before the toe and behind the heel
SHANK_LEAN = 0.25  # rad each way at which the shank should be free
ROCKER = 0.02  # m that the ankle is behind its planted place as the heel strikes

# What a foothold costs, in the units of a step's departure from its beat.
UNSOUND = 10.0  # no support, or no room
OVERHANG, CRAMPED, GRAZING, TILTED = 0.03, 0.08, 0.5, 2.0  # a probe; a margin; the shank; rad²
TUCKED = 3.0  # an end under a nosing: more than all of those together


@inline
def ankle_height(foot: Floats) -> float:
    """Above level ground, for a foot's capsule."""
    return SOLE + foot[6] - foot[2]


@inline
def lie_of(hold: Floats) -> Rot:
    return from_euler(hold[ROLL], hold[PITCH], hold[YAW])


@inner
def _on_open_floor(index: Index, foot: Floats, hold: Floats) -> bool:
    """Put the foot down if the ground is level under it, and nothing is near."""
    axes, low, high = yawed(hold[YAW]), hold[Z] - BELOW, hold[Z] + ABOVE
    heel, toe = (
        add(vec(hold, X), scale(axes[0], foot[0])),
        add(vec(hold, X), scale(axes[0], foot[3])),
    )
    z, normal = top_under(index, heel[0], heel[1], low, high)
    if normal[2] < 1.0 - 1e-9 or not abs(top_under(index, toe[0], toe[1], low, high)[0] - z) < 1e-5:
        return False
    x, y, _ = lerp(heel, toe, 0.5)
    half = (0.5 * (foot[3] - foot[0]) + foot[6] + MARGINS[0], foot[6] + CLEAR, ABOVE / 2)
    if box_hit(index, (x, y, z + 0.5 * (ABOVE + SOLE - CLEAR)), axes, half) >= 0:
        return False
    hold[Z], hold[PITCH], hold[ROLL] = z, 0.0, 0.0
    return True


@inner
def _lay(index: Index, foot: Floats, hold: Floats, probes: Floats) -> float:
    """Lay the foot on the two probed points that carry its middle, as a rigid sole would come to
    rest. Gives the cost so far. `probes` is scratch of PROBES×2."""
    axes, gap = yawed(hold[YAW]), (foot[3] - foot[0]) / (PROBES - 1)
    for k in range(PROBES):
        x, y, _ = add(vec(hold, X), scale(axes[0], foot[0] + k * gap))
        probes[k, 0], normal = top_under(index, x, y, hold[Z] - BELOW, hold[Z] + ABOVE)
        probes[k, 1] = -dot(normal, axes[1]) / normal[2]
    middle, highest, along, across = 0.5 * (PROBES - 1), -np.inf, 0.0, 0.0
    for rear in range(PROBES // 2):
        for front in range(PROBES // 2, PROBES):
            rise = (probes[front, 0] - probes[rear, 0]) / (front - rear)
            z = probes[rear, 0] + rise * (middle - rear)
            if z > highest:  # Never true of NaN, which a probe over nothing gives.
                highest, along, across = z, rise / gap, 0.5 * (probes[rear, 1] + probes[front, 1])
    if highest == -np.inf or math.hypot(along, across) > math.tan(MAX_SLOPE) + 1e-3:
        hold[PITCH] = hold[ROLL] = 0.0
        return UNSOUND
    slope = math.atan(along)
    hold[PITCH] = -slope
    hold[ROLL] = clamp(math.atan(across * math.cos(slope)), -MOST_ROLL, MOST_ROLL)
    normal, toe = apply(axes, unit((-along, -across, 1.0))), apply(lie_of(hold), vec(foot, 3))
    over = (foot[6] + SOLE - dot(normal, toe)) / normal[2]
    hold[Z] = highest - along * (foot[0] + middle * gap) + over - ankle_height(foot)
    cost = TILTED * slope**2
    for k in range(PROBES):
        cost += OVERHANG * (probes[k, 0] < highest + along * gap * (k - middle) - BORNE)
    return cost


@inline
def _hemmed(index: Index, at: Vec, radius: float) -> bool:
    """Whether something is beside a point or over it: an open stair has no riser to keep the toe
    from under the next tread."""
    return capsule_hit(index, at, add(at, (0.0, 0.0, MAX_STEP)), radius) >= 0


@inner
def _crowded(index: Index, end: Vec, outward: Vec, radius: float) -> float:
    """The cost of what is over one end of a foot, and within the margins beyond it."""
    cost = TUCKED * _hemmed(index, end, radius + CLEAR)
    for margin in MARGINS:
        cost += CRAMPED * _hemmed(index, add(end, scale(outward, margin)), 0.9 * radius)
        if cost == 0.0:  # The end and the widest margin cover the others between them.
            break
    return cost


@inner
def put_down(index: Index, foot: Floats, shank: Floats, hold: Floats, probes: Floats) -> float:
    """Give a foothold its height and tilt, from its place, its yaw and a guess at the height; and
    say what it costs. `foot` and `shank` are the capsules of those bodies."""
    if _on_open_floor(index, foot, hold):
        return 0.0
    cost = _lay(index, foot, hold, probes)
    if cost >= UNSOUND:
        return cost
    axes, radius = lie_of(hold), foot[6]
    ankle = add(vec(hold, X), (0.0, 0.0, ankle_height(foot)))
    heel, toe = add(ankle, apply(axes, vec(foot, 0))), add(ankle, apply(axes, vec(foot, 3)))
    lift = (0.0, 0.0, 0.0)
    while capsule_hit(index, add(heel, lift), add(toe, lift), radius + CLEAR) >= 0:
        lift = (0.0, 0.0, lift[2] + 0.5 * SOLE)  # A bump may lie between the probes.
        if lift[2] > 5.0 * SOLE:
            return UNSOUND
    put(hold, X, add(vec(hold, X), lift))
    heel, toe = add(heel, lift), add(toe, lift)
    for end, other, outward in ((heel, toe, -1.0), (toe, heel, 1.0)):
        down = (0.0, 0.0, -BORNE)
        borne = capsule_hit(index, add(end, down), add(lerp(end, other, END_SHARE), down), radius)
        if borne < 0:
            return UNSOUND
        cost += _crowded(index, end, scale(axes[0], outward), radius)
        calf = apply(yawed(hold[YAW]), (-outward * SHANK_LEAN * shank[5], 0.0, -shank[5]))
        rocked = add(ankle, scale(axes[0], ROCKER * min(outward, 0.0)))
        low = add(rocked, scale(calf, 0.15))
        cost += GRAZING * (capsule_hit(index, low, add(rocked, calf), shank[6]) >= 0)
    return cost

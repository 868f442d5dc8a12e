"""The left arm and leg. A limb ends in a ball about its joint, so that a bend opens no gap."""

import numpy as np
from numpy.typing import ArrayLike

from mannequin.anthropometry import Proportions
from mannequin.figure.lofts import Piece, crossing, domed, ellipses, piece, segment, turns
from mannequin.figure.palette import LEATHER, SKIN, TROUSERS, WHITE
from mannequin.skeleton import CLAVICLE, FOOT, FOREARM, HAND, SHANK, THIGH, UPPER_ARM
from worlds.arrays import Floats
from worlds.world import Color

SIDES = 12
# In metres at the reference stature. The palm faces -y, and the thumb is in front.
PALM = (
    (-0.001, 0.0, -0.092, 0.02, 0.009),
    (0.0, -0.002, -0.06, 0.0215, 0.014),
    (0.0, -0.003, -0.03, 0.021, 0.017),
    (0.0, 0.0, -0.008, 0.019, 0.017),
)
FINGERS = ((0.0135, 0.152), (0.0035, 0.16), (-0.006, 0.154), (-0.015, 0.138))  # x, and the reach
THUMB = (
    (0.011, -0.0125, -0.098, 0.0055, 0.0055),
    (0.011, -0.011, -0.072, 0.007, 0.007),
    (0.008, -0.008, -0.038, 0.011, 0.011),
)
# From the heel to the toe, in radii of the foot's capsule: x, the half width, and the heights of
# the top and of the underside above the capsule's axis.
SHOE = (
    (-1.05, 0.62, 0.62, -0.9),
    (-0.6, 0.82, 1.0, -1.0),
    (0.35, 0.86, 1.0, -1.0),
    (0.6, 0.86, 1.0, -0.86),
    (1.5, 0.92, 0.8, -0.9),
    (2.5, 1.0, 0.35, -1.0),
    (3.6, 0.95, 0.12, -1.0),
    (4.2, 0.7, -0.02, -0.88),
)
WELT = -0.42  # radii above the axis: where the sole meets the upper


def arm(sizes: Proportions, scale: float, shirt: Color) -> list[Piece]:
    """The shoulder, a short sleeve, the bare arm and the hand."""
    capsules, (clavicle, upper, fore) = sizes.capsules, (CLAVICLE[0], UPPER_ARM[0], FOREARM[0])
    r, r_fore = capsules[upper, 6], capsules[fore, 6]
    elbow, length = 0.9 * r_fore, -sizes.offsets[fore, 2]
    bare = _limb(
        length, [(1, 0, elbow), (0.9, 0, 1.02 * elbow), (0.7, 0, 0.86 * r), (0.5, 0, 0.88 * r)]
    )
    sleeve = _limb(length, [(0.54, 0, r), (0.3, 0, r), (0.06, 0, r)])

    # The wrist is as thick as it can be where the two capsules cross.
    hand, reach = capsules[HAND[0]], -sizes.offsets[HAND[0], 2]
    rise, room = crossing(reach + capsules[fore, 5] - hand[2], hand[6], r_fore)
    cut, wrist = (
        min(hand[2] + max(rise, 0), 0.6 * hand[6]),
        np.clip(room, 0.4 * hand[6], 0.8 * hand[6]),
    )
    taper = [(0.85, 0.15), (0.65, 0.55), (0.45, 0.9), (0.25, 1.0)]
    stations = [(share, 0, wrist + k * (r_fore - wrist)) for share, k in taper]
    lower = _limb(reach, [(1 - cut / reach, 0, wrist), *stations, (0, 0, elbow)])
    palm = ellipses([*(scale * np.array(PALM)), (0, 0, cut, wrist, wrist)], SIDES)
    return [
        piece(clavicle, capsules, _shoulder(capsules[clavicle], r), shirt),
        segment(upper, capsules, sleeve, 0.1 * r, 1.05 * r, shirt),
        segment(upper, capsules, bare, elbow, r, SKIN),
        segment(fore, capsules, lower, wrist, elbow, SKIN),
        segment(HAND[0], capsules, palm, 0.008 * scale, wrist, SKIN),
        *(piece(HAND[0], capsules, scale * rings, SKIN) for rings in _digits()),
    ]


def leg(sizes: Proportions) -> list[Piece]:
    """The leg of the trousers, and the shoe."""
    capsules, (thigh, shank, foot) = sizes.capsules, (THIGH[0], SHANK[0], FOOT[0])
    r, r_shank, r_foot = capsules[[thigh, shank, foot], 6]
    knee, cuff = 0.92 * r_shank, min(0.72 * r_shank, r_foot)
    upper = _limb(
        -sizes.offsets[shank, 2],
        [(1, 0, knee), (0.88, 0, 0.92 * knee + 0.08 * r), (0.55, 0, 0.25 * knee + 0.75 * r),
         (0.28, 0, r), (0.07, 0, r)],
    )  # fmt: skip
    calf = [(0.52, -0.1, 0.86), (0.32, -0.06, 0.97), (0.14, -0.03, 0.93)]
    lower = _limb(
        -sizes.offsets[foot, 2],
        [(0.99, 0, cuff), (0.93, 0, cuff), (0.76, -0.04 * r_shank, cuff),
         *((share, x * r_shank, k * r_shank) for share, x, k in calf), (0, 0, knee)],
    )  # fmt: skip
    return [
        segment(thigh, capsules, upper, knee, r, TROUSERS),
        segment(shank, capsules, lower, 0.5 * cuff, knee, TROUSERS),
        *_shoe(capsules),
    ]


def _limb(length: float, stations: ArrayLike) -> Floats:
    """Round rings, from rows of a share of the way down the limb, a centre's x and a radius."""
    share, x, radius = np.transpose(stations)
    return ellipses(np.column_stack([x, 0 * x, -share * length, radius, radius]), SIDES)


def _shoulder(capsule: Floats, tip: float) -> Floats:
    """A ridge that falls from the neck to the top of the arm. It is built with z pointing left."""
    reach, fall, r = capsule[4:7]
    # The share of the way out, how far the middle sinks, and the half depth and half height.
    rows = [
        (0, 0, r, r),
        (0.25, 0, r, r),
        (0.5, 0.08 * r, r, 0.92 * r),
        (0.75, 0.14 * r, r, 0.86 * r),
        (0.92, 0.2 * tip, 0.98 * tip, 0.82 * tip),
    ]
    rings = ellipses([(0, sink - k * fall, k * reach, a, b) for k, sink, a, b in rows], SIDES)
    return domed(rings, r, tip)[..., [0, 2, 1]] * (1, 1, -1)


def _digits() -> list[Floats]:
    shapes = [domed(ellipses(THUMB, 6), 0.006, 0.016, 2)]
    for x, reach in FINGERS:
        curl = np.sqrt(0.0175**2 - (0.85 * x) ** 2)  # as far as the capsule lets the tip go
        rows = [
            (0.85 * x, -curl, -reach, 0.0044, 0.0044),
            (x, -0.1 * curl, -(reach + 0.088) / 2, 0.0052, 0.0058),
            (x, 0.001, -0.086, 0.0056, 0.0075),
        ]
        shapes.append(domed(ellipses(rows, 6), 0.005, 0, 2)[:-2])
    return shapes


def _shoe(capsules: Floats) -> list[Piece]:
    """An upper and a sole, each built with z pointing forward."""
    foot = FOOT[0]
    axis, r = capsules[foot, 2], capsules[foot, 6]
    x, width, top, under = np.transpose(SHOE)[..., None]
    cos, sin = np.cos(turns(SIDES)), np.sin(turns(SIDES))
    # Powers below 1 square off an ellipse.
    across, flat = np.sign(sin) * np.abs(sin) ** 0.7, np.sign(cos) * np.abs(cos) ** 0.5
    upper = (
        np.where(cos > -0.1, WELT + (top - WELT) * (cos + 0.5) / 1.5, WELT - 0.1),
        0.95 * width,
    )
    sole = ((WELT + under) / 2 + (WELT - under) / 2 * flat, width)
    pieces = []
    for (z, half), color in ((upper, LEATHER), (sole, WHITE)):
        rings = np.stack(np.broadcast_arrays(z, half * across, x), axis=-1)
        rings = r * domed(rings, 0.4, 0.4, 2)[:, ::-1, ::-1] + (0, 0, axis)
        pieces.append(piece(foot, capsules, rings, color))
    return pieces

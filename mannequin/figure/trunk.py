"""The trunk from the hips to the neck: one shape, cut into four bodies.

The four capsules lie across the body, one above another. The cuts are where two of them cross, which
is where they leave the least room, so the shape takes its girth from those places.
"""

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.figure.lofts import INSET, Piece, domed, normals_of, piece, pressed, refined, turns
from mannequin.figure.palette import LEATHER, TROUSERS
from mannequin.skeleton import CHEST, LUMBAR, NECK, PELVIS, THORAX
from worlds.arrays import Floats
from worlds.world import Color

SIDES = 20
FULLEST, LEANEST = 0.9, 0.25  # the half depth at a cut, as a share of the capsules' radius
# The rings at which each body starts and ends, counted before the shape is refined.
SPANS = {PELVIS: (0, 3), LUMBAR: (3, 5), THORAX: (5, 7), CHEST: (7, 11)}
DOME_STEPS = 2


def trunk(sizes: Proportions, shirt: Color) -> list[Piece]:
    """The seat of the trousers, the belt and the body of the shirt."""
    joints = sizes.offsets[: NECK + 1, 2].cumsum()
    whole = _rings(refined(_profile(sizes.capsules, joints)))
    normals = normals_of(whole)
    pieces = []
    for body, (first, last) in SPANS.items():
        rows, capsule = slice(2 * first, 2 * last + 1), sizes.capsules[body]
        own = pressed(whole[rows] - (0, 0, joints[body]), capsule)
        # The domes lie inside the neighbours, and fill the wedge that opens when the spine bends.
        below, above = (
            own[0, 0, 2] - capsule[2] + capsule[6],
            capsule[2] + capsule[6] - own[-1, 0, 2],
        )
        if body == PELVIS:
            below = min(below, 0.1 * capsule[6])
        if body == CHEST:
            above = min(above, 0.05 * capsule[6])
        part = piece(body, sizes.capsules, domed(own, below, above, DOME_STEPS), shirt)
        # Shade it as the whole, so that the cuts do not show.
        part.normals[DOME_STEPS:-DOME_STEPS] = normals[rows]
        if body == PELVIS:
            belt = -DOME_STEPS - 2
            pieces += [part.band(0, belt, TROUSERS), part.band(belt, belt + 1, LEATHER)]
            part = part.band(belt + 1, -1, shirt)
        pieces.append(part)
    return pieces


def _profile(capsules: Floats, joints: Floats) -> list[tuple[float, float, float]]:
    """Rows of a height above the root, a half depth, and how much more the half width is."""
    z, half, r = joints[:NECK] + capsules[:NECK, 2], capsules[:NECK, 4], capsules[:NECK, 6]
    gaps = np.diff(z)
    rise = (gaps**2 + r[:-1] ** 2 - r[1:] ** 2) / (2 * gaps)
    room = np.sqrt((r[:-1] ** 2 - rise**2).clip(min=0)) - 2 * INSET
    belt, waist, ribs = room.clip(LEANEST * r[1:], FULLEST * r[1:])
    waist = min(waist, 1.02 * max(belt, ribs))
    cuts = z[:-1] + rise
    seat, chest = min(0.93 * r[PELVIS], 1.25 * belt), min(0.9 * r[CHEST], 1.35 * ribs)
    drop = min(r[PELVIS], 0.85 * gaps[0])
    top = min(0.97 * r[CHEST], joints[NECK] - z[CHEST])
    return [
        (z[PELVIS] - 0.88 * drop, 0.45 * seat, 0.7 * half[PELVIS]),
        (z[PELVIS] - 0.5 * drop, 0.9 * seat, half[PELVIS]),
        (z[PELVIS] + 0.1 * rise[0], seat, 0.95 * half[PELVIS]),
        (cuts[0], belt, half[LUMBAR]),
        (z[LUMBAR], (belt + waist) / 2, half[LUMBAR]),
        (cuts[1], waist, half[THORAX]),
        (z[THORAX], (waist + ribs) / 2, half[THORAX]),
        (cuts[2], ribs, half[THORAX]),
        (z[CHEST] - 0.3 * (z[CHEST] - cuts[2]), 0.7 * chest + 0.3 * ribs, 0.85 * half[CHEST]),
        (z[CHEST] + 0.3 * top, chest, half[CHEST]),
        (z[CHEST] + 0.72 * top, 0.76 * chest, half[CHEST]),
        (z[CHEST] + 0.97 * top, 0.36 * chest, 0.8 * half[CHEST]),
    ]


def _rings(profile: Floats) -> Floats:
    """Ovals that are flatter in front and behind than an ellipse, as a capsule's section is."""
    z, depth, extra = profile.T[..., None]
    cos, sin = np.cos(turns(SIDES)), np.sin(turns(SIDES))
    y = depth * sin + extra * np.sin(np.pi / 2 * sin)
    return np.stack(np.broadcast_arrays(depth * cos, y, z), axis=-1)

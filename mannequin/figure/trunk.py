"""The trunk from the hips to the neck: one shape, cut into four bodies.

The four capsules lie across the body, one above another. The cuts are where two of them cross.
They leave the least room there, so the shape takes its girth from those places.
"""

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.figure.lofts import (
    DOME_STEPS,
    Piece,
    crossing,
    domed,
    normals_of,
    piece,
    refined,
    turns,
)
from mannequin.figure.palette import LEATHER, TROUSERS
from mannequin.skeleton import CHEST, LUMBAR, NECK, PELVIS, THORAX
from worlds.arrays import Floats
from worlds.world import Color

SIDES = 20
FULLEST, LEANEST = 0.9, 0.25  # the half depth at a cut, as a share of the capsules' radius
# The rings at which each body starts and ends, counted before the shape is refined.
SPANS = {PELVIS: (0, 3), LUMBAR: (3, 5), THORAX: (5, 7), CHEST: (7, 11)}


def trunk(sizes: Proportions, shirt: Color) -> list[Piece]:
    """The seat of the trousers, the belt and the body of the shirt."""
    joints = sizes.offsets[: NECK + 1, 2].cumsum()
    whole = _rings(refined(_profile(sizes.capsules, joints)))
    normals = normals_of(whole)
    pieces = []
    for body, (first, last) in SPANS.items():
        rows, capsule = slice(2 * first, 2 * last + 1), sizes.capsules[body]
        own = whole[rows] - (0, 0, joints[body])
        # The domes lie inside the neighbours, and fill the wedge that opens when the spine bends.
        z, r = capsule[2], capsule[6]
        below = 0.1 * r if body == PELVIS else own[0, 0, 2] - (z - r)
        above = 0.03 * r if body == CHEST else z + r - own[-1, 0, 2]
        part = piece(body, sizes.capsules, domed(own, below, above), shirt)
        # Shade it as the whole, so that the cuts do not show.
        part.normals[DOME_STEPS:-DOME_STEPS] = normals[rows]
        if body == PELVIS:
            belt = -DOME_STEPS - 2
            pieces += [part.band(0, belt, TROUSERS), part.band(belt, belt + 1, LEATHER)]
            part = part.band(belt + 1, -1, shirt)
        pieces.append(part)
    return pieces


def _profile(capsules: Floats, joints: Floats) -> list[tuple[float, float, float, float]]:
    """Rows of a height above the root, the depths in front and behind, and the half width."""
    z, half, r = joints[:NECK] + capsules[:NECK, 2], capsules[:NECK, 4], capsules[:NECK, 6]
    rise, room = np.transpose(list(map(crossing, np.diff(z), r[:-1], r[1:])))
    cuts = z[:-1] + rise
    belt, waist, ribs = room.clip(LEANEST * r[1:], FULLEST * r[1:])
    waist = min(waist, 1.03 * max(belt, ribs))
    seat, chest = min(0.92 * r[PELVIS], 1.2 * belt), min(0.88 * r[CHEST], 1.2 * ribs)
    hips, shoulders = (half + r)[[PELVIS, CHEST]]
    drop, top = (
        min(r[PELVIS], 0.85 * (z[LUMBAR] - z[PELVIS])),
        min(r[CHEST], joints[NECK] - z[CHEST]),
    )

    def slim(height: float, depth: float) -> tuple[float, float, float, float]:
        return height, depth, depth, depth + half[THORAX]

    return [
        (z[PELVIS] - 0.9 * drop, 0.25 * belt, 0.4 * seat, 0.45 * hips),
        (z[PELVIS] - 0.5 * drop, 0.72 * belt, 0.88 * seat, 0.85 * hips),
        (z[PELVIS] + 0.1 * rise[0], 0.98 * belt, seat, min(0.92 * hips, seat + half[PELVIS])),
        slim(cuts[0], belt),
        slim(z[LUMBAR], 0.53 * (belt + waist)),
        slim(cuts[1], waist),
        slim(z[THORAX], (waist + ribs) / 2),
        slim(cuts[2], ribs),
        (0.6 * z[CHEST] + 0.4 * cuts[2], 0.75 * chest + 0.25 * ribs, 0.4 * chest + 0.6 * ribs,
         0.42 * shoulders + 0.58 * (ribs + half[THORAX])),
        (z[CHEST] + 0.25 * top, 0.97 * chest, 0.95 * chest, 0.92 * shoulders),
        (z[CHEST] + 0.68 * top, 0.66 * chest, 0.74 * chest, 0.82 * shoulders),
        (z[CHEST] + 0.96 * top, 0.34 * chest, 0.38 * chest, 0.5 * shoulders),
    ]  # fmt: skip


def _rings(profile: Floats) -> Floats:
    """Ovals that are flatter in front and behind than an ellipse, as a capsule's section is."""
    z, front, back, width = profile.T[..., None]
    cos, sin = np.cos(turns(SIDES)), np.sin(turns(SIDES))
    depth = np.where(cos > 0, front, back)
    y = depth * sin + (width - depth) * np.sin(np.pi / 2 * sin)
    return np.stack(np.broadcast_arrays(depth * cos, y, z), axis=-1)

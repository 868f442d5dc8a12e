"""The neck, the head, the face and the hair. Sizes are in metres at the reference stature."""

import numpy as np

from mannequin.figure.lofts import Piece, blob, domed, ellipses, piece, refined, turns
from mannequin.figure.palette import HAIR, LIPS, SKIN, WHITE
from mannequin.skeleton import HEAD, NECK
from worlds.arrays import Floats
from worlds.world import Color

SIDES = 20
# From the chin to the crown: a height, the x of the back and of the front, and the half width.
SKULL = refined(
    [
        (-0.022, 0.012, 0.064, 0.022),
        (-0.006, -0.03, 0.08, 0.047),
        (0.024, -0.052, 0.087, 0.063),
        (0.062, -0.065, 0.088, 0.071),
        (0.1, -0.072, 0.088, 0.074),
        (0.138, -0.063, 0.081, 0.068),
        (0.168, -0.035, 0.054, 0.043),
    ]
)
# The lower edge of the hair: degrees round from the front, and a height.
HAIRLINE = np.array(
    [(0, 0.138), (36, 0.141), (54, 0.128), (72, 0.088), (90, 0.096), (108, 0.075), (126, 0.04),
     (180, 0.018)]
)  # fmt: skip
HAIR_DEPTH = 0.008
# A height, the x of the middle, a half depth and a half width.
NOSE = np.array(
    [(0.05, 0.088, 0.012, 0.014), (0.057, 0.089, 0.015, 0.012), (0.072, 0.086, 0.012, 0.008),
     (0.092, 0.083, 0.007, 0.006)]
)  # fmt: skip
EYE = (0.028, 0.091)  # y and z


def head(capsules: Floats, scale: float, shirt: Color) -> list[Piece]:
    """Everything above the shoulders, for a stature of `scale` times the reference."""
    nose = ellipses([(x, 0, z, depth, width) for z, x, depth, width in NOSE], 8)
    shapes = [
        (domed(_skull(SKULL[:, :1].repeat(SIDES, axis=1)), 0.003, 0.011, 2), SKIN),
        (_hair(), HAIR),
        (domed(nose, 0.004, 0.006, 2), SKIN),
        (_on_face(_arched(blob((0, 0, 0.026), (0.003, 0.021, 0.0038)), 0, -9)), LIPS),
    ]
    for side in (1, -1):
        y, z = side * EYE[0], EYE[1]
        shapes += [
            (_on_face(blob((0, y, z), (0.002, 0.012, 0.0058))), WHITE),
            (_on_face(blob((0.001, y, z), (0.002, 0.0056, 0.0056))), HAIR),
            (_on_face(_arched(blob((0, y, z + 0.019), (0.003, 0.016, 0.0026)), y, 12)), HAIR),
            (blob((0.002, side * 0.073, 0.073), (0.014, 0.009, 0.023)), SKIN),
        ]
    pieces = [piece(HEAD, capsules, scale * rings, color) for rings, color in shapes]
    return pieces + _neck(capsules, scale, shirt)


def _skull(z: Floats, grown: Floats | float = 0.0) -> Floats:
    """Rings on the skull, or `grown` outside it, whose points are at the heights `z` (R×S)."""
    back, front, width = (np.interp(z, SKULL[:, 0], column) for column in SKULL.T[1:])
    x = (front + back) / 2 + ((front - back) / 2 + grown) * np.cos(turns(SIDES))
    return np.stack([x, (width + grown) * np.sin(turns(SIDES)), z], axis=-1)


def _on_face(rings: Floats) -> Floats:
    """Lay a shape on the face: its x becomes the height above the skin."""
    back, front, width = (np.interp(rings[..., 2], SKULL[:, 0], column) for column in SKULL.T[1:])
    skin = (front + back + (front - back) * np.sqrt(1 - (rings[..., 1] / width) ** 2)) / 2
    return rings + skin[..., None] * (1, 0, 0)


def _arched(rings: Floats, middle: float, bend: float) -> Floats:
    """A shape whose sides fall by `bend` times the square of their distance from y = `middle`."""
    return rings - bend * (rings[..., 1:2] - middle) ** 2 * (0, 0, 1)


def _hair() -> Floats:
    edge = np.interp(180 - np.abs(np.degrees(turns(SIDES)) - 180), *HAIRLINE.T)
    shares = np.array([0.0, 0.06, 0.25, 0.45, 0.65, 0.85, 1.0])[:, None]
    grown = HAIR_DEPTH * np.array([-0.2, 0.6, 0.9, 1.0, 1.1, 1.3, 1.5])[:, None]
    rings = _skull(edge + shares * (SKULL[-1, 0] - edge), grown)
    return domed(rings, 0, 0.021, 2)[2:]


def _neck(capsules: Floats, scale: float, shirt: Color) -> list[Piece]:
    r = capsules[NECK, 6]
    rows = [(0, 0, z * scale, k * r, k * r) for z, k in ((0, 0.9), (0.04, 0.84), (0.085, 0.94))]
    skin = domed(ellipses(rows, 16), 0.8 * r, 0.6 * r, 2)
    rows = [(0, 0, z * r, k * r, k * r) for z, k in ((-0.3, 1), (0.36, 1), (0.42, 0.8))]
    collar = ellipses(rows, 16)
    collar[1:, :, 2] -= 0.3 * collar[1:, :, 0]  # lower at the throat
    collar = domed(collar, 0.7 * r, 0, 2)[:-2]
    return [piece(NECK, capsules, skin, SKIN), piece(NECK, capsules, collar, shirt)]

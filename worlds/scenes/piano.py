"""A grand piano with its lid closed, and its stool."""

import numpy as np

from worlds.arrays import Floats
from worlds.scenes.assembly import BLACK, BRASS, RED, WHITE, part
from worlds.shapes import box, cushion, extrusion, join, lathe, tube
from worlds.world import Part

CASE_BOTTOM = 0.64  # m
LID = 0.03  # m thick
KEYBOARD_DEPTH = 0.22  # m that the keyboard stands out in front of the case
KEY_HEIGHT = 0.74  # m
CHEEK = 0.1  # m of case on each side of the keys
WHITE_KEYS = 52


def grand_piano(length: float, width: float, height: float, shoulder: float) -> list[Part]:
    """The case runs from x = 0 to `length`, with its long straight side on y = 0.

    It is `width` wide, towards -y, for the first `shoulder` metres. The keyboard faces -x.
    """
    outline = _outline(length, width, shoulder)
    middle = -width / 2
    leg = lathe([(0.03, 0), (0.04, 0.05), (0.03, 0.08), (0.06, 0.5), (0.045, 0.54), (0.08, 0.65)])
    feet = [(0.12, -0.14), (0.12, 0.14 - width), (length - 0.35, -0.3)]
    lyre = [tube([(0.1, middle + y, 0.15), (0.1, middle + y, 0.65)], 0.02) for y in (-0.07, 0.07)]
    pedal_box = box((0.04, 0.16), (middle - 0.15, middle + 0.15), (0.1, 0.17))
    pedal = cushion((-0.09, 0.05), (-0.02, 0.02), (0.11, 0.13), 0.008)
    front = -KEYBOARD_DEPTH
    bed = box((front, 0), (-width, 0), (CASE_BOTTOM, KEY_HEIGHT - 0.02))
    cheeks = [
        box((front, 0), y, (KEY_HEIGHT - 0.02, KEY_HEIGHT + 0.07))
        for y in ((-CHEEK, 0), (-width, CHEEK - width))
    ]
    hinge = box((0.36, 0.375), (0.01 - width, -0.01), (height - LID, height + 0.0005))
    music = box((-0.006, 0), (middle - 0.22, middle + 0.22), (0.8, height - 0.05))
    return [
        part("piano case", BLACK, extrusion(outline, (CASE_BOTTOM, height - LID))),
        part("piano lid", (0.2, 0.2, 0.23), extrusion(outline, (height - LID, height))),
        part("piano hinge", BRASS, hinge),
        part("piano legs", BLACK, join(leg.moved(x, y) for x, y in feet)),
        part("piano lyre", BLACK, join([*lyre, pedal_box])),
        part("piano pedals", BRASS, join(pedal.moved(y=middle + y) for y in (-0.09, 0, 0.09))),
        part("piano key bed", BLACK, join([bed, *cheeks])),
        part("piano music", WHITE, music),
        *_keys(width),
    ]


def piano_stool() -> list[Part]:
    """A padded stool about the origin, long in y."""
    leg = lathe([(0.016, 0), (0.03, 0.33), (0.02, 0.36), (0.03, 0.4)], 12)
    legs = join(leg.moved(x, y) for x in (-0.13, 0.13) for y in (-0.29, 0.29))
    return [
        part("piano stool", BLACK, legs + box((-0.17, 0.17), (-0.33, 0.33), (0.39, 0.44))),
        part("piano stool seat", RED, cushion((-0.18, 0.18), (-0.34, 0.34), (0.43, 0.51), 0.03)),
    ]


def _outline(length: float, width: float, shoulder: float) -> Floats:
    """The case from above: a straight stretch, the hollow bent side and a round tail."""
    radius = 0.27 * width
    t = np.linspace(0, 1, 20, endpoint=False)
    bent_side = np.column_stack(
        [
            shoulder + t * (length - radius - shoulder),
            -width + (width - 2 * radius) * (1 - np.cos(np.pi * t**0.8)) / 2,
        ]
    )
    angle = np.linspace(-np.pi / 2, np.pi / 2, 21)
    tail = np.column_stack([length + radius * (np.cos(angle) - 1), radius * (np.sin(angle) - 1)])
    return np.vstack([[(0, 0), (0, -width)], bent_side, tail])


def _keys(width: float) -> list[Part]:
    pitch = (width - 2 * CHEEK) / WHITE_KEYS
    edges = -CHEEK - pitch * np.arange(WHITE_KEYS)
    white = box((0.02 - KEYBOARD_DEPTH, 0), (0.002 - pitch, 0), (KEY_HEIGHT - 0.02, KEY_HEIGHT))
    black = box((-0.13, 0), (-0.3 * pitch, 0.3 * pitch), (KEY_HEIGHT, KEY_HEIGHT + 0.012))
    # The lowest key is an A, and no black key lies just below a C or an F.
    flats = [y for key, y in enumerate(edges) if key and "ABCDEFG"[key % 7] not in "CF"]
    return [
        part("piano white keys", WHITE, join(white.moved(y=y) for y in edges)),
        part("piano black keys", BLACK, join(black.moved(y=y) for y in flats)),
    ]

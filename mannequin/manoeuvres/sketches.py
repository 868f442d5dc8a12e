"""Key poses as a table of text, and the rows that they make for one body.

A table has a line for each channel and a column for each key between the first pose and the last.
Lengths are in centimetres at the reference stature, angles in degrees, and `time` in hundredths of
a second since the key before, with one more entry for the last pose. A foot's place is its toe's.
A cell `<` is as in the key before, `>` as in the key after, and `_` is on the ground. A channel of
a limb that names no side is for both, mirrored. A channel that is left out is zero.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.posing import (
    FEET,
    GIVE,
    HANDS,
    LIMB,
    PITCH,
    PLACED,
    ROLL,
    ROW,
    SWIVEL,
    YAW,
    Z,
)
from mannequin.anthropometry import REFERENCE_STATURE, SOLE
from mannequin.body import Mannequin
from mannequin.manoeuvres.rows import feet_in
from mannequin.skeleton import DOF_NAMES, FOOT, SIDES, THIGH
from worlds.arrays import Floats, Ints

CENTI, DEGREE = 0.01, math.radians(1.0)
REFERENCE_HIP = 0.09  # m from the root to a hip, for the reference body
LEG_GIVE = 0.025  # m at the reference stature
XS, YS, ZS = ([axis, FEET + axis, FEET + LIMB + axis] for axis in range(3))


def _channels() -> dict[str, dict[int, float]]:
    """What one unit of each channel adds to the columns of a row."""

    def shared(motion: str, **shares: float) -> dict[int, float]:
        return {DOF_NAMES.index(f"{name}_{motion}"): DEGREE * shares[name] for name in shares}

    names = ("x", "y", "z", "roll", "pitch", "yaw")
    found = {f"hips.{name}": {n: CENTI if n < 3 else DEGREE} for n, name in enumerate(names)}
    found["spine.flex"] = shared("flexion", lumbar=0.5, thorax=0.31, chest=0.19)
    found["spine.bend"] = shared("bend", lumbar=0.43, thorax=0.34, chest=0.23)
    found["spine.twist"] = shared("twist", lumbar=0.22, thorax=0.45, chest=0.33)
    found["head.nod"] = shared("flexion", neck=0.6, head=0.4)
    for n, (side, outward) in enumerate(zip(SIDES, (1.0, -1.0), strict=True)):
        foot, hand = FEET + n * LIMB, HANDS + n * LIMB
        limbs = {
            "foot.x": {foot: CENTI},
            "foot.out": {foot + 1: outward * CENTI},
            "foot.z": {foot + Z: CENTI},
            "foot.turn": {foot + YAW: outward * DEGREE},
            "foot.pitch": {foot + PITCH: DEGREE},
            "knee.out": {foot + SWIVEL: outward * DEGREE},
            "arm.flex": shared("shoulder_flexion", **{side: 1.0}),
            "arm.out": shared("shoulder_abduction", **{side: 1.0}),
            "elbow": shared("elbow_flexion", **{side: 1.0}),
            "hand.z": {hand + Z: CENTI},
            "hand.placed": {hand + PLACED: CENTI},
        }
        for name, columns in limbs.items():
            found[f"{side}.{name}"] = columns
            found[name] = found.get(name, {}) | columns
    return found


CHANNELS = _channels()


class Sketch(NamedTuple):
    """K keys with the two ends: the seconds between them, their rows for the reference body, and
    for each cell the key whose value it takes."""

    spans: Floats
    rows: Floats
    sources: Ints

    def toward(self, other: "Sketch", share: float) -> "Sketch":
        """Part of the way to a sketch of the same form."""
        spans, rows = (a + share * (b - a) for a, b in zip(self[:2], other[:2], strict=True))
        return Sketch(spans, rows, self.sources)

    def sized(self, mannequin: Mannequin) -> tuple[Floats, Floats]:
        """The times and the rows for one body. Time scales as a pendulum's period does."""
        size, rows, sizes = mannequin.stature / REFERENCE_STATURE, self.rows.copy(), mannequin.sizes
        rows[:, [*XS, *ZS, HANDS + Z, HANDS + LIMB + Z]] *= size
        rows[:, YS] *= sizes.offsets[THIGH[0], 1] / REFERENCE_HIP
        feet_in(rows)[..., Z] += sizes.capsules[FOOT[0], 6] + SOLE
        feet_in(rows)[..., GIVE] = LEG_GIVE * size
        return np.append(0.0, self.spans.cumsum()) * math.sqrt(size), rows

    def tied(self, rows: Floats, first: Floats, last: Floats) -> Floats:
        """The rows between two ends, with every `<` and `>` filled in."""
        rows[0], rows[-1] = first, last
        return np.take_along_axis(rows, self.sources, axis=0)


def sketch_of(table: str) -> Sketch:
    """Read a table."""
    lines = {name: cells for name, *cells in map(str.split, table.strip().splitlines())}
    spans = CENTI * np.array(lines.pop("time"), np.float64)
    rows = np.zeros((len(spans) + 1, ROW))
    sources = np.arange(len(rows))[:, None].repeat(ROW, axis=1)
    for name, cells in lines.items():
        values = [0.0, *(0.0 if cell in "<>_" else float(cell) for cell in cells), 0.0]
        source = list(range(len(rows)))
        for key, cell in enumerate(cells, 1):
            source[key] = source[key - 1] if cell == "<" else key
        for key, cell in reversed(list(enumerate(cells, 1))):
            source[key] = source[key + 1] if cell == ">" else source[key]
        for column, unit in CHANNELS[name].items():
            rows[:, column], sources[:, column] = unit * np.array(values), source
    for foot in (FEET, FEET + LIMB):
        sources[:, foot + ROLL] = sources[:, foot + YAW]
    return Sketch(spans, rows, sources)

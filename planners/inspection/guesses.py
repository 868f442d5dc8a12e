"""Which unit and which up axis make a mesh most like a place to walk in, or like a load.

Each reading is scored by how usual its lengths would be, as a sum of logarithms. The reading that
was made has a head start, so that it stands unless the evidence is clear. A unit that the file
states is only doubted, never replaced, while it gives a size that a part or a place could have.
"""

import math
from dataclasses import dataclass

import numpy as np

from mannequin.load import SIZE_RANGE
from planners.inputs.doubts import LARGEST_PLACE
from planners.inspection.proportions import LEVEL, UPRIGHT, Faces, Proportions, proportions_of
from worlds.arrays import Floats

# What another unit, or another up axis, must gain. The commoner mistakes need less.
UNIT_HANDICAPS = {"m": 2.0, "mm": 2.0, "cm": 2.6, "in": 2.6, "ft": 2.2}
THOUSANDFOLD = {"larger": 1e3, "smaller": 1e-3}  # an exporter's slips that no unit may undo
SLIP_HANDICAP = 2.0
UP_HANDICAPS = {"z": 1.2, "y": 1.2, "x": 2.4}
CLOSE = 1.0  # within which a second unit is worth naming

# Usual lengths, by our own judgement: the metres, the factor of one deviation, and the weight.
ROOM_HEIGHTS = ((2.8, 1.17, 6.0), (5.0, 1.8, 1.5), (0.8, 2.0, 0.3))
WALL_THICKNESSES = ((0.16, 1.6, 3.0), (0.02, 1.6, 0.6))
FURNITURE_HEIGHTS = ((0.75, 1.8, 2.0),)
DOOR_HEIGHTS = ((2.15, 1.15, 3.0),)
RISERS = ((0.17, 1.4, 12.0),)
UNUSUAL = 0.15  # the weight of a length that is none of these
PLACE_WIDTH, LAND_WIDTH, LOAD_LENGTH = (18.0, 2.8), (100.0, 10.0), (0.5, 2.6)
SLENDER = 4.0  # heights for each width, past which a place seems to stand on its edge
LUMP = 0.6  # of its length, that a thing with no rooms in it is wide and high
LEAST_WIDTH = 1.2  # m of a place
LOAD_GIRTH = 2.0  # m: a thing that is longer than this along two axes is no load
SMALLEST_PART = 10 * SIZE_RANGE[0]  # m long, that can be carried
FLAT_LAND = 0.25  # of its length, that land of any size is high
AS_LOAD, RESCALED_LOAD, DIVIDED_LOAD, LUMP_AS_PLACE = 1.2, 0.7, 2.0, 4.0  # handicaps too

Way = tuple[str, str, bool]  # as a Guess begins


@dataclass(frozen=True)
class Guess:
    """`units` and `up` are empty where the mesh's own stand. `rivals` are other units that fit
    nearly as well."""

    units: str
    up: str
    is_load: bool
    rivals: tuple[str, ...] = ()


def guesses(
    faces: Faces, scales: dict[str, float], ups: dict[str, Floats], stated: bool, given: bool
) -> tuple[Guess, Guess]:
    """The likeliest way to take a mesh, and the way to take it, which keeps a unit that is `given`
    by the user, or `stated` by the file and plausible.

    The ways are as it is, or with one of the other `scales`, by their units or as THOUSANDFOLD
    names them, or with one of the other `ups`, the directions in it by their names.
    """
    scores: dict[Way, float] = {}
    turned = {"": faces} | {name: faces.turned(direction) for name, direction in ups.items()}
    stances = {name: _stance(each) for name, each in turned.items()}
    shapes = {name: proportions_of(each) for name, each in turned.items()}
    size = np.ptp(faces.bounds, axis=0)
    best = max(stances, key=lambda name: stances[name])
    for units, scale in ({"": 1.0} | scales).items():
        handicap = UNIT_HANDICAPS.get(units, SLIP_HANDICAP) if units else 0.0
        scores[units, "", True] = (
            _as_load(size * scale, shapes[best]) - handicap - RESCALED_LOAD * bool(units)
        )
        for up, shape in shapes.items():
            lying = stances[up] - stances[best] - UP_HANDICAPS.get(up, 0.0)
            scores[units, up, False] = (
                _as_place(np.ptp(turned[up].bounds, axis=0) * scale, shape, scale)
                + lying
                - handicap
            )
    plausible = stated and _plausible(size, shapes[best])
    if plausible and size.max() >= SMALLEST_PART:
        # Parts are drawn at every size, so theirs is no evidence against a stated unit.
        if math.isfinite(scores["", "", True]):
            scores["", "", True] = -AS_LOAD
        elif np.sort(size)[1] <= LOAD_GIRTH:  # a long rail or pipe
            scores["", "", False] = -AS_LOAD
    likely = _likeliest(scores)
    if given or plausible or likely.units in THOUSANDFOLD:
        return likely, _likeliest({way: score for way, score in scores.items() if not way[0]})
    return likely, likely


def _plausible(size: Floats, shape: Proportions) -> bool:
    if shape.land and size.min() <= FLAT_LAND * size.max():
        return True
    return bool(size.min() <= LARGEST_PLACE[0] and size.max() <= LARGEST_PLACE[1])


def _likeliest(scores: dict[Way, float]) -> Guess:
    first, *rest = sorted(scores, key=lambda key: -scores[key])
    if math.isinf(scores[first]):
        return Guess("", "", is_load=False)
    close = (key[0] for key in rest if key[1:] == first[1:] and scores[first] - scores[key] < CLOSE)
    return Guess(*first, tuple(filter(None, close)) if first[0] else ())


def _stance(faces: Faces) -> float:
    """Places are wide, low, heavy at the bottom, and made of level and upright faces."""
    lift, (low, high) = np.abs(faces.normals[:, 2]), faces.bounds
    height = max(high[2] - low[2], 0.01 * (high - low).max())
    level, square, middle = (
        float(np.average(values, weights=faces.areas))
        for values in (
            lift > 0.87,
            (lift > LEVEL) | (lift < UPRIGHT / 2),
            faces.corners[..., 2].mean(axis=1).clip(low[2], high[2]),
        )
    )
    sunk = ((low[2] + high[2]) / 2 - middle) / height
    on_edge = math.log(max(height / max((high - low)[:2].min(), 0.01 * height) / SLENDER, 1.0))
    return 2.0 * (math.log(level + 0.4) - on_edge) - math.log(height) + 4.0 * square + 5.0 * sunk


def _as_place(size: Floats, shape: Proportions, scale: float) -> float:
    if size[:2].min() <= LEAST_WIDTH or np.sort(size)[1] <= LOAD_GIRTH:
        return -math.inf
    broad = _fit(math.sqrt(np.sort(size)[1:].prod()), *(LAND_WIDTH if shape.land else PLACE_WIDTH))
    if shape.room_height:  # A house may stand on a wide plain.
        broad = max(broad, _fit(np.ptp(shape.bounds, axis=0)[:2].mean() * scale, *PLACE_WIDTH))
    lengths = (
        (shape.room_height, ROOM_HEIGHTS),
        (shape.wall_thickness, WALL_THICKNESSES),
        (shape.furniture_height, FURNITURE_HEIGHTS),
        (shape.door_height, DOOR_HEIGHTS),
        (shape.riser, RISERS),
    )
    evidence = sum(
        math.log(UNUSUAL + sum(w * math.exp(_fit(length * scale, *each)) for *each, w in usual))
        for length, usual in lengths
        if length
    )
    lump = shape.solid or (evidence <= 0.0 and np.sort(size)[0] > LUMP * size.max())
    return broad + evidence - LUMP_AS_PLACE * lump


def _as_load(size: Floats, shape: Proportions) -> float:
    if size.max() > SIZE_RANGE[1] or np.sort(size)[1] > LOAD_GIRTH:
        return -math.inf
    return _fit(size.max(), *LOAD_LENGTH) - AS_LOAD - DIVIDED_LOAD * shape.divided


def _fit(length: float, usual: float, factor: float) -> float:
    return -0.5 * (math.log(length / usual) / math.log(factor)) ** 2

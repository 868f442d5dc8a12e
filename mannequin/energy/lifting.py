"""The watts of lifting and lowering on the spot, after Garg, Chaffin and Herrin (1978).

Their equations give the kcal of a whole lift or lowering, with the empty-handed way there or back,
and are linear in the heights of the hands. So they are spread here over the hands' travel: half of
the body's term on each way, and the load's term while it is borne. The coefficients are taken
second-hand, from a public calculator of the model.
"""

import numpy as np

from mannequin.body import Mannequin
from mannequin.energy.model import JOULES_PER_KCAL
from mannequin.landmarks import floor_under, palms_of
from mannequin.skeleton import CHEST, FIRST_DOF, SHANK
from worlds.arrays import Floats

BENCH = 0.81  # m of the hands: below it the body lifts, and above it the arms do
STANDING, BENT = 0.024, 0.028  # kcal a minute for each kg of the body
# 0.01 kcal a metre, lifting and then lowering: for each kg of the body, and more for a man; for
# each kg of the load, and more for a man.
STOOP = np.array([[0.325, 0.0, 1.41, 0.76], [0.268, 5.22, 0.675, 0.0]])
SQUAT = np.array([[0.514, 0.0, 2.19, 0.62], [0.511, 0.0, 0.701, 0.0]])
ARMS = np.array([[0.062, 0.0, 3.19, -0.52], [0.093, 0.0, 1.02, 0.37]])
KNEES = np.radians([30.0, 90.0])  # assumed: the deepest bend of a stoop, and the least of a squat
BOWED = np.radians([10.0, 45.0])  # assumed: the lean of the chest from standing to bent
MALE = {"female": 0.0, None: 0.5, "male": 1.0}


def handling_power(person: Mannequin, time: Floats, q: Floats, borne: Floats) -> Floats:
    """The watts (F) from each of F poses to the next, standing included, with `borne` kg (F) in
    the hands."""
    frames, capsules = person._forward(q)
    heights = palms_of(person, frames)[..., 2].mean(axis=1) - floor_under(capsules)
    squatting = np.interp(q[:, FIRST_DOF[list(SHANK)]].mean(axis=1).max(), KNEES, (0.0, 1.0))
    kcal = handling_kcal(person, heights, np.maximum(borne[1:], borne[:-1]), float(squatting))
    lean = np.arccos(np.clip(frames[:, CHEST, 11], -1.0, 1.0))
    posture = person.mass * np.interp(lean, BOWED, (STANDING, BENT)) / 60.0
    return JOULES_PER_KCAL * (posture + np.append(kcal / np.diff(time), 0.0))


def handling_kcal(person: Mannequin, heights: Floats, borne: Floats, squatting: float) -> Floats:
    """The kcal over standing of each move between N + 1 heights of the hands, with `borne` kg (N).
    `squatting` runs from 0 for a stoop to 1 for a squat."""
    male, kcal = MALE[person.sex], np.zeros(len(borne))
    lowering = (np.diff(heights) < 0.0) == (borne > 0.0)
    for table, span in ((STOOP + squatting * (SQUAT - STOOP), np.minimum), (ARMS, np.maximum)):
        body, man, load, man_loaded = table[lowering.astype(int)].T
        rate = (body * person.mass + man * male) / 2 + (load + man_loaded * male) * borne
        kcal += 0.01 * rate * np.abs(np.diff(span(heights, BENCH)))
    return kcal

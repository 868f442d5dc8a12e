"""How strong the joints are, and the most that anyone holds in their hands.

The table is Stobbe's (1982), of the static strengths of 25 men and 22 women in manual jobs, as
Chaffin, Andersson and Martin's Occupational Biomechanics prints it. It is written from memory; the
tests hold its legs to Anderson, Madigan and Nussbaum (2007). Each strength is for one posture.
"""

import functools

import numpy as np

from mannequin.body import SEXES, Mannequin
from mannequin.gravity import GRAVITY
from mannequin.skeleton import BODY_COUNT, DOF_NAMES, FIRST_DOF, ROOT_DOFS
from worlds.arrays import Floats

# Median N·m toward a greater angle and toward a smaller one: of women, then of men.
MEDIANS = {
    "lumbar_flexion": ((75, 184), (143, 234)),
    "lumbar_bend": ((94, 94), (159, 159)),
    "shoulder_flexion": ((40, 33), (92, 67)),
    "shoulder_abduction": ((37, 30), (71, 67)),
    "shoulder_rotation": ((19, 21), (33, 52)),
    "elbow_flexion": ((41, 27), (77, 46)),
    "hip_flexion": ((126, 97), (185, 190)),
    "knee_flexion": ((62, 106), (100, 168)),
    "ankle_dorsiflexion": ((np.inf, 81), (np.inf, 126)),  # only the calf was measured
}
STRONG_ELBOWS = (55.0, 111.0)  # N·m of flexion at the 95th percentile, of women and of men
SIZES = ((1.62, 62.0), (1.75, 75.0))  # m and kg, assumed: the woman and the man of the table
HUGGED = 0.3  # m, assumed: from that man's elbows to a load that he holds against his belly


@functools.lru_cache(maxsize=16)
def strengths_of(person: Mannequin) -> Floats:
    """N·m (47×2) toward a greater and a smaller angle; NaN where none is published. Someone of no
    stated sex is halfway between a woman and a man of their size."""
    unknown = np.full((2, 2), np.nan)
    names = (name.removeprefix("left_").removeprefix("right_") for name in DOF_NAMES[ROOT_DOFS:])
    table = np.array([MEDIANS.get(name, unknown) for name in names])
    sexes = range(2) if person.sex is None else [SEXES.index(person.sex)]
    return np.mean([table[:, sex] * _scale(person, sex) for sex in sexes], axis=0)


def effort_of(person: Mannequin, torques: Floats) -> Floats:
    """From …×47 torques, the greatest share of a strength at the joint above each body (…×20)."""
    strengths = strengths_of(person)
    shares = np.maximum(torques / strengths[:, 0], -torques / strengths[:, 1])
    effort = np.full((*torques.shape[:-1], BODY_COUNT), np.nan)
    effort[..., 1:] = np.fmax.reduceat(shares, FIRST_DOF[1:-1] - ROOT_DOFS, axis=-1)
    return effort


def heaviest_load(person: Mannequin) -> float:
    """The kg that both elbows of a very strong person of this size hold before the body. Someone
    of no stated sex is given a man's."""
    sex = SEXES.index(person.sex or "male")
    lever = HUGGED * person.stature / SIZES[1][0]
    return 2.0 * STRONG_ELBOWS[sex] * _scale(person, sex) / lever / GRAVITY


def _scale(person: Mannequin, sex: int) -> float:
    """A muscle's force goes with its cross-section, and its lever with the stature."""
    stature, mass = SIZES[sex]
    return float((person.mass / mass) ** (2 / 3) * person.stature / stature)

"""The size of each body, from stature and mass.

Lengths are those of a 1.75 m adult, close to the proportions of Drillis and Contini (1966), and
scale with stature. Radii scale with the square root of mass over stature, which keeps the body's
density constant; hips and shoulders widen with them so that the limbs stay clear of the trunk.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin.skeleton import BODY_COUNT, BODY_NAMES
from worlds.arrays import Floats

REFERENCE_STATURE = 1.75  # m
REFERENCE_MASS = 75.0  # kg
REFERENCE_LEG = 0.845  # m from hip to ankle, at the reference stature
PALM = 0.08  # m from the wrist to the middle of the palm, at the reference stature
SOLE = 0.002  # m between a planted foot's capsule and the ground, so that standing is no collision
ANKLE_HEIGHT = 0.075  # m above the bottom of the foot, at the reference stature


class Proportions(NamedTuple):
    """`offsets` (20×3): each joint in its parent's frame. `capsules` (20×7): two ends and a
    radius in the body's own frame. `palm`: from the wrist to the middle of the palm."""

    offsets: Floats
    capsules: Floats
    palm: float


def proportions(stature: float, mass: float) -> Proportions:
    """The dimensions of a person, in metres."""
    s = stature / REFERENCE_STATURE
    g = math.sqrt(mass / REFERENCE_MASS / s)
    w = max(g, (s + g) / 2)
    stout = min(g, 1.4 * s)  # Thicker thighs on a short body would meet the trunk.

    def across(half: float, z: float, radius: float) -> tuple[float, ...]:
        return (0, -half * w, z * s, 0, half * w, z * s, radius * g)

    def along(z0: float, z1: float, radius: float) -> tuple[float, ...]:
        return (0, 0, z0 * s, 0, 0, z1 * s, radius)

    axis = (0.04 - ANKLE_HEIGHT) * s
    table: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
        "pelvis": ((0, 0, 0), across(0.055, 0.02, 0.105)),
        "lumbar": ((0, 0, 0.09 * s), across(0.04, 0.06, 0.1)),
        "thorax": ((0, 0, 0.12 * s), across(0.038, 0.06, 0.105)),
        "chest": ((0, 0, 0.13 * s), across(0.06, 0.085, 0.11)),
        "neck": ((0, 0, 0.21 * s), along(0.0, 0.07, 0.05 * min(g, s))),
        "head": ((0, 0, 0.09 * s), (0.015 * s, 0, 0.055 * s, 0.01 * s, 0, 0.1 * s, 0.09 * s)),
    }
    for side, m in (("left", 1), ("right", -1)):
        collar = (0, m * 0.18 * w, -0.01 * s)
        table |= {
            f"{side}_clavicle": ((0, m * 0.02 * w, 0.165 * s), (0, 0, 0, *collar, 0.045 * g)),
            f"{side}_upper_arm": (collar, along(0.0, -0.3, 0.042 * g)),
            f"{side}_forearm": ((0, 0, -0.3 * s), along(0.0, -0.22, 0.034 * min(g, 1.2 * s))),
            f"{side}_hand": ((0, 0, -0.26 * s), along(-0.005, -0.16, 0.022 * s)),
            f"{side}_thigh": ((0, m * 0.09 * w, 0), along(-0.02, -0.41, 0.068 * stout)),
            f"{side}_shank": ((0, 0, -0.425 * s), along(0.0, -0.39, 0.05 * min(g, 1.2 * s))),
            f"{side}_foot": ((0, 0, -0.42 * s), (-0.025 * s, 0, axis, 0.15 * s, 0, axis, 0.04 * s)),
        }
    offsets, capsules = np.empty((BODY_COUNT, 3)), np.empty((BODY_COUNT, 7))
    for body, name in enumerate(BODY_NAMES):
        offsets[body], capsules[body] = table[name]
    return Proportions(offsets, capsules, PALM * s)

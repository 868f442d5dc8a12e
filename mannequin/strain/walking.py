"""The load on the back of someone who walks, estimated before there is any motion; and that as a
cost."""

import math
from dataclasses import dataclass

import numpy as np

from mannequin.balance import MASS_SHARES
from mannequin.energy.model import EnergyModel, Going
from mannequin.gravity import GRAVITY
from mannequin.skeleton import LUMBAR, THIGH
from mannequin.strain.back import BACK_LIMIT, EXTENSORS
from worlds.arrays import Floats

UPPER_BODY = float(MASS_SHARES[LUMBAR : THIGH[0]].sum())  # of the body's mass, above L5/S1
# Levers in metres, fitted to the peaks of the mannequin's own walks. The upper body's: on the
# level, more for each m/s of climbing, and more with the trunk flat. The load's: hugged, and more
# with the trunk flat.
STRIDING, CLIMBING, BOWED = 0.04, 0.15, 0.25
HUGGED, SWUNG_OUT = 0.165, 0.2
TRUNK = 0.75  # m from the hips to the crown
DOUBLING = BACK_LIMIT / 2  # N at which a joule counts twice
OVER_LIMIT, STEEPNESS = 30.0, 20.0  # the most weight for passing a limit, and how soon it comes


def walking_compression(going: Going, ducking: float = 0.0) -> Floats:
    """The N at L5/S1 at the peak of a stride, with the head `ducking` metres lower."""
    upper, load = UPPER_BODY * going.body_mass, going.load_mass
    bow = math.sqrt(1.0 - (1.0 - min(ducking / TRUNK, 1.0)) ** 2)
    moment = upper * (STRIDING + CLIMBING * np.maximum(going.rising, 0.0) + BOWED * bow)
    moment += load * (HUGGED + going.reach + SWUNG_OUT * bow)
    return GRAVITY * (upper + load + moment / EXTENSORS)


@dataclass(frozen=True)
class StrainCost:
    """The watts of a `model`, weighted by the load on the back. `limit` is in N."""

    model: EnergyModel
    limit: float | None = None

    def __call__(self, going: Going, /) -> Floats:
        return self.model(going) * self.weight(walking_compression(going))

    def weight(self, compression: Floats) -> Floats:
        """1 + (C / 1.7 kN)², and many times that past the limit."""
        weight = 1.0 + (compression / DOUBLING) ** 2
        if self.limit is None:
            return weight
        return weight * (1.0 + OVER_LIMIT / (1.0 + (self.limit / compression) ** STEEPNESS) ** 2)

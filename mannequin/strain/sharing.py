"""How the hands share a load, whether they are one person's or two people's.

Many sets of forces bear the same load. This takes the smallest, counting a push or a twist of the
wrist as far dearer than a lift, which for two carriers gives the rule of the lever.
"""

import numpy as np

from mannequin.strain.dynamics import moment_about, wrench_at
from worlds.arrays import Bools, Floats

READINESS = np.array([1e-3, 1e-3, 1.0])  # of a hand to give force along x, y and z
TWISTING = 1e-6  # m²: likewise for a couple, which is left only what no forces can give


def shared(wrench: Floats, palms: Floats, holding: Bools) -> Floats:
    """What each of H hands gives (…×H×6) of a wrench (…×6). Those not `holding` give nothing."""
    held = holding[..., None].astype(float)
    count = np.maximum(held.sum(axis=-2, keepdims=True), 1.0)
    middle = (held * palms).sum(axis=-2, keepdims=True) / count
    moment = moment_about(middle, wrench[..., None, :])
    levers = np.cross(np.eye(3), (held * (palms - middle))[..., None, :])  # row i is eᵢ × r
    stiffness = np.einsum("...hik,...hjk->...ij", levers * READINESS, levers)
    stiffness += TWISTING * count * np.eye(3)
    turn = np.linalg.solve(stiffness, moment.swapaxes(-1, -2)).swapaxes(-1, -2)
    forces = wrench[..., None, :3] / count + READINESS * np.cross(turn, palms - middle)
    return held * wrench_at(palms, forces, TWISTING * turn)

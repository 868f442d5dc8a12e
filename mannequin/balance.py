"""The body's centre of mass, and the lean that keeps it over the feet under a load."""

import numpy as np

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.skeleton import BODY_NAMES, CHEST, DOF_COUNT, FIRST_DOF, LOWER, LUMBAR, UPPER
from worlds.arrays import Floats

# Percent of the body's mass, after de Leva (1996); his upper trunk and head are shared out here.
_PERCENT = {"pelvis": 11.17, "lumbar": 10.0, "thorax": 9.0, "chest": 11.29, "neck": 1.0}
_PERCENT |= {"head": 5.94, "clavicle": 1.0, "upper_arm": 2.71, "forearm": 1.62, "hand": 0.61}
_PERCENT |= {"thigh": 14.16, "shank": 4.33, "foot": 1.37}
MASS_SHARES = np.array(
    [_PERCENT[name.removeprefix("left_").removeprefix("right_")] / 100 for name in BODY_NAMES]
)

# The fullest lean, backward and to the side: metres of the pelvis at the reference stature, and the
# share of each joint's range that the spine uses.
PELVIS_SHIFT, SPINE_SHARE = np.array([0.07, 0.04]), np.array([0.65, 0.3])


def centre_of_mass(capsules: Floats) -> Floats:
    """Of a body's capsules (…×20×7), with each one's mass at its middle."""
    return MASS_SHARES @ (capsules[..., :3] + capsules[..., 3:6]) / 2


def lean_against(mannequin: Mannequin, mass: float, centre: Floats) -> tuple[Floats, Floats]:
    """What to add to a pose (53), so that a load of `mass` held at `centre` in the carrier's frame
    leaves the joint centre of mass where the body's own was; and how far the load then moves (3).

    The load goes with the belly. Past the fullest lean the balance is only as good as it can be.
    """
    leans = np.zeros((3, DOF_COUNT))
    for axis in range(2):
        dofs = FIRST_DOF[LUMBAR : CHEST + 1] + axis
        leans[1 + axis, axis] = -PELVIS_SHIFT[axis] * mannequin.stature / REFERENCE_STATURE
        leans[1 + axis, dofs] = SPINE_SHARE[axis] * (UPPER if axis else LOWER)[dofs]
    capsules = mannequin.capsules(leans)
    # The feet stay where they are, so the legs come only halfway with the pelvis.
    legs = MASS_SHARES[-6:].sum() / 2 * leans[1:, :3]
    body = centre_of_mass(capsules[1:]) - centre_of_mass(capsules[0]) - legs
    belly = capsules[1:, LUMBAR + 1, :3] - capsules[0, LUMBAR + 1, :3]
    belly[:, 2] = 0.0
    moved = np.diagonal(mannequin.mass * body + mass * belly)
    shares = np.clip(-mass * centre[:2] / moved, (0.0, -1.0), 1.0)
    return shares @ leans[1:], shares @ belly

"""The colours of a landscape, which its maps and its 3D views share."""

import numpy as np

from worlds.arrays import Floats

LAND = np.array([(95, 158, 98), (217, 211, 137), (185, 138, 91), (244, 240, 234)]) / 255  # upward
WATER = (0.45, 0.65, 0.9)


def by_ground(colors: Floats, factors: Floats) -> Floats:
    """Colours (…×3), darker where the terrain factors (…) are high, and blue where it is closed."""
    factors = factors[..., None]
    return np.where(np.isinf(factors), WATER, colors * np.minimum(factors, 3.0) ** -0.4)

"""The metabolic cost of walking."""

import numpy as np

from worlds.arrays import Floats

JOULES_PER_KCAL = 4184.0
GRADE_RANGE = (-0.40, 0.45)  # rise over run, where the model was fitted


def metabolic_power(speed: Floats, grade: Floats, body_mass: float, load_mass: float) -> Floats:
    """Watts, standing included, at a speed S in m/s and a signed grade (rise over run).

    The LCDA walking equation (Looney et al. 2019), per kilogram, with G in percent:

        1.44 + 1.94 S^0.43 + 0.24 S^4 + 0.34 S G (1 - 1.05^(1 - 1.1^(G + 32)))

    times the load factor of Looney et al. (2022), 1 + 1.96 (L/W)^1.36. That factor was fitted to
    backpacks, so it underestimates a load in the hands. Valid to 1.96 m/s.
    """
    percent = 100.0 * np.clip(grade, *GRADE_RANGE)
    climb = 0.34 * speed * percent * (1.0 - 1.05 ** (1.0 - 1.1 ** (percent + 32.0)))
    per_kilogram = 1.44 + 1.94 * speed**0.43 + 0.24 * speed**4 + climb
    return body_mass * per_kilogram * (1.0 + 1.96 * (load_mass / body_mass) ** 1.36)

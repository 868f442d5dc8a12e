"""The metabolic cost of walking and running."""

import numpy as np

from worlds.arrays import Floats

JOULES_PER_KCAL = 4184.0
GRADE_RANGE = (-0.40, 0.45)  # rise over run, where the model was fitted
WALK_TO_RUN = (1.96, 2.3)  # m/s: from the end of its range to where the two equations meet
WATTS_PER_VO2 = 0.3487  # W/kg for each ml/kg/min
# J/kg for each metre of height beyond that range: lifting at an efficiency of 25%, and lowering at
# 120%, the usual figures for muscle.
CLIMBING, DESCENDING = 9.81 / 0.25, 9.81 / 1.2


def metabolic_power(speed: Floats, grade: Floats, body_mass: float, load_mass: float) -> Floats:
    """Watts, standing included, at a speed S in m/s and a signed grade (rise over run).

    The LCDA walking equation (Looney et al. 2019), per kilogram, with G in percent:

        1.44 + 1.94 S^0.43 + 0.24 S^4 + 0.34 S G (1 - 1.05^(1 - 1.1^(G + 32)))

    times the load factor of Looney et al. (2022), 1 + 1.96 (L/W)^1.36. That factor was fitted to
    backpacks, so it underestimates a load in the hands. On steeper ground, as stairs are, the rest
    of the height costs its mechanical work. A run costs the ACSM's 3.5 + 0.2 s + 0.9 s g ml/kg/min,
    with s in m/min and no credit downhill.
    """
    fitted = np.clip(grade, *GRADE_RANGE)
    percent, beyond = 100.0 * fitted, speed * (grade - fitted)
    climb = 0.34 * speed * percent * (1.0 - 1.05 ** (1.0 - 1.1 ** (percent + 32.0)))
    walking = 1.44 + 1.94 * speed**0.43 + 0.24 * speed**4 + climb
    walking += beyond * np.where(beyond > 0.0, CLIMBING, -DESCENDING)
    running = WATTS_PER_VO2 * (3.5 + 60.0 * speed * (0.2 + 0.9 * np.maximum(grade, 0.0)))
    per_kilogram = walking + (running - walking) * np.interp(speed, WALK_TO_RUN, (0.0, 1.0))
    return body_mass * per_kilogram * (1.0 + 1.96 * (load_mass / body_mass) ** 1.36)

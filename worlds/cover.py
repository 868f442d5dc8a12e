"""Types of ground, and how much harder each is to walk on than a road."""

import math
import re

from worlds.errors import InputError, is_real

CLOSED = math.inf
MAX_FACTOR = 20.0
# The terrain factor η, as Wood, Hoffman and Wazny list it for Pandolf's equation, and packed snow.
GROUND_TYPES = {
    "paved": 1.0,
    "dirt road": 1.1,
    "light brush": 1.2,
    "heavy brush": 1.5,
    "packed snow": 1.6,
    "bog": 1.8,
    "loose sand": 2.1,
    "water": CLOSED,
    "closed": CLOSED,
}
SOFT_SNOW, PER_CM_OF_SNOW = 1.3, 0.082

_SNOW = re.compile(r"soft snow (\d{1,3}(?:\.\d+)?) ?cm")


def terrain_factor(ground: str | float) -> float:
    """The factor of a named type of ground, or a factor as it is; infinite where nobody may go."""
    if isinstance(ground, str):
        name = re.sub(r"[\s_-]+", " ", ground.strip().lower())
        if snow := _SNOW.fullmatch(name):
            return SOFT_SNOW + PER_CM_OF_SNOW * float(snow[1])
        if name in GROUND_TYPES:
            return GROUND_TYPES[name]
    elif is_real(ground) and (ground == CLOSED or 1.0 <= ground <= MAX_FACTOR):
        return float(ground)
    raise InputError(
        f"the ground type is {ground!r}; use {', '.join(GROUND_TYPES)}, "
        f"'soft snow 15 cm' with any depth, or a terrain factor from 1 to {MAX_FACTOR:g}"
    )

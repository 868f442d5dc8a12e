"""What counts as ground: the highest step and the steepest slope that a person walks."""

import math

SILL = 0.05  # m: the highest thing that feet step onto without notice
MAX_STEP = 0.25  # m: a steep industrial stair
MAX_SLOPE = math.radians(30.0)  # beyond which an ankle cannot put the foot flat

"""The acceleration of a free fall."""

GRAVITY = 9.81  # m/s²

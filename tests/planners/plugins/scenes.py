"""The halls and the short walks on which plug-ins are tried."""

from tests.figures import block
from tests.rooms import ACROSS, crossing, hall, partition

OPEN, DOOR = hall(), hall(*partition(1.2, at=1.0))
BEAM = hall(block("beam", (0, 0.1), ACROSS, (1.66, 1.9)))
SHORT = crossing(OPEN, None, start=(-1, 0, 0), goal=(1, 0, 0))
TASK = """
[world]
floor = 0
[[object]]
box = [0.3, 0.6, 1]
position = [0, 0, 0]
[start]
position = [-1.2, 0, 0]
[goal]
position = [1.2, 0, 0]
"""

"""Motion capture: reading it, retargeting it to the mannequin, and blending its gait cycles."""

from mannequin.capture.blend import Cycles, read_cycles
from mannequin.capture.capture import Capture
from mannequin.capture.cycle import HARMONICS, Cycle
from mannequin.capture.cycles import cycles_of
from mannequin.capture.files import read_capture
from mannequin.capture.retarget import retarget

__all__ = [
    "HARMONICS",
    "Capture",
    "Cycle",
    "Cycles",
    "cycles_of",
    "read_capture",
    "read_cycles",
    "retarget",
]

"""Motion capture: reading it, retargeting it to the mannequin, and cutting it into cycles."""

from mannequin.capture.capture import Capture
from mannequin.capture.cycle import HARMONICS, Cycle
from mannequin.capture.cycles import cycles_of
from mannequin.capture.files import read_capture
from mannequin.capture.retarget import retarget

__all__ = ["HARMONICS", "Capture", "Cycle", "cycles_of", "read_capture", "retarget"]

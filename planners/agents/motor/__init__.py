"""The motor level of a reactive agent: one footstep at a time, rehearsed on the whole body."""

from planners.agents.motor.motor import Motor
from planners.agents.motor.options import Option, Size
from planners.agents.motor.warmup import rehearse_kernels

__all__ = ["Motor", "Option", "Size", "rehearse_kernels"]

"""The two ways to tell OMPL whether a state or a straight motion is free.

Both test the same cylinder and the same boxes round the load, with the same margin. Our kernels
sweep a whole motion in one call. python-fcl has no sweep that works, so it tests states along it.
"""

import functools
import math
import struct
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from mannequin._kernels.holding import can_hold_each
from planners._kernels.edges import first_free, slide_weight
from planners._kernels.steering import HOLD, PIECE, STATE
from planners._kernels.sweeps import HOLD_STEP
from planners.search.ompl_space import Pose
from planners.search.system import System

_ONE, _TWO = struct.Struct(f"{STATE}d"), struct.Struct(f"{2 * STATE}d")
ON_THE_WAY = 0.5  # of the arms' usual margins, between two states, as in our own edges


class Checks(Protocol):
    def state(self, pose: Pose) -> bool:
        """Whether nothing touches the world."""

    def motion(self, a: Pose, b: Pose, b_is_free: bool) -> bool:
        """Whether one can go from the free state a to b: over ground, touching nothing, and with
        the arms following the load."""


class KernelChecks:
    def __init__(self, system: System) -> None:
        ground, grip, rows = system.ground, system.grip, np.zeros((2, STATE))
        self._rows = rows.data
        self._state = _bound(first_free, ground, grip, rows[:1], np.empty(2, np.int64))
        self._motion = _bound(slide_weight, ground, grip, *rows, np.empty((3, PIECE)))

    def state(self, pose: Pose) -> bool:
        _ONE.pack_into(self._rows, 0, *pose)
        return bool(self._state() == 0)

    def motion(self, a: Pose, b: Pose, b_is_free: bool) -> bool:
        _TWO.pack_into(self._rows, 0, *a, *b)
        return bool(self._motion() < math.inf)


class Reach:
    """Whether the arms can hold the load so. That is their IK, and no query of the world."""

    def __init__(self, system: System) -> None:
        self._row, self._works = np.full((1, 7), system.grip.swivel), np.zeros(1, np.bool_)
        self._at_state, self._on_the_way = (
            _bound(can_hold_each, system.grip, self._row, spare, self._works)
            for spare in (1.0, ON_THE_WAY)
        )

    def state(self, pose: Pose) -> bool:
        self._row[0, :6] = pose[HOLD:]
        self._at_state()
        return bool(self._works[0])

    def motion(self, a: Pose, b: Pose) -> bool:
        turned = sum(abs(q - p) for p, q in zip(a[-3:], b[-3:], strict=True))
        count = int((math.dist(a[HOLD:-3], b[HOLD:-3]) + turned / 3) / HOLD_STEP) + 1
        for k in range(1, count):
            pairs = zip(a[HOLD:], b[HOLD:], strict=True)
            self._row[0, :6] = [p + (q - p) * k / count for p, q in pairs]
            self._on_the_way()
            if not self._works[0]:
                return False
        return True


def _bound(kernel: Any, *arguments: object) -> Callable[[], Any]:
    """A kernel with its arguments. numba takes longer to work out their types, on every call, than
    a check takes; once a call has shown that the only compiled version fits, that is skipped."""
    kernel(*arguments)
    versions = list(getattr(kernel, "overloads", {}).values())
    return functools.partial(versions[0].entry_point if len(versions) == 1 else kernel, *arguments)

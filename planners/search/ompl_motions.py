"""OMPL's validity checker and motion validator, on either checker, and what they passed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from ompl import base

from planners._kernels.steering import SLIDE
from planners.search.explored import Explored
from planners.search.ompl_checks import Checks, KernelChecks, Reach
from planners.search.ompl_space import Pose, Space, Vector
from planners.search.roadmap import MAX_EDGES
from planners.search.system import System
from worlds.arrays import Floats

STRIDE = 1.0  # m, in which the free part of a long motion is looked for
HALVINGS = 2  # of the stride in which it ends
LEAST_PART = 0.2  # of a motion or a stride, below which the free part is not worth keeping


class _Motions(base.MotionValidator):
    def __init__(self, information: Any, check: Callable[[Any, Any], bool]) -> None:
        super().__init__(information)
        self._check = check

    def checkMotion(self, source: Any, target: Any) -> bool:
        return self._check(source, target)


class Validity:
    """What OMPL asks of the world. `asked` counts its questions, which is a search's measure of
    work on a machine of any speed.

    A motion validator in Python cannot tell OMPL how much of a blocked motion is free, which KPIECE
    and PRM's bounces need. So where `may_shorten` holds for a motion's end, the validator moves
    that end back to the last free place, and passes the motion.
    """

    def __init__(self, system: System, space: Space, ends: tuple[Floats, Floats]) -> None:
        self.space, self.asked = space, 0
        self.may_shorten: Callable[[Vector], bool] | None = None
        self.on_state: Callable[[Vector], object] | None = None
        self.on_motion: Callable[[Vector, Vector], object] | None = None
        self._checks = _checks(system, space)
        self._reach = Reach(system) if space.moves_load else None
        # The free states that are remembered: a number and a pose for each.
        self._known = {space.vector(end): (n, tuple(end.tolist())) for n, end in enumerate(ends)}
        self._poses = [tuple(end.tolist()) for end in ends]
        self._edges: list[tuple[int, int, int]] = []

    def information(self) -> Any:
        information = base.SpaceInformation(self.space.ompl)
        information.setStateValidityChecker(self._state)
        information.setMotionValidator(_Motions(information, self._motion))
        information.setup()
        return information

    def pose(self, vector: Vector) -> Pose | None:
        known = self._known.get(vector)
        return self.space.pose(vector) if known is None else known[1]

    def explored(self) -> Explored:
        """The start is its first node."""
        return Explored(np.array(self._poses), np.array(self._edges, np.int64).reshape(-1, 3))

    def _state(self, state: Any) -> bool:
        self.asked += 1
        vector = tuple(state[0 : self.space.size])
        if vector not in self._known:
            pose = self.space.pose(vector)
            if pose is None or not (self._holds(pose) and self._checks.state(pose)):
                return False
            self._remember(vector, pose)
        if self.on_state is not None:
            self.on_state(vector)
        return True

    def _motion(self, source: Any, target: Any) -> bool:
        self.asked += 1
        size = self.space.size
        a, b = tuple(source[0:size]), tuple(target[0:size])
        if self.may_shorten is not None and self.may_shorten(b):
            if (end := self._farthest(a, b)) is None:
                return False
            target[0:size] = b = end
        elif not self._passes(a, b):
            return False
        if len(self._edges) < MAX_EDGES and (pose := self.pose(b)) and a in self._known:
            self._remember(b, pose)
            if b in self._known:
                self._edges.append((self._known[a][0], self._known[b][0], SLIDE))
        if self.on_motion is not None:
            self.on_motion(a, b)
        return True

    def _passes(self, a: Vector, b: Vector) -> bool:
        known = self._known.get(b)
        end = self.space.pose(b) if known is None else known[1]
        if end is None or (known is None and not self._holds(end)):
            return False
        begin = self.pose(a)
        return begin is not None and self._checks.motion(begin, end, known is not None)

    def _farthest(self, a: Vector, b: Vector) -> Vector | None:
        """The end of a free motion from a toward b."""

        def at(share: float) -> Vector:
            return (
                b if share == 1 else tuple([p + (q - p) * share for p, q in zip(a, b, strict=True)])
            )

        strides = max(math.ceil(math.dist(a, b) / STRIDE - 1e-6), 1)
        free = 0.0
        while free < strides and self._passes(at(free / strides), at((free + 1) / strides)):
            free += 1
        for part in (0.5**n for n in range(1, HALVINGS + 1) if free < strides):
            free += part * self._passes(at(free / strides), at((free + part) / strides))
        if free < LEAST_PART:
            return None
        # A hold is eased along a motion, and a heading takes the shorter way round, so free parts
        # need not make a free whole.
        end = at(free / strides)
        whole = free in (0.25, 0.5, 1.0) or self._passes(a, end)
        return end if whole else None

    def _holds(self, pose: Pose) -> bool:
        return self._reach is None or self._reach.state(pose)

    def _remember(self, vector: Vector, pose: Pose) -> None:
        if vector not in self._known and len(self._poses) < MAX_EDGES:
            self._known[vector] = len(self._poses), pose
            self._poses.append(pose)


def _checks(system: System, space: Space) -> Checks:
    if system.task.settings.checker == "kernels":
        return KernelChecks(system)
    from planners.search.ompl_fcl import FclChecks

    return FclChecks(system, space)

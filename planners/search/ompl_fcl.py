"""OMPL's checks on python-fcl, as one would write them without our kernels: states at a fixed
resolution, the middle of a motion first, on a height map of the ground."""

import functools
import math

import fcl
import numpy as np

from planners._kernels.steering import HEADING, HOLD
from planners._kernels.sweeps import LOAD_MARGIN
from planners.search.cylinder import cylinder_of
from planners.search.fcl_world import fcl_of
from planners.search.ompl_checks import Reach
from planners.search.ompl_space import Pose, Space
from planners.search.system import System
from worlds._kernels.ground import CELL
from worlds._kernels.room import STEEPEST
from worlds.fcl_inputs import require_finite

RESOLUTION = 2 * LOAD_MARGIN  # m between states: the coarsest that the load's margin covers
GROUND_STRIDE = CELL / 2  # m between two looks at the ground
HEIGHT_STEP = 0.002  # m, to which the cylinder's height is rounded so that its shapes are reused

Quaternion = tuple[float, float, float, float]  # wxyz


class FclChecks:
    def __init__(self, system: System, space: Space) -> None:
        self._touches, self._size = fcl_of(system.task.world).touches, cylinder_of(system.task)
        self._space, self._reach = space, Reach(system)
        self._level, self._bottom = space.heights.level.data, space.heights.bottom.data
        self._at = np.zeros(3)
        self._cylinders: dict[int, fcl.CollisionObject] = {}
        self._boxes = [
            (*box[:3].tolist(), fcl.CollisionObject(fcl.Box(*2 * (box[3:] + LOAD_MARGIN))))
            for box in system.grip.boxes
        ]

    def state(self, pose: Pose) -> bool:
        x, y, z, heading = pose[:HOLD]
        span = self._space.find(x, y, z)
        return span >= 0 and self._free(x, y, span, heading, pose[HOLD:])

    def motion(self, a: Pose, b: Pose, b_is_free: bool) -> bool:
        if not (b_is_free or self.state(b)) or not (spans := self._ground(a, b)):
            return False
        lever, hold, last = self._space.lever, a[HOLD:], len(spans) - 1
        x, y, heading, dx, dy = a[0], a[1], a[HEADING], b[0] - a[0], b[1] - a[1]
        turn = math.remainder(b[HEADING] - heading, math.tau)
        moved, turned = math.dist(hold[:3], b[HOLD:-3]), math.dist(hold[3:], b[-3:])
        shifts = bool(moved or turned)
        if shifts and not self._reach.motion(a, b):
            return False
        length = math.hypot(dx, dy, lever * turn, moved, lever * turned)
        for t in _middle_first(math.ceil(length / RESOLUTION)):
            if shifts:  # It is eased, as it will be when the path is walked.
                s = t * t * (3.0 - 2.0 * t)
                hold = tuple([p + (q - p) * s for p, q in zip(a[HOLD:], b[HOLD:], strict=True)])
            if not self._free(
                x + dx * t, y + dy * t, spans[round(t * last)], heading + turn * t, hold
            ):
                return False
        return True

    def _ground(self, a: Pose, b: Pose) -> list[int]:
        """The spans at even steps from a to b; none if the ground breaks off."""
        find, level, most = self._space.find, self._level, STEEPEST * CELL * math.sqrt(2)
        x, y, z, dx, dy = a[0], a[1], a[2], b[0] - a[0], b[1] - a[1]
        count, spans = int(math.hypot(dx, dy) / GROUND_STRIDE) + 1, []
        for k in range(count + 1):
            span = find(x + dx * k / count, y + dy * k / count, z)
            if span < 0 or abs(level[span] - z) > most:
                return []
            z = level[span]
            spans.append(span)
        return spans if abs(z - b[2]) <= most else []

    def _free(self, x: float, y: float, span: int, heading: float, hold: Pose) -> bool:
        require_finite(x + y + heading + sum(hold))
        z: float = self._level[span]
        at, bottom = self._at, self._bottom[span]
        steps = max(round((z + self._size.crouched - bottom) / HEIGHT_STEP), 1)
        if (cylinder := self._cylinders.get(steps)) is None:
            cylinder = fcl.CollisionObject(fcl.Cylinder(self._size.radius, steps * HEIGHT_STEP))
            self._cylinders[steps] = cylinder
        at[0], at[1], at[2] = x, y, bottom + steps * HEIGHT_STEP / 2
        cylinder.setTranslation(at)
        if self._touches(cylinder):
            return False
        if not self._boxes:
            return True
        w, i, j, k = _quaternion(*hold[3:])
        c, s = math.cos(heading / 2), math.sin(heading / 2)
        w, i, j, k = turned = c * w - s * k, c * i - s * j, c * j + s * i, c * k + s * w
        c, s = c * c - s * s, 2.0 * c * s
        x, y, z = x + c * hold[0] - s * hold[1], y + s * hold[0] + c * hold[1], z + hold[2]
        for n, (u, v, h, box) in enumerate(self._boxes):
            p, q, r = 2.0 * (j * h - k * v), 2.0 * (k * u - i * h), 2.0 * (i * v - j * u)
            at[0] = x + u + w * p + j * r - k * q
            at[1] = y + v + w * q + k * p - i * r
            at[2] = z + h + w * r + i * q - j * p
            box.setQuatRotation(turned)
            box.setTranslation(at)
            if self._touches(box) == (n > 0):  # The first box holds all the others.
                return n == 0
        return True


@functools.lru_cache(maxsize=1)
def _quaternion(roll: float, pitch: float, yaw: float) -> Quaternion:
    cr, sr = math.cos(roll / 2), math.sin(roll / 2)
    cp, sp = math.cos(pitch / 2), math.sin(pitch / 2)
    cy, sy = math.cos(yaw / 2), math.sin(yaw / 2)
    return (
        cy * cp * cr + sy * sp * sr,
        cy * cp * sr - sy * sp * cr,
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
    )


@functools.lru_cache(maxsize=512)
def _middle_first(parts: int) -> tuple[float, ...]:
    """The points that divide 0 to 1 into so many parts, in the order of bisection."""
    order, gaps = [], [(0, parts)]
    for low, high in gaps:
        if high - low > 1:
            order.append(middle := (low + high) // 2)
            gaps += (low, middle), (middle, high)
    return tuple(k / parts for k in order)

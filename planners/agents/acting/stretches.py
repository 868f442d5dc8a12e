"""The next stretch of an agent's line that cannot simply be walked, as its map shows it."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from planners.agents._kernels.sensing import CLOSED, DUCK, NARROW, UNSEEN
from planners.agents.acting.actor import Actor
from planners.agents.knowledge.memory import Memory
from planners.agents.motor.approach import BRAKING
from worlds.arrays import Bools, Floats
from worlds.series import runs_in

LOOK_AHEAD, NEAR_POINTS = 4.5, 30  # m along its line; the points of it that are close
SHIFTS = (0.0, 0.15, -0.15, 0.3, -0.3, 0.55, -0.55)  # m along the edge, where it may be crossed
BRISK = 1.4  # m/s
PINCH, DOORWAY = 0.2, 14  # m each side of its line; the most points of it that a doorway takes


class Stretch(NamedTuple):
    """Points of its line where it cannot just walk. `away` is the metres to the first, and `ends`
    is whether it has seen ground to walk on beyond the last."""

    kind: int
    points: Floats
    heading: float
    away: float
    ends: bool
    base: float  # the height of the ground before it


def braking(actor: Actor) -> float:
    """The metres more than a walker's that it needs to stop in."""
    return max(actor.motor.speed**2 - BRISK**2, 0.0) / (2.0 * BRAKING)


def next_stretch(actor: Actor) -> Stretch | None:
    """The first on its line, unless something closed comes before. With no way in mind, an opening
    just beside the line will do."""
    memory = actor.memory
    line = memory.line(LOOK_AHEAD + braking(actor))
    if len(memory.way) or not (memory.atlas.kinds(line[:NEAR_POINTS]) == CLOSED).any():
        return _stretch_on(memory, line)
    left = cmath.phase(complex(*(line[-1] - line[0]))) + math.pi / 2
    found = (_stretch_on(memory, line + along((0.0, 0.0), left, shift)) for shift in SHIFTS)
    return next(filter(None, found), None)


def _stretch_on(memory: Memory, line: Floats) -> Stretch | None:
    kinds = memory.atlas.kinds(line)
    kinds[_doorway_on(memory, line) & (kinds <= DUCK)] = NARROW
    begin = int(np.argmax(kinds != CLOSED))
    hard = np.flatnonzero(kinds[begin:] > DUCK) + begin
    if not hard.size or kinds[first := int(hard[0])] == CLOSED:
        return None
    easy = np.flatnonzero(kinds[first:] <= DUCK) + first
    last = int(easy[0]) if easy.size else len(line)
    if (kinds[first:last] == CLOSED).sum() > 2:
        return None
    way = complex(*(line[min(last + 3, len(line) - 1)] - line[max(first - 4, 0)]))
    kind = int(np.bincount(kinds[first:last])[:CLOSED].argmax())
    ends = last < len(line) and kinds[last] != UNSEEN
    away = math.dist(memory.here, line[first])
    base = memory.grounded(line[first - 1 : first])[0, 2] if first > begin else memory.stance.z
    return Stretch(kind, line[first:last], cmath.phase(way), away, bool(ends), float(base))


def _doorway_on(memory: Memory, line: Floats) -> Bools:
    """The points of the first short place where there is little room on both sides."""
    forward = np.gradient(line, axis=0) if len(line) > 1 else np.zeros_like(line)
    left = PINCH * forward[:, ::-1] * (-1.0, 1.0) / (np.hypot(*forward.T)[:, None] + 1e-9)
    beside = memory.atlas.kinds(line + np.stack([left, -left]))
    pinched = ((beside == CLOSED) | (beside == NARROW)).all(axis=0)
    runs = runs_in(pinched)
    found = np.zeros(len(line), np.bool_)
    for first, stop in runs[:1]:
        found[first:stop] = first > 2 and stop < first + DOORWAY
    return found


def along(point: Floats | tuple[float, ...], heading: float, metres: float) -> Floats:
    return np.array([point[0] + metres * math.cos(heading), point[1] + metres * math.sin(heading)])

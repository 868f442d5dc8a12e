"""Keeping the guide out of gaps that let the walker through, and are too narrow for the load.

A roadmap would find each of them out only by stalling there, and a building may have many.
"""

import numpy as np

from planners.clock import Clock
from planners.search.guide import guide
from planners.search.system import System
from worlds._kernels.room import HALF_DIAGONAL
from worlds.arrays import Floats
from worlds.index import capsule_hits
from worlds.series import stretches_of

MOST_GUIDES = 40
RAISED = (0.0, 0.4, -0.15)  # m from the comfortable hold
ACROSS = 0.02  # m between the places that are tried across the way
CLOSED_RADIUS = 0.35  # m round a gap


def guide_for_load(
    system: System, start: Floats, goal: Floats, clock: Clock
) -> tuple[System, Floats]:
    """The system with such gaps closed, and its guide. If no way is left, none is closed."""
    first = anchors = guide(system, start, goal, clock)
    if system.along is not None:
        return system, first
    closed, known = system, np.empty((0, 3))
    for _ in range(MOST_GUIDES):
        if not len(gaps := _too_narrow(system, anchors)):
            return closed, anchors
        if (np.linalg.norm(gaps[:, None] - known, axis=2) < CLOSED_RADIUS).any():
            break
        known = np.vstack([known, gaps])
        for gap in gaps:
            closed = closed.with_mark(gap, CLOSED_RADIUS, np.inf)
        anchors = guide(closed, start, goal, clock)
    return system, first


def _too_narrow(system: System, anchors: Floats) -> Floats:
    """The middles (N×3) of the stretches where the largest ball in the load has no room."""
    boxes = system.grip.boxes[1:]
    radius = boxes[:, 3:].min(axis=1).max(initial=0.0)
    if radius < system.ground.room.radius - HALF_DIAGONAL:  # The guide itself takes no such gap.
        return np.empty((0, 3))
    height = system.grip.neutral[2] + boxes[boxes[:, 3:].min(axis=1).argmax(), 2]
    left = np.column_stack([-np.sin(anchors[:, 3]), np.cos(anchors[:, 3]), np.zeros(len(anchors))])
    rows, across = np.arange(len(anchors)), np.arange(-radius, radius, ACROSS)
    for aside, raised in ((np.zeros(1), 0.0), *((across, raised) for raised in RAISED)):
        centres = anchors[rows, None, :3] + aside[:, None] * left[rows, None]
        centres = centres.reshape(-1, 3) + (0.0, 0.0, height + raised)
        balls = np.column_stack([centres, centres, np.full(len(centres), radius)])
        hit = capsule_hits(system.task.world, balls).reshape(len(rows), len(aside)) >= 0
        rows = rows[hit.all(axis=1)]
    return anchors[[stretch[len(stretch) // 2] for stretch in stretches_of(rows)], :3]

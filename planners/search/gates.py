"""States that are lined up with the narrow gaps on a guide, for a roadmap that has stalled.

A gap with a few centimetres to spare is passed along one line, which samples seldom hit. So the
lines near the guide are tried, forward and sideways, and the middle one of the free ones is taken.
"""

import math
from collections.abc import Iterator

import numpy as np

from planners._kernels.steering import HEADING, HOLD, STATE
from planners._kernels.survey import supported
from planners._kernels.sweeps import AT_NODES, LOAD_MARGIN
from planners.search.system import System
from worlds.arrays import Floats
from worlds.frames import rotation_of
from worlds.index import box_hits, capsule_hits
from worlds.series import stretches_of

NARROW = 0.15  # m to spare on each side, under which a gap is lined up with
FACINGS = (0.0, math.pi / 2, -math.pi / 2)  # from the way
SKEWS, ASIDE = np.radians(np.arange(-45, 46, 3)), np.arange(-0.2, 0.201, 0.008)  # rad; m
LINE = 1.0  # m of a line that must be free
KNEES = 0.5  # of the crouched height: what is lower may be a step
STEP, CLEAR = 0.1, 0.3  # m between the states on a line; by which its ends are out of the gap


def gate_states(system: System, anchors: Floats, known: Floats) -> Iterator[Floats]:
    """Free states in pairs, one before a gap and one after it. A pair is left out if one of the
    `known` states is where it begins."""
    extents = _extents(system, 0.0)
    narrowest = float(np.ptp(extents[:, :, :2].reshape(-1, 2), axis=0).min())
    centres = anchors[:, :3] + (0.0, 0.0, extents[-1, :, 2].mean())
    balls = np.column_stack([centres, centres, np.full(len(centres), narrowest / 2 + NARROW)])
    for rows in stretches_of(np.flatnonzero(capsule_hits(system.task.world, balls) >= 0)):
        for facing in FACINGS:
            if (ends := _through(system, anchors[rows], facing)) is None:
                continue
            if np.linalg.norm(known[:, :HOLD] - ends[0, :HOLD], axis=1).min() > STEP / 2:
                yield from ends
            break


def _extents(system: System, facing: float) -> Floats:
    """The lowest and the highest corner (B×2×3) of the body and of any load in its usual hold,
    with x along the way."""
    room, grip = system.ground.room, system.grip
    radius = room.radius + AT_NODES
    extents = [[(-radius, -radius, KNEES * room.crouched), (radius, radius, room.crouched)]]
    for box in grip.boxes[:1]:
        middle, half = box[:3] + grip.neutral[:3], box[3:] + LOAD_MARGIN + AT_NODES
        extents.append([middle - half, middle + half])
    return np.sort(np.array(extents) @ rotation_of((0.0, 0.0, facing)).T, axis=1)


def _through(system: System, gap: Floats, facing: float) -> Floats | None:
    """The two ends of the free part of the best line through some anchors, if there is one."""
    extents, middle = _extents(system, facing), gap[len(gap) // 2]
    if (line := _best_line(system, middle, extents)) is None:
        return None
    (at, bearing), half = line, math.dist(gap[0, :2], gap[-1, :2]) / 2 + CLEAR
    way = np.array([math.cos(bearing), math.sin(bearing), 0.0])
    state = np.r_[at, bearing + facing, system.grip.neutral]
    ends = np.empty((2, STATE))
    for end, sign in ((0, -1), (1, 1)):
        ends[end] = state
        if not supported(system.ground, ends[end : end + 1]):
            return None
        for _ in np.arange(0.0, half + (-sign * extents[..., 0]).max(), STEP):
            onward = ends[[end]]
            onward[0, :3] += sign * STEP * way
            if not supported(system.ground, onward) or system.first_free(onward)[0] < 0:
                break
            ends[end] = onward[0]
    return ends if system.slide_weight(ends[0], ends[1]) < np.inf else None


def _best_line(system: System, anchor: Floats, extents: Floats) -> tuple[Floats, float] | None:
    """A point and a bearing on which the cylinder's axis can go, if boxes of `extents` pass."""
    skews, asides = (grid.ravel() for grid in np.meshgrid(SKEWS, ASIDE))
    asides = asides - (extents[..., 1].min() + extents[..., 1].max()) / 2
    cos, sin = np.cos(anchor[HEADING] + skews), np.sin(anchor[HEADING] + skews)
    R_world_line = np.zeros((len(skews), 3, 3))
    R_world_line[:, [0, 0, 1, 1], [0, 1, 0, 1]] = np.column_stack([cos, -sin, sin, cos])
    R_world_line[:, 2, 2] = 1.0
    points, free = anchor[:3] + asides[:, None] * R_world_line[..., 1], np.arange(len(skews))
    for low, high in extents:
        centres = points[free] + R_world_line[free] @ ((low + high) / 2 * (0.0, 1.0, 1.0))
        size = np.array([LINE, *(high - low)[1:]])
        free = free[box_hits(system.task.world, size, centres, R_world_line[free]) < 0]
    if not len(free):
        return None
    tried = np.column_stack([skews[free] * LINE / 2, asides[free]])
    best = free[np.linalg.norm(tried - tried.mean(axis=0), axis=1).argmin()]
    return points[best], float(anchor[HEADING] + skews[best])

"""Laying single steps on the ground, each with the step that would close the feet after it."""

import math

import numpy as np

from mannequin._kernels.footholds import PROBES, TUCKED, YAW, X, Y, Z, put_down
from mannequin._kernels.footsteps import ANCHOR, COLUMNS, COST, NARROWING, SIDE, TOE_OUT
from mannequin._kernels.tracks import leg_scale
from mannequin.anthropometry import Proportions
from mannequin.skeleton import FOOT, SHANK, THIGH
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.queries import box_hit
from worlds._kernels.vectors import Vec, add, apply, lerp, put, scale, smoothstep, vec, yawed
from worlds.arrays import Floats

# A move's row: how far the stance goes ahead and to the left, along its mean heading, and turns;
# the foot that steps; the seconds that it takes; 1 for a running step; and 1 if it must be exact.
AHEAD, LEFT, TURN, MOVER, SECONDS, RUNS, EXACT = range(7)
# A step's row is a footstep; the stance beside it; its seconds (0 at rest) and speed; and then the
# carriage of the body: how far it runs; the metres by which the knees lower it; the radians by
# which the spine bows; how far the arms are drawn in, and the hips held back; the metres by which a
# load is raised; how far the head attends to something, and the radians by which that is to the
# left and down.
AT, HEADING, BEAT, SPEED = COLUMNS, COLUMNS + 3, COLUMNS + 4, COLUMNS + 5
RUN, KNEES, BOW, TUCK, SIDLE, RAISE, INTENT, ASIDE, DOWN, STEP = range(COLUMNS + 6, COLUMNS + 16)

# For the reference leg.
CLOSING = 0.46  # s
CLIMBING = 0.3  # m/s up or down
NUDGE, NUDGES = 0.03, 3  # m, and how many each way, by which a foot looks for a sound place
STRIDING = 0.3  # m ahead, from which the feet come closer than the hips


@inner
def _settle(
    index: Index, sizes: Proportions, step: Floats, nudges: int, highest: float, probes: Floats
) -> bool:
    """Put a foot down at the nearest sound place ahead or behind, within `highest` of its guess."""
    near, ahead = vec(step, X), scale(yawed(step[YAW])[0], NUDGE)
    for k in range(1, 2 * nudges + 2):
        put(step, X, add(near, scale(ahead, (k // 2) * (1.0 - 2.0 * (k % 2)))))
        step[COST] = put_down(
            index, sizes.capsules[FOOT[0]], sizes.capsules[SHANK[0]], step, probes
        )
        if step[COST] < TUCKED and abs(step[Z] - near[2]) <= highest + 1e-3:
            return True
    return False


@inline
def _fits(index: Index, boxes: Floats, at: Vec, heading: float) -> bool:
    axes = yawed(heading)
    for n in range(len(boxes)):
        if box_hit(index, add(at, apply(axes, vec(boxes[n], 0))), axes, vec(boxes[n], 3)) >= 0:
            return False
    return True


@inner
def _aim(sizes: Proportions, standing: Floats, move: Floats, step: Floats) -> None:
    """Everything about a step that does not depend on the ground."""
    mean = yawed(standing[HEADING] + 0.5 * move[TURN])
    x, y, _ = add(vec(standing, AT), apply(mean, (move[AHEAD], move[LEFT], 0.0)))
    put(step, AT, (x, y, standing[Z]))
    step[HEADING], step[SIDE], step[RUN] = standing[HEADING] + move[TURN], move[MOVER], move[RUNS]
    outward = 1.0 - 2.0 * move[MOVER]
    straight = move[AHEAD] / STRIDING - 1.0 - 4.0 * abs(move[TURN]) - 20.0 * abs(move[LEFT])
    narrowing = NARROWING * smoothstep(straight) * (1.0 - move[EXACT])
    aside = outward * sizes.offsets[THIGH[0], 1] * (1.0 - narrowing)
    put(step, X, add(vec(step, AT), scale(yawed(step[HEADING])[1], aside)))
    step[YAW] = step[HEADING] + outward * TOE_OUT


@inner
def _close(sizes: Proportions, step: Floats, closing: Floats) -> None:
    for k in range(STEP):
        closing[k] = step[k]
    outward = 2.0 * step[SIDE] - 1.0
    across = scale(yawed(step[HEADING])[1], 2.0 * outward * sizes.offsets[THIGH[0], 1])
    put(closing, X, add(vec(step, X), across))
    closing[YAW], closing[SIDE] = step[HEADING] + outward * TOE_OUT, 1.0 - step[SIDE]
    closing[BEAT] = CLOSING * math.sqrt(leg_scale(sizes))
    closing[SPEED] = closing[RUN] = 0.0


@inline
def _time(sizes: Proportions, standing: Floats, before: float, step: Floats) -> None:
    """Give a step the time for its climb, and for that of a foot which comes from `before`."""
    climb = max(abs(step[Z] - standing[Z]), 0.75 * abs(step[Z] - before) * (step[SPEED] == 0.0))
    beat = max(step[BEAT], climb / (CLIMBING * math.sqrt(leg_scale(sizes))))
    step[BEAT], step[SPEED] = beat, step[SPEED] * step[BEAT] / beat
    step[ANCHOR] = standing[ANCHOR] + beat * (1.0 if standing[BEAT] else 1.5)


@kernel
def lay_steps(
    index: Index, sizes: Proportions, boxes: Floats, highest: float, feet: Floats, moves: Floats
) -> tuple[Floats, Floats]:
    """For N moves from `feet` (the left and the right step): each step and its closing one (N×2),
    and their heels and toes (N×4×2). A step costs infinity if a foot has no sound place or one of
    the `boxes` (B×6: centres and half sizes, from the stance) meets the mesh."""
    laid, soles = np.zeros((len(moves), 2, STEP)), np.zeros((len(moves), 4, 2))
    probes, foot = np.empty((PROBES, 2)), sizes.capsules[FOOT[0]]
    for n in range(len(moves)):
        move, step, closing = moves[n], laid[n, 0], laid[n, 1]
        standing = feet[1 - int(move[MOVER])]
        _aim(sizes, standing, move, step)
        step[BEAT], step[SPEED] = move[SECONDS], math.hypot(move[AHEAD], move[LEFT]) / move[SECONDS]
        nudges = 0 if move[EXACT] else NUDGES
        aimed = vec(step, X)
        sound = _settle(index, sizes, step, nudges * (move[AHEAD] <= 0.0), highest, probes)
        put(step, AT, add(vec(step, AT), (step[X] - aimed[0], step[Y] - aimed[1], 0.0)))
        step[AT + 2] = step[Z]
        _time(sizes, standing, standing[Z], step)
        _close(sizes, step, closing)
        sound = sound and _settle(index, sizes, closing, nudges, highest, probes)
        _time(sizes, step, standing[Z], closing)
        sound = sound and _fits(index, boxes, vec(step, AT), step[HEADING])
        halfway = lerp(vec(standing, AT), vec(step, AT), 0.5)
        if not (sound and _fits(index, boxes, halfway, step[HEADING] - 0.5 * move[TURN])):
            step[COST] = np.inf
        for k in range(4):
            row, reach = laid[n, k // 2], foot[3] + foot[6] if k % 2 else foot[0] - foot[6]
            soles[n, k, 0] = row[X] + reach * math.cos(row[YAW])
            soles[n, k, 1] = row[Y] + reach * math.sin(row[YAW])
    return laid, soles

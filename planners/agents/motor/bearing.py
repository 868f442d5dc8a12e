"""How the body is carried over a step: its duck, its arms, its load and its gaze."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mannequin._kernels.footholds import PITCH, Z
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.skeleton import CLAVICLE, FOOT, THIGH
from planners.agents._kernels.rehearsal import ITSELF, JOINT, JOLT, MESH
from planners.agents._kernels.stepping import (
    AT,
    BOW,
    HEADING,
    INTENT,
    KNEES,
    RAISE,
    SIDLE,
    SPEED,
    TUCK,
)
from planners.agents.motor.figure import Figure
from planners.agents.motor.frames import Flaw
from worlds.arrays import Floats
from worlds.index import box_hits

Look = tuple[float, float, float] | None

STEEP = 0.25  # the grade from which the spine ducks rather than the knees
EYES = 0.93  # of the stature
GLANCE, NOD = 0.9, (-0.3, 0.4)  # rad: the most that the head turns aside; up and down
LIFTING, SHIFTS = 0.6, (0.07, -0.06, 0.14)  # of a step's rise, by which a load is raised; m more
GIVES = (0.02, 0.045)  # m of knees: a bent knee cannot snap, and a tilted pelvis spares the hip
SIDLING = 0.55  # m/s, up to which the hips may be held back
# Centres and half sizes from the stance, in metres at the reference stature, that reach over the
# next step too. With anything in the first the arms are drawn in; in the second, the hips back.
ELBOW_ROOM = (0.0, 0.0, 0.95), (0.9, 0.36, 0.25)
KNEE_ROOM = (0.2, 0.0, 0.62), (0.08, 0.6, 0.15)


def bear(figure: Figure, step: Floats, before: Sequence[Floats], duck: float, look: Look) -> None:
    """Fill in the carriage of a step, which follows the two steps `before`."""
    rise, run = step[Z] - before[0][Z], max(math.dist(step[:2], before[0][:2]), 0.3)
    steep = max(abs(rise) / run, abs(step[PITCH])) > STEEP
    step[KNEES], step[BOW] = figure.posture(duck, steep)
    step[INTENT:] = gaze(figure, step, duck, look)
    if figure.performer.burden:
        step[RAISE] = LIFTING * max(step[Z] - before[1][Z], 0.0)
    else:
        step[TUCK] = _is_taken(figure, step, *ELBOW_ROOM)
        step[SIDLE] = step[SPEED] < SIDLING and not steep and _is_taken(figure, step, *KNEE_ROOM)


def remedies(figure: Figure, step: Floats, flaw: Flaw) -> Iterator[tuple[int, float]]:
    """Columns of a step's carriage, and other values for them that may avoid a flaw."""
    arm = CLAVICLE[0] <= flaw.body < THIGH[0]
    if flaw.kind == JOLT or (flaw.kind == JOINT and flaw.body in THIGH):
        yield from ((KNEES, step[KNEES] + give) for give in GIVES)
    elif figure.performer.burden:
        if arm or flaw.kind > MESH:
            yield from ((RAISE, step[RAISE] + shift) for shift in SHIFTS)
    elif arm and flaw.kind == (ITSELF if step[TUCK] else MESH):
        yield TUCK, 1.0 - step[TUCK]
    elif flaw.kind == MESH and step[SPEED] < SIDLING and flaw.body not in FOOT:
        yield SIDLE, 1.0 - step[SIDLE]


def gaze(figure: Figure, step: Floats, duck: float, look: Look) -> tuple[float, float, float]:
    """The last three columns of a step. A ducked head is not lifted."""
    if look is None:
        return 0.0, 0.0, 0.0
    x, y = look[0] - step[AT], look[1] - step[AT + 1]
    eyes = step[Z] + EYES * figure.performer.mannequin.stature - duck
    aside = math.remainder(math.atan2(y, x) - step[HEADING], math.tau)
    down, least = math.atan2(eyes - look[2], math.hypot(x, y)), 0.0 if duck else NOD[0]
    # What is right behind is not worth a look: the head would swing from side to side.
    intent = min((math.pi - abs(aside)) / GLANCE, 1.0)
    aside, down = min(max(aside, -GLANCE), GLANCE), min(max(down, least), NOD[1])
    return intent, intent * aside, intent * down


def _is_taken(figure: Figure, step: Floats, centre: Sequence[float], half: Sequence[float]) -> bool:
    size = figure.performer.mannequin.stature / REFERENCE_STATURE
    cos, sin = math.cos(step[HEADING]), math.sin(step[HEADING])
    ahead, up = size * centre[0], size * centre[2]
    at = np.array([[step[AT] + ahead * cos, step[AT + 1] + ahead * sin, step[Z] + up]])
    rotation = np.array([[[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]])
    return bool(box_hits(figure.performer.world, 2 * size * np.array(half), at, rotation)[0] >= 0)

"""Fitting a manoeuvre's clip between two walks."""

import math

import numpy as np

from mannequin.manoeuvres.clips import Clip
from planners.agents._kernels.stepping import BOW, KNEES
from planners.agents.motor.figure import Figure
from planners.agents.motor.frames import Film, Performer, eased
from worlds.arrays import Bools, Floats

EASING = 0.8  # s, by the root of the greatest change of a coordinate


def film_of(performer: Performer, q: Floats, contact: Bools) -> Film:
    """The frames of poses without a load."""
    q, count = np.ascontiguousarray(q, np.float64), len(q)
    capsules, planted = performer.mannequin.capsules(q), np.array(contact, np.bool_)
    return Film(q, capsules, np.zeros((count, 12)), planted, np.zeros(count, np.bool_))


def settling(figure: Figure, clip: Clip, feet: Floats, before: Floats) -> tuple[Film, bool]:
    """From the last pose of a clip to standing on `feet`: upright, or carried as over the step
    `before` if that is nearer, in which case it says so. The feet are given that carriage."""
    performer, pose, carriages = figure.performer, clip.q[-1], np.array([feet[0], before])
    carriages[0, [KNEES, BOW]] = figure.posture(0.0, False)
    poses = [performer.stand(feet, np.array([row, row])).q[0] for row in carriages]
    gaps = [float(np.abs(other - pose).max()) for other in poses]
    best = int(np.argmin(gaps))
    feet[:, KNEES:] = carriages[best, KNEES:]
    frames = math.ceil(EASING * math.sqrt(gaps[best]) * performer.rate)
    q = pose + (poses[best] - pose) * eased(max(frames, 1))[1:]
    return film_of(performer, q, np.ones((len(q), 2), np.bool_)), bool(best)

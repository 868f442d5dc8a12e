"""Keeping the feet out of the ground when a player fills the time between frames from joint angles.

The verifier follows the capsules' ends in straight lines. Even angles lengthen a bending leg
between two frames, which can take a rolling foot a millimetre into the ground. In twice the frames
its arc sags a quarter as far.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mannequin.motion import MAX_FRAME_RATE, MAX_FRAMES, Motion
from mannequin.skeleton import FOOT
from planners.clock import Clock
from planners.results import Result
from planners.tasks import Task
from worlds.arrays import Bools, Floats
from worlds.frames import wrapped
from worlds.index import capsule_hits
from worlds.world import World

FINER = (2, 3, 1.5, 4)  # times the frame rate. Each is another walk, which can fail.
# Shares of a step, and metres that an arc which sags by 5 mm can stray between two of them. Most
# walks come within the first margin somewhere, and few within the second.
COARSE, COARSE_MARGIN = np.arange(1, 4)[:, None, None, None] / 4, 0.0004
FINE, FINE_MARGIN = np.arange(1, 20)[:, None, None] / 20, 0.000015


def fine_enough(result: Result, again: Callable[[Task], Result | None], clock: Clock) -> Result:
    """The result or, if a foot dips, the first of what `again` makes of higher frame rates in
    which none does. If there is none, or the time runs out, the result stands."""
    task, motion = result.task, result.motion
    if motion is None:
        return result
    with suppress(TimeoutError):
        with clock.stage("repair", "Stage III: between the frames"):
            if not _dips(task, motion):
                return result
        for factor in FINER:
            rate = round(factor / float(motion.time[1] - motion.time[0]), 6)
            if rate > MAX_FRAME_RATE or factor * len(motion.time) * len(task.people) > MAX_FRAMES:
                continue
            finer = again(replace(task, settings=replace(task.settings, frame_rate=rate)))
            if finer is not None and finer.motion is not None and not _dips(task, finer.motion):
                return replace(finer, task=task, attempts=result.attempts)
    return result


def _dips(task: Task, motion: Motion) -> bool:
    """Each arc is taken for a parabola, and only the steps that come close are posed finely."""
    for n, person in enumerate(task.people):
        q, feet = motion.q[:, n], motion.capsules[:, n, FOOT]
        change = np.diff(q, axis=0)
        change[:, 3:6] = wrapped(change[:, 3:6])
        sag = person.capsules(q[:-1] + change / 2)[:, FOOT] - (feet[:-1] + feet[1:]) / 2
        arcs = feet[:-1] + COARSE * np.diff(feet, axis=0) + 4 * COARSE * (1 - COARSE) * sag
        close = _touching(task.world, arcs, COARSE_MARGIN).any(axis=(0, 2))
        if close.any():
            posed = person.capsules(q[:-1][close] + FINE * change[close])[:, :, FOOT]
            if _touching(task.world, posed, FINE_MARGIN).any():
                return True
    return False


def _touching(world: World, capsules: Floats, margin: float) -> Bools:
    grown = capsules.reshape(-1, 7) + np.r_[np.zeros(6), margin]
    return (capsule_hits(world, grown) >= 0).reshape(capsules.shape[:-1])

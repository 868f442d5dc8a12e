"""The task's cost as tables for the roadmap's kernels, in metres of level forward walking."""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from planners._kernels.survey import GAITS
from planners._kernels.timing import Limits
from planners.costs import COSTS, rate_of
from planners.tasks import Task
from planners.walker import Lie, Walker
from worlds._kernels.room import STEEPEST
from worlds.arrays import Floats

GRADES = 57  # at which the cost is tabulated
FAR_OUT = 0.3  # m of reach, at which its cost is taken
STEPPING = 2.5  # the dislike of a metre on steps
# Round the inside of a spiral stair the way is shortest, and the treads too narrow for a foot.
STEEP, TOO_STEEP = 0.7, 150.0  # a grade; the dislike of a metre, times the square of what is over
# The share of those dislikes in the choice between ways, where the task's cost is to decide.
UNFUSSY = 0.1


class Prices(NamedTuple):
    """As in a `Ground`. `outline` is `per_metre` with little dislike of steps."""

    per_metre: Floats
    outline: Floats
    per_radian: float
    per_reach: float


def prices_of(task: Task, walker: Walker, limits: Limits) -> Prices:
    """The tables of built-in costs are kept. A user's own function may answer differently later."""
    built_in = task.cost in COSTS and isinstance(task.routing.model, str)
    return (_kept if built_in else _tabulated)(walker, limits)


def _tabulated(walker: Walker, limits: Limits) -> Prices:
    grade, stairs = np.linspace(-STEEPEST, STEEPEST, GRADES), np.array([[False], [True]])
    gaits = [
        replace(walker, speed=speed).per_metre(walker.cost, Lie(grade, 1.0, stairs))
        for speed in (limits.forward, limits.sideways, limits.backward)
    ]
    per_metre = np.stack(gaits, axis=1).reshape(2 * GAITS, GRADES)
    unit = per_metre[0, GRADES // 2]
    dislike = TOO_STEEP * np.maximum(np.abs(grade) - STEEP, 0.0) ** 2 + STEPPING * stairs
    dislike = dislike.repeat(GAITS, axis=0)
    speeds, reaches = np.array([[0.0, limits.forward, limits.forward], [0.0, 0.0, FAR_OUT]])
    standing, at_ease, reaching = rate_of(walker.cost, walker.going(Lie(0.0), speeds, reaches))
    return Prices(
        per_metre / unit + dislike,
        per_metre / unit + UNFUSSY * dislike,
        float(standing / limits.turn_rate / unit),
        float(max(reaching - at_ease, 0.0) / FAR_OUT / limits.forward / unit),
    )


_kept = functools.lru_cache(maxsize=32)(_tabulated)

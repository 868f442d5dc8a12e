"""A cost as a table for the grid's kernels, and the lower bounds that A* may take from it."""

import math

import numpy as np

from planners._kernels.field import GRADES, STEEPEST, Tariff
from planners.costs import Cost
from planners.routes.chart import Chart
from planners.walker import Walker
from worlds.arrays import Floats

TABULATED = np.linspace(-STEEPEST, STEEPEST, GRADES)
SUPPORTED_AT = (-0.3, -0.1, 0.0, 0.1, 0.3)  # the mean grades for which A*'s estimate is tight
TILTS = np.sinh(
    np.linspace(-5.0, 5.0, 201)
)  # tried for each, in level costs for each unit of grade


def tariff_of(chart: Chart, walker: Walker, cost: Cost, max_slope: float) -> Tariff:
    """`max_slope` is in degrees, and does not hold on stairs."""
    kinds = np.arange(len(chart.kinds) + 1)
    limit = min(math.tan(math.radians(max_slope)) + 1e-6, STEEPEST)
    steepest = np.where(chart.lie(kinds, TABULATED).stairs, STEEPEST, limit)
    per_metre = np.empty((len(kinds), GRADES))
    for kind, most in enumerate(steepest):  # A cost is asked nothing that a route cannot meet.
        grade = np.clip(TABULATED, -most - 0.002, most + 0.002)
        per_metre[kind] = walker.per_metre(cost, chart.lie(kinds[kind], grade))
    return Tariff(per_metre, per_metre[:, GRADES // 2].copy(), steepest, float(per_metre.min()))


def lower_bounds(tariff: Tariff) -> Floats:
    """Rows (a, b), with a ≥ 0, such that no metre at any grade g costs less than a + b g.

    Summed along a way, that is a × its length + b × its whole rise, so the estimate is admissible.
    The paper prices the straight line instead, which overestimates wherever a way round is cheaper.
    """
    met = np.abs(TABULATED) <= tariff.steepest.max() + 0.002
    least, grades = tariff.per_metre.min(axis=0)[met], TABULATED[met]
    tilts = TILTS * tariff.level.min()
    bases = (least - tilts[:, None] * grades).min(axis=1)
    lines = np.column_stack([bases, tilts])[bases >= 0.0]
    best = {int((lines @ (1.0, grade)).argmax()) for grade in SUPPORTED_AT}
    return lines[sorted(best)] * (1.0 - 1e-9)

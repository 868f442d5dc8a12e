"""A cost as a table for the grid's kernels, and the lower bounds that A* may take from it."""

import math

import numpy as np

from planners.costs import Cost
from planners.routes._kernels.field import GRADES, STEEPEST, Tariff
from planners.routes.chart import Chart
from planners.walker import Walker
from worlds.arrays import Floats

TABULATED = np.linspace(-STEEPEST, STEEPEST, GRADES)
SUPPORTED_AT = (-0.3, -0.1, 0.0, 0.1, 0.3)  # the mean grades for which A*'s estimate is tight
TILTS = np.sinh(np.linspace(-5.0, 5.0, 201))  # tried for each, in level costs a unit of grade


def tariff_of(chart: Chart, walker: Walker, cost: Cost, max_slope: float) -> Tariff:
    """`max_slope` is in degrees, and does not hold on stairs."""
    kinds = np.arange(len(chart.kinds) + 1)
    limit = min(math.tan(math.radians(max_slope)) + 1e-6, STEEPEST)
    steepest = np.where(chart.lie(kinds, TABULATED).stairs, STEEPEST, limit)
    # A cost is asked nothing that a route cannot meet.
    most = steepest[:, None] + 0.002
    grade = np.zeros_like(most) if chart.field.level else np.clip(TABULATED, -most, most)
    prices = walker.per_metre(cost, chart.lie(kinds[:, None], grade))
    per_metre = np.broadcast_to(prices, (len(kinds), GRADES)).copy()
    return Tariff(per_metre, prices.min(axis=1), steepest, float(prices.min()))


def level_price(tariff: Tariff) -> float:
    """The cost of a metre of the easiest level ground."""
    return float(tariff.per_metre[:, GRADES // 2].min())


def lower_bounds(tariff: Tariff) -> Floats:
    """Rows (a, b), with a ≥ 0, such that no metre at any grade g costs less than a + b g.

    Summed along a way, that is a × its length + b × its whole rise, so the estimate is admissible.
    The paper prices the straight line instead, which overestimates wherever a way round is cheaper.
    """
    met = np.abs(TABULATED) <= tariff.steepest.max() + 0.002
    least, grades = tariff.per_metre.min(axis=0)[met], TABULATED[met]
    tilts = TILTS * level_price(tariff)
    bases = (least - tilts[:, None] * grades).min(axis=1)
    lines = np.column_stack([bases, tilts])[bases >= 0.0]
    best = {int((lines @ (1.0, grade)).argmax()) for grade in SUPPORTED_AT}
    return lines[sorted(best)] * (1.0 - 1e-9)

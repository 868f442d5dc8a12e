"""What an agent makes of the cells that it has seen: where it can stand, what it can get across,
and what a metre costs. What it has not seen it hopes is open."""

import math
from typing import NamedTuple

import numpy as np

from planners.agents._kernels.sensing import (
    CELL,
    CLOSED,
    CRAWL,
    CROSSING,
    DUCK,
    NARROW,
    OPEN,
    SLACK,
    UNSEEN,
    Build,
    Cells,
)
from worlds._kernels.compile import inline, inner, kernel

MOST_BERTH = 1.0  # m
BORDER = 20  # cells round a change, within which it can matter
# Prices, in metres of level walking: for a metre of each kind; on steps; and for a whole crossing.
PRICES = (1.0, 1.0, 1.5, 5.0, 6.0)
ROUGH, SNUG = 1.6, 2.5  # SNUG is for a slit that it may well get through facing ahead
STRIDE_PRICE, HURDLE_PRICE, CLIMB_PRICE, JUMP_PRICE = 1.0, 3.0, 3.5, 4.5
EASY_BERTH, CRAMPED = 0.4, 1.2  # m beside the body, and the share more that none at all costs
SUSPECT = 10.0  # more for a metre unseen right by something closed, which likely goes on there
RIDGE = 0.02  # m more room than on both sides, that the middle of a slit has
FRINGE = 0.3  # m each side of a low obstacle, where a body cannot stand


class Chart(NamedTuple):
    """Grids like those of `Cells`. The first two are given, and the others follow."""

    terrain: np.ndarray  # float32: the price of the type of ground; infinite for water
    barred: np.ndarray  # uint8: bits for what else closes a cell
    kind: np.ndarray  # uint8
    berth: np.ndarray  # float32: m to the nearest closed cell
    price: np.ndarray  # float32


@inline
def _is_hole(cells: Cells, chart: Chart, j: int, i: int) -> bool:
    return cells.ground[j, i] == -np.inf or chart.terrain[j, i] == np.inf


@inner
def _has_footing(cells: Cells, chart: Chart, step: float, j: int, i: int) -> bool:
    for row in range(j - 1, j + 2):
        for column in range(i - 1, i + 2):
            if cells.fit[row, column] != UNSEEN and (
                chart.terrain[row, column] == np.inf
                or not abs(cells.ground[row, column] - cells.ground[j, i]) <= step + 0.01
            ):
                return False
    return True


@inner
def _is_ridge(cells: Cells, j: int, i: int) -> bool:
    less = cells.room[j, i] - RIDGE
    for dj, di in ((0, 2), (2, 0), (2, 2), (2, -2)):
        if cells.room[j + dj, i + di] < less and cells.room[j - dj, i - di] < less:
            return True
    return False


@inner
def _is_in_a_slit(cells: Cells, j: int, i: int) -> bool:
    """Near its middle line; not just close to one wall."""
    rows, columns = cells.fit.shape
    for row in range(max(j - 2, 2), min(j + 3, rows - 2)):
        for column in range(max(i - 2, 2), min(i + 3, columns - 2)):
            if UNSEEN < cells.fit[row, column] <= NARROW and _is_ridge(cells, row, column):
                return True
    return False


@inner
def _crossing_price(build: Build, length: float, hole: float, rise: float, peak: float) -> float:
    """`peak` is over the higher end, and `hole` is the part of the length with no ground."""
    if hole > 0.0:
        if peak > build.step or abs(rise) > build.jump_rise or length > hole + 2 * FRINGE:
            return np.inf
        if hole <= build.easy_gap:
            return STRIDE_PRICE
        return JUMP_PRICE if hole <= build.gap + 0.5 * CELL else np.inf
    if abs(rise) <= build.step:
        fits = peak <= build.hurdle + 0.01 and length <= build.hurdle_depth + 2 * FRINGE
        return HURDLE_PRICE if fits else np.inf
    fits = -build.down <= rise <= build.up and peak <= 0.05 and length <= 2 * FRINGE
    return CLIMB_PRICE if fits else np.inf


@inner
def _link(cells: Cells, chart: Chart, build: Build, j0: int, i0: int, dj: int, di: int) -> None:
    """Open the cells from one where it can stand to the next such, if it can get across them."""
    pitch, base = CELL * math.hypot(di, dj), np.float64(cells.ground[j0, i0])
    rows, columns = cells.fit.shape
    hole, peak, last = 0.0, base, base
    for k in range(1, BORDER):
        j, i = j0 + k * dj, i0 + k * di
        if not (1 < j < rows - 2 and 1 < i < columns - 2) or chart.barred[j, i]:
            return
        if chart.kind[j, i] <= DUCK:
            rise = (last if chart.kind[j, i] == UNSEEN else cells.ground[j, i]) - base
            length = (k - 1) * pitch
            price = _crossing_price(build, length, hole, rise, peak - base - max(rise, 0.0))
            for n in range(1, k if price < np.inf else 0):
                j, i, each = j0 + n * dj, i0 + n * di, 1.0 + price / length
                if chart.kind[j, i] == CLOSED or chart.price[j, i] > each:
                    chart.kind[j, i], chart.price[j, i] = CROSSING, each
            return
        peak = max(peak, cells.clutter[j, i])
        if peak == np.inf:
            return
        if _is_hole(cells, chart, j, i):
            hole += pitch
        else:
            last = np.float64(cells.ground[j, i])


@inner
def _spread_berth(chart: Chart, j0: int, j1: int, i0: int, i1: int) -> None:
    """A chamfer distance, in two passes."""
    berth, side, corner = chart.berth, np.float32(CELL), np.float32(CELL * math.sqrt(2.0))
    for j in range(j0, j1):
        for i in range(i0, i1):
            straight = min(berth[j, i - 1], berth[j - 1, i]) + side
            near = min(straight, min(berth[j - 1, i - 1], berth[j - 1, i + 1]) + corner)
            berth[j, i] = 0.0 if chart.kind[j, i] == CLOSED else min(near, MOST_BERTH)
    for j in range(j1 - 1, j0 - 1, -1):
        for i in range(i1 - 1, i0 - 1, -1):
            straight = min(berth[j, i + 1], berth[j + 1, i]) + side
            near = min(straight, min(berth[j + 1, i + 1], berth[j + 1, i - 1]) + corner)
            berth[j, i] = min(berth[j, i], near)


@kernel
def rechart(cells: Cells, chart: Chart, build: Build, box: tuple[int, int, int, int]) -> None:
    """Bring the chart up to date round the rows `box[0]` to `box[1]` and such columns."""
    rows, columns = cells.fit.shape
    j0, j1 = max(box[0] - BORDER, 2), min(box[1] + BORDER + 1, rows - 2)
    i0, i1 = max(box[2] - BORDER, 2), min(box[3] + BORDER + 1, columns - 2)
    for j in range(j0, j1):
        for i in range(i0, i1):
            kind = np.int64(cells.fit[j, i])
            if chart.barred[j, i] or (
                UNSEEN < kind < CLOSED
                and (
                    not _has_footing(cells, chart, build.step, j, i)
                    or (kind == NARROW and not _is_in_a_slit(cells, j, i))
                )
            ):
                kind = np.int64(CLOSED)
            chart.kind[j, i], chart.price[j, i] = kind, np.inf
    for j in range(max(j0 - BORDER, 2), min(j1 + BORDER, rows - 2)):
        for i in range(max(i0 - BORDER, 2), min(i1 + BORDER, columns - 2)):
            if OPEN <= chart.kind[j, i] <= DUCK:
                for dj in range(-1, 2):
                    for di in range(-1, 2):
                        if chart.kind[j + dj, i + di] > CRAWL:
                            _link(cells, chart, build, j, i, dj, di)
    _spread_berth(chart, j0, j1, i0, i1)
    for j in range(j0, j1):
        for i in range(i0, i1):
            if chart.kind[j, i] < CROSSING:
                snug = chart.kind[j, i] == NARROW and cells.room[j, i] >= build.radius - SLACK / 2
                price = (SNUG if snug else PRICES[chart.kind[j, i]]) * chart.terrain[j, i]
                chart.price[j, i] = price * (ROUGH if cells.rough[j, i] else 1.0)
            if chart.kind[j, i] == UNSEEN:
                chart.price[j, i] += SUSPECT * (1.0 - chart.berth[j, i] / MOST_BERTH) ** 2
            chart.price[j, i] += CRAMPED * max(1.0 - chart.berth[j, i] / EASY_BERTH, 0.0) ** 2

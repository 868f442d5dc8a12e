"""The Corridor Map Method (Geraerts and Overmars 2007), weighted by any cost (Mousas et al., 5.4).

The backbone is the medial axis of the open ground, with the clearance of each of its cells. The
axis of the level ground alone is added to it, or a way round a platform would have no backbone. A
query joins its ends to the backbone and takes the cheapest way along it. The discs of clearance on
that way are the corridor, in which the cheapest line is found, and its corners rounded.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from planners.routes._kernels.backbone import KEPT, grow_discs, shores, thin
from planners.routes._kernels.field import CLOSED, GRADES, Field, Spot, Tariff
from planners.routes._kernels.tightening import Line
from planners.routes.chart import Chart, cells_of, neighbours_of
from planners.routes.search import Search, line_of
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError

MAX_CELLS = 16_000_000
SHUNNING = 10.0  # times their cost, at which stairs are priced to find a way without them
COMFORT = 0.2  # m that the line keeps from a corridor's rim, where there is room
WIDEST_CUT = 1.0  # m from a corner, at which its rounding begins
BEND = 0.1  # rad at each point of a rounded corner
# Tried in order: the share of that cut, and how far the curve is pushed out toward the corner.
ROUNDINGS = ((1.0, 0.0), (1.0, 1.05), (0.5, 0.0), (0.5, 1.05), (0.2, 1.05))
DEARER = 1.01  # than the corner, which a curve may be


class CorridorMap:
    """`backbone` marks nodes, and `clearance` is the metres from each to a closed cell."""

    def __init__(self, chart: Chart) -> None:
        field = chart.field
        if len(field.kind) > MAX_CELLS:
            raise InputError(
                f'method is "corridor", which takes up to {MAX_CELLS:,} cells; use "astar"'
            )
        self.field = field
        self.clearance, self._rank = _medial_axis(field)
        self.backbone: Bools = self._rank == KEPT
        self._stairs = chart.lie(np.arange(len(chart.kinds) + 1), np.zeros(())).stairs
        if (stairs := self._stairs[field.kind]).any():
            level = field._replace(kind=np.where(stairs, np.uint8(CLOSED), field.kind))
            self.backbone |= _medial_axis(level)[1] == KEPT

    def query(self, search: Search, start: Spot, goal: Spot) -> tuple[Line, Ints, int] | None:
        """The smooth line, the backbone's nodes along it, and those that were expanded on it."""
        nodes = np.concatenate(
            [np.flatnonzero(self.backbone), self._retraction(start), self._retraction(goal)]
        )
        near = np.zeros_like(self.backbone)
        near[neighbours_of(self.field, nodes)] = True  # Wide enough for diagonal moves.
        stepwise = replace(search, any_angle=False, moves=search.moves._replace(usual=0))
        ways, expanded = {}, 0
        for tariff in self._opinions(search.tariff):
            way, more = _within(replace(stepwise, tariff=tariff), near).between(start, goal)
            expanded += more
            if way is not None:
                ways[way.nodes.tobytes()] = way.nodes
        lines = [(self._line_along(search, nodes, start, goal), nodes) for nodes in ways.values()]
        found = [(line, nodes, expanded) for line, nodes in lines if line is not None]
        return min(found, key=lambda answer: answer[0].costs.sum(), default=None)

    def _opinions(self, tariff: Tariff) -> Iterator[Tariff]:
        """The backbone is longer than the line, and unevenly so. So where there are stairs, the way
        that shuns them and the way that ignores their cost are tried too."""
        yield tariff
        if self._stairs.any():
            level = tariff.per_metre[1, GRADES // 2]
            for prices in (SHUNNING * tariff.per_metre, level):
                table = np.where(self._stairs[:, None], prices, tariff.per_metre)
                yield Tariff(table, table.min(axis=1), tariff.steepest, float(table.min()))

    def _line_along(self, search: Search, nodes: Ints, start: Spot, goal: Spot) -> Line | None:
        radii = np.maximum(self.clearance[nodes] - COMFORT, 1.5 * self.field.sizes.max())
        centres = cells_of(self.field, nodes).astype(np.int64)
        corridor = _within(search, grow_discs(self.field, nodes, centres, radii, 0.0)[0] < 0.0)
        line = corridor.between(start, goal)[0]
        return None if line is None else _rounded(search, corridor.tightened(line))

    def _retraction(self, end: Spot) -> Ints:
        """The nodes from an end to the medial axis, against the order of the peeling."""
        nodes = [end[2]]
        while self._rank[nodes[-1]] != KEPT:
            sides = neighbours_of(self.field, np.array(nodes[-1:]))[0, 1::2]
            nodes.append(int(sides[self._rank[sides].argmax()]))
        return np.array(nodes)


def _medial_axis(field: Field) -> tuple[Floats, np.ndarray]:
    """Each node's clearance, and its rank as `thin` gives it."""
    shore = shores(field)
    walls = shore[:, 1:].copy()
    clearance, nearest = grow_discs(field, shore[:, 0].copy(), walls, np.zeros(len(walls)), np.inf)
    nodes = np.flatnonzero(field.kind)
    order = nodes[np.argsort(clearance[nodes], kind="stable")]
    return clearance, thin(field, order, clearance, nearest, walls)


def _within(search: Search, allowed: Bools) -> Search:
    kind = np.where(allowed, search.field.kind, np.uint8(CLOSED))
    return replace(search, field=search.field._replace(kind=kind))


def _rounded(search: Search, line: Line) -> Line:
    """The line with a parabola at each corner, wherever one is open and costs next to nothing."""
    spots = [(x, y, n) for (x, y), n in zip(line.points.tolist(), line.nodes.tolist(), strict=True)]
    widest, smooth = max(WIDEST_CUT / search.field.sizes.min(), 2.0), spots[:1]
    for before, corner, after in zip(spots, spots[1:], spots[2:], strict=False):
        arms = np.subtract([before[:2], after[:2]], corner[:2])
        arms *= np.minimum(0.45, widest / (np.hypot(*arms.T) + 1e-12))[:, None]
        smooth += _curve(search, smooth[-1], corner, after, arms)
    smooth.append(spots[-1])
    return line_of(smooth, [0.0, *(search.side(a, *b[:2])[0] for a, b in pairwise(smooth))])


def _curve(search: Search, before: Spot, corner: Spot, after: Spot, arms: Floats) -> list[Spot]:
    """The spots that replace a corner, or the corner itself. `arms` lead from it to the ends."""
    most = DEARER * (search.side(before, *corner[:2])[0] + search.side(corner, *after[:2])[0])
    turn = abs(cmath.phase(-complex(*arms[1]) * complex(*arms[0]).conjugate()))
    t = np.linspace(0.0, 1.0, math.ceil(turn / BEND) + 1)
    for size, push in ROUNDINGS if len(t) > 2 else ():
        points = corner[:2] + size * (np.column_stack([1.0 - t, t]) ** 2 - push / 4) @ arms
        spots, total = [before], 0.0
        for x, y in (*points.tolist(), after[:2]):
            cost, node = search.side(spots[-1], x, y) if total < np.inf else (np.inf, 0)
            spots, total = [*spots, (x, y, node)], total + cost
        if total <= most and spots[-1][2] == after[2]:
            return spots[1:-1]
    return [corner]

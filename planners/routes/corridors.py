"""The Corridor Map Method (Geraerts and Overmars 2007), weighted by any cost (Mousas et al., 5.4).

The backbone is the medial axis of the open ground, with the clearance of each of its cells. The
axis of the level ground alone is added to it, or a way round a platform would have no backbone. A
query joins its ends to the backbone and takes the cheapest way along it. The discs of clearance on
that way are the corridor, in which the cheapest line is found, and its corners rounded.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from planners._kernels.backbone import KEPT, grow_discs, shores, thin
from planners._kernels.field import CLOSED, Field, Spot
from planners._kernels.tightening import Line
from planners.routes.chart import Chart, cells_of, neighbours_of
from planners.routes.search import Search, line_of
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError

MAX_CELLS = 16_000_000
COMFORT = 0.2  # m that the line keeps from a corridor's rim, where there is room
WIDEST_CUT = 1.0  # m from a corner, at which its rounding begins
ROUNDINGS, SHRINKINGS = 4, 4  # passes over the corners; tries at a smaller cut
DEARER = 1.01  # than the corner, which a cut may be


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
        stairs = chart.lie(field.kind, np.zeros(())).stairs
        if stairs.any():
            level = field._replace(kind=np.where(stairs, np.uint8(CLOSED), field.kind))
            self.backbone |= _medial_axis(level)[1] == KEPT

    def query(self, search: Search, start: Spot, goal: Spot) -> tuple[Line, Ints, int] | None:
        """The smooth line, the backbone's nodes along it, and the nodes that were expanded."""
        nodes = np.concatenate(
            [np.flatnonzero(self.backbone), self._retraction(start), self._retraction(goal)]
        )
        near = np.zeros_like(self.backbone)
        near[neighbours_of(self.field, nodes)] = True  # Wide enough for diagonal moves.
        way, expanded = _within(search, near).between(start, goal)
        if way is None:
            return None
        radii = np.maximum(self.clearance[way.nodes] - COMFORT, 1.5 * self.field.sizes.max())
        centres = cells_of(self.field, way.nodes).astype(np.int64)
        inside = grow_discs(self.field, way.nodes, centres, radii, 0.0)[0] < 0.0
        corridor = _within(search, inside)
        line, more = corridor.between(start, goal)
        line = _rounded(search, corridor.tightened(line) if line else search.tightened(way))
        return line, way.nodes, expanded + more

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
    """Chaikin's corner cutting, wherever a cut is open and costs next to nothing."""
    spots = [(x, y, n) for (x, y), n in zip(line.points.tolist(), line.nodes.tolist(), strict=True)]
    widest = max(WIDEST_CUT / search.field.sizes.min(), 2.0)
    for _ in range(ROUNDINGS):
        cut = spots[:1]
        for corner, after in pairwise(spots[1:]):
            cut += _cut(search, cut[-1], corner, after, widest, whole=len(cut) == 1)
        spots, widest = [*cut, spots[-1]], widest / 2
    return line_of(spots, [0.0, *(search.side(a, *b[:2])[0] for a, b in pairwise(spots))])


def _cut(
    search: Search, before: Spot, corner: Spot, after: Spot, widest: float, whole: bool
) -> list[Spot]:
    """The two spots that replace a corner, or the corner itself. The side before it has been cut
    at its other end already, unless it is `whole`."""
    arms = np.subtract([before[:2], after[:2]], corner[:2])
    lengths = np.hypot(*arms.T) + 1e-12
    shares = np.minimum((0.25 if whole else 1 / 3, 0.25), widest / lengths)
    most = DEARER * (search.side(before, *corner[:2])[0] + search.side(corner, *after[:2])[0])
    for _ in range(SHRINKINGS):
        spots, total = [before], 0.0
        for x, y in (*(corner[:2] + shares[:, None] * arms).tolist(), after[:2]):
            cost, node = search.side(spots[-1], x, y) if total < np.inf else (np.inf, 0)
            spots, total = [*spots, (x, y, node)], total + cost
        if total <= most and spots[-1][2] == after[2]:
            return spots[1:3]
        shares = shares / 2
    return [corner]
